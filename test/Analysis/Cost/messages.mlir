// RUN: grid-opt %s --grid-cost=simulate --split-input-file --verify-diagnostics

!word = !grid.buffer<f32>
grid.machine @chip {version = 2, rows = 4, cols = 4}

// expected-remark @below {{energy = 48, depth = 1, wire_depth = 6, steps = 15, words = 15,}}
func.func @star() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  grid.round (%row, %col) = (0, 0) to (1, 1) {
    affine.for %pos = 0 to 16 {
      grid.send %word to %word at zorder(%pos) : !word to !word
    }
  }
  return
}

// The box starts at (1, 0) and ends with the grid: rows 1 and 3, columns 0 and 3.
// expected-remark @below {{energy = 8, depth = 1, wire_depth = 3, steps = 1, words = 4,}}
func.func @clipped_box() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  grid.round (%row, %col) = (-5, -3) to (100, 4) step (2, 3) {
    %above = affine.apply affine_map<(r) -> ((r - 1) floordiv 2 * 2)>(%row)
    %beside = affine.apply affine_map<(c) -> (c floordiv 3)>(%col)
    grid.send %word to %word at (%above, %beside) : !word to !word
  }
  return
}

// expected-remark @below {{energy = 15, depth = 1, wire_depth = 1, steps = 1, words = 15,}}
func.func @along_the_snake() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  grid.round (%row, %col) {
    %pos = grid.position snake (%row, %col)
    affine.if affine_set<()[p] : (p <= 14)>()[%pos] {
      %next = affine.apply affine_map<()[p] -> (p + 1)>()[%pos]
      grid.send %word to %word at snake(%next) : !word to !word
    }
  }
  return
}

// expected-remark @below {{energy = 0, depth = 0, wire_depth = 0, steps = 0, words = 0,}}
func.func @no_messages() attributes {grid.machine = @chip} {
  %words = grid.alloc : !grid.buffer<2x2xf32>
  %minus = arith.constant -1 : index
  grid.round (%row, %col) {
    grid.send %words to %words at (%row, %col) : !grid.buffer<2x2xf32> to !grid.buffer<2x2xf32>
    grid.send %words[0, 0] size [%minus, %minus] to %words[0, 0] at (9, 9)
        : !grid.buffer<2x2xf32> to !grid.buffer<2x2xf32>
  }
  return
}

// expected-remark @below {{peak_memory = 37}}
func.func @memory(%x: memref<7xf32>) attributes {grid.machine = @chip} {
  %first = grid.alloc : !grid.buffer<30xf32>
  grid.free %first : !grid.buffer<30xf32>
  %second = grid.alloc : !grid.buffer<20xf32>
  %home = grid.home %x[i] at (0, 0) slot [i] : memref<7xf32> in !grid.buffer<7xf32>
  return
}

// -----

!word = !grid.buffer<f32>
grid.machine @line {version = 2, rows = 1, cols = 64}

// expected-remark @below {{energy = 192, depth = 6, wire_depth = 63, steps = 6,}}
func.func @binary_tree(%levels: i32 {grid.value = 6 : i32}) attributes {grid.machine = @line} {
  %word = grid.alloc : !word
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c64 = arith.constant 64 : index
  scf.for %level = %c0 to %levels step %c1 iter_args(%span = %c64) -> index : i32 {
    %c2 = arith.constant 2 : index
    %half = arith.divsi %span, %c2 : index
    grid.round snake(%pos) = (0) to (64) step (%span) {
      %child = arith.ori %pos, %half : index
      grid.send %word to %word at (0, %child) : !word to !word
    }
    scf.yield %half : index
  }
  return
}

// A function without a machine is left alone.
func.func @source() {
  return
}
