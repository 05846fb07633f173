// RUN: grid-run %s --grid=3x5 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// A padded convolution of stride two, then bias and ReLU, a depthwise filter and max pooling.
// Everything is a tensor, the batch has extent one, and the module holds a global that nothing uses.
#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2, d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d1)>
module attributes {torch.debug_module_name = "ConvBlock"} {
  ml_program.global private mutable @global_seed(dense<0> : tensor<i64>) : tensor<i64>
  func.func @forward(%arg0: tensor<1x3x41x45xf32>, %arg1: tensor<13x3x3x3xf32>, %arg2: tensor<13x3x3xf32>) -> tensor<1x13x9x10xf32> {
    %cst = arith.constant dense<[0.25, -0.5, 0.125, 0.75, -0.375, 0.0625, -0.875, 0.5, -0.125, 0.625, -0.25, 0.375, -0.75]> : tensor<13xf32>
    %cst_0 = arith.constant 0.000000e+00 : f32
    %cst_1 = arith.constant 0xFF800000 : f32
    %padded = tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 1, 1] {
    ^bb0(%arg3: index, %arg4: index, %arg5: index, %arg6: index):
      tensor.yield %cst_0 : f32
    } : tensor<1x3x41x45xf32> to tensor<1x3x43x47xf32>
    %0 = tensor.empty() : tensor<1x13x21x23xf32>
    %1 = linalg.fill ins(%cst_0 : f32) outs(%0 : tensor<1x13x21x23xf32>) -> tensor<1x13x21x23xf32>
    %2 = linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<2> : vector<2xi64>} ins(%padded, %arg1 : tensor<1x3x43x47xf32>, tensor<13x3x3x3xf32>) outs(%1 : tensor<1x13x21x23xf32>) -> tensor<1x13x21x23xf32>
    %3 = linalg.generic {indexing_maps = [#map, #map1, #map], iterator_types = ["parallel", "parallel", "parallel", "parallel"]} ins(%2, %cst : tensor<1x13x21x23xf32>, tensor<13xf32>) outs(%0 : tensor<1x13x21x23xf32>) {
    ^bb0(%in: f32, %in_2: f32, %out: f32):
      %11 = arith.addf %in, %in_2 : f32
      %12 = arith.cmpf ugt, %11, %cst_0 : f32
      %13 = arith.select %12, %11, %cst_0 : f32
      linalg.yield %13 : f32
    } -> tensor<1x13x21x23xf32>
    %4 = tensor.empty() : tensor<1x13x19x21xf32>
    %5 = linalg.fill ins(%cst_0 : f32) outs(%4 : tensor<1x13x19x21xf32>) -> tensor<1x13x19x21xf32>
    %6 = linalg.depthwise_conv_2d_nchw_chw {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>} ins(%3, %arg2 : tensor<1x13x21x23xf32>, tensor<13x3x3xf32>) outs(%5 : tensor<1x13x19x21xf32>) -> tensor<1x13x19x21xf32>
    %7 = tensor.empty() : tensor<1x13x9x10xf32>
    %8 = linalg.fill ins(%cst_1 : f32) outs(%7 : tensor<1x13x9x10xf32>) -> tensor<1x13x9x10xf32>
    %9 = tensor.empty() : tensor<3x3xf32>
    %10 = linalg.pooling_nchw_max {dilations = dense<1> : vector<2xi64>, strides = dense<2> : vector<2xi64>} ins(%6, %9 : tensor<1x13x19x21xf32>, tensor<3x3xf32>) outs(%8 : tensor<1x13x9x10xf32>) -> tensor<1x13x9x10xf32>
    return %10 : tensor<1x13x9x10xf32>
  }
}
