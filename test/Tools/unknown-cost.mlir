// Work that depends on the data has no analysis, and is still simulated.

// RUN: %python %S/Inputs/npy.py write %t.npy '|b1' 3 C True False True
// RUN: grid-run %s --arg=0=%t.npy | FileCheck %s
// RUN: grid-run %s --json | FileCheck %s --check-prefix=JSON

// CHECK: words - 2
// CHECK-NOT: Breakdown
// CHECK: 1.00 times the hop bound
// CHECK: No analysis: {{.+}}

// JSON:      "analysis": null,
// JSON-NEXT: "analysis_unknown": "{{.+}}",
// JSON-NEXT: "simulation": {
// JSON:      "breakdown": null,

grid.machine @chip {version = 2, rows = 2, cols = 3}

func.func @some(%flags: memref<3xi1>) attributes {grid.machine = @chip} {
  %home = grid.home %flags[i] at (0, i) slot [] : memref<3xi1> in !grid.buffer<i1>
  %copy = grid.alloc : !grid.buffer<i1>
  grid.round (%row, %col) = (0, 0) to (1, 3) {
    %own = grid.local %home : !grid.buffer<i1>
    %flag = affine.load %own[] : memref<i1>
    scf.if %flag {
      grid.send %home to %copy at (1, %col) : !grid.buffer<i1> to !grid.buffer<i1>
    }
  }
  return
}
