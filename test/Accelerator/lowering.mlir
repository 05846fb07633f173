// DEFINE: %{options} = machine=eyeriss grid=2x2 mapping="i:2 | k:2 | i:2@row k:2@col | i:3 k:2"
// RUN: grid-opt %s --grid-normalize --grid-choose-mapping='%{options}' -o %t.mapped
// RUN: FileCheck %s --check-prefix=MAPPED < %t.mapped
// RUN: grid-opt %t.mapped --grid-tile -o %t.tiled
// RUN: FileCheck %s --check-prefix=TILED < %t.tiled
// RUN: grid-opt %t.tiled --grid-parallelize -o %t.placed
// RUN: grid-opt %t.placed --grid-distribute -o %t.distributed
// RUN: FileCheck %s --check-prefix=DISTRIBUTED < %t.distributed
// RUN: grid-opt %t.distributed --grid-lower-collectives -o %t.lowered
// RUN: FileCheck %s < %t.lowered

// A dump stands alone, and costs what the whole pipeline does.
// RUN: grid-run %t.mapped | FileCheck %s --check-prefixes=COUNTS,RIGHT
// RUN: grid-run %t.tiled | FileCheck %s --check-prefixes=COUNTS,RIGHT
// RUN: grid-run %t.placed | FileCheck %s --check-prefixes=COUNTS,RIGHT
// RUN: grid-run %t.distributed --source=%s | FileCheck %s --check-prefixes=COUNTS,RIGHT
// RUN: grid-run %t.lowered --source=%s | FileCheck %s --check-prefixes=COUNTS,RIGHT
// RUN: grid-opt %s --grid-map='%{options}' --grid-cost=simulate -o /dev/null

// The simulator and the analysis enforce the capacity of a store.
// RUN: sed 's/capacity = 110592 bytes/capacity = 20/' %t.lowered | not grid-run - 2>&1 | FileCheck %s --check-prefix=FULL

// A mapping can be edited. Its loops must then be built anew.
// DEFINE: %{edit} = sed 's/(k floordiv 2) mod 2) time (| i floordiv 6 | k floordiv 4)/k floordiv 4) time (| i floordiv 6 |)/'
// RUN: %{edit} %t.mapped | grid-run - | FileCheck %s --check-prefixes=EDITED,RIGHT
// RUN: %{edit} %t.placed | grid-opt --grid-tile | grid-run - | FileCheck %s --check-prefixes=EDITED,RIGHT
// RUN: %{edit} %t.placed | not grid-run - 2>&1 | FileCheck %s --check-prefix=STALE
// RUN: sed 's/scf.for %k = %c0/scf.for %k = %c1/' %t.placed | not grid-run - 2>&1 | FileCheck %s --check-prefix=STALE
// RUN: sed 's/mapping <.*>//' %t.mapped | grid-run - | FileCheck %s --check-prefixes=SEARCHED,RIGHT
// EDITED: S0 is tiled 'i:2 | | i:2@row k:2@col | i:3 k:4'
// STALE: error: 'grid.stmt' op is run by loops that disagree with its domain and mapping
// SEARCHED: the best of

// So can the transfers. Here x goes around the buffer, and then A is never fetched.
// RUN: sed -E '/from %x_buffer/{s/from %x_buffer.0. //;n;s/, [^,]*"buffer">//}' %t.distributed \
// RUN:   | grid-run - --source=%s | FileCheck %s --check-prefixes=BYPASS,RIGHT
// RUN: sed '/-> %A.i, k./,+2d' %t.distributed | not grid-run - 2>&1 | FileCheck %s --check-prefix=UNWRITTEN
// RUN: sed 's/ reduce addi//' %t.distributed | not grid-run - 2>&1 | FileCheck %s --check-prefix=UNCOMBINED
// RUN: sed 's/-> %x.k./-> %x[k][i]/' %t.distributed | not grid-run - 2>&1 | FileCheck %s --check-prefix=APART
// RUN: sed 's/load %my_x_tile\(.*\)<2xi32>/load %x\1<7xi32>/' %t.distributed | not grid-run - 2>&1 | FileCheck %s --check-prefix=WHOLE
// BYPASS: dram x 21 0
// UNWRITTEN: error: {{.*}}A_tile
// UNCOMBINED: error: 'grid.write_back' op has processors that share a tile; say how to combine
// APART: error: 'grid.fetch' op expects lists of subscripts that differ only by numbers
// WHOLE: error: 'memref.load' op cannot reach this array

// MAPPED: %A: memref<11x7xi32> {grid.residence = #grid.residence<"dram">}
// MAPPED: mapping <(i, k) -> place ((i floordiv 3) mod 2, (k floordiv 2) mod 2) time (| i floordiv 6 | k floordiv 4)>

// TILED: scf.for %[[I:i_dram]] =
// TILED:   scf.for %[[K:k_buffer]] =
// TILED:     grid.step [%[[I]], %[[K]]]
// TILED:       affine.for %row = 0 to 2
// TILED:         affine.for %col = 0 to 2
// TILED:           grid.stmt "S0"

// DISTRIBUTED:      grid.fetch (i = 0 size 11, k = 0 size 7) -> %x[k]
// DISTRIBUTED:      scf.for %i_dram
// DISTRIBUTED:        from %y_buffer[%[[ROW:.*]]] to %y_tile by "i:2@row k:2@col | i:3 k:2" identity(0 : i32)
// DISTRIBUTED:        scf.for %k_buffer
// DISTRIBUTED:          from %A_buffer[%[[ROW]], 0] to %A_tile
// DISTRIBUTED:          grid.parallel (%row, %col) = (0, 0) to (2, 2)
// DISTRIBUTED-NOT:        grid.stmt
// DISTRIBUTED:        grid.write_back
// DISTRIBUTED-NEXT:   from %y_tile to %y_buffer[%[[ROW]]] by "i:2@row k:2@col | i:3 k:2" reduce addi

// CHECK:      %[[HOME:.*]] = grid.home %A
// CHECK:      %[[STAGED:.*]] = grid.alloc "A_buffer" : !grid.buffer<6x7xi32 in "buffer">
// CHECK:      %[[TILE:.*]] = grid.alloc "A_tile" : !grid.buffer<3x2xi32>
// CHECK:      scf.for
// CHECK:        grid.send %[[HOME]]{{.*}} to %[[STAGED]]
// CHECK:        scf.for
// CHECK:          grid.send %[[STAGED]]{{.*}} to %[[TILE]]
// CHECK:          arith.muli %{{.*}} : i32
// CHECK:      grid.free %[[TILE]]

// COUNTS: dram A 77 0
// COUNTS: dram x 7 0
// COUNTS: dram y 11 11
// COUNTS: buffer x 14 7
// RIGHT:  values match the sequential run, bit for bit

// FULL: error: {{.*}}buffer

func.func @matvec(%A: memref<11x7xi32>, %x: memref<7xi32>, %y: memref<11xi32>) {
  affine.for %i = 0 to 11 {
    affine.for %k = 0 to 7 {
      %a = affine.load %A[%i, %k] : memref<11x7xi32>
      %b = affine.load %x[%k] : memref<7xi32>
      %old = affine.load %y[%i] : memref<11xi32>
      %product = arith.muli %a, %b : i32
      %sum = arith.addi %old, %product : i32
      affine.store %sum, %y[%i] : memref<11xi32>
    }
  }
  return
}
