// DEFINE: %{spreads} = FileCheck %s --implicit-check-not=warning
// RUN: grid-run %s --grid=2x2 --entry=rising --arg=1=23 2>&1 | %{spreads}
// RUN: grid-run %s --grid=2x2 --entry=rising --arg=1=-5 2>&1 | %{spreads}
// RUN: grid-run %s --grid=2x2 --entry=falling 2>&1 | %{spreads}
// RUN: grid-run %s --grid=2x2 --entry=tested_last 2>&1 | %{spreads}
// RUN: grid-run %s --grid=2x2 --entry=wrapping 2>&1 | FileCheck %s --check-prefix=WRAPS
// CHECK: values match the sequential run, bit for bit

// The counter's last value, and a sum, leave the loop in the other order.
func.func @rising(%x: memref<24xi32>, %n: i32) -> (i32, i32) {
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %r:2 = scf.while (%i = %c1, %sum = %c3) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi sgt, %n, %i : i32
    scf.condition(%more) %sum, %i : i32, i32
  } do {
  ^bb0(%sum: i32, %i: i32):
    %at = arith.index_cast %i : i32 to index
    %v = memref.load %x[%at] : memref<24xi32>
    %total = arith.addi %sum, %v : i32
    %next = arith.addi %i, %c3 : i32
    scf.yield %next, %total : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

// The inner loop falls to the outer one's variable, with a second counter.
func.func @falling(%from: memref<8x16xf32>, %to: memref<8x8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  affine.for %i = 0 to 8 {
    %r:2 = scf.while (%j = %c7, %k = %c0) : (index, index) -> (index, index) {
      %more = arith.cmpi sge, %j, %i : index
      scf.condition(%more) %j, %k : index, index
    } do {
    ^bb0(%j: index, %k: index):
      %v = memref.load %from[%i, %k] : memref<8x16xf32>
      memref.store %v, %to[%i, %j] : memref<8x8xf32>
      %left = arith.subi %j, %c1 : index
      %right = arith.addi %k, %c2 : index
      scf.yield %left, %right : index, index
    }
  }
  return
}

func.func @tested_last(%x: memref<16xf32>) -> index {
  %c0 = arith.constant 0 : index
  %end = scf.while (%i = %c0) : (index) -> index {
    %c1 = arith.constant 1 : index
    %c15 = arith.constant 15 : index
    %v = memref.load %x[%i] : memref<16xf32>
    %square = arith.mulf %v, %v : f32
    memref.store %square, %x[%i] : memref<16xf32>
    %next = arith.addi %i, %c1 : index
    %more = arith.cmpi sle, %next, %c15 : index
    scf.condition(%more) %next : index
  } do {
  ^bb0(%i: index):
    scf.yield %i : index
  }
  return %end : index
}

// The counter passes its limit, wraps around, and meets it only later.
func.func @wrapping(%x: memref<4xi8>) {
  %start = arith.constant 120 : i8
  %step = arith.constant 5 : i8
  %limit = arith.constant 127 : i8
  // WRAPS: :[[@LINE+1]]:{{[0-9]+}}: warning: this nest runs on one processor
  %end = scf.while (%i = %start) : (i8) -> i8 {
    %more = arith.cmpi slt, %i, %limit : i8
    scf.condition(%more) %i : i8
  } do {
  ^bb0(%i: i8):
    affine.store %i, %x[0] : memref<4xi8>
    %next = arith.addi %i, %step : i8
    scf.yield %next : i8
  }
  // WRAPS: values match the sequential run, bit for bit
  return
}
