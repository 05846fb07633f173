// RUN: grid-run %s --grid=4x4 | FileCheck %s
// CHECK: values match the sequential run

// The arrays' blocks do not line up, so some sends have a range of rows that
// holds an integer on one processor only. The others must send nothing.
func.func @misaligned(%A1: memref<13x7xi32>, %A2: memref<15x14xi32>, %A3: memref<13x7xi32>, %A4: memref<9x14xi32>) {
  affine.for %i30 = 1 to 7 {
    %tmp32 = memref.alloc() : memref<8xi32>
    affine.for %i33 = 0 to 8 {
      %53 = affine.load %A4[%i33 + 1, %i30] : memref<9x14xi32>
      %54 = affine.load %A2[%i33 + 2, %i30] : memref<15x14xi32>
      %55 = arith.muli %53, %54 : i32
      affine.store %55, %tmp32[%i33] : memref<8xi32>
    }
    affine.for %i35 = 0 to 7 {
      %56 = arith.constant 2 : i32
      %57 = affine.apply affine_map<(d0) -> (d0)>(%i35)
      %58 = arith.index_cast %57 : index to i32
      %59 = arith.addi %56, %58 : i32
      %60 = affine.load %A2[%i30 + 1, %i35] : memref<15x14xi32>
      %61 = arith.constant 3 : i32
      %62 = arith.minsi %60, %61 : i32
      %63 = arith.addi %59, %62 : i32
      affine.store %63, %A3[%i30 + 2, %i35] : memref<13x7xi32>
    }
    %64 = affine.load %tmp32[%i30] : memref<8xi32>
    affine.store %64, %A1[%i30, 2] : memref<13x7xi32>
  }
  return
}
