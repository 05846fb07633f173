// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @adi(%u: memref<60x60xf64>, %v: memref<60x60xf64>, %p: memref<60x60xf64>, %q: memref<60x60xf64>) {
  affine.for %s = 0 to 6 {
    affine.for %i = 1 to 59 {
      %1 = arith.constant 1.0 : f64
      affine.store %1, %v[0, %i] : memref<60x60xf64>
      %2 = arith.constant 0.0 : f64
      affine.store %2, %p[%i, 0] : memref<60x60xf64>
      %3 = affine.load %v[0, %i] : memref<60x60xf64>
      affine.store %3, %q[%i, 0] : memref<60x60xf64>
      affine.for %j = 1 to 59 {
        %4 = arith.constant 0.3 : f64
        %5 = arith.constant 0.2 : f64
        %6 = affine.load %p[%i, %j - 1] : memref<60x60xf64>
        %7 = arith.mulf %5, %6 : f64
        %8 = arith.constant 2.0 : f64
        %9 = arith.addf %7, %8 : f64
        %10 = arith.divf %4, %9 : f64
        affine.store %10, %p[%i, %j] : memref<60x60xf64>
        %11 = arith.constant 0.1 : f64
        %12 = affine.load %u[%j, %i - 1] : memref<60x60xf64>
        %13 = arith.mulf %11, %12 : f64
        %14 = arith.constant 0.5 : f64
        %15 = affine.load %u[%j, %i] : memref<60x60xf64>
        %16 = arith.mulf %14, %15 : f64
        %17 = arith.addf %13, %16 : f64
        %18 = arith.constant 0.2 : f64
        %19 = affine.load %u[%j, %i + 1] : memref<60x60xf64>
        %20 = arith.mulf %18, %19 : f64
        %21 = arith.subf %17, %20 : f64
        %22 = arith.constant 0.3 : f64
        %23 = affine.load %q[%i, %j - 1] : memref<60x60xf64>
        %24 = arith.mulf %22, %23 : f64
        %25 = arith.subf %21, %24 : f64
        %26 = arith.constant 0.2 : f64
        %27 = affine.load %p[%i, %j - 1] : memref<60x60xf64>
        %28 = arith.mulf %26, %27 : f64
        %29 = arith.constant 2.0 : f64
        %30 = arith.addf %28, %29 : f64
        %31 = arith.divf %25, %30 : f64
        affine.store %31, %q[%i, %j] : memref<60x60xf64>
      }
      %32 = arith.constant 1.0 : f64
      affine.store %32, %v[59, %i] : memref<60x60xf64>
      affine.for %j = 0 to 58 {
        %33 = affine.load %p[%i, %j * -1 + 58] : memref<60x60xf64>
        %34 = affine.load %v[%j * -1 + 59, %i] : memref<60x60xf64>
        %35 = arith.mulf %33, %34 : f64
        %36 = affine.load %q[%i, %j * -1 + 58] : memref<60x60xf64>
        %37 = arith.addf %35, %36 : f64
        affine.store %37, %v[%j * -1 + 58, %i] : memref<60x60xf64>
      }
    }
    affine.for %i = 1 to 59 {
      %38 = arith.constant 1.0 : f64
      affine.store %38, %u[%i, 0] : memref<60x60xf64>
      %39 = arith.constant 0.0 : f64
      affine.store %39, %p[%i, 0] : memref<60x60xf64>
      %40 = affine.load %u[%i, 0] : memref<60x60xf64>
      affine.store %40, %q[%i, 0] : memref<60x60xf64>
      affine.for %j = 1 to 59 {
        %41 = arith.constant 0.3 : f64
        %42 = arith.constant 0.2 : f64
        %43 = affine.load %p[%i, %j - 1] : memref<60x60xf64>
        %44 = arith.mulf %42, %43 : f64
        %45 = arith.constant 2.0 : f64
        %46 = arith.addf %44, %45 : f64
        %47 = arith.divf %41, %46 : f64
        affine.store %47, %p[%i, %j] : memref<60x60xf64>
        %48 = arith.constant 0.1 : f64
        %49 = affine.load %v[%i - 1, %j] : memref<60x60xf64>
        %50 = arith.mulf %48, %49 : f64
        %51 = arith.constant 0.5 : f64
        %52 = affine.load %v[%i, %j] : memref<60x60xf64>
        %53 = arith.mulf %51, %52 : f64
        %54 = arith.addf %50, %53 : f64
        %55 = arith.constant 0.2 : f64
        %56 = affine.load %v[%i + 1, %j] : memref<60x60xf64>
        %57 = arith.mulf %55, %56 : f64
        %58 = arith.subf %54, %57 : f64
        %59 = arith.constant 0.3 : f64
        %60 = affine.load %q[%i, %j - 1] : memref<60x60xf64>
        %61 = arith.mulf %59, %60 : f64
        %62 = arith.subf %58, %61 : f64
        %63 = arith.constant 0.2 : f64
        %64 = affine.load %p[%i, %j - 1] : memref<60x60xf64>
        %65 = arith.mulf %63, %64 : f64
        %66 = arith.constant 2.0 : f64
        %67 = arith.addf %65, %66 : f64
        %68 = arith.divf %62, %67 : f64
        affine.store %68, %q[%i, %j] : memref<60x60xf64>
      }
      %69 = arith.constant 1.0 : f64
      affine.store %69, %u[%i, 59] : memref<60x60xf64>
      affine.for %j = 0 to 58 {
        %70 = affine.load %p[%i, %j * -1 + 58] : memref<60x60xf64>
        %71 = affine.load %u[%i, %j * -1 + 59] : memref<60x60xf64>
        %72 = arith.mulf %70, %71 : f64
        %73 = affine.load %q[%i, %j * -1 + 58] : memref<60x60xf64>
        %74 = arith.addf %72, %73 : f64
        affine.store %74, %u[%i, %j * -1 + 58] : memref<60x60xf64>
      }
    }
  }
  return
}
