module {
  grid.machine @chip {version = 1, rows = 2, cols = 2, memory = #grid.bytes<512>, model = "eyeriss",
      prices = #grid.prices<hop = 2, operation = 1, local = 1>,
      stores = [#grid.store<"dram", price = 200, bandwidth = 4>,
                #grid.store<"buffer", capacity = 110592 bytes, price = 6, bandwidth = 16>]}
  func.func @relax(%u: memref<4x12xi32>, %w: memref<3xi32>) attributes {grid.machine = @chip, grid.words = 51 : i64} {
    %u_home = grid.home %u : memref<4x12xi32> in !grid.buffer<4x12xi32 in "dram">
    %w_home = grid.home %w : memref<3xi32> in !grid.buffer<3xi32 in "dram">
    %c0 = arith.constant 0 : index
    %true = arith.constant true
    %c10 = arith.constant 10 : index
    %c3 = arith.constant 3 : index
    %c2 = arith.constant 2 : index
    %c-1 = arith.constant -1 : index
    %c4 = arith.constant 4 : index
    %c1 = arith.constant 1 : index
    scf.for %t = %c1 to %c4 step %c1 {
      %u_buffer = grid.alloc "u_buffer" : !grid.buffer<1x12xi32 in "buffer">
      %w_buffer = grid.alloc "w_buffer" : !grid.buffer<3xi32 in "buffer">
      %u_buffer_1 = grid.alloc "u_buffer_1" : !grid.buffer<1x10xi32 in "buffer">
      %u_tile = grid.alloc "u_tile" : !grid.buffer<1x3xi32>
      %w_tile = grid.alloc "w_tile" : !grid.buffer<2xi32>
      %u_tile_1 = grid.alloc "u_tile_1" : !grid.buffer<1x2xi32>
      %u_inbox = grid.alloc "u_inbox" : !grid.buffer<1x2xi32>
      grid.round (%row, %col) = (0, 0) to (1, 1) {
        %0 = arith.addi %t, %c-1 : index
        grid.send %u_home[%0, 0] size [1, 12] to %u_buffer[0, 0] : !grid.buffer<4x12xi32 in "dram"> to !grid.buffer<1x12xi32 in "buffer">
      }
      grid.round (%row, %col) = (0, 0) to (1, 1) {
        grid.send %w_home to %w_buffer : !grid.buffer<3xi32 in "dram"> to !grid.buffer<3xi32 in "buffer">
      }
      grid.round (%row, %col) = (0, 0) to (1, 1) {
        grid.send %u_home[%t, 1] size [1, 10] to %u_buffer_1[0, 0] : !grid.buffer<4x12xi32 in "dram"> to !grid.buffer<1x10xi32 in "buffer">
      }
      grid.round (%row, %col) = (0, 0) to (1, 2) {
        %0 = arith.muli %col, %c2 : index
        %1 = arith.subi %c3, %0 : index
        %2 = arith.minsi %1, %c2 : index
        %3 = arith.cmpi sgt, %2, %c0 : index
        scf.if %3 {
          grid.send %w_buffer[%0] size [%2] to %w_tile[0] at (%row, %col) : !grid.buffer<3xi32 in "buffer"> to !grid.buffer<2xi32>
        }
      }
      grid.round (%row, %col) = (0, 0) to (1, 2) {
        %0 = arith.muli %col, %c2 : index
        %1 = arith.subi %c3, %0 : index
        %2 = arith.minsi %1, %c2 : index
        %3 = arith.cmpi slt, %row, %c1 : index
        %4 = arith.cmpi sgt, %2, %c0 : index
        %5 = arith.andi %3, %4 : i1
        scf.if %5 {
          %6 = arith.addi %row, %c1 : index
          grid.send %w_tile[0] size [%2] to %w_tile[0] at (%6, %col) : !grid.buffer<2xi32> to !grid.buffer<2xi32>
        }
      }
      scf.for %i_buffer = %c0 to %c3 step %c1 {
        %0 = arith.muli %i_buffer, %c4 : index
        %1 = arith.addi %0, %c1 : index
        %2 = arith.subi %c10, %0 : index
        %3 = arith.minsi %2, %c4 : index
        grid.round (%row, %col) = (0, 0) to (2, 2) {
          %4 = arith.muli %row, %c2 : index
          %5 = arith.muli %col, %c2 : index
          %6 = arith.subi %3, %4 : index
          %7 = arith.minsi %6, %c2 : index
          %8 = arith.subi %c3, %5 : index
          %9 = arith.minsi %8, %c2 : index
          %10 = arith.subi %7, %c1 : index
          %11 = arith.subi %9, %c1 : index
          %12 = arith.addi %10, %11 : index
          %13 = arith.addi %12, %c1 : index
          %14 = arith.cmpi sgt, %7, %c0 : index
          %15 = arith.cmpi sgt, %9, %c0 : index
          %16 = arith.andi %14, %15 : i1
          %17 = arith.cmpi sgt, %row, %c0 : index
          %18 = arith.cmpi slt, %col, %c1 : index
          %19 = arith.andi %17, %18 : i1
          %20 = arith.addi %col, %c1 : index
          %21 = arith.muli %20, %c2 : index
          %22 = arith.subi %c3, %21 : index
          %23 = arith.minsi %22, %c2 : index
          %24 = arith.cmpi eq, %23, %c2 : index
          %25 = arith.andi %19, %24 : i1
          %26 = arith.xori %25, %true : i1
          %27 = arith.andi %16, %26 : i1
          scf.if %27 {
            %28 = arith.addi %1, %4 : index
            %29 = arith.addi %28, %5 : index
            %30 = arith.subi %29, %c1 : index
            grid.send %u_buffer[0, %30] size [1, %13] to %u_tile[0, 0] at (%row, %col) : !grid.buffer<1x12xi32 in "buffer"> to !grid.buffer<1x3xi32>
          }
        }
        grid.round (%row, %col) = (0, 1) to (1, 2) {
          %4 = arith.addi %row, %c1 : index
          %5 = arith.addi %col, %c-1 : index
          %6 = arith.muli %4, %c2 : index
          %7 = arith.muli %5, %c2 : index
          %8 = arith.subi %3, %6 : index
          %9 = arith.minsi %8, %c2 : index
          %10 = arith.subi %c3, %7 : index
          %11 = arith.minsi %10, %c2 : index
          %12 = arith.subi %9, %c1 : index
          %13 = arith.subi %11, %c1 : index
          %14 = arith.addi %12, %13 : index
          %15 = arith.addi %14, %c1 : index
          %16 = arith.cmpi sgt, %9, %c0 : index
          %17 = arith.cmpi sgt, %11, %c0 : index
          %18 = arith.andi %16, %17 : i1
          %19 = arith.cmpi sgt, %4, %c0 : index
          %20 = arith.cmpi slt, %5, %c1 : index
          %21 = arith.andi %19, %20 : i1
          %22 = arith.addi %5, %c1 : index
          %23 = arith.muli %22, %c2 : index
          %24 = arith.subi %c3, %23 : index
          %25 = arith.minsi %24, %c2 : index
          %26 = arith.cmpi eq, %25, %c2 : index
          %27 = arith.andi %21, %26 : i1
          %28 = arith.andi %18, %27 : i1
          scf.if %28 {
            grid.send %u_tile[0, 0] size [1, %15] to %u_tile[0, 0] at (%4, %5) : !grid.buffer<1x3xi32> to !grid.buffer<1x3xi32>
          }
        }
        grid.round (%row, %col) = (0, 0) to (2, 1) {
          %4 = arith.muli %row, %c2 : index
          %5 = arith.subi %3, %4 : index
          %6 = arith.minsi %5, %c2 : index
          %7 = arith.muli %col, %c2 : index
          %8 = arith.subi %c3, %7 : index
          %9 = arith.minsi %8, %c2 : index
          %10 = arith.cmpi sgt, %6, %c0 : index
          %11 = arith.cmpi sgt, %9, %c0 : index
          %12 = arith.andi %10, %11 : i1
          scf.if %12 {
            %13 = arith.addi %1, %4 : index
            %14 = arith.subi %13, %c1 : index
            grid.send %u_buffer_1[0, %14] size [1, %6] to %u_tile_1[0, 0] at (%row, %col) : !grid.buffer<1x10xi32 in "buffer"> to !grid.buffer<1x2xi32>
          }
        }
        grid.round (%row, %col) = (0, 0) to (2, 2) {
          %my_u_tile_1 = grid.local %u_tile_1 : !grid.buffer<1x2xi32>
          %4 = arith.muli %row, %c2 : index
          %5 = arith.subi %3, %4 : index
          %6 = arith.minsi %5, %c2 : index
          %7 = arith.muli %col, %c2 : index
          %8 = arith.subi %c3, %7 : index
          %9 = arith.minsi %8, %c2 : index
          %10 = arith.cmpi sgt, %6, %c0 : index
          %11 = arith.cmpi sgt, %9, %c0 : index
          %12 = arith.andi %10, %11 : i1
          %13 = arith.cmpi slt, %col, %c1 : index
          %14 = arith.xori %13, %true : i1
          %15 = arith.andi %12, %14 : i1
          scf.if %15 {
            %c0_i32 = arith.constant 0 : i32
            scf.for %j = %c0 to %6 step %c1 {
              memref.store %c0_i32, %my_u_tile_1[%c0, %j] : memref<1x2xi32>
            }
          }
        }
        grid.round (%row, %col) = (0, 0) to (2, 2) {
          %my_u_tile_1 = grid.local %u_tile_1 : !grid.buffer<1x2xi32>
          %my_w_tile = grid.local %w_tile : !grid.buffer<2xi32>
          %my_u_tile = grid.local %u_tile : !grid.buffer<1x3xi32>
          %4 = arith.muli %row, %c2 : index
          %5 = arith.muli %col, %c2 : index
          %6 = arith.subi %3, %4 : index
          %7 = arith.minsi %6, %c2 : index
          %8 = arith.subi %c3, %5 : index
          %9 = arith.minsi %8, %c2 : index
          %10 = arith.cmpi sgt, %7, %c0 : index
          %11 = arith.cmpi sgt, %9, %c0 : index
          %12 = arith.andi %10, %11 : i1
          scf.if %12 {
            scf.for %i = %c0 to %7 step %c1 {
              scf.for %r = %c0 to %9 step %c1 {
                %near = arith.addi %i, %r : index
                %near_0 = memref.load %my_u_tile[%c0, %near] : memref<1x3xi32>
                %weight = memref.load %my_w_tile[%r] : memref<2xi32>
                %old = memref.load %my_u_tile_1[%c0, %i] : memref<1x2xi32>
                %product = arith.muli %near_0, %weight : i32
                %sum = arith.addi %old, %product : i32
                memref.store %sum, %my_u_tile_1[%c0, %i] : memref<1x2xi32>
              }
            }
          }
        }
        scf.for %beat = %c0 to %c2 step %c1 {
          %4 = arith.subi %c1, %beat : index
          %5 = arith.maxsi %4, %c0 : index
          %6 = arith.addi %4, %c1 : index
          %7 = arith.maxsi %5, %c0 : index
          %8 = arith.minsi %6, %c2 : index
          grid.round (%row, %col) = (0, %7) to (2, %8) {
            %my_u_inbox = grid.local %u_inbox : !grid.buffer<1x2xi32>
            %my_u_tile_1 = grid.local %u_tile_1 : !grid.buffer<1x2xi32>
            %9 = arith.muli %row, %c2 : index
            %10 = arith.subi %3, %9 : index
            %11 = arith.minsi %10, %c2 : index
            %12 = arith.muli %col, %c2 : index
            %13 = arith.subi %c3, %12 : index
            %14 = arith.minsi %13, %c2 : index
            %15 = arith.cmpi sgt, %11, %c0 : index
            %16 = arith.cmpi sgt, %14, %c0 : index
            %17 = arith.andi %15, %16 : i1
            %18 = arith.addi %col, %c1 : index
            %19 = arith.cmpi slt, %col, %c1 : index
            %20 = arith.muli %18, %c2 : index
            %21 = arith.subi %c3, %20 : index
            %22 = arith.minsi %21, %c2 : index
            %23 = arith.cmpi sgt, %22, %c0 : index
            %24 = arith.andi %15, %23 : i1
            %25 = arith.andi %19, %24 : i1
            scf.if %25 {
              scf.for %j = %c0 to %11 step %c1 {
                %28 = memref.load %my_u_tile_1[%c0, %j] : memref<1x2xi32>
                %29 = memref.load %my_u_inbox[%c0, %j] : memref<1x2xi32>
                %30 = arith.addi %28, %29 : i32
                memref.store %30, %my_u_tile_1[%c0, %j] : memref<1x2xi32>
              }
            }
            %26 = arith.cmpi sgt, %col, %c0 : index
            %27 = arith.andi %17, %26 : i1
            scf.if %27 {
              %28 = arith.addi %col, %c-1 : index
              grid.send %u_tile_1[0, 0] size [1, %11] to %u_inbox[0, 0] at (%row, %28) : !grid.buffer<1x2xi32> to !grid.buffer<1x2xi32>
            }
          }
        }
        grid.round (%row, %col) = (0, 0) to (2, 1) {
          %4 = arith.muli %row, %c2 : index
          %5 = arith.subi %3, %4 : index
          %6 = arith.minsi %5, %c2 : index
          %7 = arith.muli %col, %c2 : index
          %8 = arith.subi %c3, %7 : index
          %9 = arith.minsi %8, %c2 : index
          %10 = arith.cmpi sgt, %6, %c0 : index
          %11 = arith.cmpi sgt, %9, %c0 : index
          %12 = arith.andi %10, %11 : i1
          scf.if %12 {
            %13 = arith.addi %1, %4 : index
            %14 = arith.subi %13, %c1 : index
            grid.send %u_tile_1[0, 0] size [1, %6] to %u_buffer_1[0, %14] : !grid.buffer<1x2xi32> to !grid.buffer<1x10xi32 in "buffer">
          }
        }
      }
      grid.round (%row, %col) = (0, 0) to (1, 1) {
        grid.send %u_buffer_1[0, 0] size [1, 10] to %u_home[%t, 1] : !grid.buffer<1x10xi32 in "buffer"> to !grid.buffer<4x12xi32 in "dram">
      }
      grid.free %u_buffer : !grid.buffer<1x12xi32 in "buffer">
      grid.free %w_buffer : !grid.buffer<3xi32 in "buffer">
      grid.free %u_buffer_1 : !grid.buffer<1x10xi32 in "buffer">
      grid.free %u_tile : !grid.buffer<1x3xi32>
      grid.free %w_tile : !grid.buffer<2xi32>
      grid.free %u_tile_1 : !grid.buffer<1x2xi32>
      grid.free %u_inbox : !grid.buffer<1x2xi32>
    }
    return
  }
}
