// Each processor sends its word to a position that it reads from its memory.
grid.machine @chip {version = 2, rows = 2, cols = 3}

func.func @permute(%X: memref<6xi32>) attributes {grid.machine = @chip} {
  %x = grid.home %X[i] at snake(i) slot [] : memref<6xi32> in !grid.buffer<i32>
  %next = grid.alloc "next" : !grid.buffer<index>
  %two = arith.constant 2 : index
  %six = arith.constant 6 : index
  grid.round snake(%pos) {
    %mine = grid.local %next : !grid.buffer<index>
    %ahead = arith.addi %pos, %two : index
    %wrapped = arith.remui %ahead, %six : index
    memref.store %wrapped, %mine[] : memref<index>
  }
  grid.round snake(%pos) {
    %mine = grid.local %next : !grid.buffer<index>
    %target = memref.load %mine[] : memref<index>
    grid.send %x to %x at snake(%target) : !grid.buffer<i32> to !grid.buffer<i32>
  }
  return
}
