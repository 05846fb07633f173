// The tests replace the capitals by a power of two.
!word = !grid.buffer<1xi32>
!three = !grid.buffer<3xi32>

grid.machine @chip {version = 2, rows = SIDE, cols = SIDE}

func.func @broadcast(%x: memref<SIDExSIDExi32>) attributes {grid.machine = @chip} {
  %home = grid.home %x[i, j] at (i, j) slot [0] : memref<SIDExSIDExi32> in !word
  %c1 = arith.constant 1 : index
  %m = arith.constant SIDE : index
  scf.while (%side = %m) : (index) -> index {
    %more = arith.cmpi ugt, %side, %c1 : index
    scf.condition(%more) %side : index
  } do {
  ^bb0(%side: index):
    %half = arith.shrui %side, %c1 : index
    grid.round (%row, %col) = (0, 0) to (%m, %m) step (%side, %side) {
      %south = arith.addi %row, %half : index
      %east = arith.addi %col, %half : index
      grid.send %home to %home at (%row, %east) : !word to !word
      grid.send %home to %home at (%south, %col) : !word to !word
      grid.send %home to %home at (%south, %east) : !word to !word
    }
    scf.yield %half : index
  }
  return
}

func.func @reduce(%x: memref<SIDExSIDExi32>) attributes {grid.machine = @chip} {
  %home = grid.home %x[i, j] at (i, j) slot [0] : memref<SIDExSIDExi32> in !word
  %inbox = grid.alloc "inbox" : !three
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = arith.constant SIDE : index
  %m64 = arith.index_cast %m : index to i64
  %log = math.cttz %m64 : i64
  %levels = arith.index_cast %log : i64 to index
  scf.for %level = %c0 to %levels step %c1 {
    %half = arith.shli %c1, %level : index
    %side = arith.shli %half, %c1 : index
    grid.round (%row, %col) = (0, 0) to (%m, %m) step (%half, %half) {
      %down = arith.remui %row, %side : index
      %across = arith.remui %col, %side : index
      %top = arith.subi %row, %down : index
      %left = arith.subi %col, %across : index
      %r = arith.shrui %down, %level : index
      %c = arith.divui %across, %half : index
      affine.if affine_set<()[r, c] : (r + c >= 1)>()[%r, %c] {
        %slot = affine.apply affine_map<()[r, c] -> (2 * r + c - 1)>()[%r, %c]
        grid.send %home[0] size [1] to %inbox[%slot] at (%top, %left) : !word to !three
      }
    }
    grid.round (%row, %col) = (0, 0) to (%m, %m) step (%side, %side) {
      %own = grid.local %home : !word
      %parts = grid.local %inbox : !three
      affine.for %k = 0 to 3 {
        %sum = affine.load %own[0] : memref<1xi32>
        %part = affine.load %parts[%k] : memref<3xi32>
        %next = arith.addi %sum, %part : i32
        affine.store %next, %own[0] : memref<1xi32>
      }
    }
  }
  return
}
