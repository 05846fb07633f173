// RUN: grid-opt %s --split-input-file --verify-diagnostics

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<16xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    %mine = grid.alloc : !grid.buffer<4xi32>
    // expected-error @below {{the name 'i' is already taken}}
    grid.fetch (i = 0, i = 0) -> %x[i] to %mine : memref<16xi32>, !grid.buffer<4xi32>
    grid.free %mine : !grid.buffer<4xi32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<16xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    %mine = grid.alloc : !grid.buffer<4xi32>
    // expected-error @below {{expected a size of at least 1}}
    grid.fetch (i = 0 size 0) -> %x[i] to %mine : memref<16xi32>, !grid.buffer<4xi32>
    grid.free %mine : !grid.buffer<4xi32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<16xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    %mine = grid.alloc : !grid.buffer<4xi32>
    // expected-error @below {{expected factors, but found a dataflow}}
    grid.fetch (i = 0 size 4) -> %x[i] to %mine by "row-stationary" : memref<16xi32>, !grid.buffer<4xi32>
    grid.free %mine : !grid.buffer<4xi32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<16xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    %mine = grid.alloc : !grid.buffer<4xi32>
    // expected-error @below {{expected a loop and its factor, but found 'j:2@row'}}
    grid.fetch (i = 0 size 4) -> %x[i] to %mine by "j:2@row" : memref<16xi32>, !grid.buffer<4xi32>
    grid.free %mine : !grid.buffer<4xi32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<16xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    %mine = grid.alloc : !grid.buffer<4xi32>
    // expected-error @below {{expects 1 subscripts that are affine in its loops}}
    grid.fetch (i = 0 size 4) -> %x[i, i] to %mine by "i:2@row" : memref<16xi32>, !grid.buffer<4xi32>
    grid.free %mine : !grid.buffer<4xi32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<16xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    %mine = grid.alloc : !grid.buffer<4xi32>
    // expected-error @below {{expects factors that deal its loops out to the processors}}
    grid.fetch (i = 0 size 4) -> %x[i] to %mine : memref<16xi32>, !grid.buffer<4xi32>
    grid.free %mine : !grid.buffer<4xi32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<16xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    %mine = grid.alloc : !grid.buffer<4xi32>
    // expected-error @below {{the factors at @row multiply to 4, but the grid has 2 rows}}
    grid.fetch (i = 0 size 4) -> %x[i] to %mine by "i:4@row" : memref<16xi32>, !grid.buffer<4xi32>
    grid.free %mine : !grid.buffer<4xi32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<16xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    %mine = grid.alloc : !grid.buffer<4xi32>
    // expected-error @below {{expects at most one factor in time}}
    grid.fetch (i = 0 size 4) -> %x[i] to %mine by "i:2 i:2 | i:2@row" : memref<16xi32>, !grid.buffer<4xi32>
    grid.free %mine : !grid.buffer<4xi32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<16xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    %mine = grid.alloc : !grid.buffer<4xi32>
    // expected-error @below {{expects the factors of a loop to multiply to at most 1099511627776}}
    grid.fetch (i = 0 size 4) -> %x[i] to %mine by "i:2@row | i:1099511627776" : memref<16xi32>, !grid.buffer<4xi32>
    grid.free %mine : !grid.buffer<4xi32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<16xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    %mine = grid.alloc : !grid.buffer<4xi32>
    // expected-error @below {{expects an identity of type 'i32'}}
    grid.fetch (i = 0 size 4) -> %x[i] to %mine by "i:2@row" identity(0.0 : f32) : memref<16xi32>, !grid.buffer<4xi32>
    grid.free %mine : !grid.buffer<4xi32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<16xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    %mine = grid.alloc : !grid.buffer<4xi32>
    // expected-error @below {{cannot reduce words of 'i32' by addf}}
    grid.write_back (i = 0 size 4) -> %x[i] from %mine by "i:2@row" reduce addf : memref<16xi32>, !grid.buffer<4xi32>
    grid.free %mine : !grid.buffer<4xi32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<16xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    %tile = grid.alloc : !grid.buffer<4xi32 in "pad">
    // expected-error @below {{has its tile in a store; leave out the factors at @row and @col}}
    grid.fetch (i = 0 size 4) -> %x[i] to %tile by "i:2@row" : memref<16xi32>, !grid.buffer<4xi32 in "pad">
    grid.free %tile : !grid.buffer<4xi32 in "pad">
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<16xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    %mine = grid.alloc : !grid.buffer<4xf32>
    // expected-error @below {{expects buffers from 'grid.alloc' with the rank and the words of 'memref<16xi32>'}}
    grid.fetch (i = 0 size 4) -> %x[i] to %mine by "i:2@row" : memref<16xi32>, !grid.buffer<4xf32>
    grid.free %mine : !grid.buffer<4xf32>
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<16xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    %mine = grid.alloc : !grid.buffer<4xi32>
    %tile = grid.alloc : !grid.buffer<4xi32 in "pad">
    // expected-error @below {{expects each buffer in a memory further in than the one that its words come from}}
    grid.fetch (i = 0 size 4) -> %x[i] from %mine[0] to %tile : memref<16xi32>, !grid.buffer<4xi32 in "pad">, !grid.buffer<4xi32>
    grid.free %mine : !grid.buffer<4xi32>
    grid.free %tile : !grid.buffer<4xi32 in "pad">
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<16xi32>) attributes {grid.machine = @chip} {
  grid.nest {
    %mine = grid.alloc : !grid.buffer<4xi32>
    %tile = grid.alloc : !grid.buffer<4xi32 in "pad">
    // expected-error @below {{expects 1 coordinates of the outer tile, but has 2}}
    grid.fetch (i = 0 size 4) -> %x[i] from %tile[0, 0] to %mine by "i:2@row" : memref<16xi32>, !grid.buffer<4xi32>, !grid.buffer<4xi32 in "pad">
    grid.free %mine : !grid.buffer<4xi32>
    grid.free %tile : !grid.buffer<4xi32 in "pad">
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, stores = [#grid.store<"dram">, #grid.store<"pad">]}
func.func @f(%x: memref<16xi32>, %mine: !grid.buffer<4xi32>) attributes {grid.machine = @chip} {
  // expected-error @below {{must stand in a 'grid.nest', outside 'grid.parallel'}}
  grid.fetch (i = 0 size 4) -> %x[i] to %mine by "i:2@row" : memref<16xi32>, !grid.buffer<4xi32>
  return
}

// -----

func.func @f(%x: memref<16xi32>, %mine: !grid.buffer<4xi32>) {
  grid.nest {
    // expected-error @below {{needs a machine with stores}}
    grid.fetch (i = 0 size 4) -> %x[i] to %mine by "i:2@row" : memref<16xi32>, !grid.buffer<4xi32>
  }
  return
}
