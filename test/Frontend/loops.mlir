// RUN: grid-opt --grid-normalize --mlir-print-local-scope %s | FileCheck %s

// CHECK-LABEL: func @steps
// CHECK:      affine.for %[[I:.*]] = 0 to 6 {
// CHECK-NEXT:   affine.for %[[J:.*]] = affine_map<([[I]]) -> ([[I]] * 3 + 2)>(%[[I]]) to min affine_map<([[I]]) -> ([[I]] * 3 + 5, 19)>(%[[I]]) {
// CHECK-NEXT:     grid.stmt "S0" (%_i = %[[I]], %_j = %[[J]]) {
// CHECK-NEXT:       affine.load %x[%_i * 3 + 2]
// CHECK-NEXT:       affine.store %{{.*}}, %y[%_j]
func.func @steps(%x: memref<19xi32>, %y: memref<19xi32>) {
  affine.for %i = 2 to 19 step 3 {
    affine.for %j = affine_map<(i) -> (i)>(%i) to min affine_map<(i) -> (i + 3, 19)>(%i) {
      %v = affine.load %x[%i] : memref<19xi32>
      affine.store %v, %y[%j] : memref<19xi32>
    }
  }
  return
}

// A step from a maximum makes the subscript piecewise.
// CHECK-LABEL: func @step_from_maximum
// CHECK-NOT: grid.nest "
// CHECK: affine.if
func.func @step_from_maximum(%x: memref<9x20xi32>, %y: memref<9x20xi32>) {
  affine.for %i = 0 to 9 {
    affine.for %j = max affine_map<(i) -> (i - 3, 1)>(%i) to 20 step 4 {
      %v = affine.load %x[%i, %j] : memref<9x20xi32>
      affine.store %v, %y[%i, %j] : memref<9x20xi32>
    }
  }
  return
}

// CHECK-LABEL: func @counts_down
// CHECK:      affine.for %{{.*}} = 0 to 11 {
// CHECK:        affine.load %x[-%_k + 11]
// CHECK:        affine.store %{{.*}}, %x[-%_k + 10]
func.func @counts_down(%x: memref<12xf64>) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c11 = arith.constant 11 : i32
  scf.for %k = %c0 to %c11 step %c1 : i32 {
    %above = arith.subi %c11, %k : i32
    %below = arith.subi %above, %c1 : i32
    %from = arith.index_cast %above : i32 to index
    %to = arith.index_cast %below : i32 to index
    %v = memref.load %x[%from] : memref<12xf64>
    %w = arith.mulf %v, %v : f64
    memref.store %w, %x[%to] : memref<12xf64>
  }
  return
}

// CHECK-LABEL: func @second_counter
// CHECK-NOT: memref.alloc
// CHECK:     affine.store %{{.*}}, %y[%_i * 2 + 3]
// CHECK:     affine.store %{{.*}}, %y[17]
func.func @second_counter(%x: memref<7xi32>, %y: memref<18xi32>) {
  %c2 = arith.constant 2 : i32
  %c3 = arith.constant 3 : i32
  %end = affine.for %i = 0 to 7 iter_args(%k = %c3) -> i32 {
    %at = arith.index_cast %k : i32 to index
    %v = affine.load %x[%i] : memref<7xi32>
    memref.store %v, %y[%at] : memref<18xi32>
    %next = arith.addi %k, %c2 : i32
    affine.yield %next : i32
  }
  %last = arith.index_cast %end : i32 to index
  memref.store %c2, %y[%last] : memref<18xi32>
  return
}

// CHECK-LABEL: func @size_in_a_cell
// CHECK-NOT: memref.alloc
// CHECK:     affine.for %{{.*}} = 0 to 5 {
func.func @size_in_a_cell(%x: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %five = arith.constant 5 : i32
  %storage = memref.alloca() : memref<1xi32>
  %cell = memref.cast %storage : memref<1xi32> to memref<?xi32>
  %undefined = llvm.mlir.undef : i32
  memref.store %undefined, %cell[%c0] : memref<?xi32>
  memref.store %five, %cell[%c0] : memref<?xi32>
  %n = memref.load %storage[%c0] : memref<1xi32>
  %end = arith.index_cast %n : i32 to index
  scf.for %i = %c0 to %end step %c1 {
    %again = memref.load %cell[%c0] : memref<?xi32>
    memref.store %again, %x[%i] : memref<8xi32>
  }
  return
}

// CHECK-LABEL: func @cell_changes_in_loop
// CHECK: memref.alloc() : memref<i32>
func.func @cell_changes_in_loop(%x: memref<8xi32>) {
  %three = arith.constant 3 : i32
  %cell = memref.alloca() : memref<i32>
  affine.store %three, %cell[] : memref<i32>
  affine.for %i = 0 to 7 {
    %v = affine.load %cell[] : memref<i32>
    affine.store %v, %x[%i] : memref<8xi32>
    %w = arith.index_cast %i : index to i32
    affine.store %w, %cell[] : memref<i32>
  }
  %v = affine.load %cell[] : memref<i32>
  affine.store %v, %x[7] : memref<8xi32>
  return
}

// CHECK-LABEL: func @selected_bound
// CHECK: affine.for %{{.*}} = 0 to min affine_map<([[N:.*]]) -> ([[N]] + 2, 6)>
func.func @selected_bound(%x: memref<9x6xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %seven = arith.constant 7 : i32
  affine.for %i = 0 to 9 {
    %reach = arith.addi %i, %c2 : index
    %short = arith.cmpi slt, %reach, %c6 : index
    %end = arith.select %short, %reach, %c6 : index
    scf.for %j = %c0 to %end step %c1 {
      memref.store %seven, %x[%i, %j] : memref<9x6xi32>
    }
  }
  return
}

// CHECK-LABEL: func @up_to_a_maximum
// CHECK:      affine.if
// CHECK-NEXT:   affine.for
// CHECK:      } else {
// CHECK-NEXT:   affine.for
func.func @up_to_a_maximum(%x: memref<9x9xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %seven = arith.constant 7 : i32
  affine.for %i = 0 to 9 {
    %end = arith.maxsi %i, %c4 : index
    scf.for %j = %c0 to %end step %c1 {
      memref.store %seven, %x[%i, %j] : memref<9x9xi32>
    }
  }
  return
}

// CHECK-LABEL: func @divisions
// CHECK-NOT: affine.if
// CHECK:     affine.load %x[%_i, %_d1]
// CHECK:     affine.load %x[(%_i * 4 + %_d1) floordiv 8, %_d1 mod 2]
// CHECK:     affine.load %x[%_i, %_d1]
func.func @divisions(%x: memref<5x4xi32>, %y: memref<20xi32>) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  affine.for %i = 0 to 20 {
    %row = arith.divsi %i, %c4 : index
    %col = arith.remsi %i, %c4 : index
    %a = memref.load %x[%row, %col] : memref<5x4xi32>
    %high = arith.shrui %i, %c3 : index
    %low = arith.andi %i, %c1 : index
    %b = memref.load %x[%high, %low] : memref<5x4xi32>
    %at:2 = affine.delinearize_index %i into (5, 4) : index, index
    %c = memref.load %x[%at#0, %at#1] : memref<5x4xi32>
    %back = affine.linearize_index [%at#0, %at#1] by (5, 4) : index
    %ab = arith.subi %a, %b : i32
    %abc = arith.muli %ab, %c : i32
    memref.store %abc, %y[%back] : memref<20xi32>
  }
  return
}

// Signed division rounds toward zero, unlike floordiv.
// CHECK-LABEL: func @negative_dividend
// CHECK-NOT: grid.nest "
// CHECK:     affine.if
func.func @negative_dividend(%x: memref<9x9xi32>, %y: memref<14xi32>) {
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  affine.for %i = 0 to 14 {
    %signed = arith.subi %i, %c7 : index
    %quotient = arith.divsi %signed, %c3 : index
    %remainder = arith.remsi %signed, %c3 : index
    %row = arith.addi %quotient, %c3 : index
    %col = arith.addi %remainder, %c3 : index
    %v = memref.load %x[%row, %col] : memref<9x9xi32>
    affine.store %v, %y[%i] : memref<14xi32>
  }
  return
}

// CHECK-LABEL: func @parallel_reductions
// CHECK:      affine.for %{{.*}} = 0 to 5 {
// CHECK-NEXT:   affine.for %{{.*}} = 0 to 3 {
// CHECK-NEXT:     grid.stmt
// CHECK-NEXT:       affine.load %result0[]
// CHECK-NEXT:       affine.load %x[%_i, %_j * 2 + 1]
// CHECK-NEXT:       arith.addf
// CHECK-NEXT:       affine.store %{{.*}}, %result0[]
func.func @parallel_reductions(%x: memref<5x7xf32>) -> (f32, f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %start = arith.constant 0.5 : f32
  %sum, %peak = affine.parallel (%i, %j) = (0, 1) to (5, 7) step (1, 2)
      reduce ("addf", "maximumf") -> (f32, f32) {
    %v = affine.load %x[%i, %j] : memref<5x7xf32>
    affine.yield %v, %v : f32, f32
  }
  %rest = scf.parallel (%i) = (%c0) to (%c5) step (%c1) init (%start) -> f32 {
    %v = memref.load %x[%i, %c0] : memref<5x7xf32>
    scf.reduce(%v : f32) {
    ^bb0(%total: f32, %term: f32):
      %less = arith.subf %total, %term : f32
      scf.reduce.return %less : f32
    }
  }
  return %sum, %peak, %rest : f32, f32, f32
}

// CHECK-LABEL: func @never_entered
// CHECK-NOT: grid.nest
// CHECK:     return
func.func @never_entered(%x: memref<4xi32>) {
  %one = arith.constant 1 : i32
  affine.for %i = 0 to 4 {
    affine.for %j = affine_map<(i) -> (i + 1)>(%i) to affine_map<(i) -> (i)>(%i) {
      affine.store %one, %x[%j + 9] : memref<4xi32>
    }
  }
  return
}
