// Two products, and a sum that takes the first again, transposed.

!matrix = tensor<16x16xf32>

func.func @residual(%X: !matrix, %W1: !matrix, %W2: !matrix) -> !matrix {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !matrix
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !matrix) -> !matrix
  %first = linalg.matmul ins(%X, %W1 : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
  %second = linalg.matmul ins(%first, %W2 : !matrix, !matrix) outs(%zeros : !matrix) -> !matrix
  %turned = linalg.transpose ins(%first : !matrix) outs(%empty : !matrix) permutation = [1, 0]
  %sum = linalg.add ins(%first, %turned : !matrix, !matrix) outs(%empty : !matrix) -> !matrix
  %Y = linalg.mul ins(%sum, %second : !matrix, !matrix) outs(%empty : !matrix) -> !matrix
  return %Y : !matrix
}
