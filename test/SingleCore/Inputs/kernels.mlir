func.func @reduce(%x: memref<?xi32>, %total: memref<i32>) {
  %zero = arith.constant 0 : i32
  linalg.fill ins(%zero : i32) outs(%total : memref<i32>)
  linalg.reduce { arith.addi } ins(%x : memref<?xi32>) outs(%total : memref<i32>) dimensions = [0]
  return
}

func.func @broadcast(%word: memref<i32>, %x: memref<?xi32>) {
  linalg.broadcast ins(%word : memref<i32>) outs(%x : memref<?xi32>) dimensions = [0]
  return
}

func.func @scan(%x: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xi32>
  affine.for %i = 1 to %n {
    %before = affine.load %x[%i - 1] : memref<?xi32>
    %own = affine.load %x[%i] : memref<?xi32>
    %sum = arith.addi %before, %own : i32
    affine.store %sum, %x[%i] : memref<?xi32>
  }
  return
}

!matrix = memref<?x?xi32>
func.func @product(%A: !matrix, %B: !matrix, %C: !matrix) {
  %zero = arith.constant 0 : i32
  linalg.fill ins(%zero : i32) outs(%C : !matrix)
  linalg.matmul ins(%A, %B : !matrix, !matrix) outs(%C : !matrix)
  return
}

// Fused, each word is read once from afar.
func.func @chain(%x: memref<400xi32>, %total: memref<i32>) {
  %squares = memref.alloc() : memref<400xi32>
  linalg.mul ins(%x, %x : memref<400xi32>, memref<400xi32>) outs(%squares : memref<400xi32>)
  linalg.reduce { arith.addi } ins(%squares : memref<400xi32>) outs(%total : memref<i32>) dimensions = [0]
  return
}

func.func @sort(%x: memref<?xf32>) {
  grid.sort %x : memref<?xf32>
  return
}

func.func @select(%x: memref<?xi32>, %rank: index, %out: memref<1xi32>) {
  grid.select %x[%rank] into %out : memref<?xi32>, index, memref<1xi32>
  return
}

func.func @select_real(%x: memref<?xf64>, %rank: index, %out: memref<1xf64>) {
  grid.select %x[%rank] into %out : memref<?xf64>, index, memref<1xf64>
  return
}

func.func @fft(%re: memref<?xf64>, %im: memref<?xf64>) {
  grid.fft %re, %im : memref<?xf64>, memref<?xf64>
  return
}

// Values that live across a steered algorithm keep their cells.
func.func @mixed(%x: memref<90xi32>, %y: memref<90xi32>, %out: memref<1xi32>) {
  %rank = arith.constant 30 : index
  linalg.sub ins(%x, %y : memref<90xi32>, memref<90xi32>) outs(%x : memref<90xi32>)
  grid.select %x[%rank] into %out : memref<90xi32>, index, memref<1xi32>
  grid.sort %x : memref<90xi32>
  linalg.max ins(%x, %y : memref<90xi32>, memref<90xi32>) outs(%y : memref<90xi32>)
  grid.sort %y using bitonic : memref<90xi32>
  return
}

// Each word is read twice, so another order would be cheaper.
func.func @dot(%x: memref<16xi32>) -> i32 {
  %zero = arith.constant 0 : i32
  %total = affine.for %i = 0 to 16 iter_args(%sum = %zero) -> i32 {
    %left = affine.load %x[%i] : memref<16xi32>
    %right = affine.load %x[(%i * 5 + 1) mod 16] : memref<16xi32>
    %product = arith.muli %left, %right : i32
    %next = arith.addi %sum, %product : i32
    affine.yield %next : i32
  }
  return %total : i32
}
