// The programs of explicit.test and explicit-errors.test.

// S0 clears a word, S1 sums into it, and S2 squares it.
func.func @product(%A: memref<12x10xf32>, %B: memref<10x14xf32>, %C: memref<12x14xf32>) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to 12 {
    affine.for %j = 0 to 14 {
      affine.store %zero, %C[%i, %j] : memref<12x14xf32>
      affine.for %k = 0 to 10 {
        %a = affine.load %A[%i, %k] : memref<12x10xf32>
        %b = affine.load %B[%k, %j] : memref<10x14xf32>
        %c = affine.load %C[%i, %j] : memref<12x14xf32>
        %ab = arith.mulf %a, %b : f32
        %sum = arith.addf %c, %ab : f32
        affine.store %sum, %C[%i, %j] : memref<12x14xf32>
      }
      %total = affine.load %C[%i, %j] : memref<12x14xf32>
      %square = arith.mulf %total, %total : f32
      affine.store %square, %C[%i, %j] : memref<12x14xf32>
    }
  }
  return
}

// The columns are the second loop of S0, but the third of S1.
func.func @siblings(%A: memref<12x10xf32>, %B: memref<10x14xf32>, %C: memref<12x14xf32>) {
  affine.for %i = 0 to 12 {
    affine.for %j = 0 to 14 {
      %c = affine.load %C[%i, %j] : memref<12x14xf32>
      %negated = arith.negf %c : f32
      affine.store %negated, %C[%i, %j] : memref<12x14xf32>
    }
    affine.for %k = 0 to 10 {
      affine.for %j = 0 to 14 {
        %a = affine.load %A[%i, %k] : memref<12x10xf32>
        %b = affine.load %B[%k, %j] : memref<10x14xf32>
        %c = affine.load %C[%i, %j] : memref<12x14xf32>
        %ab = arith.mulf %a, %b : f32
        %sum = arith.addf %c, %ab : f32
        affine.store %sum, %C[%i, %j] : memref<12x14xf32>
      }
    }
  }
  return
}

func.func @nests(%A: memref<8x8xf32>, %B: memref<8x8xf32>, %C: memref<8x8xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%C : memref<8x8xf32>)
  linalg.matmul ins(%A, %B : memref<8x8xf32>, memref<8x8xf32>) outs(%C : memref<8x8xf32>)
  linalg.matmul ins(%C, %B : memref<8x8xf32>, memref<8x8xf32>) outs(%A : memref<8x8xf32>)
  return
}

func.func @smooth(%u: memref<18xf32>, %v: memref<18xf32>) {
  affine.for %t = 0 to 3 {
    affine.for %i = 1 to 17 {
      %left = affine.load %u[%i - 1] : memref<18xf32>
      %right = affine.load %u[%i + 1] : memref<18xf32>
      %sum = arith.addf %left, %right : f32
      affine.store %sum, %v[%i] : memref<18xf32>
    }
    affine.for %i = 1 to 17 {
      %new = affine.load %v[%i] : memref<18xf32>
      affine.store %new, %u[%i] : memref<18xf32>
    }
  }
  return
}

func.func @slanted(%u: memref<9x9xi32>) {
  affine.for %i = 1 to 9 {
    affine.for %j = 0 to 8 {
      %above = affine.load %u[%i - 1, %j + 1] : memref<9x9xi32>
      affine.store %above, %u[%i, %j] : memref<9x9xi32>
    }
  }
  return
}

func.func @chase(%next: memref<8xindex>) {
  affine.for %i = 0 to 8 {
    %at = affine.load %next[%i] : memref<8xindex>
    memref.store %i, %next[%at] : memref<8xindex>
  }
  return
}

func.func @idle(%x: memref<8xf32>) {
  return
}
