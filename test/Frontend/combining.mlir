// RUN: grid-opt %s --split-input-file --grid-normalize --verify-diagnostics | FileCheck %s
// RUN: sed '/^.. -----/,$d' %s | grid-run - --grid=3x4 | FileCheck %s --check-prefix=VALUES
// VALUES: Check: {{.*}}bit for bit

// A collective is a store to its array: the word that is loaded before it must
// be kept, and the statements on either side of it are in different nests.
// CHECK-LABEL: func @between
// CHECK:      grid.nest
// CHECK:      grid.all_reduce %{{.*}} over row via pipeline : memref<3x4xi32>
// CHECK:      grid.nest
// CHECK:      grid.scan %{{.*}} over col via tree : memref<3x4xi32>
// CHECK:      grid.nest
func.func @between(%x: memref<3x4xi32>) -> i32 {
  %sums = memref.alloc() {grid.layout = #grid.layout<(i, j) -> (i, j)>} : memref<3x4xi32>
  memref.copy %x, %sums : memref<3x4xi32> to memref<3x4xi32>
  %before = affine.load %sums[1, 2] : memref<3x4xi32>
  grid.all_reduce %sums over row via pipeline : memref<3x4xi32> {
  ^bb0(%a: i32, %b: i32):
    %sum = arith.addi %a, %b : i32
    grid.yield %sum : i32
  }
  affine.store %before, %sums[0, 0] : memref<3x4xi32>
  grid.scan %sums over col via tree : memref<3x4xi32> {
  ^bb0(%a: i32, %b: i32):
    %sum = arith.addi %a, %b : i32
    grid.yield %sum : i32
  }
  %after = affine.load %sums[2, 0] : memref<3x4xi32>
  return %after : i32
}

// -----

func.func private @callee(%x: memref<4xi32> {grid.layout = #grid.layout<(i) -> zorder(i)>}) {
  // expected-error @below {{must stand in the function that is compiled}}
  grid.reduce %x : memref<4xi32> {
  ^bb0(%a: i32, %b: i32):
    grid.yield %a : i32
  }
  return
}

func.func @caller(%x: memref<4xi32>) {
  call @callee(%x) : (memref<4xi32>) -> ()
  return
}

// -----

func.func @branch(%x: memref<4xi32> {grid.layout = #grid.layout<(i) -> zorder(i)>}, %flag: i1) {
  cf.cond_br %flag, ^combine, ^done
^combine:
  // expected-error @below {{must run a known number of times}}
  grid.reduce %x : memref<4xi32> {
  ^bb0(%a: i32, %b: i32):
    grid.yield %a : i32
  }
  cf.br ^done
^done:
  return
}

// -----

func.func @part(%x: memref<8xi32>) {
  %half = memref.subview %x[0] [4] [1] {grid.layout = #grid.layout<(i) -> zorder(i)>}
      : memref<8xi32> to memref<4xi32>
  // expected-error @below {{expects all of an array that may be written}}
  grid.reduce %half : memref<4xi32> {
  ^bb0(%a: i32, %b: i32):
    grid.yield %a : i32
  }
  return
}
