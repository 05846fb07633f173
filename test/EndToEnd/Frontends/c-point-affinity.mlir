// RUN: grid-run %s --grid=3x5 --arg=0=89 --arg=1=13 --arg=2=6.5 --arg=3=89x13 --arg=4=89x89 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// Gaussian affinity of every pair of points, kept below the diagonal; returns the sum of them all.
// The data layout is in an old form, the bounds are arguments, and one sum runs through a triangular nest.
#map = affine_map<(d0) -> (d0)>
module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<"dlti.endianness", "little">, #dlti.dl_entry<i64, dense<64> : vector<2xi32>>, #dlti.dl_entry<f80, dense<128> : vector<2xi32>>, #dlti.dl_entry<i32, dense<32> : vector<2xi32>>, #dlti.dl_entry<f64, dense<64> : vector<2xi32>>>, llvm.data_layout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128", llvm.target_triple = "x86_64-unknown-linux-gnu", "polygeist.target-cpu" = "x86-64", "polygeist.tune-cpu" = "generic"} {
  func.func @squared_gap(%arg0: f64, %arg1: f64) -> f64 attributes {llvm.linkage = #llvm.linkage<external>} {
    %0 = arith.subf %arg0, %arg1 : f64
    %1 = arith.mulf %0, %0 : f64
    return %1 : f64
  }
  func.func @point_affinity(%arg0: i32, %arg1: i32, %arg2: f64, %arg3: memref<?x13xf64>, %arg4: memref<?x89xf64>) -> f64 attributes {llvm.linkage = #llvm.linkage<external>} {
    %cst = arith.constant 0.000000e+00 : f64
    %0 = arith.index_cast %arg0 : i32 to index
    %1 = arith.index_cast %arg1 : i32 to index
    %2 = affine.for %arg5 = 0 to %0 iter_args(%arg6 = %cst) -> (f64) {
      %3 = affine.for %arg7 = 0 to #map(%arg5) iter_args(%arg8 = %arg6) -> (f64) {
        %4 = affine.for %arg9 = 0 to %1 iter_args(%arg10 = %cst) -> (f64) {
          %9 = affine.load %arg3[%arg5, %arg9] : memref<?x13xf64>
          %10 = affine.load %arg3[%arg7, %arg9] : memref<?x13xf64>
          %11 = func.call @squared_gap(%9, %10) : (f64, f64) -> f64
          %12 = arith.addf %arg10, %11 : f64
          affine.yield %12 : f64
        }
        %5 = arith.negf %4 : f64
        %6 = arith.divf %5, %arg2 : f64
        %7 = math.exp %6 : f64
        affine.store %7, %arg4[%arg5, %arg7] : memref<?x89xf64>
        %8 = arith.addf %arg8, %7 : f64
        affine.yield %8 : f64
      }
      affine.yield %3 : f64
    }
    return %2 : f64
  }
}
