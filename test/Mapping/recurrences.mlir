// DEFINE: %{entry} =
// DEFINE: %{flags} =
// DEFINE: %{ops} = grid-opt %s --grid-normalize=entry=%{entry} --grid-choose-mapping='grid=8x8 %{flags}' 2>/dev/null
// DEFINE: %{run} = grid-run %s --entry=%{entry}

// SCAN: grid.scan
// REDUCE: grid.reduce
// CHAIN-NOT: grid.scan
// CHAIN-NOT: grid.reduce

// RUN: grid-run %root/examples/scan.mlir --grid=64x64 --json | FileCheck %s --check-prefix=TREE
// Up and down a quadrant tree: 4(m^2 - m), in 2 log m messages.
// TREE: "energy": 16128
// TREE-NEXT: "depth": 12

// REDEFINE: %{entry} = running_maximum
// RUN: %{ops} | FileCheck %s --check-prefix=SCAN
// RUN: %{run} --grid=3x5 && %{run} --grid=1x7 && %{run} --grid=40x40
func.func @running_maximum(%x: memref<1009xf32>, %y: memref<1009xf32>) -> f32 {
  %least = arith.constant 0.5 : f32
  %last = affine.for %i = 0 to 1009 iter_args(%most = %least) -> f32 {
    %own = affine.load %x[%i] : memref<1009xf32>
    %new = arith.maximumf %own, %most : f32
    affine.store %new, %y[%i] : memref<1009xf32>
    affine.yield %new : f32
  }
  return %last : f32
}

// REDEFINE: %{entry} = exclusive
// RUN: %{ops} | FileCheck %s --check-prefix=SCAN
// RUN: %{run} --grid=3x5
func.func @exclusive(%x: memref<1009xi32>, %y: memref<1009xi32>, %sum: memref<i32>) {
  affine.for %i = 0 to 1009 {
    %before = affine.load %sum[] : memref<i32>
    affine.store %before, %y[%i] : memref<1009xi32>
    %own = affine.load %x[%i] : memref<1009xi32>
    %new = arith.addi %before, %own : i32
    affine.store %new, %sum[] : memref<i32>
  }
  return
}

// A scan that runs downwards needs a layout that does too.
// REDEFINE: %{entry} = suffixes
// RUN: %{ops} | FileCheck %s --check-prefix=SCAN
// RUN: %{run} --grid=8x8
func.func @suffixes(%x: memref<40000xi64> {grid.layout = #grid.layout<(i) -> zorder((39999 - i) floordiv 625)>}) {
  affine.for %i = 1 to 40000 {
    %after = affine.load %x[40000 - %i] : memref<40000xi64>
    %own = affine.load %x[39999 - %i] : memref<40000xi64>
    %new = arith.xori %after, %own : i64
    affine.store %new, %x[39999 - %i] : memref<40000xi64>
  }
  return
}

// Floating-point sums keep their order unless the user says otherwise.
// REDEFINE: %{entry} = norm
// RUN: %{ops} | FileCheck %s --check-prefixes=CHAIN,FEED
// RUN: %{run} --grid=3x5
// REDEFINE: %{flags} = reassociate
// RUN: %{ops} | FileCheck %s --check-prefix=REDUCE
// RUN: %{run} --grid=3x5 --reassociate
// REDEFINE: %{flags} =
// FEED: grid.stmt "S0.sum"
func.func @norm(%A: memref<61x47xf64>, %total: memref<1xf64>) {
  affine.for %i = 0 to 61 {
    affine.for %j = 0 to 47 {
      %a = affine.load %A[%i, %j] : memref<61x47xf64>
      %square = arith.mulf %a, %a : f64
      %old = affine.load %total[0] : memref<1xf64>
      %new = arith.addf %old, %square : f64
      affine.store %new, %total[0] : memref<1xf64>
    }
  }
  return
}

// REDEFINE: %{entry} = alternating
// RUN: %{ops} | FileCheck %s --check-prefix=CHAIN
// RUN: %{run} --grid=3x5
func.func @alternating(%x: memref<1009xi32>) {
  affine.for %i = 1 to 1009 {
    %before = affine.load %x[%i - 1] : memref<1009xi32>
    %own = affine.load %x[%i] : memref<1009xi32>
    %new = arith.subi %own, %before : i32
    affine.store %new, %x[%i] : memref<1009xi32>
  }
  return
}

// A second read of the running value makes the term depend on it.
// REDEFINE: %{entry} = reads_twice
// REDEFINE: %{flags} =
// RUN: %{ops} | FileCheck %s --check-prefix=CHAIN
// RUN: %{run}
func.func @reads_twice(%x: memref<4096xi32>, %factor: i32) {
  affine.for %i = 0 to 4095 {
    %running = affine.load %x[%i] : memref<4096xi32>
    %again = affine.load %x[%i] : memref<4096xi32>
    %term = arith.muli %factor, %again : i32
    %next = arith.addi %running, %term : i32
    affine.store %next, %x[%i + 1] : memref<4096xi32>
  }
  return
}
