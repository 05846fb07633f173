// Attention with two heads of 512 tokens, whose scores are nineteen times the size of the buffer.
//
//   grid-run examples/attention.mlir --machine=eyeriss
//
// All its statements share tiles of some rows, so the scores "stay in buffer", and the traffic with
// DRAM is "1.00 times the least possible". With --keep=nowhere, each statement goes back to DRAM.

!tokens = tensor<2x512x16xf32>
!keys = tensor<2x16x512xf32>
!scores = tensor<2x512x512xf32>

func.func @attention(%Q: !tokens, %K: !tokens, %V: !tokens) -> !tokens {
  %zero = arith.constant 0.0 : f32
  %keys = tensor.empty() : !keys
  %transposed = linalg.transpose ins(%K : !tokens) outs(%keys : !keys) permutation = [0, 2, 1]

  %scores = tensor.empty() : !scores
  %zeros = linalg.fill ins(%zero : f32) outs(%scores : !scores) -> !scores
  %products = linalg.batch_matmul ins(%Q, %transposed : !tokens, !keys) outs(%zeros : !scores) -> !scores
  %weights = linalg.softmax dimension(2) ins(%products : !scores) outs(%scores : !scores) -> !scores

  %tokens = tensor.empty() : !tokens
  %start = linalg.fill ins(%zero : f32) outs(%tokens : !tokens) -> !tokens
  %mixed = linalg.batch_matmul ins(%weights, %V : !scores, !tokens) outs(%start : !tokens) -> !tokens
  return %mixed : !tokens
}
