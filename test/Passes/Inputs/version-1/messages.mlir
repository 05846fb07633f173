module {
  grid.machine @chip {version = 1, rows = 1, cols = 2, memory = 168}
  func.func @relax(%u: memref<4x12xi32>, %w: memref<3xi32>) attributes {grid.machine = @chip, grid.words = 51 : i64} {
    %u_home = grid.home %u[i, j] at (0, j floordiv 6) slot [i, j - col * 6 + 1]
        : memref<4x12xi32> in !grid.buffer<4x8xi32>
    %w_home = grid.home %w[i] at (0, (i * 2) floordiv 3) slot [i]
        : memref<3xi32> in !grid.buffer<3xi32>
    affine.for %t = 1 to 4 {
      grid.round (%row, %col) = (0, 0) to (1, 2) {
        affine.if affine_set<(d0) : (d0 - 1 == 0)>(%col) {
          %offset = affine.apply affine_map<(d0) -> (d0 - 1)>(%t)
          grid.send %u_home[%offset, 1] size [1, 1] to %u_home[%offset, 7] at (0, 0) : !grid.buffer<4x8xi32> to !grid.buffer<4x8xi32>
        }
        affine.if affine_set<(d0) : (d0 == 0)>(%col) {
          %offset = affine.apply affine_map<(d0) -> (d0 - 1)>(%t)
          grid.send %u_home[%offset, 6] size [1, 1] to %u_home[%offset, 0] at (0, 1) : !grid.buffer<4x8xi32> to !grid.buffer<4x8xi32>
        }
        affine.if affine_set<(d0, d1) : (d0 - 1 == 0, d1 - 1 == 0)>(%t, %col) {
          grid.send %w_home[2] size [1] to %w_home[2] at (0, 0) : !grid.buffer<3xi32> to !grid.buffer<3xi32>
        }
        affine.if affine_set<(d0, d1) : (d0 - 1 == 0, d1 == 0)>(%t, %col) {
          grid.send %w_home[0] size [2] to %w_home[0] at (0, 1) : !grid.buffer<3xi32> to !grid.buffer<3xi32>
        }
      }
      grid.round (%row, %col) = (0, 0) to (1, 2) {
        %my_u = grid.local %u_home : !grid.buffer<4x8xi32>
        %my_w = grid.local %w_home : !grid.buffer<3xi32>
        affine.for %r = 0 to 3 {
          affine.for %i = max affine_map<(d0) -> (d0 * 6, 1)>(%col) to min affine_map<(d0) -> (d0 * 6 + 6, 11)>(%col) {
            %near = affine.load %my_u[%t - 1, %r + %i - %col * 6] : memref<4x8xi32>
            %weight = affine.load %my_w[%r] : memref<3xi32>
            %old = affine.load %my_u[%t, %i - %col * 6 + 1] : memref<4x8xi32>
            %product = arith.muli %near, %weight : i32
            %sum = arith.addi %old, %product : i32
            affine.store %sum, %my_u[%t, %i - %col * 6 + 1] : memref<4x8xi32>
          }
        }
      }
    }
    return
  }
}
