// RUN: grid-opt %s | grid-opt | FileCheck %s
// RUN: grid-opt %s --mlir-print-op-generic | grid-opt | FileCheck %s
// RUN: grid-opt %s --emit-bytecode | grid-opt | FileCheck %s

// CHECK: grid.machine @chip {version = 2, rows = 4, cols = 4, memory = 512, model = "mine", lanes = 4,
// CHECK-NEXT: prices = #grid.prices<hop = 1, operation = 3, local = 2>,
// CHECK-NEXT: stores = [#grid.store<"dram">,
// CHECK-NEXT: #grid.store<"pad", capacity = 64, price = 6, bandwidth = 16, edges = [north, east], holds = inputs>],
// CHECK-NEXT: tiers = [#grid.tier<"pair", rows = 1, cols = 2>,
// CHECK-NEXT: #grid.tier<"tile", rows = 2, cols = 2, price = 8, latency = 20>]}
grid.machine @chip {
  version = 2, rows = 4, cols = 4, memory = 512, lanes = 4, model = "mine",
  prices = #grid.prices<local = 2, operation = 3>,
  stores = [#grid.store<"dram", edges = [west], holds = all>,
            #grid.store<"pad", holds = inputs, edges = [north, east], bandwidth = 16, price = 6, capacity = 64>],
  tiers = [#grid.tier<"pair", rows = 1, cols = 2>,
           #grid.tier<"tile", latency = 20, price = 8, rows = 2, cols = 2>]}

!home = !grid.buffer<16xi32 in "dram">
!tile = !grid.buffer<4xi32 in "pad">
!mine = !grid.buffer<4xi32>

// CHECK-LABEL: func @transfers
func.func @transfers(%x: memref<16xi32>) attributes {grid.machine = @chip} {
  // CHECK: %[[HOME:.*]] = grid.home %{{.*}} : memref<16xi32> in !grid.buffer<16xi32 in "dram">
  %home = grid.home %x : memref<16xi32> in !home
  // CHECK: %[[TILE:.*]] = grid.alloc "tile" : !grid.buffer<4xi32 in "pad">
  %tile = grid.alloc "tile" : !tile
  // CHECK: %[[MINE:.*]] = grid.alloc : !grid.buffer<4xi32>
  %mine = grid.alloc : !mine
  grid.round (%row, %col) {
    // CHECK: grid.send %[[HOME]][%row] size [4] to %[[TILE]][0] : !grid.buffer<16xi32 in "dram"> to
    grid.send %home[%row] size [4] to %tile[0] : !home to !tile
    // CHECK: grid.send %[[TILE]] to %[[MINE]] at (%row, 0) :
    grid.send %tile to %mine at (%row, 0) : !tile to !mine
    // CHECK: grid.send %[[MINE]] to %[[TILE]] : !grid.buffer<4xi32> to !grid.buffer<4xi32 in "pad">
    grid.send %mine to %tile : !mine to !tile
  }
  // CHECK: grid.free %[[TILE]]
  grid.free %tile : !tile
  return
}

// CHECK-LABEL: func @requests
// CHECK-SAME: {grid.residence = #grid.residence<"dram">}) attributes {grid.stage = #grid.stage<normal>}
func.func @requests(%x: memref<16xi32> {grid.residence = #grid.residence<"dram">})
    attributes {grid.stage = #grid.stage<normal>} {
  grid.nest {
    affine.for %i = 0 to 16 {
      // CHECK: tiling "[[K:.*]]:2 | [[K]]:4@row | [[K]]:2" reassociate {
      grid.stmt "S0" (%k = %i) tiling "k:2 | d0:4@row | d0:2" reassociate {
      }
      // CHECK: tiling "weight-stationary" {
      grid.stmt "S1" (%k = %i) tiling "weight-stationary" {
      }
      // CHECK: time (2 | [[K]] floordiv 8, ([[K]] floordiv 4) mod 2 |)> reassociate {
      grid.stmt "S2" (%k = %i) mapping <(k) -> place (k mod 4, 0) time (2 | k floordiv 8, (k floordiv 4) mod 2 |)> reassociate {
      }
      // CHECK: time (| | [[K]] floordiv 4)> {
      grid.stmt "S3" (%k = %i) mapping <(k) -> place (k mod 4, 0) time (|| k floordiv 4)> {
      }
    }
  }
  return
}

// CHECK-LABEL: func @tiles
func.func @tiles(%x: memref<16xi32>, %total: memref<f32>, %t: index, %more: i1) attributes {grid.machine = @chip} {
  grid.nest {
    %tile = grid.alloc "tile" : !tile
    %mine = grid.alloc "mine" : !mine
    %sum = grid.alloc "sum" : !grid.buffer<f32>
    // CHECK:      grid.fetch (t = %[[T:.*]], i = 0 size %[[T]]) -> %[[X:.*]][t + i - 1][t + i + 1]
    // CHECK-NEXT: to %tile by "i:2 | t:1@row | i:2" follows %{{.*}} clipped
    // CHECK-NEXT: : memref<16xi32>, !grid.buffer<4xi32 in "pad">
    grid.fetch (t = %t, i = 0 size %t) -> %x[t + i - 1][t + i + 1] to %tile by "i:2 | t:1@row | i:2" follows %more clipped
        : memref<16xi32>, !tile
    // CHECK:      grid.fetch () -> %[[X]]{{$}}
    // CHECK-NEXT: from %tile[%[[T]]] to %mine by "d0:1@row" from_south from_east
    // CHECK-NEXT: : memref<16xi32>, !grid.buffer<4xi32>, !grid.buffer<4xi32 in "pad">
    grid.fetch () -> %x from %tile[%t] to %mine by "d0:1@row" from_south from_east : memref<16xi32>, !mine, !tile
    // CHECK:      grid.fetch (i = 0 size 4) -> %{{.*}}[]
    // CHECK-NEXT: to %sum by "i:4@col" identity(1.000000e+00 : f32)
    grid.fetch (i = 0 size 4) -> %total[] to %sum by "i:4@col" identity(1.0 : f32) : memref<f32>, !grid.buffer<f32>
    // CHECK:      grid.write_back (i = 0 size 4) -> %{{.*}}[]
    // CHECK-NEXT: from %sum by "i:4@col" reduce mulf
    grid.write_back (i = 0 size 4) -> %total[] from %sum by "i:4@col" reduce mulf : memref<f32>, !grid.buffer<f32>
    // CHECK:      grid.write_back (i = 4 size 4) -> %[[X]][i]
    // CHECK-NEXT: from %mine to %tile[4] by "i:1@row | i:4"
    grid.write_back (i = 4 size 4) -> %x[i] from %mine to %tile[4] by "i:1@row | i:4" : memref<16xi32>, !mine, !tile
    grid.free %tile : !tile
    grid.free %mine : !mine
    grid.free %sum : !grid.buffer<f32>
  }
  return
}
