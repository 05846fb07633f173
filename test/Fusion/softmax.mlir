// The buffer holds 512 words, and the keys are 2048.
// DEFINE: %{run} = grid-run %s --machine=%S/Inputs/buffer.yaml --set=stores.buffer.capacity=512

// RUN: %{run} --reassociate | FileCheck %s --check-prefix=ONLINE
// ONLINE:     .rescale
// ONLINE-NOT: dram scores
// ONLINE:     values match the sequential run within tolerance

// RUN: %{run} | FileCheck %s --implicit-check-not=rescale
// CHECK: values match the sequential run, bit for bit

!keys = tensor<512x4xf32>
!queries = tensor<32x4xf32>
!scores = tensor<32x512xf32>
#each = affine_map<(i, j) -> (i, j)>

func.func @attend(%Q: !queries, %K: tensor<4x512xf32>, %V: !keys) -> !queries {
  %zero = arith.constant 0.0 : f32
  %never = arith.constant 0xFF800000 : f32
  %c200 = arith.constant 200 : index
  %scores = tensor.splat %zero : !scores
  %products = linalg.matmul ins(%Q, %K : !queries, tensor<4x512xf32>) outs(%scores : !scores) -> !scores
  // The first tiles of each row are masked entirely.
  %masked = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%products : !scores) outs(%scores : !scores) {
  ^bb0(%score: f32, %old: f32):
    %j = linalg.index 1 : index
    %early = arith.cmpi slt, %j, %c200 : index
    %word = arith.select %early, %never, %score : f32
    linalg.yield %word : f32
  } -> !scores
  %weights = linalg.softmax dimension(1) ins(%masked : !scores) outs(%scores : !scores) -> !scores
  %start = tensor.splat %zero : !queries
  %mixed = linalg.matmul ins(%weights, %V : !scores, !keys) outs(%start : !queries) -> !queries
  return %mixed : !queries
}
