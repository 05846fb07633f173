// Each of 4 processors holds 100 words of each array: 100 + 200 + 800 bytes.
// DEFINE: %{run} = grid-run %s --grid=1x4
// RUN: %{run} --memory=1100B | FileCheck %s --check-prefix=TEXT
// TEXT: 1x4 processors with 1100 bytes each
// TEXT: peak-memory 300 300
// TEXT: peak-bytes 1100 1100

// RUN: not %{run} --memory=1KB 2>&1 | FileCheck %s --check-prefix=MAPPER
// MAPPER: error: each processor needs 1100 bytes here, but has 1024; use --memory=1100B
// MAPPER: note: the buffers take: keep 100, narrow 200, wide 800

// A capacity in words takes values of any type.
// RUN: %{run} --memory=300 --json | FileCheck %s --check-prefix=WORDS
// WORDS:      "memory": 300,
// WORDS-NEXT: "memory_bytes": null,
// RUN: not %{run} --memory='299 words'

// RUN: %{run} --memory='2 KB' --json | FileCheck %s --check-prefix=BYTES
// BYTES:      "memory": 2048,
// BYTES-NEXT: "memory_bytes": 2048,
// BYTES:      "peak_bytes": 1100

// Sizes in bytes are an axis of a sweep, unless they are mixed with words.
// RUN: grid-sweep %s --grid=1x4 --no-simulate --vary=memory=1KB,2KB,4KB --json | FileCheck %s --check-prefix=SWEEP
// SWEEP: "label": "memory"
// SWEEP: "refused"
// SWEEP: "x": 1024
// SWEEP: "ok"
// RUN: grid-sweep %s --grid=1x4 --no-simulate --vary=memory=300,2KB --json | FileCheck %s --check-prefix=MIXED
// MIXED: "axis": null

// A dump keeps the unit, and each later check counts in it.
// RUN: grid-opt %s --grid-normalize --grid-choose-mapping='grid=1x4 memory=2KB' -o %t.mapped
// RUN: FileCheck %s --input-file=%t.mapped --check-prefix=DUMP
// DUMP: memory = #grid.bytes<2048>
// RUN: sed 's/<2048>/<1024>/' %t.mapped | not grid-run - 2>&1 | FileCheck %s --check-prefix=MAPPER
// RUN: grid-opt %s --grid-map='grid=1x4 memory=1100B' -o %t.messages
// RUN: not grid-run %t.messages --memory=1099B 2>&1 | FileCheck %s --check-prefix=ANALYSIS
// ANALYSIS: error: 'wide' does not fit in a processor's 1099 bytes of memory; the program needs --memory=1100B
// ANALYSIS: note: 'wide' takes 800 bytes from address 300

// The smallest tiles are a word of each array.
// RUN: %{run} --machine=scratchpad --memory=11B
// RUN: not %{run} --machine=scratchpad --memory=10B 2>&1 | FileCheck %s --check-prefix=TILES
// TILES: the tiles need 11 bytes in each processor, which is 1 more than its 10: wide takes 8, narrow takes 2, keep takes 1; pass --memory=11B

// RUN: echo '{version: 1, stores: [{name: dram}, {name: buffer, capacity: 10 B}]}' > %t.yaml
// RUN: not %{run} --machine=%t.yaml 2>&1 | FileCheck %s --check-prefix=STORE
// STORE: the tiles need 11 bytes in buffer, {{.*}} raise that capacity to 11 bytes
// RUN: sed -i 's/10 B/11 B/' %t.yaml
// RUN: %{run} --machine=%t.yaml --emit=%t.tiled
// RUN: FileCheck %s --input-file=%t.tiled --check-prefix=TILED
// TILED: #grid.store<"buffer", capacity = 11 bytes>

// A program may move to a machine whose stores differ only in size, if it fits.
// RUN: sed -i 's/11 B/3 words/' %t.yaml
// RUN: grid-run %t.tiled --machine=%t.yaml
// RUN: sed -i 's/3 words/10 B/' %t.yaml
// RUN: not grid-run %t.tiled --machine=%t.yaml 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: does not fit in the 10 bytes of buffer; the program needs 1 more, a capacity of 11 bytes

func.func @widen(%keep: memref<400xi1>, %narrow: memref<400xi16>, %wide: memref<400xi64>) {
  %zero = arith.constant 0 : i64
  affine.for %i = 0 to 400 {
    %is_kept = affine.load %keep[%i] : memref<400xi1>
    %short = affine.load %narrow[%i] : memref<400xi16>
    %long = arith.extsi %short : i16 to i64
    %word = arith.select %is_kept, %long, %zero : i64
    affine.store %word, %wide[%i] : memref<400xi64>
  }
  return
}
