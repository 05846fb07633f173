// RUN: grid-opt %s --grid-to-emitc -o %t && FileCheck %s --check-prefix=IR < %t
// RUN: grid-translate --grid-to-c %s | FileCheck %s --check-prefix=C

// The dump prints as the same program.
// RUN: grid-translate --grid-to-c %t | FileCheck %s --check-prefix=C

grid.machine @chip {version = 2, rows = 2, cols = 4}

func.func @shift(%X: memref<2x16xf32>, %scale: f32) attributes {grid.machine = @chip} {
  %x = grid.home %X[i, j] at (i, j floordiv 4) slot [j - col * 4] : memref<2x16xf32> in !grid.buffer<4xf32>
  %edge = grid.alloc "edge" : !grid.buffer<1xf32>

  // IR:      emitc.func @run_0(%row: i64, %col: i64, %scale: f32, %X: !emitc.ptr
  // IR:        mul
  // IR:        call_opaque "gridSend"
  // IR:      emitc.func @receive_0(%row: i64, %col: i64, %X: !emitc.ptr
  // IR-NOT:    mul
  // IR:        call_opaque "gridReceive"

  // C:      void run_0(int64_t row, int64_t col, float scale, GridBuffer *X, GridBuffer *edge,
  // C-NEXT:     float my_X[4]) {
  // C-NEXT:   float last = my_X[3];
  // C-NEXT:   my_X[3] = last * scale;
  // C-NEXT:   int64_t east = col + 1;
  // C-NEXT:   // send of X, line {{[0-9]+}}
  // C-NEXT:   gridSend(X, GRID_LIST(3), GRID_LIST(1), edge, GRID_LIST(0), gridAt(row, east));
  grid.round (%row, %col) = (0, 0) to (2, 3) {
    %mine = grid.local %x : !grid.buffer<4xf32>
    %last = affine.load %mine[3] : memref<4xf32>
    %0 = arith.mulf %last, %scale : f32
    affine.store %0, %mine[3] : memref<4xf32>
    %east = affine.apply affine_map<(c) -> (c + 1)>(%col)
    grid.send %x[3] size [1] to %edge[0] at (%row, %east) : !grid.buffer<4xf32> to !grid.buffer<1xf32>
  }

  // What nothing uses is left out, and an array that is not sent is `restrict`.
  // C:      void run_1(float my_edge[restrict 1], float my_X[restrict 4]) {
  // C-NEXT:   my_X[0] = my_edge[0];
  // C-NEXT: }
  grid.round (%row, %col) = (0, 1) to (2, 4) {
    %mine = grid.local %x : !grid.buffer<4xf32>
    %near = grid.local %edge : !grid.buffer<1xf32>
    %0 = affine.load %near[0] : memref<1xf32>
    %unused = arith.negf %0 : f32
    affine.store %0, %mine[0] : memref<4xf32>
  }
  return
}

// Only ranks in the next column are followed.
// C:      static void run(void) {
// C:        gridListNear(0, 1)
// C:        gridEndRound();
// C-NOT:    gridEndRound();
// C:      int grid_shift(MPI_Comm comm, float *X, float scale) {
