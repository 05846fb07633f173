// RUN: grid-run %s --grid=3x5 --arg=0=67 --arg=1=1.25 --arg=2=3551 --arg=3=3551 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// Edge strength of an image, capped at a limit; pixels on the rim keep their own magnitude.
// Rows of 53 are flattened into one dimension, and only a condition keeps the neighbours in bounds.
#set = affine_set<(d0, d1)[s0] : (d0 - 1 >= 0, -d0 + s0 - 2 >= 0, d1 - 1 >= 0, -d1 + 51 >= 0)>
module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<i64, dense<64> : vector<2xi64>>, #dlti.dl_entry<f80, dense<128> : vector<2xi64>>, #dlti.dl_entry<"dlti.endianness", "little">>, llvm.data_layout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128", llvm.target_triple = "x86_64-unknown-linux-gnu", "polygeist.target-cpu" = "x86-64"} {
  func.func @flat_edges(%arg0: i32, %arg1: f32, %arg2: memref<?xf32>, %arg3: memref<?xf32>) attributes {llvm.linkage = #llvm.linkage<external>} {
    %0 = arith.index_cast %arg0 : i32 to index
    affine.for %arg4 = 0 to %0 {
      affine.for %arg5 = 0 to 53 {
        affine.if #set(%arg4, %arg5)[%0] {
          %1 = affine.load %arg2[%arg5 + %arg4 * 53 + 1] : memref<?xf32>
          %2 = affine.load %arg2[%arg5 + %arg4 * 53 - 1] : memref<?xf32>
          %3 = arith.subf %1, %2 : f32
          %4 = affine.load %arg2[%arg5 + %arg4 * 53 + 53] : memref<?xf32>
          %5 = affine.load %arg2[%arg5 + %arg4 * 53 - 53] : memref<?xf32>
          %6 = arith.subf %4, %5 : f32
          %7 = arith.mulf %3, %3 : f32
          %8 = arith.mulf %6, %6 : f32
          %9 = arith.addf %7, %8 : f32
          %10 = arith.extf %9 : f32 to f64
          %11 = math.sqrt %10 : f64
          %12 = arith.truncf %11 : f64 to f32
          %13 = arith.cmpf ogt, %12, %arg1 : f32
          %14 = arith.select %13, %arg1, %12 : f32
          affine.store %14, %arg3[%arg5 + %arg4 * 53] : memref<?xf32>
        } else {
          %1 = affine.load %arg2[%arg5 + %arg4 * 53] : memref<?xf32>
          %2 = math.absf %1 : f32
          affine.store %2, %arg3[%arg5 + %arg4 * 53] : memref<?xf32>
        }
      }
    }
    return
  }
}
