// RUN: grid-opt %s --split-input-file --verify-diagnostics

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<3xf32> {grid.layout = #grid.layout<(i) -> zorder(i + 1)>}) attributes {grid.machine = @chip} {
  // expected-error @below {{expects an array with the layout}}
  grid.all_reduce %x : memref<3xf32> {
  ^bb0(%a: f32, %b: f32):
    grid.yield %a : f32
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32> {grid.layout = #grid.layout<(i) -> snake(i)>}) attributes {grid.machine = @chip} {
  // expected-error @below {{expects an array with the layout}}
  grid.reduce %x : memref<4xf32> {
  ^bb0(%a: f32, %b: f32):
    grid.yield %a : f32
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<2xf32> {grid.layout = #grid.layout<(i) -> (i, 0)>}) attributes {grid.machine = @chip} {
  // expected-error @below {{expects an array with the layout}}
  grid.reduce %x : memref<2xf32> {
  ^bb0(%a: f32, %b: f32):
    grid.yield %a : f32
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<4xf32> {grid.layout = #grid.layout<(i) -> zorder(i)>}) attributes {grid.machine = @chip} {
  // expected-error @below {{can combine over rows or columns only with the layout (i, j, ...)}}
  grid.scan %x over row : memref<4xf32> {
  ^bb0(%a: f32, %b: f32):
    grid.yield %a : f32
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2}
func.func @f(%x: memref<2x2xf32> {grid.layout = #grid.layout<(i, j) -> (i, j)>}) attributes {grid.machine = @chip} {
  // expected-error @below {{has no direct route; use 'via pipeline' or 'via tree'}}
  grid.reduce %x via direct : memref<2x2xf32> {
  ^bb0(%a: f32, %b: f32):
    grid.yield %a : f32
  }
  return
}

// -----

grid.machine @chip {version = 2, rows = 2, cols = 2, links = "neighbours"}
func.func @f(%x: memref<2x2xf32> {grid.layout = #grid.layout<(i, j) -> (i, j)>}) attributes {grid.machine = @chip} {
  // expected-error @below {{asks for a tree, which a systolic machine has no links for}}
  grid.all_reduce %x over col via tree : memref<2x2xf32> {
  ^bb0(%a: f32, %b: f32):
    grid.yield %a : f32
  }
  return
}
