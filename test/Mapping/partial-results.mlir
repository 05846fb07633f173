// Sums and scans that no op between nests can combine. Every run checks its values.

// DEFINE: %{entry} =
// DEFINE: %{run} = grid-run %s --entry=%{entry} --grid=5x6

// A sum inside a time loop, which the next iteration needs.
// REDEFINE: %{entry} = normalize
// RUN: %{run} | FileCheck %s --check-prefix=NORMALIZE
// RUN: %{run} --objective=energy --effort=0.1 && %{run} --machine=systolic --effort=0.1
// NORMALIZE: {{^  steps +[0-9]{3} }}
func.func @normalize(%x: memref<25x30xi32>) {
  %zero = arith.constant 0 : i32
  %total = memref.alloca() : memref<i32>
  affine.for %t = 0 to 4 {
    affine.store %zero, %total[] : memref<i32>
    affine.for %i = 0 to 25 {
      affine.for %j = 0 to 30 {
        %a = affine.load %x[%i, %j] : memref<25x30xi32>
        %old = affine.load %total[] : memref<i32>
        %new = arith.addi %old, %a : i32
        affine.store %new, %total[] : memref<i32>
      }
    }
    affine.for %i = 0 to 25 {
      affine.for %j = 0 to 30 {
        %a = affine.load %x[%i, %j] : memref<25x30xi32>
        %sum = affine.load %total[] : memref<i32>
        %mixed = arith.xori %a, %sum : i32
        affine.store %mixed, %x[%i, %j] : memref<25x30xi32>
      }
    }
  }
  return
}

// A short and deep matmul sums over both axes, over part of one, or along a curve.
// REDEFINE: %{entry} = deep
// RUN: %{run} | FileCheck %s --check-prefix=DEEP
// RUN: %{run} --mapping='k:5@row k:6@col | i:4 j:4 k:40' | FileCheck %s --check-prefix=DEEP
// RUN: %{run} --mapping='i:2@row k:2@row k:3@col j:2@col | i:2 j:2 k:200'
// RUN: %{run} --mapping='(i, j, k) -> place snake(k floordiv 40) time (0)'
// DEEP: {{^  energy +[0-9]{3} }}
// DEEP: {{^  steps +1[0-9]{3} }}
func.func @deep(%A: memref<4x1200xi32>, %B: memref<1200x4xi32>, %C: memref<4x4xi32>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      affine.for %k = 0 to 1200 {
        %a = affine.load %A[%i, %k] : memref<4x1200xi32>
        %b = affine.load %B[%k, %j] : memref<1200x4xi32>
        %c = affine.load %C[%i, %j] : memref<4x4xi32>
        %product = arith.muli %a, %b : i32
        %sum = arith.addi %c, %product : i32
        affine.store %sum, %C[%i, %j] : memref<4x4xi32>
      }
    }
  }
  return
}

// A scan inside a time loop.
// REDEFINE: %{entry} = integrate
// RUN: %{run} | FileCheck %s --check-prefix=SCAN
// SCAN: {{^  steps +[0-9]{3} }}
func.func @integrate(%x: memref<1800xi32>) {
  affine.for %t = 0 to 3 {
    affine.for %i = 1 to 1800 {
      %before = affine.load %x[%i - 1] : memref<1800xi32>
      %own = affine.load %x[%i] : memref<1800xi32>
      %sum = arith.addi %before, %own : i32
      affine.store %sum, %x[%i] : memref<1800xi32>
    }
    %last = affine.load %x[1799] : memref<1800xi32>
    affine.store %last, %x[0] : memref<1800xi32>
  }
  return
}

// A batch of scans that is too small to fill the grid.
// REDEFINE: %{entry} = batch
// RUN: %{run} | FileCheck %s --check-prefix=SCAN
func.func @batch(%x: memref<2x1800xi32>) {
  affine.for %b = 0 to 2 {
    affine.for %i = 1 to 1800 {
      %before = affine.load %x[%b, %i - 1] : memref<2x1800xi32>
      %own = affine.load %x[%b, %i] : memref<2x1800xi32>
      %sum = arith.addi %before, %own : i32
      affine.store %sum, %x[%b, %i] : memref<2x1800xi32>
    }
  }
  return
}

// A floating-point sum keeps its order, and the report says what that costs.
// REDEFINE: %{entry} = floats
// RUN: %{run} | FileCheck %s --check-prefix=HINT
// RUN: %{run} --machine=scratchpad | FileCheck %s --check-prefix=HINT
// RUN: %{run} --reassociate | FileCheck %s --check-prefix=FREE
// HINT: Hint: with --reassociate
// FREE-NOT: Hint
func.func @floats(%x: memref<3000xf32>, %total: memref<f32>) {
  affine.for %i = 0 to 3000 {
    %a = affine.load %x[%i] : memref<3000xf32>
    %old = affine.load %total[] : memref<f32>
    %new = arith.addf %old, %a : f32
    affine.store %new, %total[] : memref<f32>
  }
  return
}
