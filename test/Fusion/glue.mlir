// DEFINE: %{entry} =
// DEFINE: %{map} = grid-opt %s --grid-normalize=entry=%{entry} --grid-choose-mapping=
// DEFINE: %{run} = grid-run %s --entry=%{entry} --machine=%S/Inputs/buffer.yaml --keep=stores

// On any grid, a transpose and two elementwise ops leave one statement.
// REDEFINE: %{entry} = chain
// RUN: %{map}grid=4x4 2>/dev/null | FileCheck %s --check-prefix=CHAIN
// RUN: grid-run %s --entry=chain --grid=4x4 | FileCheck %s --check-prefixes=STILL,SAME
// CHAIN-NOT: memref.alloc
// CHAIN:     grid.stmt "S2" (%[[I:.*]] = %{{.*}}, %[[J:.*]] = %{{.*}})
// CHAIN:       affine.load %x[%[[J]], %[[I]]]
// CHAIN-NOT: grid.stmt
// STILL:     energy 0 0
func.func @chain(%x: tensor<16x8xi32>, %y: tensor<8x16xi32>) -> tensor<8x16xi32> {
  %empty = tensor.empty() : tensor<8x16xi32>
  %turned = linalg.transpose ins(%x : tensor<16x8xi32>) outs(%empty : tensor<8x16xi32>) permutation = [1, 0]
  %other = tensor.empty() : tensor<8x16xi32>
  %sum = linalg.add ins(%turned, %y : tensor<8x16xi32>, tensor<8x16xi32>) outs(%other : tensor<8x16xi32>) -> tensor<8x16xi32>
  %last = tensor.empty() : tensor<8x16xi32>
  %square = linalg.mul ins(%sum, %sum : tensor<8x16xi32>, tensor<8x16xi32>) outs(%last : tensor<8x16xi32>) -> tensor<8x16xi32>
  return %square : tensor<8x16xi32>
}

// A copy is not the same as its source, once that has changed.
// REDEFINE: %{entry} = swap
// RUN: %{run} | FileCheck %s --check-prefixes=SWAP,SAME
// SWAP: old (32)
func.func @swap(%x: memref<32xi32>, %y: memref<32xi32>) {
  %old = memref.alloc() : memref<32xi32>
  memref.copy %x, %old : memref<32xi32> to memref<32xi32>
  memref.copy %y, %x : memref<32xi32> to memref<32xi32>
  memref.copy %old, %y : memref<32xi32> to memref<32xi32>
  return
}

// Both products write straight into the result.
// REDEFINE: %{entry} = concat
// RUN: %{run} | FileCheck %s --check-prefixes=CONCAT,SAME
// CONCAT:     dram result0 0 512
// CONCAT-NOT: tmp
// CONCAT:     1.00 times the least possible
func.func @concat(%x: tensor<16x16xi32>, %a: tensor<16x16xi32>, %b: tensor<16x16xi32>) -> tensor<16x32xi32> {
  %zero = arith.constant 0 : i32
  %0 = tensor.splat %zero : tensor<16x16xi32>
  %1 = linalg.matmul ins(%x, %a : tensor<16x16xi32>, tensor<16x16xi32>) outs(%0 : tensor<16x16xi32>) -> tensor<16x16xi32>
  %2 = linalg.matmul ins(%x, %b : tensor<16x16xi32>, tensor<16x16xi32>) outs(%0 : tensor<16x16xi32>) -> tensor<16x16xi32>
  %3 = tensor.concat dim(1) %1, %2 : (tensor<16x16xi32>, tensor<16x16xi32>) -> tensor<16x32xi32>
  return %3 : tensor<16x32xi32>
}

// Each word of a padded array is written once.
// REDEFINE: %{entry} = pad
// RUN: %{run} | FileCheck %s --check-prefixes=PAD,SAME
// PAD: dram result0 0 4290
func.func @pad(%x: tensor<64x64xi32>) -> tensor<65x66xi32> {
  %one = arith.constant 1 : i32
  %padded = tensor.pad %x low[1, 1] high[0, 1] {
  ^bb0(%i: index, %j: index):
    tensor.yield %one : i32
  } : tensor<64x64xi32> to tensor<65x66xi32>
  return %padded : tensor<65x66xi32>
}

// SAME: bit for bit
