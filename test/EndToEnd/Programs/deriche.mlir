// RUN: grid-run %s --grid=8x8 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @deriche(%a: memref<64x50xf64>, %o: memref<64x50xf64>, %y1: memref<64x50xf64>, %y2: memref<64x50xf64>) {
  %xm1 = memref.alloca() : memref<f64>
  %xp2 = memref.alloca() : memref<f64>
  %ym1 = memref.alloca() : memref<f64>
  %ym2 = memref.alloca() : memref<f64>
  affine.for %i = 0 to 64 {
    %1 = arith.constant 0.0 : f64
    affine.store %1, %ym1[] : memref<f64>
    %2 = arith.constant 0.0 : f64
    affine.store %2, %ym2[] : memref<f64>
    %3 = arith.constant 0.0 : f64
    affine.store %3, %xm1[] : memref<f64>
    affine.for %j = 0 to 50 {
      %4 = arith.constant 0.1 : f64
      %5 = affine.load %a[%i, %j] : memref<64x50xf64>
      %6 = arith.mulf %4, %5 : f64
      %7 = arith.constant 0.2 : f64
      %8 = affine.load %xm1[] : memref<f64>
      %9 = arith.mulf %7, %8 : f64
      %10 = arith.addf %6, %9 : f64
      %11 = arith.constant 0.3 : f64
      %12 = affine.load %ym1[] : memref<f64>
      %13 = arith.mulf %11, %12 : f64
      %14 = arith.addf %10, %13 : f64
      %15 = arith.constant 0.1 : f64
      %16 = affine.load %ym2[] : memref<f64>
      %17 = arith.mulf %15, %16 : f64
      %18 = arith.addf %14, %17 : f64
      affine.store %18, %y1[%i, %j] : memref<64x50xf64>
      %19 = affine.load %a[%i, %j] : memref<64x50xf64>
      affine.store %19, %xm1[] : memref<f64>
      %20 = affine.load %ym1[] : memref<f64>
      affine.store %20, %ym2[] : memref<f64>
      %21 = affine.load %y1[%i, %j] : memref<64x50xf64>
      affine.store %21, %ym1[] : memref<f64>
    }
  }
  affine.for %i = 0 to 64 {
    %22 = arith.constant 0.0 : f64
    affine.store %22, %ym1[] : memref<f64>
    %23 = arith.constant 0.0 : f64
    affine.store %23, %ym2[] : memref<f64>
    %24 = arith.constant 0.0 : f64
    affine.store %24, %xm1[] : memref<f64>
    %25 = arith.constant 0.0 : f64
    affine.store %25, %xp2[] : memref<f64>
    affine.for %j = 0 to 50 {
      %26 = arith.constant 0.1 : f64
      %27 = affine.load %xm1[] : memref<f64>
      %28 = arith.mulf %26, %27 : f64
      %29 = arith.constant 0.2 : f64
      %30 = affine.load %xp2[] : memref<f64>
      %31 = arith.mulf %29, %30 : f64
      %32 = arith.addf %28, %31 : f64
      %33 = arith.constant 0.3 : f64
      %34 = affine.load %ym1[] : memref<f64>
      %35 = arith.mulf %33, %34 : f64
      %36 = arith.addf %32, %35 : f64
      %37 = arith.constant 0.1 : f64
      %38 = affine.load %ym2[] : memref<f64>
      %39 = arith.mulf %37, %38 : f64
      %40 = arith.addf %36, %39 : f64
      affine.store %40, %y2[%i, %j * -1 + 49] : memref<64x50xf64>
      %41 = affine.load %xm1[] : memref<f64>
      affine.store %41, %xp2[] : memref<f64>
      %42 = affine.load %a[%i, %j * -1 + 49] : memref<64x50xf64>
      affine.store %42, %xm1[] : memref<f64>
      %43 = affine.load %ym1[] : memref<f64>
      affine.store %43, %ym2[] : memref<f64>
      %44 = affine.load %y2[%i, %j * -1 + 49] : memref<64x50xf64>
      affine.store %44, %ym1[] : memref<f64>
    }
  }
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to 50 {
      %45 = arith.constant 0.5 : f64
      %46 = affine.load %y1[%i, %j] : memref<64x50xf64>
      %47 = affine.load %y2[%i, %j] : memref<64x50xf64>
      %48 = arith.addf %46, %47 : f64
      %49 = arith.mulf %45, %48 : f64
      affine.store %49, %o[%i, %j] : memref<64x50xf64>
    }
  }
  affine.for %j = 0 to 50 {
    %50 = arith.constant 0.0 : f64
    affine.store %50, %ym1[] : memref<f64>
    %51 = arith.constant 0.0 : f64
    affine.store %51, %ym2[] : memref<f64>
    %52 = arith.constant 0.0 : f64
    affine.store %52, %xm1[] : memref<f64>
    affine.for %i = 0 to 64 {
      %53 = arith.constant 0.1 : f64
      %54 = affine.load %o[%i, %j] : memref<64x50xf64>
      %55 = arith.mulf %53, %54 : f64
      %56 = arith.constant 0.2 : f64
      %57 = affine.load %xm1[] : memref<f64>
      %58 = arith.mulf %56, %57 : f64
      %59 = arith.addf %55, %58 : f64
      %60 = arith.constant 0.3 : f64
      %61 = affine.load %ym1[] : memref<f64>
      %62 = arith.mulf %60, %61 : f64
      %63 = arith.addf %59, %62 : f64
      %64 = arith.constant 0.1 : f64
      %65 = affine.load %ym2[] : memref<f64>
      %66 = arith.mulf %64, %65 : f64
      %67 = arith.addf %63, %66 : f64
      affine.store %67, %y1[%i, %j] : memref<64x50xf64>
      %68 = affine.load %o[%i, %j] : memref<64x50xf64>
      affine.store %68, %xm1[] : memref<f64>
      %69 = affine.load %ym1[] : memref<f64>
      affine.store %69, %ym2[] : memref<f64>
      %70 = affine.load %y1[%i, %j] : memref<64x50xf64>
      affine.store %70, %ym1[] : memref<f64>
    }
  }
  return
}
