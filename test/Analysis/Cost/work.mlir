// RUN: grid-opt %s --grid-cost=simulate --verify-diagnostics

!word = !grid.buffer<i32>
grid.machine @chip {version = 2, rows = 1, cols = 1}

// expected-remark @below {{ops = 4,}}
func.func @only_what_derives_from_a_load(%x: memref<i32>, %scalar: i32) attributes {grid.machine = @chip} {
  %home = grid.home %x[] at (0, 0) slot [] : memref<i32> in !word
  grid.round (%row, %col) {
    %local = grid.local %home : !word
    %loaded = affine.load %local[] : memref<i32>
    %free = arith.muli %scalar, %scalar : i32
    %0 = arith.addi %loaded, %free : i32
    %1 = arith.index_cast %0 : i32 to index
    %2 = affine.apply affine_map<()[s] -> (s + 1)>()[%1]
    %3 = arith.addi %2, %row : index
    %4 = math.absi %0 : i32
  }
  return
}

// The sum counts in every iteration, though it starts from a literal. The
// result of a branch does not derive from its condition.
// expected-remark @below {{ops = 7,}}
func.func @through_regions(%x: memref<i32>) attributes {grid.machine = @chip} {
  %home = grid.home %x[] at (0, 0) slot [] : memref<i32> in !word
  grid.round (%row, %col) {
    %local = grid.local %home : !word
    %c1 = arith.constant 1 : i32
    %last:2 = affine.for %i = 0 to 5 iter_args(%word = %c1, %count = %c1) -> (i32, i32) {
      %sum = arith.addi %word, %c1 : i32
      %free = arith.addi %count, %c1 : i32
      %loaded = affine.load %local[] : memref<i32>
      affine.yield %loaded, %free : i32, i32
    }
    %less = arith.cmpi slt, %last#0, %last#1 : i32
    %picked:2 = scf.if %less -> (i32, i32) {
      scf.yield %c1, %last#0 : i32, i32
    } else {
      scf.yield %last#1, %c1 : i32, i32
    }
    %free = arith.addi %picked#0, %c1 : i32
    %counted = arith.addi %picked#1, %c1 : i32
  }
  return
}

// expected-remark @below {{ops = 7,}}
func.func @branches_of_equal_work(%x: memref<i32>, %n: index {grid.value = 6 : index})
    attributes {grid.machine = @chip} {
  %home = grid.home %x[] at (0, 0) slot [] : memref<i32> in !word
  grid.round (%row, %col) {
    %local = grid.local %home : !word
    %loaded = affine.load %local[] : memref<i32>
    %odd = arith.trunci %loaded : i32 to i1
    scf.if %odd {
      affine.for %i = 0 to %n {
        %0 = math.absi %loaded : i32
      }
    } else {
      affine.for %i = 0 to %n step 2 {
        %0 = math.absi %loaded : i32
        %1 = math.absi %0 : i32
      }
    }
  }
  return
}

// Of 0 to 999, truncated to 8 bits, 488 are negative.
// expected-remark @below {{ops = 488,}}
func.func @narrow_integers_wrap(%x: memref<i32>) attributes {grid.machine = @chip} {
  %home = grid.home %x[] at (0, 0) slot [] : memref<i32> in !word
  grid.round (%row, %col) {
    %local = grid.local %home : !word
    %loaded = affine.load %local[] : memref<i32>
    %zero = arith.constant 0 : i8
    affine.for %i = 0 to 1000 {
      %byte = arith.index_cast %i : index to i8
      %negative = arith.cmpi slt, %byte, %zero : i8
      scf.if %negative {
        %0 = math.absi %loaded : i32
      }
    }
  }
  return
}

// From 100 to 200 in steps of 3, of which 24 values read as negative.
// expected-remark @below {{ops = 58,}}
func.func @unsigned_loop(%x: memref<i32>) attributes {grid.machine = @chip} {
  %home = grid.home %x[] at (0, 0) slot [] : memref<i32> in !word
  grid.round (%row, %col) {
    %local = grid.local %home : !word
    %loaded = affine.load %local[] : memref<i32>
    %c3 = arith.constant 3 : i8
    %c100 = arith.constant 100 : i8
    %c200 = arith.constant 200 : i8
    scf.for unsigned %i = %c100 to %c200 step %c3 : i8 {
      %0 = math.absi %loaded : i32
      %negative = arith.cmpi slt, %i, %c3 : i8
      scf.if %negative {
        %1 = math.absi %loaded : i32
      }
    }
  }
  return
}

// The roots of 0 to 12 lie below 3.5.
// expected-remark @below {{ops = 13,}}
func.func @floats_that_are_not_data(%x: memref<i32>) attributes {grid.machine = @chip} {
  %home = grid.home %x[] at (0, 0) slot [] : memref<i32> in !word
  grid.round (%row, %col) {
    %local = grid.local %home : !word
    %loaded = affine.load %local[] : memref<i32>
    %limit = arith.constant 3.5 : f32
    affine.for %i = 0 to 100 {
      %integer = arith.index_cast %i : index to i32
      %real = arith.sitofp %integer : i32 to f32
      %root = math.sqrt %real : f32
      %small = arith.cmpf olt, %root, %limit : f32
      scf.if %small {
        %0 = math.absi %loaded : i32
      }
    }
  }
  return
}

// Ten steps of Fibonacci's recurrence, which swaps its values, lead to 55.
// expected-remark @below {{ops = 55,}}
func.func @carried_values(%x: memref<i32>) attributes {grid.machine = @chip} {
  %home = grid.home %x[] at (0, 0) slot [] : memref<i32> in !word
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pair:2 = affine.for %i = 0 to 10 iter_args(%a = %c0, %b = %c1) -> (index, index) {
    %sum = arith.addi %a, %b : index
    affine.yield %b, %sum : index, index
  }
  grid.round (%row, %col) {
    %local = grid.local %home : !word
    %loaded = affine.load %local[] : memref<i32>
    scf.for %i = %c0 to %pair#0 step %c1 {
      %0 = math.absi %loaded : i32
    }
  }
  return
}
