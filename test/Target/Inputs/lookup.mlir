func.func @lookup(%table: memref<50x8xf32>, %keys: memref<24xi32>, %rows: memref<24x8xf32>) {
  affine.for %i = 0 to 24 {
    affine.for %j = 0 to 8 {
      %key = affine.load %keys[%i] : memref<24xi32>
      %row = arith.index_cast %key : i32 to index
      %word = memref.load %table[%row, %j] : memref<50x8xf32>
      affine.store %word, %rows[%i, %j] : memref<24x8xf32>
    }
  }
  return
}
