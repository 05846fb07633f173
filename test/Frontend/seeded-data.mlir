// Seeded data suits what the program does with it.

// RUN: grid-opt %s --split-input-file --grid-normalize | FileCheck %s

// CHECK-LABEL: @sparse_product(
// CHECK-NEXT: %starts: memref<33xindex> {grid.ascending, grid.range = array<i64: 0, 96>},
// CHECK-NEXT: %columns: memref<96xi32> {grid.range = array<i64: 0, 49>},
// CHECK-NEXT: %entries: memref<96xi32> {grid.range = array<i64: 1, 16777216>},
func.func @sparse_product(%starts: memref<33xindex>, %columns: memref<96xi32>,
                          %entries: memref<96xi32>, %x: memref<50xi32>, %y: memref<32xi32>) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : index
  affine.for %row = 0 to 32 {
    %first = affine.load %starts[%row] : memref<33xindex>
    %end = affine.load %starts[%row + 1] : memref<33xindex>
    %total = scf.for %k = %first to %end step %one iter_args(%sum = %zero) -> i32 {
      %column = memref.load %columns[%k] : memref<96xi32>
      %at = arith.index_cast %column : i32 to index
      %entry = memref.load %entries[%k] : memref<96xi32>
      %factor = memref.load %x[%at] : memref<50xi32>
      %product = arith.muli %entry, %factor : i32
      %next = arith.addi %sum, %product : i32
      scf.yield %next : i32
    }
    affine.store %total, %y[%row] : memref<32xi32>
  }
  return
}

// -----

// CHECK-LABEL: @computed_subscripts(
// CHECK-NEXT: %from_one: memref<8xindex> {grid.range = array<i64: 1, 20>},
// CHECK-NEXT: %window: memref<8xindex> {grid.range = array<i64: 0, 12>},
// CHECK-NEXT: %hashed: memref<8xindex> {grid.range = array<i64: 1, 16777216>},
// CHECK-NEXT: %shift: memref<8xi16> {grid.range = array<i64: 0, 15>},
func.func @computed_subscripts(%from_one: memref<8xindex>, %window: memref<8xindex>,
                               %hashed: memref<8xindex>, %shift: memref<8xi16>, %out: memref<20xi16>) {
  %one = arith.constant 1 : index
  %twenty = arith.constant 20 : index
  affine.for %i = 0 to 8 {
    %count = affine.load %shift[%i] : memref<8xi16>
    %word = arith.shli %count, %count : i16
    %a = affine.load %from_one[%i] : memref<8xindex>
    %before = arith.subi %a, %one : index
    memref.store %word, %out[%before] : memref<20xi16>
    %b = affine.load %window[%i] : memref<8xindex>
    %offset = arith.addi %b, %i : index
    memref.store %word, %out[%offset] : memref<20xi16>
    %c = affine.load %hashed[%i] : memref<8xindex>
    %bucket = arith.remui %c, %twenty : index
    memref.store %word, %out[%bucket] : memref<20xi16>
  }
  return
}

// -----

// CHECK-LABEL: @repeats(%times: memref<index> {grid.range = array<i64: 1, 8>},
func.func @repeats(%times: memref<index>, %x: memref<f32>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %end = affine.load %times[] : memref<index>
  scf.for %i = %zero to %end step %one {
    %old = memref.load %x[] : memref<f32>
    %new = math.sqrt %old : f32
    memref.store %new, %x[] : memref<f32>
  }
  return
}

// -----

// CHECK-LABEL: @rank(
// CHECK: %k: index {grid.range = array<i64: 0, 99>},
func.func @rank(%x: memref<100xi32>, %k: index, %out: memref<1xi32>) {
  "grid.select"(%x, %k, %out) : (memref<100xi32>, index, memref<1xi32>) -> ()
  return
}

// -----

// CHECK-LABEL: @pivots(%A: memref<8x8xf32> {grid.dominant}, %B: memref<8x8xf32>)
func.func @pivots(%A: memref<8x8xf32>, %B: memref<8x8xf32>) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %pivot = affine.load %A[%i, %i] : memref<8x8xf32>
      %word = affine.load %B[%i, %j] : memref<8x8xf32>
      %scaled = arith.divf %word, %pivot : f32
      affine.store %scaled, %B[%i, %j] : memref<8x8xf32>
    }
  }
  return
}

// -----

// CHECK-LABEL: @limits(
// CHECK-NEXT: %narrowed: memref<8xi32> {grid.range = array<i64: 1, 127>},
// CHECK-NEXT: %asserted: memref<8xi32> {grid.range = array<i64: 0, 99>},
// CHECK-NEXT: %compared: memref<8xi32> {grid.range = array<i64: 1, 8>},
// CHECK-NEXT: %halved: memref<8xi32> {grid.range = array<i64: 1, 8>},
func.func @limits(%narrowed: memref<8xi32>, %asserted: memref<8xi32>, %compared: memref<8xi32>,
                  %halved: memref<8xi32>, %bytes: memref<8xi8>, %reals: memref<8xf16>) {
  %hundred = arith.constant 100 : i32
  %dividend = arith.constant 100 : i8
  affine.for %i = 0 to 8 {
    %a = affine.load %narrowed[%i] : memref<8xi32>
    %divisor = arith.trunci %a : i32 to i8
    %quotient = arith.divsi %dividend, %divisor : i8
    %b = affine.load %asserted[%i] : memref<8xi32>
    %is_small = arith.cmpi slt, %b, %hundred : i32
    cf.assert %is_small, "too large"
    %c = affine.load %compared[%i] : memref<8xi32>
    %next = affine.load %compared[7 - %i] : memref<8xi32>
    %same = arith.cmpi eq, %c, %next : i32
    %byte = arith.select %same, %quotient, %dividend : i8
    affine.store %byte, %bytes[%i] : memref<8xi8>
    %d = affine.load %halved[%i] : memref<8xi32>
    %real = arith.sitofp %d : i32 to f16
    affine.store %real, %reals[%i] : memref<8xf16>
  }
  return
}
