// Two padded convolutions with a residual. An image has 4096 words.
!image = tensor<1x4x32x32xi32>
!padded = tensor<1x4x34x34xi32>
!taps = tensor<4x4x3x3xi32>

func.func private @layer(%x: !image, %w: !taps) -> !image {
  %zero = arith.constant 0 : i32
  %padded = tensor.pad %x low[0, 0, 1, 1] high[0, 0, 1, 1] {
  ^bb0(%n: index, %c: index, %i: index, %j: index):
    tensor.yield %zero : i32
  } : !image to !padded
  %sums = tensor.splat %zero : !image
  %y = linalg.conv_2d_nchw_fchw ins(%padded, %w : !padded, !taps) outs(%sums : !image) -> !image
  return %y : !image
}

func.func @block(%x: !image, %w1: !taps, %w2: !taps) -> !image {
  %a = call @layer(%x, %w1) : (!image, !taps) -> !image
  %b = call @layer(%a, %w2) : (!image, !taps) -> !image
  %y = arith.addi %b, %x : !image
  return %y : !image
}
