// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// Softmax attention with three heads; returns both the mixed values and the attention weights.
// There are too few heads to fill a grid, and one empty tensor serves as the destination of several operations.
#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, 0)>
module attributes {torch.debug_module_name = "Attention"} {
  func.func @forward(%arg0: tensor<3x37x13xf32>, %arg1: tensor<3x43x13xf32>, %arg2: tensor<3x43x11xf32>) -> (tensor<3x37x11xf32>, tensor<3x37x43xf32>) {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 0xFF800000 : f32
    %cst_1 = arith.constant 0.27735009811261457 : f64
    %0 = tensor.empty() : tensor<3x13x43xf32>
    %transposed = linalg.transpose ins(%arg1 : tensor<3x43x13xf32>) outs(%0 : tensor<3x13x43xf32>) permutation = [0, 2, 1]
    %1 = tensor.empty() : tensor<3x37x43xf32>
    %2 = linalg.fill ins(%cst : f32) outs(%1 : tensor<3x37x43xf32>) -> tensor<3x37x43xf32>
    %3 = linalg.batch_matmul ins(%arg0, %transposed : tensor<3x37x13xf32>, tensor<3x13x43xf32>) outs(%2 : tensor<3x37x43xf32>) -> tensor<3x37x43xf32>
    %4 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%3 : tensor<3x37x43xf32>) outs(%1 : tensor<3x37x43xf32>) {
    ^bb0(%in: f32, %out: f32):
      %15 = arith.truncf %cst_1 : f64 to f32
      %16 = arith.mulf %in, %15 : f32
      linalg.yield %16 : f32
    } -> tensor<3x37x43xf32>
    %5 = tensor.empty() : tensor<3x37x1xf32>
    %6 = linalg.fill ins(%cst_0 : f32) outs(%5 : tensor<3x37x1xf32>) -> tensor<3x37x1xf32>
    %7 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%4 : tensor<3x37x43xf32>) outs(%6 : tensor<3x37x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %15 = arith.maximumf %in, %out : f32
      linalg.yield %15 : f32
    } -> tensor<3x37x1xf32>
    %8 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%4, %7 : tensor<3x37x43xf32>, tensor<3x37x1xf32>) outs(%1 : tensor<3x37x43xf32>) {
    ^bb0(%in: f32, %in_2: f32, %out: f32):
      %15 = arith.subf %in, %in_2 : f32
      %16 = math.exp %15 : f32
      linalg.yield %16 : f32
    } -> tensor<3x37x43xf32>
    %9 = linalg.fill ins(%cst : f32) outs(%5 : tensor<3x37x1xf32>) -> tensor<3x37x1xf32>
    %10 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%8 : tensor<3x37x43xf32>) outs(%9 : tensor<3x37x1xf32>) {
    ^bb0(%in: f32, %out: f32):
      %15 = arith.addf %in, %out : f32
      linalg.yield %15 : f32
    } -> tensor<3x37x1xf32>
    %11 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%8, %10 : tensor<3x37x43xf32>, tensor<3x37x1xf32>) outs(%1 : tensor<3x37x43xf32>) {
    ^bb0(%in: f32, %in_2: f32, %out: f32):
      %15 = arith.divf %in, %in_2 : f32
      linalg.yield %15 : f32
    } -> tensor<3x37x43xf32>
    %12 = tensor.empty() : tensor<3x37x11xf32>
    %13 = linalg.fill ins(%cst : f32) outs(%12 : tensor<3x37x11xf32>) -> tensor<3x37x11xf32>
    %14 = linalg.batch_matmul ins(%11, %arg2 : tensor<3x37x43xf32>, tensor<3x43x11xf32>) outs(%13 : tensor<3x37x11xf32>) -> tensor<3x37x11xf32>
    return %14, %11 : tensor<3x37x11xf32>, tensor<3x37x43xf32>
  }
}
