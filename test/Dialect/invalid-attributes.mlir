// RUN: grid-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{expected 'row', 'col', 'snake', 'zorder' or 'rowmajor'}}
#axis = #grid.axis<diagonal>

// -----

// expected-error @below {{the name 'i' is already taken; choose another}}
#layout = #grid.layout<(i, i) -> (i, i)>

// -----

// expected-error @below {{expected a processor as (row, col), snake(pos), zorder(pos) or rowmajor(pos)}}
#layout = #grid.layout<(i) -> (i)>

// -----

// expected-error @below {{expected a processor as (row, col), snake(pos), zorder(pos) or rowmajor(pos)}}
#layout = #grid.layout<(i) -> snake(i, i)>

// -----

// expected-error @below {{use of undeclared identifier}}
#layout = #grid.layout<(i) -> (i, j)>

// -----

// expected-error @below {{expected an affine expression, which multiplies only by numbers and divides only by positive ones}}
#layout = #grid.layout<(i) -> (i floordiv 0, 0)>

// -----

// expected-error @below {{expected an affine expression}}
#mapping = #grid.mapping<(i) -> place (i, 0) time (i * row)>

// -----

// expected-error @below {{expected 'time'}}
#mapping = #grid.mapping<(i) -> place (i, 0)>

// -----

// expected-error @below {{expected an order that names each of the 2 coordinates once}}
#mapping = #grid.mapping<(i, j) -> place (i, j) time (0) order (i, i)>

// -----

// expected-error @below {{expected 'grid.layout' to be a #grid.layout on an array}}
func.func private @f(i32 {grid.layout = #grid.layout<() -> (0, 0)>})

// -----

// expected-error @below {{expected a layout with 2 subscripts for 'memref<4x4xf32>', but it has 1}}
func.func private @f(memref<4x4xf32> {grid.layout = #grid.layout<(i) -> (i, 0)>})

// -----

func.func @f() {
  // expected-error @below {{expected 'grid.layout' to be a #grid.layout on an array}}
  %0 = memref.alloc() {grid.layout = "block"} : memref<4xf32>
  return
}

// -----

// expected-error @below {{expected words of type i1 to i64, index, f16, bf16, f32 or f64, but found 'i128'}}
!buffer = !grid.buffer<4xi128>

// -----

// expected-error @below {{expected a buffer of at most 1099511627776 words}}
!buffer = !grid.buffer<4294967296x4294967296xf32>

// -----

// expected-error @below {{expected static shape}}
!buffer = !grid.buffer<?xf32>

// -----

// expected-error @below {{expected ',', '|' or ')'}}
#mapping = #grid.mapping<(i) -> place (0, 0) time (i | i i)>

// -----

// expected-error @below {{expected factors, as in 'd0:8@row | d1:4'}}
#tiling = #grid.tiling<"row-stationary">

// -----

// expected-error @below {{expected a name such as row-stationary}}
#dataflow = #grid.dataflow<"d0:8@row">

// -----

// expected-error @below {{but found 'sideways'; give each loop its factors, or write}}
#dataflow = #grid.dataflow<"sideways">

// -----

// expected-error @below {{has no attribute "grid.residence" of this type that may stand here}}
func.func @f(%x: i32 {grid.residence = #grid.residence<"dram">}) {
  return
}

// -----

func.func @f() {
  grid.nest {
    // expected-error @below {{has both a mapping and a tiling; keep one}}
    grid.stmt "S0" () mapping <() -> place (0, 0) time (|)> tiling "d0:1@row" {
    }
  }
  return
}

// -----

// expected-error @below {{said to be in the Tiled stage, but its ops are those of the Normal stage; correct 'grid.stage', or remove it}}
func.func @f() attributes {grid.stage = #grid.stage<tiled>} {
  grid.nest {
    grid.stmt "S0" () {
    }
  }
  return
}

// -----

// expected-error @below {{said to be in the Code stage, but holds no 'grid.core'}}
func.func @f() attributes {grid.stage = #grid.stage<code>} {
  return
}

// -----

// expected-error @below {{said to be in the Distributed stage, but names no machine}}
func.func @f() attributes {grid.stage = #grid.stage<distributed>} {
  return
}
