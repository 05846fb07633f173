// With the least that any candidate needs here, the search has other candidates,
// and none of those fits.
// DEFINE: %{run} = grid-run %s --grid=3x5 --reassociate --no-simulate
// RUN: not %{run} --memory=18 2> %t
// RUN: grep -o -e '--memory=[0-9]*' %t | xargs %{run} | FileCheck %s
// CHECK: peak-memory

// Two small convolutions, a broadcast and a padding.
func.func @f(%x0: tensor<6x6xf32>, %x1: tensor<3x3xf32>, %x2: tensor<3x3xf32>) -> tensor<4x2x7xf32> {
  %z = arith.constant 0.0 : f32
  %t1 = tensor.extract_slice %x0[0, 0] [6, 6] [1, 1] : tensor<6x6xf32> to tensor<6x6xf32>
  %t3 = tensor.empty() : tensor<4x4xf32>
  %t4 = linalg.fill ins(%z : f32) outs(%t3 : tensor<4x4xf32>) -> tensor<4x4xf32>
  %t2 = linalg.conv_2d ins(%t1, %x1 : tensor<6x6xf32>, tensor<3x3xf32>) outs(%t4 : tensor<4x4xf32>) -> tensor<4x4xf32>
  %t6 = tensor.empty() : tensor<2x2xf32>
  %t7 = linalg.fill ins(%z : f32) outs(%t6 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %t5 = linalg.conv_2d ins(%t2, %x2 : tensor<4x4xf32>, tensor<3x3xf32>) outs(%t7 : tensor<2x2xf32>) -> tensor<2x2xf32>
  %t9 = tensor.empty() : tensor<2x2x5xf32>
  %t8 = linalg.broadcast ins(%t5 : tensor<2x2xf32>) outs(%t9 : tensor<2x2x5xf32>) dimensions = [2]
  %t11 = tensor.pad %t8 low[2, 0, 0] high[0, 0, 2] { ^bb0(%i0: index, %i1: index, %i2: index): tensor.yield %z : f32 } : tensor<2x2x5xf32> to tensor<4x2x7xf32>
  return %t11 : tensor<4x2x7xf32>
}
