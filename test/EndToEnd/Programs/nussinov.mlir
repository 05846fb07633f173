// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @nussinov(%s: memref<60xi32>, %T: memref<60x60xi32>) {
  affine.for %i = 0 to 60 {
    affine.for %j = affine_map<(i) -> (i * -1 + 60)>(%i) to 60 {
      %1 = affine.load %T[%i * -1 + 59, %j] : memref<60x60xi32>
      %2 = affine.load %T[%i * -1 + 59, %j - 1] : memref<60x60xi32>
      %3 = arith.maxsi %1, %2 : i32
      affine.store %3, %T[%i * -1 + 59, %j] : memref<60x60xi32>
      %4 = affine.load %T[%i * -1 + 59, %j] : memref<60x60xi32>
      %5 = affine.load %T[%i * -1 + 60, %j] : memref<60x60xi32>
      %6 = arith.maxsi %4, %5 : i32
      affine.store %6, %T[%i * -1 + 59, %j] : memref<60x60xi32>
      affine.if affine_set<(j, i) : (j + i - 61 >= 0)>(%j, %i) {
        %7 = affine.load %T[%i * -1 + 59, %j] : memref<60x60xi32>
        %8 = affine.load %T[%i * -1 + 60, %j - 1] : memref<60x60xi32>
        %9 = affine.load %s[%i * -1 + 59] : memref<60xi32>
        %10 = affine.load %s[%j] : memref<60xi32>
        %11 = arith.cmpi eq, %9, %10 : i32
        %12 = arith.constant 1 : i32
        %13 = arith.constant 0 : i32
        %14 = arith.select %11, %12, %13 : i32
        %15 = arith.addi %8, %14 : i32
        %16 = arith.maxsi %7, %15 : i32
        affine.store %16, %T[%i * -1 + 59, %j] : memref<60x60xi32>
      }
      affine.if affine_set<(i, j) : (i * -1 + j * -1 + 60 >= 0)>(%i, %j) {
        %17 = affine.load %T[%i * -1 + 59, %j] : memref<60x60xi32>
        %18 = affine.load %T[%i * -1 + 60, %j - 1] : memref<60x60xi32>
        %19 = arith.maxsi %17, %18 : i32
        affine.store %19, %T[%i * -1 + 59, %j] : memref<60x60xi32>
      }
      affine.for %k = affine_map<(i) -> (i * -1 + 60)>(%i) to affine_map<(j) -> (j)>(%j) {
        %20 = affine.load %T[%i * -1 + 59, %j] : memref<60x60xi32>
        %21 = affine.load %T[%i * -1 + 59, %k] : memref<60x60xi32>
        %22 = affine.load %T[%k + 1, %j] : memref<60x60xi32>
        %23 = arith.addi %21, %22 : i32
        %24 = arith.maxsi %20, %23 : i32
        affine.store %24, %T[%i * -1 + 59, %j] : memref<60x60xi32>
      }
    }
  }
  return
}
