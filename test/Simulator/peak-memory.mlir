// Only buffers that the run allocates count, in both witnesses.
// RUN: grid-opt %s --grid-cost=simulate --verify-diagnostics -o /dev/null
// RUN: grid-run %s --entry=mixed --json | FileCheck %s

grid.machine @chip {version = 2, rows = 1, cols = 2, memory = 100}

// expected-remark @below {{peak_memory = 3}}
func.func @never() attributes {grid.machine = @chip} {
  %kept = grid.alloc : !grid.buffer<3xi32>
  affine.for %t = 0 to 0 {
    %skipped = grid.alloc : !grid.buffer<50xi32>
    grid.free %skipped : !grid.buffer<50xi32>
  }
  affine.for %t = 0 to 1000 {
    affine.if affine_set<(t) : (t - 1000 >= 0)>(%t) {
      %late = grid.alloc : !grid.buffer<60xi32>
      grid.free %late : !grid.buffer<60xi32>
    }
  }
  return
}

// expected-remark @below {{peak_memory = 63}}
func.func @once() attributes {grid.machine = @chip} {
  %kept = grid.alloc : !grid.buffer<3xi32>
  affine.for %t = 0 to 1000 {
    affine.if affine_set<(t) : (t - 777 == 0)>(%t) {
      %rare = grid.alloc : !grid.buffer<60xi32>
      grid.free %rare : !grid.buffer<60xi32>
    }
  }
  return
}

// Words and bytes peak at different times.
// CHECK-LABEL: "analysis"
// CHECK:       "peak_memory": 30,
// CHECK-NEXT:  "peak_bytes": 80
// CHECK-LABEL: "simulation"
// CHECK:       "peak_memory": 30,
// CHECK-NEXT:  "peak_bytes": 80
// expected-remark @below {{peak_memory = 30}}
func.func @mixed() attributes {grid.machine = @chip} {
  %many = grid.alloc : !grid.buffer<30xi8>
  grid.free %many : !grid.buffer<30xi8>
  %wide = grid.alloc : !grid.buffer<10xf64>
  return
}
