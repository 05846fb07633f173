// RUN: grid-run %s --grid=2x3 --entry=softmax 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: grid-run %s --grid=2x3 --entry=repeated 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: grid-run %s --grid=2x3 --entry=packed 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

func.func @softmax(%x: tensor<6x9xf32>) -> tensor<6x9xf32> {
  %empty = tensor.empty() : tensor<6x9xf32>
  %y = linalg.softmax dimension(1) ins(%x : tensor<6x9xf32>) outs(%empty : tensor<6x9xf32>) -> tensor<6x9xf32>
  return %y : tensor<6x9xf32>
}

func.func @repeated(%x: tensor<6x9xf32>, %gain: tensor<6x9xf32>) -> tensor<6x9xf32> {
  %y = affine.for %t = 0 to 3 iter_args(%state = %x) -> tensor<6x9xf32> {
    %scaled = arith.mulf %state, %gain : tensor<6x9xf32>
    %next = arith.addf %scaled, %x : tensor<6x9xf32>
    affine.yield %next : tensor<6x9xf32>
  }
  return %y : tensor<6x9xf32>
}

// The last tile of each dimension is padded.
func.func @packed(%x: tensor<7x10xi32>) -> (tensor<3x4x2x4xi32>, tensor<7x10xi32>) {
  %pad = arith.constant -1 : i32
  %tiles = tensor.empty() : tensor<3x4x2x4xi32>
  %packed = linalg.pack %x padding_value(%pad : i32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 4]
      into %tiles : tensor<7x10xi32> -> tensor<3x4x2x4xi32>
  %squares = arith.muli %packed, %packed : tensor<3x4x2x4xi32>
  %plain = tensor.empty() : tensor<7x10xi32>
  %unpacked = linalg.unpack %squares outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 4]
      into %plain : tensor<3x4x2x4xi32> -> tensor<7x10xi32>
  return %packed, %unpacked : tensor<3x4x2x4xi32>, tensor<7x10xi32>
}
