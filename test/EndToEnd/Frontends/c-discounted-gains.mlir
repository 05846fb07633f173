// RUN: grid-run %s --grid=3x5 --arg=0=101 --arg=1=35 --arg=2=0.875 --arg=3=1.5 --arg=4=101x37 --arg=5=101x37 --arg=6=101 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// For each account, the discounted worth of all later payments, with losses weighed more, and its lowest point.
// The loop counts down through negated subscripts, and all accounts share two scalar cells that start undefined.
module attributes {dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi64>, f80 = dense<128> : vector<2xi64>, "dlti.endianness" = "little">, llvm.data_layout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128", llvm.target_triple = "x86_64-unknown-linux-gnu", "polygeist.target-cpu" = "x86-64", "polygeist.target-features" = "+sse,+sse2"} {
  func.func @discounted_gains(%arg0: i32, %arg1: i32, %arg2: f64, %arg3: f64, %arg4: memref<?x37xf64>, %arg5: memref<?x37xf64>, %arg6: memref<?xf64>) attributes {llvm.linkage = #llvm.linkage<external>} {
    %cst = arith.constant 0.000000e+00 : f64
    %cst_0 = arith.constant 1.000000e+06 : f64
    %0 = arith.index_cast %arg1 : i32 to index
    %alloca = memref.alloca() : memref<f64>
    %1 = llvm.mlir.undef : f64
    affine.store %1, %alloca[] : memref<f64>
    %alloca_1 = memref.alloca() : memref<f64>
    affine.store %1, %alloca_1[] : memref<f64>
    %2 = arith.index_cast %arg0 : i32 to index
    affine.for %arg7 = 0 to %2 {
      affine.store %cst, %alloca[] : memref<f64>
      affine.store %cst_0, %alloca_1[] : memref<f64>
      affine.for %arg8 = 0 to %0 {
        %4 = affine.load %arg4[%arg7, -%arg8 + symbol(%0) - 1] : memref<?x37xf64>
        %5 = arith.cmpf olt, %4, %cst : f64
        %6 = arith.mulf %4, %arg3 : f64
        %7 = arith.select %5, %6, %4 : f64
        %8 = affine.load %alloca[] : memref<f64>
        %9 = arith.mulf %arg2, %8 : f64
        %10 = arith.addf %7, %9 : f64
        affine.store %10, %alloca[] : memref<f64>
        affine.store %10, %arg5[%arg7, -%arg8 + symbol(%0) - 1] : memref<?x37xf64>
        %11 = affine.load %alloca_1[] : memref<f64>
        %12 = arith.cmpf olt, %10, %11 : f64
        %13 = arith.select %12, %10, %11 : f64
        affine.store %13, %alloca_1[] : memref<f64>
      }
      %3 = affine.load %alloca_1[] : memref<f64>
      affine.store %3, %arg6[%arg7] : memref<?xf64>
    }
    return
  }
}
