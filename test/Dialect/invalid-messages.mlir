// RUN: grid-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @f(%x: memref<4xf32>) {
  // expected-error @below {{needs a machine}}
  %h = grid.home %x[i] at (0, 0) slot [i] : memref<4xf32> in !grid.buffer<4xf32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  // expected-error @below {{expects a buffer of 'f32', like the array}}
  %h = grid.home %x[i] at (0, 0) slot [i] : memref<4xf32> in !grid.buffer<4xi32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  // expected-error @below {{expects a home and a slot over the array's 1 subscripts}}
  %h = grid.home %x[i, j] at (i, j) slot [0] : memref<4xf32> in !grid.buffer<4xf32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  // expected-error @below {{expects a slot with 1 subscripts, like the buffer, but has 2}}
  %h = grid.home %x[i] at (0, 0) slot [i, 0] : memref<4xf32> in !grid.buffer<4xf32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  // expected-error @below {{result #0 must be}}
  %h = grid.home %x[i] at (0, 0) slot [i] : memref<4xf32> in f32
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  // expected-error @below {{expected 'slot'}}
  %h = grid.home %x[i] at (0, 0) : memref<4xf32> in !grid.buffer<4xf32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  // expected-error @below {{the name 'row' is already taken}}
  %h = grid.home %x[row] at (0, 0) slot [row] : memref<4xf32> in !grid.buffer<4xf32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  // expected-error @below {{expects an affine slot}}
  %h = "grid.home"(%x) <{layout = #grid.layout<(i) -> (0, 0)>, slot = affine_map<(i)[r, c] -> (i floordiv r)>}>
      : (memref<4xf32>) -> !grid.buffer<4xf32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
// expected-error @below {{expected exactly one 'grid.home' for arg0}}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
// expected-error @below {{expected exactly one 'grid.home' for arg0}}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  %h = grid.home %x[i] at (0, 0) slot [i] : memref<4xf32> in !grid.buffer<4xf32>
  %again = grid.home %x[i] at (0, 0) slot [i] : memref<4xf32> in !grid.buffer<4xf32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
// expected-error @below {{expected exactly one 'grid.home' for arg0}}
func.func @f(%x: memref<?xf32>) attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  %h = grid.home %x[i] at (0, 0) slot [i] : memref<4xf32> in !grid.buffer<4xf32>
  // expected-error @below {{cannot stand outside a round of a message program, where only scalars are computed}}
  %0 = affine.load %x[0] : memref<4xf32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  // expected-error @below {{cannot stand outside a round of a message program, where only scalars are computed}}
  grid.nest {
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  // expected-error @below {{cannot stand outside a round of a message program, where only scalars are computed}}
  func.call @f() : () -> ()
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  // expected-error @below {{cannot stand outside a round of a message program, where only scalars are computed}}
  "other.op"(%b) : (!grid.buffer<4xf32>) -> ()
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
// expected-error @below {{expected a buffer to come from 'grid.home' or 'grid.alloc'}}
func.func @f(%given: !grid.buffer<4xf32>) attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  %h = grid.home %x[i] at (0, 0) slot [i] : memref<4xf32> in !grid.buffer<4xf32>
  // expected-error @below {{expects a buffer from 'grid.alloc'}}
  grid.free %h : !grid.buffer<4xf32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  // expected-note @below {{it is freed here}}
  grid.free %b : !grid.buffer<4xf32>
  grid.round (%row, %col) {
    // expected-error @below {{uses a buffer that has been freed}}
    %0 = grid.local %b : !grid.buffer<4xf32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  // expected-note @below {{it is freed here}}
  grid.free %b : !grid.buffer<4xf32>
  // expected-error @below {{uses a buffer that has been freed}}
  grid.free %b : !grid.buffer<4xf32>
  return
}

// -----

func.func @f() {
  %b = grid.alloc : !grid.buffer<4xf32>
  // expected-error @below {{must stand in a 'grid.round'}}
  %0 = grid.local %b : !grid.buffer<4xf32>
  return
}

// -----

func.func @f() {
  %b = grid.alloc : !grid.buffer<4xf32>
  // expected-error @below {{must stand in a 'grid.round'}}
  grid.send %b to %b at (0, 0) : !grid.buffer<4xf32> to !grid.buffer<4xf32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  %other = grid.alloc : !grid.buffer<f32>
  grid.round (%row, %col) {
    // expected-error @below {{expects buffers of one rank and type of word}}
    grid.send %b to %other at (0, 0) : !grid.buffer<4xf32> to !grid.buffer<f32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  grid.round (%row, %col) {
    // expected-error @below {{expects 1 source offsets, but has 2}}
    grid.send %b[0, 0] size [1] to %b[0] at (0, 0) : !grid.buffer<4xf32> to !grid.buffer<4xf32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  grid.round (%row, %col) {
    // expected-error @below {{expects 1 sizes, but has 0}}
    grid.send %b[0] size [] to %b[0] at (0, 0) : !grid.buffer<4xf32> to !grid.buffer<4xf32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  grid.round (%row, %col) {
    // expected-error @below {{expects 1 destination offsets, but has 2}}
    grid.send %b[0] size [1] to %b[0, 0] at (0, 0) : !grid.buffer<4xf32> to !grid.buffer<4xf32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  grid.round (%row, %col) {
    // expected-error @below {{expects 1 coordinates of the target, but has 2}}
    grid.send %b to %b at snake(0, 0) : !grid.buffer<4xf32> to !grid.buffer<4xf32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  grid.round (%row, %col) {
    // expected-error @below {{expects an operand for each of its dynamic sizes}}
    grid.send %b[0] size [-9223372036854775808] to %b[0] at (0, 0) : !grid.buffer<4xf32> to !grid.buffer<4xf32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  grid.round (%row, %col) {
    // expected-error @below {{expected 'size'}}
    grid.send %b[0] to %b[0] at (0, 0) : !grid.buffer<4xf32> to !grid.buffer<4xf32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  grid.round (%row, %col) {
    // expected-error @below {{invalid kind of type specified}}
    grid.send %b to %b at (0, 0) : memref<4xf32> to !grid.buffer<4xf32>
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs a machine}}
  grid.round (%row, %col) {
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  %b = grid.alloc : !grid.buffer<4xf32>
  grid.round (%row, %col) {
    // expected-error @below {{cannot stand in the code of a processor}}
    grid.round snake(%pos) {
    }
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  // expected-error @below {{expects the processor as (%row, %col), snake(%pos), zorder(%pos) or rowmajor(%pos)}}
  grid.round (%pos) {
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  // expected-error @below {{expects 2 lower bounds, but has 1}}
  grid.round (%row, %col) = (0) to (2, 2) {
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  // expected-error @below {{expects 2 upper bounds, but has 1}}
  grid.round (%row, %col) = (0, 0) to (2) {
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  // expected-error @below {{expects 2 steps, but has 1}}
  grid.round (%row, %col) = (0, 0) to (2, 2) step (1) {
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  // expected-error @below {{expects positive steps, but has 0}}
  grid.round (%row, %col) = (0, 0) to (2, 2) step (1, 0) {
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  // expected-error @below {{expected 'to'}}
  grid.round (%row, %col) = (0, 0) {
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32>) attributes {grid.machine = @chip} {
  %h = grid.home %x[i] at (0, 0) slot [i] : memref<4xf32> in !grid.buffer<4xf32>
  grid.round (%row, %col) {
    // expected-error @below {{reaches outside the processor's memory; a round may use only results of 'grid.local'}}
    %0 = affine.load %x[0] : memref<4xf32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  grid.round (%row, %col) {
    // expected-error @below {{cannot stand in a round, which holds loops, conditions, scalar arithmetic, loads, stores and sends}}
    %0 = memref.alloca() : memref<4xf32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  grid.round (%row, %col) {
    // expected-error @below {{cannot stand in a round}}
    %0 = arith.constant dense<0.0> : vector<4xf32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  grid.round (%row, %col) {
    // expected-error @below {{cannot stand in a round}}
    "other.op"() : () -> ()
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f() attributes {grid.machine = @chip} {
  grid.round (%row, %col) {
    // expected-error @below {{unregistered operation 'arith.unheard_of' found in dialect}}
    "arith.unheard_of"() : () -> ()
  }
  return
}
