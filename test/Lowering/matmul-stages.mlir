// Each stage of a matmul, and that each runs to the same values and energy.

// RUN: grid-opt %root/examples/matmul.mlir --grid-normalize --grid-choose-mapping='grid=8x8 effort=0' -o %t.mapped
// RUN: grid-opt %t.mapped --grid-tile -o %t.tiled
// RUN: grid-opt %t.tiled --grid-parallelize -o %t.placed
// RUN: grid-opt %t.placed --grid-distribute -o %t.distributed
// RUN: grid-opt %t.distributed --grid-uniformize -o %t.uniform
// RUN: grid-opt %t.uniform --grid-lower-collectives -o %t.messages

// RUN: FileCheck %s --check-prefix=MAPPED < %t.mapped
// MAPPED: grid.machine @chip {version = 2, rows = 8, cols = 8, memory = 1792}
// MAPPED-COUNT-3: #grid.layout<(i, j) -> (i floordiv 12, j floordiv 12)>
// MAPPED: grid.nest "S0 runs with i on rows and j on columns{{.*}}C stays; A and B travel
// MAPPED: place (i floordiv 12, j floordiv 12) time (k floordiv {{[0-9]+}})

// RUN: FileCheck %s --check-prefix=TILED < %t.tiled
// TILED: affine.for %[[T:.*]] = 0 to
// TILED-NEXT: grid.step [%[[T]]]
// TILED: where (0 <= i <= 95, 0 <= j <= 95, 0 <= k <= 95) path [0, 0, 0, 0]
// TILED: {grid.axis = #grid.axis<col>}
// TILED-NEXT: {grid.axis = #grid.axis<row>}

// RUN: FileCheck %s --check-prefix=PLACED < %t.placed
// PLACED: grid.step
// PLACED-NEXT: grid.parallel (%row, %col) = (0, 0) to (8, 8)
// PLACED-NOT: grid.axis

// RUN: FileCheck %s --check-prefix=DISTRIBUTED --implicit-check-not=grid.stmt < %t.distributed
// DISTRIBUTED: grid.exchange
// DISTRIBUTED-NEXT: grid.broadcast %A
// DISTRIBUTED-NEXT: to_row == row
// DISTRIBUTED: grid.broadcast %B
// DISTRIBUTED-NEXT: to_col == col
// DISTRIBUTED: grid.parallel

// RUN: FileCheck %s --check-prefix=UNIFORM --implicit-check-not=grid.broadcast < %t.uniform
// UNIFORM: affine.for %{{.*}} = 0 to 7
// UNIFORM-NEXT: grid.exchange
// UNIFORM-DAG: grid.halo %A[i, j] from (row, col) by (0, 1)
// UNIFORM-DAG: grid.halo %A[i, j] from (row, col) by (0, -1)
// UNIFORM-DAG: grid.halo %B[i, j] from (row, col) by (1, 0)
// UNIFORM-DAG: grid.halo %B[i, j] from (row, col) by (-1, 0)

// RUN: FileCheck %s --check-prefix=MESSAGES --implicit-check-not=grid.nest < %t.messages
// MESSAGES: grid.home %A{{.*}} slot [i - row * 12, j - col * 12]
// MESSAGES: grid.alloc "A_row" : !grid.buffer<12x[[CHUNK:[0-9]+]]xf64>
// MESSAGES: grid.alloc "B_col" : !grid.buffer<[[CHUNK]]x12xf64>
// MESSAGES: grid.send %A_home{{.*}} size [12, [[CHUNK]]] to %A_row

// RUN: grid-run %root/examples/matmul.mlir --output-dir=%t.source --json | FileCheck %s --check-prefix=PIPELINED
// RUN: grid-run %t.mapped --json | FileCheck %s --check-prefix=PIPELINED
// RUN: grid-run %t.tiled --json | FileCheck %s --check-prefix=PIPELINED
// RUN: grid-run %t.placed --json | FileCheck %s --check-prefix=PIPELINED
// RUN: grid-run %t.distributed --output-dir=%t.out --json | FileCheck %s --check-prefix=PIPELINED
// RUN: cmp %t.source/arg2.npy %t.out/arg2.npy
// RUN: grid-run %t.messages --output-dir=%t.out --json | FileCheck %s --check-prefix=PIPELINED
// RUN: cmp %t.source/arg2.npy %t.out/arg2.npy
// Each of the 2 * 96 * 96 words crosses the 7 links of its row or column.
// PIPELINED-COUNT-2: "energy": 129024

// RUN: grid-opt %t.distributed --grid-lower-collectives | grid-run - --output-dir=%t.out --json | FileCheck %s --check-prefix=DIRECT
// RUN: cmp %t.source/arg2.npy %t.out/arg2.npy
// Sent straight to each user, a word travels 21 hops on average.
// DIRECT-COUNT-2: "energy": 387072
