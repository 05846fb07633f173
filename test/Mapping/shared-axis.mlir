// The first two dimensions share the rows. A processor holds its 4x7 words of each array.
// RUN: grid-run %s --grid=32x32 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: energy 0 0
// CHECK: steps 28 28
// CHECK: peak-memory 84 84
// CHECK: bit for bit

// An elementwise sum of two four-dimensional tensors.
func.func @f(%a: tensor<8x16x14x14xf32>, %b: tensor<8x16x14x14xf32>) -> tensor<8x16x14x14xf32> {
  %e = tensor.empty() : tensor<8x16x14x14xf32>
  %r = linalg.add ins(%a, %b : tensor<8x16x14x14xf32>, tensor<8x16x14x14xf32>) outs(%e : tensor<8x16x14x14xf32>) -> tensor<8x16x14x14xf32>
  return %r : tensor<8x16x14x14xf32>
}
