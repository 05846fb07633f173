// DEFINE: %{entry} =
// DEFINE: %{grid} = 4x4
// DEFINE: %{map} = grid-opt %s --grid-normalize=entry=%{entry} --grid-choose-mapping='grid=%{grid} memory=4000'
// DEFINE: %{widen} = %{map} 2>/dev/null --grid-widen-halos=iterations
// DEFINE: %{same} = %python %S/Inputs/same_results.py %t %s --entry=%{entry}

// %{same} runs its input and the source, and compares what they leave in the
// arguments. A run of widened IR alone would check it only against itself.

// Each of the 12 iterations exchanges twice.
// REDEFINE: %{entry} = line
// RUN: %{map} 2>/dev/null | grid-run - | FileCheck %s --check-prefix=DEPTH -DN=24
// RUN: %{widen}=1 | %{same} | FileCheck %s --check-prefix=DEPTH -DN=12
// RUN: %{widen}=4 | %{same} | FileCheck %s --check-prefix=DEPTH -DN=3
// RUN: %{widen}=5 | %{same} | FileCheck %s --check-prefix=DEPTH -DN=3
// DEPTH: {{^}}  depth [[N]] [[N]]{{$}}

// One chunk, with halos that reach past the neighbours.
// RUN: %{widen}=100 | %{same}

// RUN: %{widen}=4 | FileCheck %s --check-prefix=FORM
// FORM:      grid.nest "processors exchange halos once in 4 iterations
// FORM:        affine.for %{{.*}} = 0 to 3 {
// FORM:          grid.stmt "S0.in0"
// FORM-NEXT:       place snake(tile_pos) time (t_block)
// FORM-NEXT:       affine.load %v[%_i]
// FORM-NEXT:       affine.store %{{.*}}, %[[WIDE:.*]][%_tile_pos, %_i] : memref<16x203xf64>
// FORM:          grid.stmt "S0" (%_t_block = %t_block, %_tile_pos = %tile_pos, %_t = %t, %_i = %i)
// FORM:            affine.store %{{.*}}, %[[WIDE]][%_tile_pos, %_i]
// FORM:          grid.stmt "S0.out0"
func.func @line(%u: memref<203xf64>, %v: memref<203xf64>) {
  affine.for %t = 0 to 12 {
    affine.for %i = 1 to 202 {
      %west = affine.load %u[%i - 1] : memref<203xf64>
      %east = affine.load %u[%i + 1] : memref<203xf64>
      %sum = arith.addf %west, %east : f64
      affine.store %sum, %v[%i] : memref<203xf64>
    }
    affine.for %i = 1 to 202 {
      %west = affine.load %v[%i - 1] : memref<203xf64>
      %east = affine.load %v[%i + 1] : memref<203xf64>
      %difference = arith.subf %west, %east : f64
      affine.store %difference, %u[%i] : memref<203xf64>
    }
  }
  return
}

// The border of %next is never written, and so must not be computed with.
// REDEFINE: %{entry} = plane
// REDEFINE: %{grid} = 3x4
// RUN: %{map} 2>/dev/null | grid-run - | FileCheck %s --check-prefix=DEPTH -DN=8
// RUN: %{widen}=3 | %{same} | FileCheck %s --check-prefix=DEPTH -DN=3
func.func @plane(%u: memref<31x37xf32>, %weight: memref<31x37xf32>) {
  %next = memref.alloc() : memref<31x37xf32>
  affine.for %t = 1 to 9 {
    affine.for %i = 1 to 30 {
      affine.for %j = 1 to 36 {
        %north = affine.load %u[%i - 1, %j] : memref<31x37xf32>
        %south = affine.load %u[%i + 1, %j] : memref<31x37xf32>
        %west = affine.load %u[%i, %j - 1] : memref<31x37xf32>
        %east = affine.load %u[%i, %j + 1] : memref<31x37xf32>
        %w = affine.load %weight[%i, %j] : memref<31x37xf32>
        %down = arith.addf %north, %south : f32
        %across = arith.addf %west, %east : f32
        %sum = arith.addf %down, %across : f32
        %new = arith.mulf %w, %sum : f32
        affine.store %new, %next[%i, %j] : memref<31x37xf32>
      }
    }
    affine.for %i = 1 to 30 {
      affine.for %j = 1 to 36 {
        %new = affine.load %next[%i, %j] : memref<31x37xf32>
        affine.store %new, %u[%i, %j] : memref<31x37xf32>
      }
    }
  }
  return
}

// Arrays of different lengths, boundary conditions, and a scalar that two
// statements share.
// REDEFINE: %{entry} = staggered
// REDEFINE: %{grid} = 1x5
// RUN: %{widen}=3 | tee %t.mlir | %{same}
// RUN: grep 'exchange halos once in 3' %t.mlir
func.func @staggered(%e: memref<62xi32>, %h: memref<61xi32>, %flux: memref<61xi32>, %drive: memref<7xi32>) {
  affine.for %t = 0 to 7 {
    %source = affine.load %drive[%t] : memref<7xi32>
    affine.store %source, %e[0] : memref<62xi32>
    affine.for %i = 1 to 61 {
      %own = affine.load %e[%i] : memref<62xi32>
      %west = affine.load %h[%i - 1] : memref<61xi32>
      %east = affine.load %h[%i] : memref<61xi32>
      %both = arith.subi %west, %east : i32
      %new = arith.addi %own, %both : i32
      affine.store %new, %e[%i] : memref<62xi32>
    }
    %edge = affine.load %e[60] : memref<62xi32>
    affine.store %edge, %e[61] : memref<62xi32>
    affine.for %i = 0 to 61 {
      %east = affine.load %e[%i + 1] : memref<62xi32>
      %own = affine.load %h[%i] : memref<61xi32>
      %new = arith.subi %own, %east : i32
      affine.store %new, %h[%i] : memref<61xi32>
      affine.store %own, %flux[%i] : memref<61xi32>
    }
  }
  return
}

// REDEFINE: %{entry} = others
// RUN: %{map} -o %t.before 2>/dev/null
// RUN: grid-opt %t.before --grid-widen-halos -o %t.after 2>&1 | FileCheck %s --check-prefix=LEFT
// RUN: grid-opt %t.before | diff - %t.after
// LEFT-COUNT-3: remark: this nest is left as it is, because it is not a time loop around stencils
func.func @others(%u: memref<200xi32>, %v: memref<200xi32>) {
  // A sweep in place.
  affine.for %t = 0 to 4 {
    affine.for %i = 1 to 200 {
      %west = affine.load %u[%i - 1] : memref<200xi32>
      %own = affine.load %u[%i] : memref<200xi32>
      %new = arith.subi %own, %west : i32
      affine.store %new, %u[%i] : memref<200xi32>
    }
  }
  // A broadcast.
  affine.for %t = 0 to 4 {
    affine.for %i = 1 to 200 {
      %first = affine.load %u[0] : memref<200xi32>
      affine.store %first, %v[%i] : memref<200xi32>
    }
    %second = affine.load %v[1] : memref<200xi32>
    affine.store %second, %u[0] : memref<200xi32>
  }
  // No messages at all.
  memref.copy %u, %v : memref<200xi32> to memref<200xi32>
  return
}

// RUN: not grid-opt %s --grid-widen-halos 2>&1 | FileCheck %s --check-prefix=STAGE
// STAGE: error: expected Mapped IR, but this function is in the Source stage
// RUN: not grid-opt %s --grid-widen-halos=iterations=0 2>&1 | FileCheck %s --check-prefix=COUNT
// COUNT: error: expected at least 1 iteration between exchanges, but found 0
