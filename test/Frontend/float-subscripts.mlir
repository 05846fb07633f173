// A subscript that is computed in floating point from loop indices alone is affine if its values are.

// DEFINE: %{entry} =
// DEFINE: %{check} = grid-run %s --entry=%{entry} --grid=2x4 | FileCheck %s --check-prefix=SAME \
// DEFINE:   && grid-opt %s --grid-normalize=entry=%{entry} | FileCheck %s --check-prefix

// SAME: bit for bit

// REDEFINE: %{entry} = thirds
// RUN: %{check} THIRDS
// THIRDS: affine.load %x[%_i floordiv 3]
func.func @thirds(%x: memref<32xf32>, %y: memref<96xf32>) {
  %half = arith.constant 0.5 : f32
  %three = arith.constant 3.0 : f32
  affine.for %i = 0 to 96 {
    %whole = arith.index_cast %i : index to i32
    %real = arith.sitofp %whole : i32 to f32
    %centre = arith.addf %real, %half : f32
    %scaled = arith.divf %centre, %three : f32
    %nearest = math.floor %scaled : f32
    %word = arith.fptosi %nearest : f32 to i32
    %j = arith.index_cast %word : i32 to index
    %a = memref.load %x[%j] : memref<32xf32>
    affine.store %a, %y[%i] : memref<96xf32>
  }
  return
}

// REDEFINE: %{entry} = roots
// RUN: %{check} ROOTS
// ROOTS: math.sqrt
func.func @roots(%x: memref<10xf32>, %y: memref<96xf32>) {
  affine.for %i = 0 to 96 {
    %whole = arith.index_cast %i : index to i32
    %real = arith.sitofp %whole : i32 to f32
    %root = math.sqrt %real : f32
    %word = arith.fptosi %root : f32 to i32
    %j = arith.index_cast %word : i32 to index
    %a = memref.load %x[%j] : memref<10xf32>
    affine.store %a, %y[%i] : memref<96xf32>
  }
  return
}
