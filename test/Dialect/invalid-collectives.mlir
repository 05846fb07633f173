// RUN: grid-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  // expected-error @below {{must stand in a 'grid.nest', outside 'grid.parallel'}}
  grid.exchange {
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  grid.nest {
    grid.parallel (%row, %col) {
      // expected-error @below {{must stand in a 'grid.nest', outside 'grid.parallel'}}
      grid.exchange {
      }
    }
  }
  return
}

// -----

func.func @f() {
  grid.nest {
    // expected-error @below {{needs a machine}}
    grid.exchange {
    }
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  grid.nest {
    grid.exchange {
      // expected-error @below {{cannot stand in an exchange, which holds only halos and other transfers}}
      "other.op"() : () -> ()
    }
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  grid.nest {
    // expected-error @below {{expects parent op 'grid.exchange'}}
    grid.halo %x[i] from (r, c) by (0, 1) where none : memref<4xf32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  grid.nest {
    grid.exchange {
      // expected-error @below {{expects an offset with 2 numbers, but has 1}}
      grid.halo %x[i] from (r, c) by (1) where none : memref<4xf32>
    }
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  grid.nest {
    grid.exchange {
      // expected-error @below {{expects sets with 3 dimensions and 0 symbols, but one has 2 and 0}}
      grid.halo %x[i] from (p) by (0, 1) where (i == p) : memref<4xf32>
    }
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  grid.nest {
    grid.exchange {
      // expected-error @below {{expects sets with 5 dimensions and 0 symbols, but one has 6 and 0}}
      grid.broadcast %x[i, j] from (r, c) to (s, d) where (i == j) : memref<4xf32>
    }
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  grid.nest {
    grid.exchange {
      // expected-error @below {{expects sets with 5 dimensions and 0 symbols, but one has 4 and 0}}
      grid.redistribute %x[i] from (r, c) to (p) where (i == p) : memref<4xf32>
    }
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  grid.nest {
    grid.exchange {
      // expected-error @below {{the name 'r' is already taken}}
      grid.broadcast %x[i] from (r, c) to (r, d) where none : memref<4xf32>
    }
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>, %t: index) attributes {grid.machine = @chip} {
  grid.nest {
    grid.exchange {
      // expected-error @below {{the name 'i' is already taken}}
      grid.halo %x[i] from (r, c) by (0, 1) at (i = %t) where (i == 0) : memref<4xf32>
    }
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  grid.nest {
    grid.exchange {
      // expected-error @below {{expected 'by'}}
      grid.halo %x[i] from (r, c) to (s, d) where none : memref<4xf32>
    }
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  grid.nest {
    grid.exchange {
      // expected-error @below {{expected 'where'}}
      grid.halo %x[i] from (r, c) by (0, 1) : memref<4xf32>
    }
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32> {grid.layout = #grid.layout<(i) -> zorder(i)>}) attributes {grid.machine = @chip} {
  // expected-error @below {{expects a combiner that takes two values of type 'f32' and yields one}}
  grid.reduce %x : memref<4xf32> {
  ^bb0(%a: f32):
    grid.yield %a : f32
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32> {grid.layout = #grid.layout<(i) -> zorder(i)>}) attributes {grid.machine = @chip} {
  // expected-error @below {{expects a combiner that takes two values of type 'f32' and yields one}}
  grid.scan %x : memref<4xf32> {
  ^bb0(%a: f32, %b: f32):
    %0 = arith.constant 0 : i32
    grid.yield %0 : i32
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32> {grid.layout = #grid.layout<(i) -> zorder(i)>}) attributes {grid.machine = @chip} {
  // expected-error @below {{expects a combiner that takes two values of type 'f32' and yields one}}
  grid.scan %x : memref<4xf32> {
  ^bb0(%a: f32, %b: f32):
    "other.end"() : () -> ()
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32> {grid.layout = #grid.layout<(i) -> zorder(i)>}) attributes {grid.machine = @chip} {
  grid.reduce %x : memref<4xf32> {
  ^bb0(%a: f32, %b: f32):
    // expected-error @below {{has side effects, which a combiner may not}}
    "other.op"() : () -> ()
    grid.yield %a : f32
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  // expected-error @below {{expects an array with the layout (i, ...) -> zorder(i), (i, ...) -> rowmajor(i) or (i, j, ...) -> (i + ROW, j + COL)}}
  grid.reduce %x : memref<4xf32> {
  ^bb0(%a: f32, %b: f32):
    grid.yield %a : f32
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<2x2xf32> {grid.layout = #grid.layout<(i, j) -> (j, i)>}) attributes {grid.machine = @chip} {
  // expected-error @below {{expects an array with the layout (i, ...) -> zorder(i)}}
  grid.scan %x : memref<2x2xf32> {
  ^bb0(%a: f32, %b: f32):
    grid.yield %a : f32
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32> {grid.layout = #grid.layout<(i) -> zorder(i)>}) attributes {grid.machine = @chip} {
  cf.br ^next(%x, %x : memref<4xf32>, memref<4xf32>)
  ^next(%z: memref<4xf32>, %y: memref<4xf32>):
  // expected-error @below {{expects an array with the layout (i, ...) -> zorder(i)}}
  grid.scan %y : memref<4xf32> {
  ^bb0(%a: f32, %b: f32):
    grid.yield %a : f32
  }
  return
}
