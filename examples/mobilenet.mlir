// The first two separable convolutions of MobileNet (Howard et al., 2017) for one image, without
// their batch normalisation. Each is a depthwise layer, and then a pointwise one.
//
//   grid-run examples/mobilenet.mlir --machine=eyeriss
//
// No layer's image fits the buffer. The pads fold into their neighbours, and the layers share tiles, so
// what lies between them is in "buffer, by tile".

!narrow = tensor<1x32x112x112xi16>
!wide = tensor<1x64x112x112xi16>
!small = tensor<1x64x56x56xi16>
!output = tensor<1x128x56x56xi16>

func.func @mobilenet(%image: !narrow, %taps1: tensor<32x3x3xi16>, %mix1: tensor<64x32x1x1xi16>,
                     %taps2: tensor<64x3x3xi16>, %mix2: tensor<128x64x1x1xi16>) -> !output {
  %zero = arith.constant 0 : i16
  %narrow = tensor.splat %zero : !narrow
  %wide = tensor.splat %zero : !wide
  %small = tensor.splat %zero : !small
  %output = tensor.splat %zero : !output

  %padded1 = tensor.pad %image low[0, 0, 1, 1] high[0, 0, 1, 1] {
  ^bb0(%n: index, %c: index, %y: index, %x: index):
    tensor.yield %zero : i16
  } : !narrow to tensor<1x32x114x114xi16>
  %filtered1 = linalg.depthwise_conv_2d_nchw_chw
      ins(%padded1, %taps1 : tensor<1x32x114x114xi16>, tensor<32x3x3xi16>) outs(%narrow : !narrow) -> !narrow
  %mixed1 = linalg.conv_2d_nchw_fchw
      ins(%filtered1, %mix1 : !narrow, tensor<64x32x1x1xi16>) outs(%wide : !wide) -> !wide

  %padded2 = tensor.pad %mixed1 low[0, 0, 0, 0] high[0, 0, 1, 1] {
  ^bb0(%n: index, %c: index, %y: index, %x: index):
    tensor.yield %zero : i16
  } : !wide to tensor<1x64x113x113xi16>
  %filtered2 = linalg.depthwise_conv_2d_nchw_chw {strides = dense<2> : tensor<2xi64>}
      ins(%padded2, %taps2 : tensor<1x64x113x113xi16>, tensor<64x3x3xi16>) outs(%small : !small) -> !small
  %mixed2 = linalg.conv_2d_nchw_fchw
      ins(%filtered2, %mix2 : !small, tensor<128x64x1x1xi16>) outs(%output : !output) -> !output
  return %mixed2 : !output
}
