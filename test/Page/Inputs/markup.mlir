// Every name here would be markup, if it were pasted into a page: </script><img src=x>
grid.machine @pair {version = 2, rows = 1, cols = 2}

func.func @"</title></script><img src=x>"() attributes {grid.machine = @pair} {
  %word = grid.alloc "<!--</script><img src=x>" : !grid.buffer<f64>
  grid.round (%row, %col) = (0, 0) to (1, 1) {
    %own = grid.local %word : !grid.buffer<f64>
    %one = arith.constant 1.0 : f64
    affine.store %one, %own[] : memref<f64>
    grid.send %word to %word at (0, 1) : !grid.buffer<f64> to !grid.buffer<f64>
  }
  return
}
