// Four equal loops each pass a word along a row, and a round takes it back. The
// clocks are out of step with the first loop's when the second starts, so that
// one replays only the rounds. The last two imitate the second as a whole.

// RUN: grid-opt %s --grid-cost=explain -o /dev/null 2>&1 | FileCheck %s
// RUN: grid-run %s | FileCheck %s --check-prefix=SIMULATED

// CHECK:      remark: energy = 21, depth = 15, {{.*}} = 21, steps = 15, words = 15,
// CHECK:      note: energy by array: x: 9; a: 3; b: 3; c: 3; d: 3
// CHECK:      note: words by distance: 1 hop: 12; 3 hops: 3
// CHECK:      note: deepest chain: 3 x halo of a (line 1), (0, 0) to (0, 3); 1 x gather of x
// CHECK-SAME: 3 x halo of b (line 2), (0, 0) to (0, 3); 1 x gather of x
// CHECK-SAME: 3 x halo of c (line 3), (0, 0) to (0, 3); 1 x gather of x
// CHECK-SAME: 3 x halo of d (line 4), (0, 0) to (0, 3)

// SIMULATED: steps 15 15

!word = !grid.buffer<f32>
grid.machine @chip {version = 2, rows = 1, cols = 4}

func.func @layers() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  affine.for %hop = 0 to 3 {
    grid.round snake (%pos) = (0) to (3) {
      affine.if affine_set<(pos, hop) : (pos == hop)>(%pos, %hop) {
        %next = affine.apply affine_map<(pos) -> (pos + 1)>(%pos)
        grid.send %word to %word at snake(%next) : !word to !word loc("halo of a"("source":1:1))
      }
    }
  }
  grid.round (%row, %col) = (0, 3) to (1, 4) {
    grid.send %word to %word at (0, 0) : !word to !word loc("gather of x"("source":9:1))
  }
  affine.for %hop = 0 to 3 {
    grid.round snake (%pos) = (0) to (3) {
      affine.if affine_set<(pos, hop) : (pos == hop)>(%pos, %hop) {
        %next = affine.apply affine_map<(pos) -> (pos + 1)>(%pos)
        grid.send %word to %word at snake(%next) : !word to !word loc("halo of b"("source":2:1))
      }
    }
  }
  grid.round (%row, %col) = (0, 3) to (1, 4) {
    grid.send %word to %word at (0, 0) : !word to !word loc("gather of x"("source":9:1))
  }
  affine.for %hop = 0 to 3 {
    grid.round snake (%pos) = (0) to (3) {
      affine.if affine_set<(pos, hop) : (pos == hop)>(%pos, %hop) {
        %next = affine.apply affine_map<(pos) -> (pos + 1)>(%pos)
        grid.send %word to %word at snake(%next) : !word to !word loc("halo of c"("source":3:1))
      }
    }
  }
  grid.round (%row, %col) = (0, 3) to (1, 4) {
    grid.send %word to %word at (0, 0) : !word to !word loc("gather of x"("source":9:1))
  }
  affine.for %hop = 0 to 3 {
    grid.round snake (%pos) = (0) to (3) {
      affine.if affine_set<(pos, hop) : (pos == hop)>(%pos, %hop) {
        %next = affine.apply affine_map<(pos) -> (pos + 1)>(%pos)
        grid.send %word to %word at snake(%next) : !word to !word loc("halo of d"("source":4:1))
      }
    }
  }
  return
}
