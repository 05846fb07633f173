// RUN: grid-opt %s | grid-opt | FileCheck %s
// RUN: grid-opt %s --mlir-print-op-generic | grid-opt | FileCheck %s

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}

// CHECK-LABEL: func @moves
func.func @moves(%x: memref<8x4xi32>, %at: memref<3x2xindex>, %rows: memref<3x4xi32>, %n: index)
    attributes {grid.machine = @chip} {
  // CHECK: grid.read_rows %[[X:.*]][%[[AT:.*]]] to %[[ROWS:.*]] : memref<8x4xi32>, memref<3x2xindex>, memref<3x4xi32>
  grid.read_rows %x[%at] to %rows : memref<8x4xi32>, memref<3x2xindex>, memref<3x4xi32>
  // CHECK: grid.write_rows %[[ROWS]] to %[[X]][%[[AT]]] : memref<3x4xi32>, memref<8x4xi32>, memref<3x2xindex>
  grid.write_rows %rows to %x[%at] : memref<3x4xi32>, memref<8x4xi32>, memref<3x2xindex>
  grid.nest {
    // CHECK: grid.move %[[X]][%[[N:.*]], 0] size [%[[N]], 4] to %[[ROWS]][1, 0] : memref<8x4xi32> to memref<3x4xi32>
    grid.move %x[%n, 0] size [%n, 4] to %rows[1, 0] : memref<8x4xi32> to memref<3x4xi32>
  }
  return
}
