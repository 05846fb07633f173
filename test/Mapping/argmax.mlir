// An argmax becomes a tree, and ends as the source does on ties and NaNs.

// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{write} = %python %S/../Tools/Inputs/npy.py write
// RUN: %{write} ties.npy '<f4' 2x600 C 90:3 5 200:2 5 5 307:4 599:5 2
// RUN: %{write} nans.npy '<f4' 2x600 C 170:3 7 3 nan 227:2 9 199:3 100:nan 300:4 200:3
// RUN: %{write} least.npy '<f4' 2x600 C 900:-1e999 300:nan
// DEFINE: %{entry} =
// DEFINE: %{run} = grid-run %s --entry=%{entry} --grid=4x4 --effort=0.2
// DEFINE: %{tree} = %{run} --objective=steps --json
// DEFINE: %{all} = %{tree} --arg=0=ties.npy | FileCheck %s && %{tree} --arg=0=nans.npy | FileCheck %s \
// DEFINE:   && %{tree} --arg=0=least.npy | FileCheck %s \
// DEFINE:   && %{run} --arg=0=nans.npy --machine=scratchpad --keep=stores | FileCheck %s --check-prefix=STORES

// CHECK:      "ranking": [
// CHECK-NOT:  "name"
// CHECK:      "name": "{{.*}}with a tree of winners
// STORES: {{^  peak-ops +[0-9]{3} }}

// The first of equal keys wins, and after a NaN nothing does.
// REDEFINE: %{entry} = first
// RUN: %{all}
func.func @first(%keys: memref<2x600xf32>, %best: memref<2xf32>, %at: memref<2xi32>) {
  affine.for %b = 0 to 2 {
    affine.for %i = 0 to 600 {
      %key = affine.load %keys[%b, %i] : memref<2x600xf32>
      %old = affine.load %best[%b] : memref<2xf32>
      %there = affine.load %at[%b] : memref<2xi32>
      %here = arith.index_cast %i : index to i32
      %wins = arith.cmpf ogt, %key, %old : f32
      %most = arith.maximumf %key, %old : f32
      %position = arith.select %wins, %here, %there : i32
      affine.store %most, %best[%b] : memref<2xf32>
      affine.store %position, %at[%b] : memref<2xi32>
    }
  }
  return
}

// The last of equal keys wins, and NaNs are passed over.
// REDEFINE: %{entry} = last
// RUN: %{all}
func.func @last(%keys: memref<2x600xf32>, %best: memref<2xf32>, %at: memref<2xi32>) {
  %least = arith.constant 0xFF800000 : f32
  %none = arith.constant -1 : i32
  affine.for %b = 0 to 2 {
    %found:2 = affine.for %i = 0 to 600 iter_args(%old = %least, %there = %none) -> (f32, i32) {
      %key = affine.load %keys[%b, %i] : memref<2x600xf32>
      %here = arith.index_cast %i : index to i32
      %wins = arith.cmpf ole, %old, %key : f32
      %most = arith.select %wins, %key, %old : f32
      %position = arith.select %wins, %here, %there : i32
      affine.yield %most, %position : f32, i32
    }
    affine.store %found#0, %best[%b] : memref<2xf32>
    affine.store %found#1, %at[%b] : memref<2xi32>
  }
  return
}

// As a front end for C writes it.
// REDEFINE: %{entry} = branch
// RUN: %{all}
func.func @branch(%keys: memref<2x600xf32>, %best: memref<2xf32>, %at: memref<2xi32>) {
  affine.for %b = 0 to 2 {
    affine.for %i = 0 to 600 {
      %key = affine.load %keys[%b, %i] : memref<2x600xf32>
      %old = affine.load %best[%b] : memref<2xf32>
      %wins = arith.cmpf ogt, %key, %old : f32
      scf.if %wins {
        %here = arith.index_cast %i : index to i32
        affine.store %key, %best[%b] : memref<2xf32>
        affine.store %here, %at[%b] : memref<2xi32>
      }
    }
  }
  return
}
