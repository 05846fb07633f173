// Y = (X W1) W2, whose hidden layer has 1024 words.
func.func @products(%X: memref<64x16xi32>, %W1: memref<16x16xi32>, %W2: memref<16x8xi32>, %Y: memref<64x8xi32>) {
  %zero = arith.constant 0 : i32
  %hidden = memref.alloc() : memref<64x16xi32>
  linalg.fill ins(%zero : i32) outs(%hidden : memref<64x16xi32>)
  linalg.matmul ins(%X, %W1 : memref<64x16xi32>, memref<16x16xi32>) outs(%hidden : memref<64x16xi32>)
  linalg.fill ins(%zero : i32) outs(%Y : memref<64x8xi32>)
  linalg.matmul ins(%hidden, %W2 : memref<64x16xi32>, memref<16x8xi32>) outs(%Y : memref<64x8xi32>)
  return
}
