// The verdicts of the comparison with a sequential run.

// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{npy} = %python %S/Inputs/npy.py write
// DEFINE: %{sum} = grid-run %s --entry=sum --grid=2x2
// DEFINE: %{mapped} = grid-opt %s --grid-normalize=entry=sum --grid-choose-mapping=grid=2x2 --grid-tile --grid-parallelize

// RUN: %{sum} | FileCheck %s --check-prefix=BITS
// RUN: grid-opt %s --grid-normalize=entry=sum | grid-run - --grid=2x2 | FileCheck %s --check-prefix=BITS
// RUN: %{mapped} | grid-run - | FileCheck %s --check-prefix=BITS
// RUN: %{mapped} --grid-distribute | grid-run - --source=%s | FileCheck %s --check-prefix=BITS
// BITS: Check: values match the sequential run, bit for bit

// RUN: %{mapped} --grid-distribute | grid-run - | FileCheck %s --check-prefix=NONE
// NONE: Check: no sequential run, since the input is already distributed; --source names one

// RUN: %{sum} --reassociate --emit=tree.mlir | FileCheck %s --check-prefix=CLOSE
// RUN: grid-run tree.mlir --source=%s --reassociate | FileCheck %s --check-prefix=CLOSE
// CLOSE: Check: values match the sequential run within tolerance: result0 differs by up to

// In order this sum overflows, and reordered it is right.
// RUN: %{npy} overflows.npy '<f4' 1024 C 3e38 1021:0 3e38 -3e38
// RUN: %{sum} --reassociate --arg=x=overflows.npy | FileCheck %s --check-prefix=CLOSE

// Without the flag, no other order is allowed.
// RUN: not grid-run tree.mlir --source=%s 2>&1 | FileCheck %s --check-prefix=STRICT
// STRICT: tree.mlir:{{[0-9]+}}:{{[0-9]+}}: error: result0 is {{.*}} in the sequential run{{$}}

// One term too many is past the tolerance.
// RUN: sed 's/to 1024 iter_args/to 1023 iter_args/' %s > short.mlir
// RUN: not grid-run tree.mlir --source=short.mlir --reassociate 2>&1 | FileCheck %s --check-prefix=TERM
// TERM: error: result0 is {{.*}} in a sequential run in f64, past the tolerance of {{[0-9.]+}}e-02

// No sum reaches %y, so its last bit counts.
// RUN: sed 's/constant 3.0 :/constant 3.0000002 :/' %s > nearly.mlir
// RUN: not grid-run tree.mlir --source=nearly.mlir --reassociate 2>&1 | FileCheck %s --check-prefix=EXACT
// EXACT: error: y[{{[0-9]+}}] is {{.*}} in the sequential run; {{[0-9]+}} of its words differ

// Each 1 that meets 2^24 is lost, so a right order may give anything from 0 to 1022.
// RUN: %{npy} cancels.npy '<f4' 1024 C 16777216 1022:1 -16777216
// RUN: %{sum} --reassociate --arg=x=cancels.npy --json 2>&1 | FileCheck %s --check-prefix=CANCELS
// CANCELS: warning: the check is inconclusive, since either rounding or a fault could explain this: result0 is
// CANCELS: "verdict": "inconclusive"

// RUN: %{npy} nans.npy '<f4' 1024 C 1000:nan 24:1
// RUN: %{sum} --arg=x=nans.npy 2>&1 | FileCheck %s --check-prefix=NANS
// NANS: check.mlir:[[# @LINE + 19]]:38: warning: the check is inconclusive, since 1000 of the 1024 words computed for y are NaN or infinite
// NANS: Check: inconclusive

// RUN: %{npy} zeros.npy '<f4' 1024 C 1024:0
// RUN: %{sum} --arg=x=zeros.npy 2>&1 | FileCheck %s --check-prefix=ZEROS
// ZEROS: warning: the check is inconclusive, since the function writes nothing but zeros

// RUN: not grid-run tree.mlir --source=%root/examples/matmul.mlir 2>&1 | FileCheck %s --check-prefix=OTHER
// OTHER: matmul.mlir:{{[0-9]+}}:{{[0-9]+}}: error: argument 0 has type 'memref<96x96xf64>', but was given an array of shape (1024)
// RUN: sed 's/f32/f64/g' %s > wide.mlir
// RUN: not grid-run tree.mlir --source=wide.mlir 2>&1 | FileCheck %s --check-prefix=TYPES
// TYPES: wide.mlir:{{[0-9]+}}:{{[0-9]+}}: error: expected a source whose arguments and results are those of the program
// RUN: not grid-run tree.mlir --source=tree.mlir 2>&1 | FileCheck %s --check-prefix=DISTRIBUTED
// DISTRIBUTED: error: this program is already distributed
// RUN: not grid-run tree.mlir --source=wide.mlir --no-check 2>&1 | FileCheck %s --check-prefix=FLAGS
// FLAGS: error: --source: this is for the check of one simulation, so drop --no-check
// RUN: not grid-run tree.mlir --source=wide.mlir --emit=wide.mlir 2>&1 | FileCheck %s --check-prefix=KEPT
// KEPT: error: cannot write 'wide.mlir': it is the source

func.func @sum(%x: memref<1024xf32>, %y: memref<1024xf32>) -> f32 {
  %zero = arith.constant 0.0 : f32
  %three = arith.constant 3.0 : f32
  affine.for %i = 0 to 1024 {
    %word = affine.load %x[%i] : memref<1024xf32>
    %scaled = arith.mulf %word, %three : f32
    affine.store %scaled, %y[%i] : memref<1024xf32>
  }
  %total = affine.for %i = 0 to 1024 iter_args(%sum = %zero) -> f32 {
    %word = affine.load %x[%i] : memref<1024xf32>
    %next = arith.addf %sum, %word : f32
    affine.yield %next : f32
  }
  return %total : f32
}
