// RUN: grid-run %s --grid=2x2 --entry=twice 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: not grid-run %s --entry=looped 2>&1 | FileCheck %s --check-prefix=LOOPED
// CHECK: values match the sequential run, bit for bit

ml_program.global private mutable @state(dense<7> : tensor<i32>) : tensor<i32>

func.func private @draw() -> i32 {
  %factor = arith.constant 48271 : i32
  // LOOPED: :[[@LINE+1]]:{{[0-9]+}}: error: expected a global with an initial value, used outside all loops
  %state = ml_program.global_load @state : tensor<i32>
  %old = tensor.extract %state[] : tensor<i32>
  %new = arith.muli %old, %factor : i32
  %next = tensor.insert %new into %state[] : tensor<i32>
  ml_program.global_store @state = %next : tensor<i32>
  return %new : i32
}

func.func @twice(%x: tensor<8xi32>) -> (tensor<8xi32>, i32) {
  %first = func.call @draw() : () -> i32
  %second = func.call @draw() : () -> i32
  %keys = tensor.splat %second : tensor<8xi32>
  %y = arith.xori %x, %keys : tensor<8xi32>
  return %y, %first : tensor<8xi32>, i32
}

func.func @looped(%x: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %v = func.call @draw() : () -> i32
    affine.store %v, %x[%i] : memref<8xi32>
  }
  return
}
