// RUN: grid-opt %s --grid-cost --verify-diagnostics

// Walking any of these programs would pass the analysis's limit on visits.

!word = !grid.buffer<f32>
!line = !grid.buffer<4000000000xf32>
#id = affine_map<(i) -> (i)>
grid.machine @chip {version = 2, rows = 1, cols = 3, memory = 4000000000}

// 2,000,000 choose 3.
// expected-remark @below {{ops = 1333331333334000000,}}
func.func @tetrahedron() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  grid.round (%row, %col) = (0, 0) to (1, 1) {
    %local = grid.local %word : !word
    %x = affine.load %local[] : memref<f32>
    affine.for %i = 0 to 2000000 {
      affine.for %j = 0 to #id(%i) {
        affine.for %k = 0 to #id(%j) {
          %0 = arith.negf %x : f32
        }
      }
    }
  }
  return
}

// expected-remark @below {{ops = 1000000000007,}}
func.func @partial_last_tile() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  grid.round (%row, %col) = (0, 0) to (1, 1) {
    %local = grid.local %word : !word
    %x = affine.load %local[] : memref<f32>
    affine.for %tile = 0 to 40000000000 {
      affine.for %i = affine_map<(t) -> (32 * t)>(%tile) to min affine_map<(t) -> (32 * t + 32, 1000000000007)>(%tile) {
        %0 = arith.negf %x : f32
      }
    }
  }
  return
}

// Every third point of a band of five diagonals, which lacks six at its corners.
// expected-remark @below {{ops = 14999999998,}}
func.func @band_with_a_period() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  grid.round (%row, %col) = (0, 0) to (1, 1) {
    %local = grid.local %word : !word
    %x = affine.load %local[] : memref<f32>
    affine.for %i = 0 to 9000000000 {
      affine.for %j = 0 to 9000000000 {
        affine.if affine_set<(i, j) : (i - j <= 2, j - i <= 2, j mod 3 == 0)>(%i, %j) {
          %0 = arith.negf %x : f32
        }
      }
    }
  }
  return
}

// expected-remark @below {{ops = 1500000000000,}}
func.func @own_block() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  grid.round (%row, %col) {
    %local = grid.local %word : !word
    %x = affine.load %local[] : memref<f32>
    affine.for %i = 0 to 9000000000000 {
      affine.if affine_set<(i, p) : (i floordiv 500000000000 == p)>(%i, %col) {
        %0 = arith.negf %x : f32
      }
    }
  }
  return
}

// Half of all squares are odd, in each of two independent loops.
// expected-remark @below {{ops = 2500000000,}}
func.func @independent_factors() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  grid.round (%row, %col) = (0, 0) to (1, 1) {
    %local = grid.local %word : !word
    %x = affine.load %local[] : memref<f32>
    affine.for %i = 0 to 100000 {
      affine.for %j = 0 to 100000 {
        %ii = arith.muli %i, %i : index
        %jj = arith.muli %j, %j : index
        %first = arith.index_cast %ii : index to i1
        %second = arith.index_cast %jj : index to i1
        %both = arith.andi %first, %second : i1
        scf.if %both {
          %0 = arith.negf %x : f32
        }
      }
    }
  }
  return
}

// expected-remark @below {{ops = 9000000000,}}
func.func @condition_that_does_not_matter() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  grid.round (%row, %col) = (0, 0) to (1, 1) {
    %local = grid.local %word : !word
    %x = affine.load %local[] : memref<f32>
    affine.for %i = 0 to 9000000000 {
      %square = arith.muli %i, %i : index
      %odd = arith.index_cast %square : index to i1
      scf.if %odd {
        %0 = arith.negf %x : f32
      } else {
        %0 = math.absf %x : f32
      }
    }
  }
  return
}

// expected-remark @below {{energy = 8000000000, depth = 1, wire_depth = 2, steps = 4000000000,}}
func.func @offsets_do_not_matter() attributes {grid.machine = @chip} {
  %line = grid.alloc : !line
  grid.round (%row, %col) = (0, 0) to (1, 1) {
    affine.for %i = 0 to 4000000000 {
      grid.send %line[%i] size [1] to %line[%i] at (0, 2) : !line to !line
    }
  }
  return
}

// expected-remark @below {{words = 7999999998000000000,}}
func.func @growing_messages() attributes {grid.machine = @chip} {
  %line = grid.alloc : !line
  grid.round (%row, %col) = (0, 0) to (1, 1) {
    affine.for %i = -5 to 4000000000 {
      grid.send %line[0] size [%i] to %line[0] at (0, 1) : !line to !line
    }
  }
  return
}

// expected-remark @below {{energy = 20000000000, depth = 20000000000, wire_depth = 20000000000, steps = 30000000000,}}
func.func @steady_rounds() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  affine.for %t = 0 to 10000000000 {
    grid.round (%row, %col) = (0, 0) to (1, 1) {
      grid.send %word to %word at (0, 1) : !word to !word
    }
    grid.round (%row, %col) = (0, 1) to (1, 2) {
      %local = grid.local %word : !word
      %x = affine.load %local[] : memref<f32>
      %0 = arith.negf %x : f32
      grid.send %word to %word at (0, 0) : !word to !word
    }
  }
  return
}
