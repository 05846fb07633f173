// RUN: grid-sweep %s --layers --vary=machine=scratchpad,spatial --grid=1x1 | FileCheck %s
// RUN: cat %s | grid-sweep - --layers --json | FileCheck %s --check-prefix=JSON
// RUN: not grid-sweep %s --layers --vary=entry=small 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: echo | not grid-sweep - --layers 2>&1 | FileCheck %s --check-prefix=EMPTY

// CHECK:      machine entry energy {{.*}} ops peak-ops peak-memory traffic least-traffic used bound
// CHECK-NEXT: scratchpad @small 8 {{.*}} 4 4 {{[0-9]+}} 8 8 100% {{[a-z]+}}
// CHECK-NEXT: scratchpad @large 16 {{.*}} 8 8
// CHECK-NEXT: spatial @small 0 {{.*}} 4 4 4 - - - -
// CHECK-NEXT: spatial @large 0 {{.*}} 8 8 8 - - - -
// CHECK-NEXT: scratchpad total 24 {{.*}} 12 12
// CHECK-NEXT: spatial total 0 {{.*}} 12 12 8 - -{{$}}

// JSON: "totals": [
// JSON: "ops": 12,

// TWICE: error: 'entry' is varied twice
// EMPTY: error: --layers: found no function

func.func @small(%x: memref<4xf32>) {
  linalg.square ins(%x : memref<4xf32>) outs(%x : memref<4xf32>)
  return
}

func.func @large(%x: memref<8xf32>) {
  linalg.square ins(%x : memref<8xf32>) outs(%x : memref<8xf32>)
  return
}
