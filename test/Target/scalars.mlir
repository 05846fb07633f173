// What a C compiler could get wrong, or be told wrongly.

// REQUIRES: mpi
// RUN: %python %S/Inputs/in_c.py 1 %s

grid.machine @chip {version = 2, rows = 1, cols = 1}

func.func @scalars(%reals: memref<8xf32>, %counts: memref<4xi64>) attributes {grid.machine = @chip} {
  %r = grid.home %reals[i] at (0, 0) slot [i] : memref<8xf32> in !grid.buffer<8xf32>
  %n = grid.home %counts[i] at (0, 0) slot [i] : memref<4xi64> in !grid.buffer<4xi64>
  grid.round (%row, %col) {
    %real = grid.local %r : !grid.buffer<8xf32>
    %count = grid.local %n : !grid.buffer<4xi64>
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %five = arith.constant 5 : i64

    // The loop is short enough to unroll, and then each operand is a constant.
    affine.for %i = 0 to 8 {
      %whole = arith.index_cast %i : index to i32
      %number = arith.sitofp %whole : i32 to f32
      %step = arith.constant 0.3 : f32
      %x = arith.mulf %number, %step : f32
      %y = math.tanh %x : f32
      affine.store %y, %real[%i] : memref<8xf32>
    }

    // Two loops share a bound that a condition yields.
    %place = arith.index_cast %row : index to i64
    %first = arith.cmpi eq, %place, %zero : i64
    %end = scf.if %first -> i64 {
      scf.yield %five : i64
    } else {
      scf.yield %one : i64
    }
    %0 = scf.for %i = %zero to %end step %one iter_args(%sum = %zero) -> i64 : i64 {
      %next = arith.addi %sum, %i : i64
      scf.yield %next : i64
    }
    %1 = scf.for %i = %zero to %end step %one iter_args(%sum = %0) -> i64 : i64 {
      %next = arith.addi %sum, %end : i64
      scf.yield %next : i64
    }
    affine.store %1, %count[0] : memref<4xi64>

    // An unsigned loop passes the largest signed number.
    %low = arith.constant 9223372036854775805 : i64
    %high = arith.addi %low, %five : i64
    %2 = scf.for unsigned %i = %low to %high step %one iter_args(%trips = %zero) -> i64 : i64 {
      %next = arith.addi %trips, %one : i64
      scf.yield %next : i64
    }
    affine.store %2, %count[1] : memref<4xi64>

    // A sum wraps, whatever its flags say.
    affine.for %i = 0 to 4 {
      %small = arith.index_cast %i : index to i8
      %near = arith.constant 126 : i8
      %wrapped = arith.addi %small, %near overflow<nsw> : i8
      %negative = arith.index_cast %wrapped : i8 to index
      %rest = affine.apply affine_map<(d0) -> (d0 mod 7)>(%negative)
      %word = arith.index_cast %rest : index to i64
      affine.store %word, %count[2] : memref<4xi64>
    }
  }
  return
}
