// The source's names and lines reach the report, and last through dumps.

// DEFINE: %{run} = grid-run --grid=2x2
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{run} %s --output-dir=out --emit=final.mlir | FileCheck %s --check-prefixes=MAPPING,REPORT
// MAPPING: with y on rows and x on columns
// REPORT:      Layouts
// REPORT-NEXT:   image 8x8xi32
// REPORT-NEXT:   edges 8x8xi32
// REPORT:      energy by array image:

// Programs get identifiers, which do not depend on the spelling.
// RUN: ls out | FileCheck %s --check-prefix=FILES
// FILES:      arg0.npy
// FILES-NEXT: arg1.npy
// RUN: %{run} %s --json | FileCheck %s --check-prefix=JSON
// JSON:      "layouts"
// JSON:      "array": "arg0"
// JSON:      "name": "image"
// JSON:      "homes": {
// JSON-NEXT:   "arg0": 4

// RUN: %{run} final.mlir | FileCheck %s --check-prefix=REPORT
// RUN: grid-opt %s --grid-normalize | %{run} - | FileCheck %s --check-prefixes=MAPPING,REPORT

// A mapping takes a loop's name or its depth.
// RUN: %{run} %s --mapping='x:2@row y:2@col | y:4 x:4' > by-name
// RUN: %{run} %s --mapping='d1:2@row d0:2@col | d0:4 d1:4' | diff - by-name
// RUN: FileCheck %s --check-prefix=TURNED < by-name
// TURNED: with x on rows and y on columns
// RUN: not %{run} %s --mapping='i:2@row' 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: {{.*}} found 'i:2@row'; write y:8 or y:8@row, where y is the outermost loop of y, x

// Without names there are identifiers.
// RUN: grid-opt %s --mlir-use-nameloc-as-prefix=false | %{run} - | FileCheck %s --check-prefix=NUMBERS
// RUN: grid-opt %s --emit-bytecode -o names.mlirbc && %{run} names.mlirbc | FileCheck %s --check-prefix=REPORT
// NUMBERS: with d0 on rows and d1 on columns
// NUMBERS: energy by array arg0:

// A name that means something else in a mapping, or in an affine expression, gives way.
// RUN: sed 's/%%y/%%col/g; s/%%x/%%mod/g; s/%%image/%%in-put/g' %s > awkward.mlir
// RUN: grid-opt awkward.mlir --grid-normalize --grid-choose-mapping=grid=2x2 --grid-tile \
// RUN:   | %{run} - | FileCheck %s --check-prefix=AWKWARD
// AWKWARD: with col_1 on rows and mod_1 on columns
// AWKWARD: energy by array in_put:
// AWKWARD: values match

// Each message has the line of the first load of its array, also after a dump with locations.
// RUN: grid-opt %s --grid-normalize --grid-choose-mapping=grid=2x2 --grid-tile --mlir-print-debuginfo \
// RUN:   | grid-opt --grid-map --mlir-print-debuginfo \
// RUN:   | FileCheck %s --check-prefix=LINES --implicit-check-not='loc(unknown)' --implicit-check-not=stdin

func.func @edges(%image: memref<8x8xi32>, %edges: memref<8x8xi32>) {
  affine.for %y = 0 to 7 {
    affine.for %x = 0 to 7 {
      // LINES-DAG: grid.send %image_home{{.*}} loc("halo of image"({{.*}}names.mlir":[[#@LINE+1]]:
      %below = affine.load %image[%y + 1, %x] : memref<8x8xi32>
      // LINES-DAG: grid.send %image_home{{.*}} loc("halo of image"({{.*}}names.mlir":[[#@LINE+1]]:
      %right = affine.load %image[%y, %x + 1] : memref<8x8xi32>
      %here = affine.load %image[%y, %x] : memref<8x8xi32>
      %sum = arith.addi %below, %right : i32
      %edge = arith.subi %sum, %here : i32
      affine.store %edge, %edges[%y, %x] : memref<8x8xi32>
    }
  }
  return
}
