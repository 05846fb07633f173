// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// City-block distances between frames of two recordings that lie within 17 steps, then the sum of each row's band.
// The first nest is already tiled, with steps and min/max bounds; the second is a parallel loop that reduces.
#same = affine_map<(d0) -> (d0)>
#row_end = affine_map<(d0) -> (d0 + 12, 83)>
#band_start = affine_map<(d0, d1) -> (d0, d1 - 17)>
#band_end = affine_map<(d0, d1) -> (d0 + 10, d1 + 18, 79)>
func.func @band_distances(%first: memref<83x19xf32>, %second: memref<79x19xf32>, %distance: memref<83x79xf32>, %row_total: memref<83xf32>) {
  %zero = arith.constant 0.0 : f32
  affine.for %ii = 0 to 83 step 12 {
    affine.for %jj = 0 to 79 step 10 {
      affine.for %i = #same(%ii) to min #row_end(%ii) {
        affine.for %j = max #band_start(%jj, %i) to min #band_end(%jj, %i) {
          affine.store %zero, %distance[%i, %j] : memref<83x79xf32>
          affine.for %k = 0 to 19 {
            %a = affine.load %first[%i, %k] : memref<83x19xf32>
            %b = affine.load %second[%j, %k] : memref<79x19xf32>
            %gap = arith.subf %a, %b : f32
            %size = math.absf %gap : f32
            %old = affine.load %distance[%i, %j] : memref<83x79xf32>
            %new = arith.addf %old, %size : f32
            affine.store %new, %distance[%i, %j] : memref<83x79xf32>
          }
        }
      }
    }
  }
  affine.parallel (%i) = (0) to (83) {
    %total = affine.parallel (%j) = (max(0, %i - 17)) to (min(79, %i + 18)) reduce ("addf") -> f32 {
      %d = affine.load %distance[%i, %j] : memref<83x79xf32>
      affine.yield %d : f32
    }
    affine.store %total, %row_total[%i] : memref<83xf32>
  }
  return
}
