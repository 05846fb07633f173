// Two processors each hold a row of %x. They scale it, and send it to the other
// one, which keeps it as its row of the result.
grid.machine @pair {version = 2, rows = 2, cols = 1}

func.func @swap(%x: memref<2x3xf64>, %scale: f64,
                %y: memref<2x3xf64> {grid.result = 0})
    attributes {grid.machine = @pair} {
  %xs = grid.home %x[i, j] at (i, 0) slot [j]
      : memref<2x3xf64> in !grid.buffer<3xf64>
  %ys = grid.home %y[i, j] at (i, 0) slot [j]
      : memref<2x3xf64> in !grid.buffer<3xf64>
  grid.round (%row, %col) {
    %tile = grid.local %xs : !grid.buffer<3xf64>
    affine.for %j = 0 to 3 {
      %word = affine.load %tile[%j] : memref<3xf64>
      %scaled = arith.mulf %word, %scale : f64
      affine.store %scaled, %tile[%j] : memref<3xf64>
    }
    %other = affine.apply affine_map<(row) -> (1 - row)>(%row)
    grid.send %xs to %ys at (%other, 0) : !grid.buffer<3xf64> to !grid.buffer<3xf64>
  }
  return
}
