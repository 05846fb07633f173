// RUN: grid-opt %s --grid-cost --verify-diagnostics | FileCheck %s

!words = !grid.buffer<4xindex>
grid.machine @chip {version = 2, rows = 2, cols = 2}

// Stale figures are dropped.
// CHECK: func.func @target() attributes {grid.machine = @chip}
func.func @target() attributes {grid.machine = @chip, grid.cost = {energy = 1}} {
  %words = grid.alloc : !words
  grid.round (%row, %col) {
    %local = grid.local %words : !words
    %x = affine.load %local[0] : memref<4xindex>
    // expected-remark @below {{the cost is unknown: the target of this send depends on data}}
    grid.send %words to %words at (%x, 0) : !words to !words
  }
  return
}

func.func @size() attributes {grid.machine = @chip} {
  %words = grid.alloc : !words
  grid.round (%row, %col) {
    %local = grid.local %words : !words
    %x = affine.load %local[0] : memref<4xindex>
    // expected-remark @below {{the size of this send depends on data}}
    grid.send %words[0] size [%x] to %words[0] at (0, 0) : !words to !words
  }
  return
}

func.func @condition() attributes {grid.machine = @chip} {
  %words = grid.alloc : !words
  grid.round (%row, %col) {
    %local = grid.local %words : !words
    %x = affine.load %local[0] : memref<4xindex>
    %hit = arith.cmpi eq, %x, %row : index
    // expected-remark @below {{this condition depends on data}}
    scf.if %hit {
      grid.send %words to %words at (7, 7) : !words to !words
    }
  }
  return
}

func.func @search() attributes {grid.machine = @chip} {
  %words = grid.alloc : !words
  grid.round (%row, %col) {
    %local = grid.local %words : !words
    // expected-remark @below {{the trip count of this loop depends on data}}
    scf.while (%i = %row) : (index) -> index {
      %x = memref.load %local[%i] : memref<4xindex>
      %more = arith.cmpi ne, %x, %col : index
      scf.condition(%more) %x : index
    } do {
    ^bb0(%i: index):
      scf.yield %i : index
    }
  }
  return
}

func.func @argument(%n: index) attributes {grid.machine = @chip} {
  %words = grid.alloc : !words
  // expected-remark @below {{the box of this round depends on argument 0; give it with --arg=0=VALUE}}
  grid.round (%row, %col) = (0, 0) to (%n, 1) {
    grid.send %words to %words at (0, 1) : !words to !words
  }
  return
}

func.func @undefined() attributes {grid.machine = @chip} {
  %words = grid.alloc : !words
  %flag = llvm.mlir.undef : i1
  // expected-remark @below {{this condition depends on the result of 'llvm.mlir.undef'}}
  scf.if %flag {
    grid.round (%row, %col) {
      grid.send %words to %words at (0, 1) : !words to !words
    }
  }
  return
}

// Data decides only offsets, a local copy, an empty message, a loop without
// work and code that no processor reaches.
// expected-remark @below {{energy = 4, depth = 1, wire_depth = 2, steps = 3, words = 3, ops = 0,}}
func.func @known_all_the_same() attributes {grid.machine = @chip} {
  %words = grid.alloc : !words
  grid.round (%row, %col) {
    %local = grid.local %words : !words
    %x = affine.load %local[0] : memref<4xindex>
    grid.send %words[%x] size [1] to %words[%x] at (0, 0) : !words to !words
    grid.send %words[0] size [%x] to %words[0] at (%row, %col) : !words to !words
    grid.send %words[0] size [0] to %words[0] at (%x, %x) : !words to !words
    affine.for %i = 0 to %x {
      affine.store %i, %local[1] : memref<4xindex>
    }
    affine.if affine_set<(r) : (r >= 2)>(%row) {
      grid.send %words to %words at (%x, 0) : !words to !words
    }
  }
  return
}
