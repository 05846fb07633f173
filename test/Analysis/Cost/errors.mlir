// RUN: grid-opt %s --grid-cost --split-input-file --verify-diagnostics

// expected-error @below {{expected a message program, but @source is in the Source stage; run --grid-normalize next, or --grid-map for all that remains}}
func.func @source() {
  return
}

// -----

// expected-error @below {{a message program needs a machine}}
func.func @no_machine() {
  %word = grid.alloc : !grid.buffer<f32>
  return
}

// -----

!word = !grid.buffer<f32>
grid.machine @chip {version = 2, rows = 2, cols = 2, memory = 20}

// expected-error @below {{is in the Distributed stage; run --grid-lower-collectives next}}
func.func @distributed() attributes {grid.machine = @chip} {
  grid.nest {
    grid.exchange {
    }
  }
  return
}

func.func @memory(%x: memref<8xf32>) attributes {grid.machine = @chip} {
  // expected-note @below {{'x' takes 8 words from address 0}}
  %home = grid.home %x[i] at (0, 0) slot [i] : memref<8xf32> in !grid.buffer<8xf32>
  %gone = grid.alloc "gone" : !grid.buffer<12xf32>
  grid.free %gone : !grid.buffer<12xf32>
  // expected-error @below {{'panel' does not fit in a processor's 20 words of memory; the program needs --memory=22}}
  // expected-note @below {{'panel' takes 13 words from address 8}}
  %panel = grid.alloc "panel" : !grid.buffer<13xf32>
  %later = grid.alloc : !word
  return
}

func.func @off_the_grid() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  grid.round (%row, %col) {
    %east = affine.apply affine_map<(c) -> (c + 1)>(%col)
    // expected-error @below {{processor (0, 1) sends to (0, 2), which is off the 2x2 grid}}
    grid.send %word to %word at (%row, %east) : !word to !word
  }
  return
}

func.func @off_the_curve_in_one_of_many_iterations() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  grid.round (%row, %col) {
    affine.for %i = 0 to 9000000000 {
      affine.if affine_set<(i) : (i == 123456789)>(%i) {
        // expected-error @below {{processor (0, 0) sends to snake(4), which is off the 2x2 grid}}
        grid.send %word to %word at snake(4) : !word to !word
      }
    }
  }
  return
}

func.func @step_of_a_round() attributes {grid.machine = @chip} {
  %c0 = arith.constant 0 : index
  // expected-error @below {{expected a round's step to be at least 1, but it is 0}}
  grid.round (%row, %col) = (0, 0) to (2, 2) step (1, %c0) {
  }
  return
}

func.func @step_of_a_loop() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  grid.round (%row, %col) {
    // expected-error @below {{expected a loop's step to be at least 1, but it is 0}}
    scf.for %i = %row to %col step %row {
      grid.send %word to %word at (0, 0) : !word to !word
    }
  }
  return
}

func.func @division_by_zero() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  grid.round (%row, %col) {
    // expected-error @below {{'arith.divui' cannot divide 0 by 0}}
    %target = arith.divui %row, %col : index
    grid.send %word to %word at (%target, 0) : !word to !word
  }
  return
}

func.func @too_many_words() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  // expected-error @below {{the cost of the program does not fit in 64 bits}}
  grid.round (%row, %col) {
    affine.for %i = 0 to 4000000000000000000 {
      grid.send %word to %word at (0, 0) : !word to !word
    }
  }
  return
}

func.func @too_much_work() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  // expected-error @below {{the cost of the program does not fit in 64 bits}}
  grid.round (%row, %col) {
    %local = grid.local %word : !word
    %x = affine.load %local[] : memref<f32>
    affine.for %i = 0 to 9000000000 {
      affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
        %0 = arith.negf %x : f32
      }
    }
  }
  return
}

func.func @too_many_trips() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  grid.round (%row, %col) {
    // expected-error @below {{the trip count of this loop does not fit in 64 bits}}
    affine.for %i = -9000000000000000000 to 9000000000000000000 {
      grid.send %word to %word at (0, 0) : !word to !word
    }
  }
  return
}

func.func @too_many_visits() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  // expected-error @below {{would have to visit more than 1073741824 iterations and processors}}
  affine.for %t = 0 to 9000000000 {
    grid.round (%row, %col) = (0, 0) to (%t, 1) {
      grid.send %word to %word at (0, 0) : !word to !word
    }
  }
  return
}

func.func @too_many_of_equal_cost() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  // expected-error @below {{would have to visit more than 1073741824 iterations and processors}}
  affine.for %t = 0 to 1000000000000 {
    grid.round (%row, %col) = (0, 0) to (1, 1) {
      affine.if affine_set<(r, t) : (t - r >= 0)>(%row, %t) {
        grid.send %word to %word at (0, 1) : !word to !word
      }
    }
  }
  return
}

func.func @endless() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  %true = arith.constant true
  grid.round (%row, %col) {
    // expected-error @below {{this loop has not ended after 16777216 iterations}}
    scf.while : () -> () {
      scf.condition(%true)
    } do {
      affine.if affine_set<(r) : (r == 1)>(%row) {
        grid.send %word to %word at (0, 0) : !word to !word
      }
      scf.yield
    }
  }
  return
}

func.func @other_regions() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  // expected-error @below {{'scf.execute_region' op cannot hold rounds}}
  scf.execute_region {
    grid.round (%row, %col) {
      grid.send %word to %word at (0, 0) : !word to !word
    }
    scf.yield
  }
  return
}

// expected-error @below {{expected a message program of one block}}
func.func @two_blocks() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  cf.br ^end
^end:
  return
}
