module {
  func.func @relax(%u: memref<4x12xi32>, %w: memref<3xi32>) attributes {grid.words = 51 : i64} {
    grid.nest {
      affine.for %t = 1 to 4 {
        affine.for %i = 1 to 11 {
          affine.for %r = 0 to 3 {
            grid.stmt "S0" (%_t = %t, %_i = %i, %_r = %r) {
              %near = affine.load %u[%_t - 1, %_i + %_r - 1] : memref<4x12xi32>
              %weight = affine.load %w[%_r] : memref<3xi32>
              %old = affine.load %u[%_t, %_i] : memref<4x12xi32>
              %product = arith.muli %near, %weight : i32
              %sum = arith.addi %old, %product : i32
              affine.store %sum, %u[%_t, %_i] : memref<4x12xi32>
            }
          }
        }
      }
    }
    return
  }
}
