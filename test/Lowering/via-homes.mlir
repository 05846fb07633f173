// RUN: grid-run %s --entry=relay --grid=1x4 | FileCheck %s --check-prefixes=CHECK,HOMES
// RUN: sed 's/nest via homes/nest/' %s | grid-run - --entry=relay --grid=1x4 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,FLOW
// RUN: grid-run %s --entry=last --grid=1x4 | FileCheck %s --check-prefixes=CHECK,LAST
// RUN: grid-run %s --entry=last --grid=1x4 --machine=systolic | FileCheck %s --check-prefixes=CHECK,LAST

// DEFINE: %{kernel} = lu
// DEFINE: %{through} = grid-opt %root/test/EndToEnd/Kernels/%{kernel}.mlir --grid-normalize \
// DEFINE:   | sed 's/grid.nest {/grid.nest via homes {/' | grid-run - --grid=3x2 --effort=0
// RUN: %{through} | FileCheck %s
// REDEFINE: %{kernel} = gauss-seidel
// RUN: %{through} --machine=systolic | FileCheck %s

// The word lives on column 0, is doubled on column 2, and then on column 3. By its flow it
// travels 2 + 1 + 3 hops, and through its home 2 + 2 + 3 + 3.
// FLOW: energy 6 6
// HOMES: energy 10 10
func.func @relay(%x: memref<1xi32> {grid.layout = #grid.layout<(i) -> (0, 0)>}) {
  grid.nest via homes {
    affine.for %t = 2 to 4 {
      grid.stmt "S0" (%_t = %t) mapping <(t) -> place (0, t) time (t)> {
        %old = affine.load %x[0] : memref<1xi32>
        %new = arith.addi %old, %old : i32
        affine.store %new, %x[0] : memref<1xi32>
      }
    }
  }
  return
}

// All four columns write one word in one step. Only the last value goes home.
// LAST: energy 3 3
func.func @last(%x: memref<4xi32> {grid.layout = #grid.layout<(i) -> (0, i)>},
                %y: memref<1xi32> {grid.layout = #grid.layout<(i) -> (0, 0)>}) {
  grid.nest via homes {
    affine.for %i = 0 to 4 {
      grid.stmt "S0" (%_i = %i) mapping <(i) -> place (0, i) time ()> {
        %own = affine.load %x[%_i] : memref<4xi32>
        affine.store %own, %y[0] : memref<1xi32>
      }
    }
  }
  return
}

// CHECK: bit for bit
