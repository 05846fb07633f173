// RUN: grid-opt %s --split-input-file --grid-uniformize --grid-lower-collectives --verify-diagnostics=only-expected

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%A: memref<2x2xi32> {grid.layout = #grid.layout<(i, j) -> (i, j)>}) attributes {grid.machine = @chip} {
  grid.nest {
    grid.exchange {
      // expected-remark @below {{the scatter of A is not uniformized, since its words have no distant users to share links}}
      // expected-error @below {{expects one source for each destination, but its constraints allow more}}
      grid.scatter %A[i, j] from (r, c) to (r2, c2) where (i == r, j == c, r == 0, r2 == 1) : memref<2x2xi32>
    }
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%A: memref<2x2xi32> {grid.layout = #grid.layout<(i, j) -> (i, j)>}) attributes {grid.machine = @chip} {
  grid.nest {
    grid.exchange {
      // expected-error @below {{expects one destination for each source}}
      grid.gather %A[i, j] from (r, c) to (r2, c2) via pipeline where (i == r, j == c, r == 0, r2 == 1) : memref<2x2xi32>
    }
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%A: memref<2x2xi32> {grid.layout = #grid.layout<(i, j) -> (i, j)>}) attributes {grid.machine = @chip} {
  grid.nest via tree {
    grid.exchange {
      // expected-remark @below {{the transpose of A is not uniformized, since it is to go 'via tree'}}
      // expected-error @below {{expects to_row == col and to_col == row}}
      grid.transpose %A[i, j] from (r, c) to (r2, c2) where (i == r, j == c, r2 == 1 - r, c2 == c) : memref<2x2xi32>
    }
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, links = "neighbours"}
func.func @f(%A: memref<2x2xi32> {grid.layout = #grid.layout<(i, j) -> (i, j)>}) attributes {grid.machine = @chip} {
  grid.nest {
    grid.exchange {
      // expected-error @below {{asks for a route that a systolic machine has no links for}}
      grid.transpose %A[i, j] from (r, c) to (r2, c2) via direct where (i == r, j == c, r2 == c, c2 == r) : memref<2x2xi32>
    }
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%A: memref<2x2xi32> {grid.layout = #grid.layout<(i, j) -> (i, j)>}) attributes {grid.machine = @chip} {
  grid.nest {
    grid.exchange {
      // expected-error @below {{already says where its words go; write 'via homes' on a nest}}
      grid.transpose %A[i, j] from (r, c) to (r2, c2) via homes where (i == r, j == c, r2 == c, c2 == r) : memref<2x2xi32>
    }
  }
  return
}
