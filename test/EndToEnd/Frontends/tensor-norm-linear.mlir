// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// Layer normalisation of every token, followed by a linear layer that starts from a constant bias.
// Reshapes stand on both sides of the product, and several operations carry attributes of no known dialect.
#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d2)>
module attributes {export.version = 3 : i32} {
  func.func @main(%arg0: tensor<5x19x37xf32> {export.name = "tokens"}, %arg1: tensor<37xf32> {export.name = "gain"}, %arg2: tensor<29x37xf32> {export.name = "weight"}) -> (tensor<5x19x29xf32> {export.name = "logits"}) attributes {export.entry} {
    %cst = arith.constant dense<1.250000e-01> : tensor<95x29xf32>
    %cst_0 = arith.constant 0.000000e+00 : f32
    %cst_1 = arith.constant 3.700000e+01 : f32
    %cst_2 = arith.constant 1.000000e-05 : f32
    %0 = tensor.empty() : tensor<5x19xf32>
    %1 = linalg.fill ins(%cst_0 : f32) outs(%0 : tensor<5x19xf32>) -> tensor<5x19xf32>
    %2 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0 : tensor<5x19x37xf32>) outs(%1 : tensor<5x19xf32>) attrs = {export.layer = "norm.mean"} {
    ^bb0(%in: f32, %out: f32):
      %9 = arith.addf %in, %out : f32
      linalg.yield %9 : f32
    } -> tensor<5x19xf32>
    %3 = tensor.empty() : tensor<5x19x37xf32>
    %4 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0, %2 : tensor<5x19x37xf32>, tensor<5x19xf32>) outs(%3 : tensor<5x19x37xf32>) {
    ^bb0(%in: f32, %in_3: f32, %out: f32):
      %9 = arith.divf %in_3, %cst_1 : f32
      %10 = arith.subf %in, %9 : f32
      linalg.yield %10 : f32
    } -> tensor<5x19x37xf32>
    %5 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "reduction"]} ins(%4 : tensor<5x19x37xf32>) outs(%1 : tensor<5x19xf32>) attrs = {export.layer = "norm.variance"} {
    ^bb0(%in: f32, %out: f32):
      %9 = arith.mulf %in, %in : f32
      %10 = arith.addf %9, %out : f32
      linalg.yield %10 : f32
    } -> tensor<5x19xf32>
    %6 = linalg.generic {indexing_maps = [#map, #map1, #map2, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%4, %5, %arg1 : tensor<5x19x37xf32>, tensor<5x19xf32>, tensor<37xf32>) outs(%3 : tensor<5x19x37xf32>) {
    ^bb0(%in: f32, %in_3: f32, %in_4: f32, %out: f32):
      %9 = arith.divf %in_3, %cst_1 : f32
      %10 = arith.addf %9, %cst_2 : f32
      %11 = math.rsqrt %10 : f32
      %12 = arith.mulf %in, %11 : f32
      %13 = arith.mulf %12, %in_4 : f32
      linalg.yield %13 : f32
    } -> tensor<5x19x37xf32>
    %collapsed = tensor.collapse_shape %6 [[0, 1], [2]] : tensor<5x19x37xf32> into tensor<95x37xf32>
    %7 = tensor.empty() : tensor<37x29xf32>
    %transposed = linalg.transpose ins(%arg2 : tensor<29x37xf32>) outs(%7 : tensor<37x29xf32>) permutation = [1, 0]
    %8 = linalg.matmul {export.layer = "head", export.trainable} ins(%collapsed, %transposed : tensor<95x37xf32>, tensor<37x29xf32>) outs(%cst : tensor<95x29xf32>) -> tensor<95x29xf32>
    %expanded = tensor.expand_shape %8 [[0, 1], [2]] output_shape [5, 19, 29] : tensor<95x29xf32> into tensor<5x19x29xf32>
    return %expanded : tensor<5x19x29xf32>
  }
}
