// The trees keep the order of their operands on any rectangle. Composing the
// maps x -> a * x + b, each packed into a word, is associative but does not
// commute. grid-run compares with one pass over the words in order.

// RUN: grid-run %s --entry=scan
// RUN: grid-run %s --entry=reduce
// RUN: sed 's/rows = 3, cols = 5/rows = 7, cols = 2/' %s | grid-run - --entry=scan
// RUN: sed 's/rows = 3, cols = 5/rows = 1, cols = 13/' %s | grid-run - --entry=scan
// RUN: sed 's/rows = 3, cols = 5/rows = 16, cols = 16/' %s | grid-run - --entry=reduce | FileCheck %s
// CHECK: Check: {{.*}}match

grid.machine @chip {version = 2, rows = 3, cols = 5}

func.func @scan(%x: memref<13xi64> {grid.layout = #grid.layout<(i) -> zorder(i)>})
    attributes {grid.machine = @chip} {
  grid.nest {
    affine.for %i = 0 to 13 {
      grid.stmt "S0" (%d0 = %i) {
        %three = arith.constant 0x300000000 : i64
        %b = affine.load %x[%d0] : memref<13xi64>
        %map = arith.ori %b, %three : i64
        affine.store %map, %x[%d0] : memref<13xi64>
      }
    }
  }
  grid.scan %x : memref<13xi64> {
  ^bb0(%f: i64, %g: i64):
    %half = arith.constant 32 : i64
    %low = arith.constant 0xFFFFFFFF : i64
    %factor = arith.shrui %g, %half : i64
    %scaled = arith.muli %f, %factor : i64
    %offset = arith.andi %g, %low : i64
    %both = arith.addi %scaled, %offset : i64
    grid.yield %both : i64
  }
  return
}

func.func @reduce(%x: memref<13xi64> {grid.layout = #grid.layout<(i) -> zorder(i)>})
    attributes {grid.machine = @chip} {
  grid.nest {
    affine.for %i = 0 to 13 {
      grid.stmt "S0" (%d0 = %i) {
        %three = arith.constant 0x300000000 : i64
        %b = affine.load %x[%d0] : memref<13xi64>
        %map = arith.ori %b, %three : i64
        affine.store %map, %x[%d0] : memref<13xi64>
      }
    }
  }
  grid.reduce %x : memref<13xi64> {
  ^bb0(%f: i64, %g: i64):
    %half = arith.constant 32 : i64
    %low = arith.constant 0xFFFFFFFF : i64
    %factor = arith.shrui %g, %half : i64
    %scaled = arith.muli %f, %factor : i64
    %offset = arith.andi %g, %low : i64
    %both = arith.addi %scaled, %offset : i64
    grid.yield %both : i64
  }
  return
}
