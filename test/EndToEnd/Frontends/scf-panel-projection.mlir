// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// Crops a frame, projects the crop on a basis one panel of rows at a time, then filters and halves each row.
// Only views and scf loops appear: the last panel is short, and the subscripts are plain index arithmetic.
#rows_left = affine_map<(d0) -> (11, -d0 + 59)>
func.func @panel_projection(%frame: memref<67x47xf64>, %basis: memref<37x43xf64>, %taps: memref<5xf64>, %halved: memref<59x20xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %c11 = arith.constant 11 : index
  %c20 = arith.constant 20 : index
  %c59 = arith.constant 59 : index
  %zero = arith.constant 0.0 : f64
  %window = memref.subview %frame[3, 7] [59, 37] [1, 1] : memref<67x47xf64> to memref<59x37xf64, strided<[47, 1], offset: 148>>
  %crop = memref.alloc() {alignment = 64 : i64} : memref<59x37xf64>
  memref.copy %window, %crop : memref<59x37xf64, strided<[47, 1], offset: 148>> to memref<59x37xf64>
  %projected = memref.alloc() {alignment = 64 : i64} : memref<59x43xf64>
  linalg.fill ins(%zero : f64) outs(%projected : memref<59x43xf64>)
  scf.for %top = %c0 to %c59 step %c11 {
    %rows = affine.min #rows_left(%top)
    %from = memref.subview %crop[%top, 0] [%rows, 37] [1, 1] : memref<59x37xf64> to memref<?x37xf64, strided<[37, 1], offset: ?>>
    %into = memref.subview %projected[%top, 0] [%rows, 43] [1, 1] : memref<59x43xf64> to memref<?x43xf64, strided<[43, 1], offset: ?>>
    linalg.matmul ins(%from, %basis : memref<?x37xf64, strided<[37, 1], offset: ?>>, memref<37x43xf64>) outs(%into : memref<?x43xf64, strided<[43, 1], offset: ?>>)
  }
  scf.parallel (%i, %j) = (%c0, %c0) to (%c59, %c20) step (%c1, %c1) {
    %left = arith.muli %j, %c2 : index
    %sum = scf.for %t = %c0 to %c5 step %c1 iter_args(%partial = %zero) -> (f64) {
      %column = arith.addi %left, %t : index
      %value = memref.load %projected[%i, %column] : memref<59x43xf64>
      %tap = memref.load %taps[%t] : memref<5xf64>
      %term = arith.mulf %value, %tap : f64
      %next = arith.addf %partial, %term : f64
      scf.yield %next : f64
    }
    memref.store %sum, %halved[%i, %j] : memref<59x20xf64>
    scf.reduce
  }
  memref.dealloc %crop : memref<59x37xf64>
  memref.dealloc %projected : memref<59x43xf64>
  return
}
