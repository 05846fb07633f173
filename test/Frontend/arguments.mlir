// RUN: grid-opt --grid-normalize='entry=scale args=0=20,2=20x25' --verify-diagnostics --mlir-print-debuginfo --mlir-print-local-scope %s \
// RUN:   | FileCheck %s --implicit-check-not=vendor --implicit-check-not=llvm. --implicit-check-not=@spare

// RUN: not grid-opt --grid-normalize='entry=shift' %s 2>&1 | FileCheck %s --check-prefix=ENTRY
// ENTRY: error: found no function 'shift' with a body; --entry may name 'scale', 'spare'
// RUN: not grid-opt --grid-normalize='entry=scale args=2=20x26' %s 2>&1 | FileCheck %s --check-prefix=SHAPE
// SHAPE: error: argument 2 has type 'memref<?x25xf32>', but was given an array of shape (20, 26)
// RUN: not grid-opt --grid-normalize='entry=scale args=0=256' %s 2>&1 | FileCheck %s --check-prefix=RANGE
// RANGE: error: argument 0 has type 'i8', which cannot hold 256
// RUN: not grid-opt --grid-normalize='entry=scale args=1=2' %s 2>&1 | FileCheck %s --check-prefix=REAL
// REAL: error: argument 1 has type 'f32', but was given the integer 2
// RUN: not grid-opt --grid-normalize='entry=scale args=3=2' %s 2>&1 | FileCheck %s --check-prefix=NUMBER
// NUMBER: error: @scale has no argument '3'; it has 0 (n), 1 (factor) and 2 (x)
// RUN: not grid-opt --grid-normalize='entry=scale args=0=many' %s 2>&1 | FileCheck %s --check-prefix=SYNTAX
// SYNTAX: error: expected an argument's number or name and its value or extents, as in args=0=20,A=20x25, but found '0=many'
// RUN: not grid-opt --grid-normalize='entry=scale args=0=1,n=2' %s 2>&1 | FileCheck %s --check-prefix=TWICE
// TWICE: error: argument 0 is given twice

// CHECK:      memref.global "private" constant @weights : memref<25xf32> = dense<[
// CHECK:      func.func @scale(
// CHECK-NEXT:   %n: i8 {grid.value = 20 : i8}
// CHECK:        %x: memref<20x25xf32> {grid.layout = #grid.layout<
// CHECK:        attributes {grid.stage = #grid.stage<normal>, grid.words = 526 : i64}
// CHECK:      memref.alloc() : {{.*}}"cell_private"("tmp0_private"("{{.*}}arguments.mlir":[[#@LINE+13]]:
// CHECK:      affine.for %{{.*}} = 0 to 20 {
// CHECK:      } loc("{{.*}}arguments.mlir":[[#@LINE+14]]:
module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<f64, dense<64> : vector<2xi32>>>, vendor.level = #vendor.level<3>} {
  // expected-warning @+1 {{the data of this constant was elided, so it gets seeded random values}}
  memref.global "private" constant @weights : memref<25xf32> = dense_resource<__elided__>

  func.func @scale(%n: i8, %factor: f32 {vendor.name = "factor"}, %x: memref<?x25xf32> {grid.layout = #grid.layout<(i, j) -> (i floordiv 10, j floordiv 13)>})
      attributes {llvm.linkage = #llvm.linkage<external>} {
    %rows = arith.index_cast %n : i8 to index
    %weights = memref.get_global @weights : memref<25xf32>
    affine.for %i = 0 to %rows {
      affine.for %j = 0 to 25 {
        %cell = memref.alloca() : memref<1xf32>
        %weight = affine.load %weights[%j] : memref<25xf32>
        %product = arith.mulf %weight, %factor {vendor.unit} : f32
        affine.store %product, %cell[0] : memref<1xf32>
        %v = affine.load %cell[0] : memref<1xf32>
        affine.store %v, %x[%i, %j] : memref<?x25xf32>
      }
    }
    return
  }

  func.func @spare() {
    return
  }
}
