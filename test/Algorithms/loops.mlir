// Primitives inside sequential loops, and over a batch. Every run checks its values.

// RUN: grid-run %s --entry=rows --grid=4x4
// RUN: grid-run %s --entry=spectra --grid=2x2
// RUN: grid-run %s --entry=powers --grid=3x3 --algorithm=cannon | FileCheck %s
// RUN: grid-run %s --entry=batch --grid=3x3 --algorithm=cannon | FileCheck %s
// RUN: grid-opt %s --grid-normalize=entry=batch --grid-choose-mapping='grid=3x3 algorithm=cannon' 2>/dev/null \
// RUN:   | FileCheck %s --check-prefix=OPS
// RUN: not grid-run %s --entry=many --grid=3x3 --algorithm=cannon 2>&1 | FileCheck %s --check-prefix=MANY

// CHECK: bit for bit
// OPS-COUNT-4: grid.matmul
// MANY: error: cannon is for a matmul, but the loops around a matmul cannot be unrolled; {{.*}} 1024 iterations

func.func @rows(%x: memref<3x40xi32>, %medians: memref<3xi32>) {
  %middle = arith.constant 20 : index
  affine.for %b = 0 to 3 {
    %row = memref.subview %x[%b, 0] [1, 40] [1, 1] : memref<3x40xi32> to memref<40xi32, strided<[1], offset: ?>>
    %median = memref.subview %medians[%b] [1] [1] : memref<3xi32> to memref<1xi32, strided<[1], offset: ?>>
    grid.select %row[%middle] into %median
        : memref<40xi32, strided<[1], offset: ?>>, index, memref<1xi32, strided<[1], offset: ?>>
    grid.sort %row : memref<40xi32, strided<[1], offset: ?>>
  }
  return
}

func.func @spectra(%re: memref<16xf64>, %im: memref<16xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %t = %c0 to %c2 step %c1 {
    grid.fft %re, %im : memref<16xf64>, memref<16xf64>
  }
  return
}

func.func @powers(%A: memref<6x6xi32>, %B: memref<6x6xi32>, %C: memref<6x6xi32>) {
  affine.for %t = 0 to 3 {
    linalg.matmul ins(%A, %B : memref<6x6xi32>, memref<6x6xi32>) outs(%C : memref<6x6xi32>)
    memref.copy %C, %B : memref<6x6xi32> to memref<6x6xi32>
  }
  return
}

func.func @batch(%A: memref<4x6x5xi32>, %B: memref<4x5x7xi32>, %C: memref<4x6x7xi32>) {
  linalg.batch_matmul ins(%A, %B : memref<4x6x5xi32>, memref<4x5x7xi32>) outs(%C : memref<4x6x7xi32>)
  return
}

func.func @many(%A: memref<2000x3x3xi32>, %B: memref<2000x3x3xi32>, %C: memref<2000x3x3xi32>) {
  linalg.batch_matmul ins(%A, %B : memref<2000x3x3xi32>, memref<2000x3x3xi32>) outs(%C : memref<2000x3x3xi32>)
  return
}
