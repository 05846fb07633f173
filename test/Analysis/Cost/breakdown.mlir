// RUN: grid-opt %s --grid-cost=explain -o /dev/null 2>&1 | FileCheck %s

!word = !grid.buffer<f32>
!row = !grid.buffer<3xf32>
grid.machine @chip {version = 2, rows = 2, cols = 4}

// CHECK:      remark: energy = 15, depth = 4, {{.*}} steps = 6, words = 6,
// CHECK:      note: energy by array: arg1: 12; arg0: 3
// CHECK-NEXT: note: energy by op: transpose of arg1 (line 20): 12; broadcast of arg0 (line 5): 3
// CHECK-NEXT: note: redistributions: transpose of arg1 (line 20): energy 12 for 3 words
// CHECK-NEXT: note: words by distance: 1 hop: 3; 4 hops: 3
// CHECK-NEXT: note: deepest chain: 3 x broadcast of arg0 (line 5), (0, 0) to (0, 3); 1 x transpose of arg1 (line 20), (0, 3) to (1, 0)
// CHECK-NEXT: note: energy: 2.50 times the hop bound, words x 1 hop = 6,
func.func @labelled() attributes {grid.machine = @chip} {
  %word = grid.alloc : !word
  %line = grid.alloc : !row
  affine.for %hop = 0 to 3 {
    %next = affine.apply affine_map<(hop) -> (hop + 1)>(%hop)
    grid.round (%row, %col) = (0, %hop) to (1, %next) {
      grid.send %word to %word at (0, %next) : !word to !word loc("broadcast of arg0"("source":5:1))
    }
  }
  grid.round (%row, %col) = (0, 3) to (1, 4) {
    grid.send %line to %line at (1, 0) : !row to !row loc("transpose of arg1"("source":20:1))
  }
  return
}

// Steady loops in a steady loop, which no analysis could walk.
// CHECK:      remark: energy = 6000000000000, depth = 2000000000000,
// CHECK:      note: energy by array: ping: 3000000000000; pong: 3000000000000
// CHECK:      note: words by distance: 3 hops: 2000000000000
// CHECK-NEXT: note: depth by op: send of ping (line [[#PING:]]): 1000000000000; send of pong (line [[#PONG:]]): 1000000000000
// CHECK-NEXT: note: deepest chain: 1 x send of ping (line [[#PING]]), (0, 0) to (0, 3); 1 x send of pong (line [[#PONG]]), (0, 3) to (0, 0);
// CHECK-SAME: ; 1999999999968 further messages
func.func @rally() attributes {grid.machine = @chip} {
  %ping = grid.alloc "ping" : !word
  %pong = grid.alloc "pong" : !word
  affine.for %game = 0 to 1000000 {
    affine.for %stroke = 0 to 1000000 {
      grid.round (%row, %col) = (0, 0) to (1, 1) {
        grid.send %ping to %ping at (0, 3) : !word to !word
      }
      grid.round (%row, %col) = (0, 3) to (1, 4) {
        grid.send %pong to %pong at (0, 0) : !word to !word
      }
    }
  }
  return
}

// Branches on data that cost the same are booked to the first.
// CHECK:      remark: energy = 1, {{.*}} steps = 2, words = 1, ops = 1,
// CHECK:      note: energy by array: yes: 1{{$}}
// CHECK:      note: steps: 2.00 times the work bound, ceil(ops / processors) = 1,
func.func @either() attributes {grid.machine = @chip} {
  %yes = grid.alloc "yes" : !word
  %no = grid.alloc "no" : !word
  grid.round (%row, %col) = (0, 0) to (1, 1) {
    %own = grid.local %yes : !word
    %value = affine.load %own[] : memref<f32>
    %isNumber = arith.cmpf ord, %value, %value : f32
    scf.if %isNumber {
      grid.send %yes to %yes at (0, 1) : !word to !word
    } else {
      grid.send %no to %yes at (0, 1) : !word to !word
    }
  }
  return
}
