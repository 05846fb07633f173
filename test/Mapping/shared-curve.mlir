// Both subscripts share the snake. With buffers for its own words, a processor fits the default.
// RUN: grid-run %s --grid=32x32 --machine=systolic 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning
// CHECK: processors with 112 words each
// CHECK: steps {{[1-3][0-9][0-9] }}
// CHECK: bit for bit

// Slices, a concatenation and a padding, then a sum.
func.func @f(%x0: tensor<24x33xi32>, %x1: tensor<23x33xi32>, %x2: tensor<24x16xi32>, %x3: tensor<27x49xi32>) -> tensor<28x50xi32> {
  %z = arith.constant 0 : i32
  %t1 = tensor.extract_slice %x0[0, 0] [24, 33] [1, 1] : tensor<24x33xi32> to tensor<24x33xi32>
  %t2 = tensor.insert_slice %x1 into %t1[1, 0] [23, 33] [1, 1] : tensor<23x33xi32> into tensor<24x33xi32>
  %t3 = tensor.concat dim(1) %t2, %x2 : (tensor<24x33xi32>, tensor<24x16xi32>) -> tensor<24x49xi32>
  %t4 = tensor.pad %t3 low[2, 1] high[2, 0] { ^bb0(%i0: index, %i1: index): tensor.yield %z : i32 } : tensor<24x49xi32> to tensor<28x50xi32>
  %t5 = tensor.insert_slice %x3 into %t4[1, 1] [27, 49] [1, 1] : tensor<27x49xi32> into tensor<28x50xi32>
  %t7 = tensor.empty() : tensor<28x50xi32>
  %t6 = linalg.add ins(%t5, %t4 : tensor<28x50xi32>, tensor<28x50xi32>) outs(%t7 : tensor<28x50xi32>) -> tensor<28x50xi32>
  return %t6 : tensor<28x50xi32>
}
