module {
  grid.machine @chip {version = 1, rows = 1, cols = 2, memory = 168}
  func.func @relax(%u: memref<4x12xi32> {grid.layout = #grid.layout<(i, j) -> (0, j floordiv 6)>}, %w: memref<3xi32> {grid.layout = #grid.layout<(i) -> (0, (i * 2) floordiv 3)>}) attributes {grid.machine = @chip, grid.words = 51 : i64} {
    grid.nest "S0 runs with i on columns, at time (t); u and w travel; the best of 10 candidates by energy x steps" {
      affine.for %t = 1 to 4 {
        affine.for %i = 1 to 11 {
          affine.for %r = 0 to 3 {
            grid.stmt "S0" (%_t = %t, %_i = %i, %_r = %r)
                mapping <(t, i, r) -> place (0, i floordiv 6) time (t) order (t, r, i)> {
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
