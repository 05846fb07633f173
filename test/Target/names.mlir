// Names, labels and messages stay text, and meet nothing that C has taken.

// REQUIRES: mpi
// RUN: %python %S/Inputs/in_c.py 2 %s
// RUN: grid-translate --grid-to-c %s | FileCheck %s

// CHECK: float my_int[restrict 1]
// CHECK: float NAN_ = my_int[0];
// CHECK: float sinf_1 = gridMathf(sinf, NAN_);
// CHECK: gridRequire({{.*}}, "\042); exit(1); \077\077/\012");
// CHECK: // Layer a_#error */ _
// CHECK: int grid_f_void_x(MPI_Comm comm, float *int_) {

grid.machine @chip {version = 2, rows = 1, cols = 2}

func.func @"f(void); \n#x"(%int: memref<2xf32>) attributes {grid.machine = @chip} {
  %x = grid.home %int[i] at (0, i) slot [0] : memref<2xf32> in !grid.buffer<1xf32>
  grid.layer "a\n#error */ \\"
  %y = grid.alloc "\n#error ??/" : !grid.buffer<1xf32>
  grid.round (%row, %col) {
    %mine = grid.local %x : !grid.buffer<1xf32>
    %NAN = affine.load %mine[0] : memref<1xf32>
    %sinf = math.sin %NAN : f32
    %int64_t = arith.addf %sinf, %NAN : f32
    %gridRequire = arith.cmpf ord, %int64_t, %NAN : f32
    cf.assert %gridRequire, "\22); exit(1); ??/\n"
    affine.store %int64_t, %mine[0] : memref<1xf32>
  }
  grid.round (%row, %col) {
    grid.send %x to %y at (0, %col) : !grid.buffer<1xf32> to !grid.buffer<1xf32>
  }
  return
}
