module {
  grid.machine @chip {version = 1, rows = 2, cols = 2, memory = #grid.bytes<512>, model = "eyeriss",
      prices = #grid.prices<hop = 2, operation = 1, local = 1>,
      stores = [#grid.store<"dram", price = 200, bandwidth = 4>,
                #grid.store<"buffer", capacity = 110592 bytes, price = 6, bandwidth = 16>]}
  func.func @relax(%u: memref<4x12xi32>, %w: memref<3xi32>) attributes {grid.machine = @chip, grid.words = 51 : i64} {
    grid.nest "S0 is tiled '| i:3 | i:2@row r:2@col | i:2 r:2', as given" {
      affine.for %t = 1 to 4 {
        affine.for %i = 1 to 11 {
          affine.for %r = 0 to 3 {
            grid.stmt "S0" (%_t = %t, %_i = %i, %_r = %r)
                tiling "| d1:3 | d1:2@row d2:2@col | d1:2 d2:2" {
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
