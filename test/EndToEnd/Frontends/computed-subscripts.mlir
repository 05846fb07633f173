// RUN: grid-run %s --grid=2x2 --entry=windows 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: grid-run %s --grid=2x2 --entry=ring 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: grid-run %s --grid=2x2 --entry=odd_ring 2>&1 | FileCheck %s
// CHECK: values match the sequential run, bit for bit

#vector = affine_map<(i) -> (i)>
#matrix = affine_map<(i, j) -> (i, j)>

// Windows of 4 words, 2 apart, through tensors of positions.
func.func @windows(%x: tensor<14xf32>) -> tensor<24xf32> {
  %two = arith.constant 2 : i64
  %e4 = tensor.empty() : tensor<4xi64>
  %offsets = linalg.generic {indexing_maps = [#vector], iterator_types = ["parallel"]} outs(%e4 : tensor<4xi64>) {
  ^bb0(%unused: i64):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i64
    linalg.yield %n : i64
  } -> tensor<4xi64>
  %row = tensor.expand_shape %offsets [[0, 1]] output_shape [1, 4] : tensor<4xi64> into tensor<1x4xi64>
  %e64 = tensor.empty() : tensor<6x4xi64>
  %table = linalg.generic {indexing_maps = [affine_map<(i, j) -> (0, j)>, #matrix], iterator_types = ["parallel", "parallel"]}
      ins(%row : tensor<1x4xi64>) outs(%e64 : tensor<6x4xi64>) {
  ^bb0(%offset: i64, %unused: i64):
    %i = linalg.index 0 : index
    %n = arith.index_cast %i : index to i64
    %start = arith.muli %n, %two : i64
    %sum = arith.addi %start, %offset : i64
    linalg.yield %sum : i64
  } -> tensor<6x4xi64>
  %positions = tensor.collapse_shape %table [[0, 1]] : tensor<6x4xi64> into tensor<24xi64>
  %e24 = tensor.empty() : tensor<24xf32>
  %y = linalg.generic {indexing_maps = [#vector, #vector], iterator_types = ["parallel"]}
      ins(%positions : tensor<24xi64>) outs(%e24 : tensor<24xf32>) {
  ^bb0(%position: i64, %unused: f32):
    %at = arith.index_cast %position : i64 to index
    %v = tensor.extract %x[%at] : tensor<14xf32>
    linalg.yield %v : f32
  } -> tensor<24xf32>
  return %y : tensor<24xf32>
}

// The unsigned remainder of a negative number is the affine one, but only for a power of two.
func.func @ring(%x: memref<16xf32>, %y: memref<16xf32>) {
  %size = arith.constant 16 : index
  func.call @rotate(%x, %y, %size) : (memref<16xf32>, memref<16xf32>, index) -> ()
  return
}

func.func @odd_ring(%x: memref<16xf32>, %y: memref<16xf32>) {
  %size = arith.constant 13 : index
  func.call @rotate(%x, %y, %size) : (memref<16xf32>, memref<16xf32>, index) -> ()
  return
}

func.func private @rotate(%x: memref<16xf32>, %y: memref<16xf32>, %size: index) {
  %c3 = arith.constant 3 : index
  affine.for %i = 0 to 16 {
    %back = arith.subi %i, %c3 : index
    %at = arith.remui %back, %size : index
    %v = memref.load %x[%at] : memref<16xf32>
    affine.store %v, %y[%i] : memref<16xf32>
  }
  return
}
