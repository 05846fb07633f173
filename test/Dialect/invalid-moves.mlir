// RUN: grid-opt %s --split-input-file --verify-diagnostics

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<8x4xi32>) attributes {grid.machine = @chip} {
  // expected-error @below {{must stand in a 'grid.nest'}}
  grid.move %x[0, 0] size [1, 4] to %x[1, 0] : memref<8x4xi32> to memref<8x4xi32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<8x4xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    // expected-error @below {{expects 2 sizes}}
    grid.move %x[0, 0] size [4] to %x[1, 0] : memref<8x4xi32> to memref<8x4xi32>
  }
  return
}

// -----

func.func @f(%x: memref<8x4xi32>, %at: memref<3x2xindex>, %rows: memref<3x4xi32>) {
  // expected-error @below {{needs a machine with stores}}
  grid.read_rows %x[%at] to %rows : memref<8x4xi32>, memref<3x2xindex>, memref<3x4xi32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<8x4xi32>, %at: memref<3x1xindex>, %rows: memref<3x4xi32>) attributes {grid.machine = @chip} {
  // expected-error @below {{expects a table with subscripts, and one for each along the last dimension}}
  grid.read_rows %x[%at] to %rows : memref<8x4xi32>, memref<3x1xindex>, memref<3x4xi32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<8x4xi32>, %at: memref<3x2xindex>, %rows: memref<3x5xi32>) attributes {grid.machine = @chip} {
  // expected-error @below {{expects a row for each list of subscripts}}
  grid.read_rows %x[%at] to %rows : memref<8x4xi32>, memref<3x2xindex>, memref<3x5xi32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<8x4xi32>, %at: memref<8x2xindex>) attributes {grid.machine = @chip} {
  // expected-error @below {{expects three different arrays}}
  grid.read_rows %x[%at] to %x : memref<8x4xi32>, memref<8x2xindex>, memref<8x4xi32>
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<8x4xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    // expected-error @below {{has both 'grid.group' and 'grid.unfused'}}
    grid.stmt "S0" () {
    } {grid.group = "a", grid.unfused}
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<8x4xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    // expected-error @below {{has no attribute "grid.tile_loops" of this type}}
    grid.stmt "S0" () {
    } {grid.tile_loops = 1}
  }
  return
}
