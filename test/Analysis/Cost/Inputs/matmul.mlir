// The tests replace the capitals by the grid's side, a block's side and their
// product.
!matrix = memref<EXTENTxEXTENTxf64>
!block = !grid.buffer<BLOCKxBLOCKxf64>
!tile = memref<BLOCKxBLOCKxf64>

grid.machine @chip {version = 2, rows = SIDE, cols = SIDE}

func.func @cannon(%A: !matrix, %B: !matrix, %C: !matrix) attributes {grid.machine = @chip} {
  %a = grid.home %A[i, j] at (i floordiv BLOCK, j floordiv BLOCK) slot [i mod BLOCK, j mod BLOCK] : !matrix in !block
  %b = grid.home %B[i, j] at (i floordiv BLOCK, j floordiv BLOCK) slot [i mod BLOCK, j mod BLOCK] : !matrix in !block
  %c = grid.home %C[i, j] at (i floordiv BLOCK, j floordiv BLOCK) slot [i mod BLOCK, j mod BLOCK] : !matrix in !block
  %left = grid.alloc "left" : !block
  %right = grid.alloc "right" : !block
  grid.round (%row, %col) {
    %west = affine.apply affine_map<(r, c) -> ((c - r) mod SIDE)>(%row, %col)
    %north = affine.apply affine_map<(r, c) -> ((r - c) mod SIDE)>(%row, %col)
    grid.send %a to %left at (%row, %west) : !block to !block
    grid.send %b to %right at (%north, %col) : !block to !block
  }
  affine.for %t = 0 to SIDE {
    grid.round (%row, %col) {
      %x = grid.local %left : !block
      %y = grid.local %right : !block
      %z = grid.local %c : !block
      affine.for %i = 0 to BLOCK {
        affine.for %k = 0 to BLOCK {
          affine.for %j = 0 to BLOCK {
            %0 = affine.load %x[%i, %k] : !tile
            %1 = affine.load %y[%k, %j] : !tile
            %2 = affine.load %z[%i, %j] : !tile
            %3 = arith.mulf %0, %1 : f64
            %4 = arith.addf %2, %3 : f64
            affine.store %4, %z[%i, %j] : !tile
          }
        }
      }
      affine.if affine_set<(t) : (t <= SIDE - 2)>(%t) {
        %west = affine.apply affine_map<(c) -> ((c - 1) mod SIDE)>(%col)
        %north = affine.apply affine_map<(r) -> ((r - 1) mod SIDE)>(%row)
        grid.send %left to %left at (%row, %west) : !block to !block
        grid.send %right to %right at (%north, %col) : !block to !block
      }
    }
  }
  return
}

#ahead = affine_set<(x, k, hop) : (x - k - hop == 0, x <= SIDE - 2)>
#behind = affine_set<(x, k, hop) : (x - k + hop == 0, x >= 1)>
#next = affine_map<(x) -> (x + 1)>
#previous = affine_map<(x) -> (x - 1)>
#first = affine_map<(p) -> (p * BLOCK)>
#end = affine_map<(p) -> (p * BLOCK + BLOCK, EXTENT)>

func.func @pipelined(%A: !matrix, %B: !matrix, %C: !matrix) attributes {grid.machine = @chip} {
  %a = grid.home %A[i, j] at (i floordiv BLOCK, j floordiv BLOCK) slot [i mod BLOCK, j mod BLOCK] : !matrix in !block
  %b = grid.home %B[i, j] at (i floordiv BLOCK, j floordiv BLOCK) slot [i mod BLOCK, j mod BLOCK] : !matrix in !block
  %c = grid.home %C[i, j] at (i floordiv BLOCK, j floordiv BLOCK) slot [i mod BLOCK, j mod BLOCK] : !matrix in !block
  %left = grid.alloc "left" : !block
  %right = grid.alloc "right" : !block
  affine.for %t = 0 to SIDE {
    grid.round (%row, %col) {
      affine.if affine_set<(x, k) : (x == k)>(%col, %t) {
        grid.send %a to %left at (%row, %col) : !block to !block
      }
      affine.if affine_set<(x, k) : (x == k)>(%row, %t) {
        grid.send %b to %right at (%row, %col) : !block to !block
      }
    }
    affine.for %hop = 0 to SIDE {
      grid.round (%row, %col) {
        affine.if #ahead(%col, %t, %hop) {
          %east = affine.apply #next(%col)
          grid.send %left to %left at (%row, %east) : !block to !block
        }
        affine.if #behind(%col, %t, %hop) {
          %west = affine.apply #previous(%col)
          grid.send %left to %left at (%row, %west) : !block to !block
        }
        affine.if #ahead(%row, %t, %hop) {
          %south = affine.apply #next(%row)
          grid.send %right to %right at (%south, %col) : !block to !block
        }
        affine.if #behind(%row, %t, %hop) {
          %north = affine.apply #previous(%row)
          grid.send %right to %right at (%north, %col) : !block to !block
        }
      }
    }
    grid.round (%row, %col) {
      %x = grid.local %left : !block
      %y = grid.local %right : !block
      %z = grid.local %c : !block
      affine.for %i = #first(%row) to min #end(%row) {
        affine.for %k = #first(%t) to min #end(%t) {
          affine.for %j = #first(%col) to min #end(%col) {
            %0 = affine.load %x[%i mod BLOCK, %k mod BLOCK] : !tile
            %1 = affine.load %y[%k mod BLOCK, %j mod BLOCK] : !tile
            %2 = affine.load %z[%i mod BLOCK, %j mod BLOCK] : !tile
            %3 = arith.mulf %0, %1 : f64
            %4 = arith.addf %2, %3 : f64
            affine.store %4, %z[%i mod BLOCK, %j mod BLOCK] : !tile
          }
        }
      }
    }
  }
  return
}
