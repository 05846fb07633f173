module {
  grid.machine @chip {version = 1, rows = 1, cols = 2, memory = 168}
  func.func @relax(%u: memref<4x12xi32> {grid.layout = #grid.layout<(i, j) -> (0, j floordiv 6)>}, %w: memref<3xi32> {grid.layout = #grid.layout<(i) -> (0, (i * 2) floordiv 3)>}) attributes {grid.machine = @chip, grid.words = 51 : i64} {
    grid.nest "S0 runs with i on columns, at time (t); u and w travel" {
      affine.for %t = 1 to 4 {
        grid.exchange {
          grid.halo %u[i, j] from (row, col) by (0, -1) at (%t)
              where (row == 0, col == 1, i == t - 1, j == 6) : memref<4x12xi32>
          grid.halo %u[i, j] from (row, col) by (0, 1) at (%t)
              where (row == 0, col == 0, i == t - 1, j == 5) : memref<4x12xi32>
          grid.halo %w[i] from (row, col) by (0, -1) at (%t)
              where (t == 1, row == 0, col == 1, i == 2) : memref<3xi32>
          grid.halo %w[i] from (row, col) by (0, 1) at (%t)
              where (t == 1, row == 0, col == 0, 0 <= i <= 1) : memref<3xi32>
        }
        grid.parallel (%row, %col) = (0, 0) to (1, 2) {
          affine.for %r = 0 to 3 {
            affine.for %i = max affine_map<(d0) -> (d0 * 6, 1)>(%col) to min affine_map<(d0) -> (d0 * 6 + 6, 11)>(%col) {
              %near = affine.load %u[%t - 1, %r + %i - 1] : memref<4x12xi32>
              %weight = affine.load %w[%r] : memref<3xi32>
              %old = affine.load %u[%t, %i] : memref<4x12xi32>
              %product = arith.muli %near, %weight : i32
              %sum = arith.addi %old, %product : i32
              affine.store %sum, %u[%t, %i] : memref<4x12xi32>
            }
          }
        }
      }
    }
    return
  }
}
