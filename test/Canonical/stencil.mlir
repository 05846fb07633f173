// RUN: %python %S/Inputs/same_cost.py %s --grid=3x4 --effort=0
// RUN: %python %S/Inputs/same_cost.py %s --machine=scratchpad --effort=0.05

func.func @plain(%u: memref<18x26xf32>, %v: memref<18x26xf32>) {
  affine.for %i = 1 to 17 {
    affine.for %j = 1 to 25 {
      %north = affine.load %u[%i - 1, %j] : memref<18x26xf32>
      %east = affine.load %u[%i, %j + 1] : memref<18x26xf32>
      %sum = arith.addf %north, %east : f32
      affine.store %sum, %v[%i, %j] : memref<18x26xf32>
    }
  }
  return
}

func.func @flat(%u: memref<468xf32>, %v: memref<468xf32>) {
  affine.for %i = 1 to 17 {
    affine.for %j = 1 to 25 {
      %north = affine.load %u[%i * 26 + %j - 26] : memref<468xf32>
      %east = affine.load %u[%i * 26 + %j + 1] : memref<468xf32>
      %sum = arith.addf %north, %east : f32
      affine.store %sum, %v[%i * 26 + %j] : memref<468xf32>
    }
  }
  return
}

func.func @unrolled(%u: memref<18x26xf32>, %v: memref<18x26xf32>) {
  affine.for %i = 1 to 17 {
    affine.for %j = 1 to 25 step 2 {
      %north = affine.load %u[%i - 1, %j] : memref<18x26xf32>
      %east = affine.load %u[%i, %j + 1] : memref<18x26xf32>
      %sum = arith.addf %north, %east : f32
      affine.store %sum, %v[%i, %j] : memref<18x26xf32>
      %north1 = affine.load %u[%i - 1, %j + 1] : memref<18x26xf32>
      %east1 = affine.load %u[%i, %j + 2] : memref<18x26xf32>
      %sum1 = arith.addf %north1, %east1 : f32
      affine.store %sum1, %v[%i, %j + 1] : memref<18x26xf32>
    }
  }
  return
}
