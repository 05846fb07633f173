// An encoder block of BERT-base (Devlin et al., 2019) for 128 tokens of 768 features, in 12 heads.
// Its biases and normalisations are left out.
//
//   grid-run examples/bert.mlir --machine=eyeriss --set=stores.buffer.capacity=1MB --no-simulate
//
// The transposes that split the heads cost nothing, since they fold into the products. What is left is
// mostly the weights, so the traffic is close to "the least possible".

!tokens = tensor<128x768xf32>
!square = tensor<768x768xf32>
!hidden = tensor<128x3072xf32>
!heads = tensor<12x128x64xf32>
!keys = tensor<12x64x128xf32>
!scores = tensor<12x128x128xf32>
!split = tensor<128x12x64xf32>

func.func private @project(%x: !tokens, %W: !square) -> !split {
  %zero = arith.constant 0.0 : f32
  %start = tensor.splat %zero : !tokens
  %y = linalg.matmul ins(%x, %W : !tokens, !square) outs(%start : !tokens) -> !tokens
  %split = tensor.expand_shape %y [[0], [1, 2]] output_shape [128, 12, 64] : !tokens into !split
  return %split : !split
}

func.func @encoder(%x: !tokens, %Wq: !square, %Wk: !square, %Wv: !square, %Wo: !square,
                   %W1: tensor<768x3072xf32>, %W2: tensor<3072x768xf32>) -> !tokens {
  %zero = arith.constant 0.0 : f32
  %heads = tensor.splat %zero : !heads
  %keys = tensor.empty() : !keys
  %scores = tensor.splat %zero : !scores
  %joined = tensor.empty() : !split
  %hidden = tensor.splat %zero : !hidden

  %q = call @project(%x, %Wq) : (!tokens, !square) -> !split
  %k = call @project(%x, %Wk) : (!tokens, !square) -> !split
  %v = call @project(%x, %Wv) : (!tokens, !square) -> !split
  %Q = linalg.transpose ins(%q : !split) outs(%heads : !heads) permutation = [1, 0, 2]
  %K = linalg.transpose ins(%k : !split) outs(%keys : !keys) permutation = [1, 2, 0]
  %V = linalg.transpose ins(%v : !split) outs(%heads : !heads) permutation = [1, 0, 2]
  %S = linalg.batch_matmul ins(%Q, %K : !heads, !keys) outs(%scores : !scores) -> !scores
  %P = linalg.softmax dimension(2) ins(%S : !scores) outs(%scores : !scores) -> !scores
  %O = linalg.batch_matmul ins(%P, %V : !scores, !heads) outs(%heads : !heads) -> !heads
  %o = linalg.transpose ins(%O : !heads) outs(%joined : !split) permutation = [1, 0, 2]
  %context = tensor.collapse_shape %o [[0], [1, 2]] : !split into !tokens

  // Each of these products adds into the residual.
  %mixed = linalg.matmul ins(%context, %Wo : !tokens, !square) outs(%x : !tokens) -> !tokens
  %wide = linalg.matmul ins(%mixed, %W1 : !tokens, tensor<768x3072xf32>) outs(%hidden : !hidden) -> !hidden
  %active = linalg.max ins(%wide, %hidden : !hidden, !hidden) outs(%hidden : !hidden) -> !hidden
  %y = linalg.matmul ins(%active, %W2 : !hidden, tensor<3072x768xf32>) outs(%mixed : !tokens) -> !tokens
  return %y : !tokens
}
