// A division runs only where the source runs it, although MLIR calls some of them pure.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %python %S/../../Tools/Inputs/npy.py write d.npy '<i4' 4 C 0 7 0 -7
// DEFINE: %{run} = grid-run %s --entry=guarded --arg=d=d.npy --arg=never=0 --output-dir=out
// DEFINE: %{print} = %python %S/../../Tools/Inputs/npy.py print out/arg2.npy | FileCheck %s
// RUN: %{run} --grid=2x2 && %{print}
// RUN: %{run} --machine=eyeriss && %{print}
// RUN: %{run} --machine=single-core && %{print}
// CHECK: [0, 0, 0, 2, 2, 14, 0, 0, 0, 2, 100, -15]

// RUN: grid-run %s --entry=scattered --arg=d=d.npy --grid=2x2 | FileCheck %s --check-prefix=PRAM
// PRAM: parallel loops by pram
// PRAM: bit for bit

func.func @guarded(%d: memref<4xi32>, %never: i32, %out: memref<4x3xi32>) {
  %zero = arith.constant 0 : i32
  %hundred = arith.constant 100 : i32
  linalg.fill ins(%zero : i32) outs(%out : memref<4x3xi32>)
  affine.for %i = 0 to 4 {
    %divisor = affine.load %d[%i] : memref<4xi32>
    %is_safe = arith.cmpi ne, %divisor, %zero : i32
    scf.if %is_safe {
      %signed = arith.remsi %hundred, %divisor : i32
      %unsigned = arith.remui %hundred, %divisor : i32
      %floor = arith.floordivsi %hundred, %divisor : i32
      affine.store %signed, %out[%i, 0] : memref<4x3xi32>
      affine.store %unsigned, %out[%i, 1] : memref<4x3xi32>
      affine.store %floor, %out[%i, 2] : memref<4x3xi32>
    }
    %is_hundred = arith.cmpi eq, %divisor, %hundred : i32
    scf.if %is_hundred {
      %invariant = arith.remsi %hundred, %never : i32
      affine.store %invariant, %out[%i, 0] : memref<4x3xi32>
    }
    affine.if affine_set<(i) : (i - 4 >= 0)>(%i) {
      %invariant = arith.floordivsi %hundred, %never : i32
      affine.store %invariant, %out[%i, 0] : memref<4x3xi32>
    }
  }
  return
}

func.func @scattered(%d: memref<4xi32>, %out: memref<8xi32>) {
  %zero = arith.constant 0 : i32
  %hundred = arith.constant 100 : i32
  affine.for %i = 0 to 4 {
    %divisor = affine.load %d[%i] : memref<4xi32>
    %is_safe = arith.cmpi ne, %divisor, %zero : i32
    scf.if %is_safe {
      %rest = arith.remsi %hundred, %divisor : i32
      %at = arith.index_cast %rest : i32 to index
      memref.store %divisor, %out[%at] : memref<8xi32>
    }
  }
  return
}
