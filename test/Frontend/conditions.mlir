// RUN: grid-opt --grid-normalize --mlir-print-local-scope %s | FileCheck %s

// CHECK-LABEL: func @conjunction
// CHECK:     affine.if affine_set<(i, j) : (i >= 2, j >= i + 1)>
// CHECK-NOT: else
// CHECK:     return
func.func @conjunction(%x: memref<8x8xi32>) {
  %c1 = arith.constant 1 : index
  %false = arith.constant false
  %nine = arith.constant 9 : i32
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %low = arith.cmpi sgt, %i, %c1 : index
      %both = scf.if %low -> i1 {
        %right = arith.cmpi ult, %i, %j : index
        scf.yield %right : i1
      } else {
        scf.yield %false : i1
      }
      scf.if %both {
        affine.store %nine, %x[%i, %j] : memref<8x8xi32>
      }
    }
  }
  return
}

// Both alternatives hold at (0, 7), which must still be updated only once.
// CHECK-LABEL: func @disjunction
// CHECK-NOT: scf.if
// CHECK:     affine.if
func.func @disjunction(%x: memref<8x8xi32>) {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %top = arith.cmpi eq, %i, %c0 : index
      %right = arith.cmpi eq, %j, %c7 : index
      %rim = arith.ori %top, %right : i1
      %v = affine.load %x[%i, %j] : memref<8x8xi32>
      scf.if %rim {
        %w = arith.addi %v, %v : i32
        affine.store %w, %x[%i, %j] : memref<8x8xi32>
      }
    }
  }
  return
}

// CHECK-LABEL: func @result_goes_to_its_store
// CHECK-NOT:  memref.alloc
// CHECK:      affine.if
// CHECK:        affine.load %x[%_i - 1]
// CHECK-NEXT:   affine.store %{{.*}}, %y[%_i]
// CHECK:      } else {
// CHECK:        affine.store %zero, %y[%_i]
func.func @result_goes_to_its_store(%x: memref<8xf32>, %y: memref<10xf32>) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to 10 {
    %v = affine.if affine_set<(i) : (i >= 1, i <= 8)>(%i) -> f32 {
      %inside = affine.load %x[%i - 1] : memref<8xf32>
      affine.yield %inside : f32
    } else {
      affine.yield %zero : f32
    }
    affine.store %v, %y[%i] : memref<10xf32>
  }
  return
}

// CHECK-LABEL: func @clamped_and_reflected
// CHECK-NOT: grid.nest "
// CHECK-DAG: affine.load %x[%_i + 1]
// CHECK-DAG: affine.load %x[7]
// CHECK-DAG: affine.load %x[%_i - 2]
// CHECK-DAG: affine.load %x[-%_i + 2]
func.func @clamped_and_reflected(%x: memref<8xi32>, %y: memref<8xi32>) {
  affine.for %i = 0 to 8 {
    %right = affine.min affine_map<(i) -> (i + 1, 7)>(%i)
    %a = memref.load %x[%right] : memref<8xi32>
    %left = affine.apply affine_map<(i) -> (i - 2)>(%i)
    %signed = arith.index_cast %left : index to i64
    %distance = math.absi %signed : i64
    %mirror = arith.index_cast %distance : i64 to index
    %b = memref.load %x[%mirror] : memref<8xi32>
    %gap = arith.subi %a, %b : i32
    affine.store %gap, %y[%i] : memref<8xi32>
  }
  return
}

// CHECK-LABEL: func @switch
// CHECK: affine.if affine_set<(i) : (i mod 3 == 0)>
// CHECK: affine.if affine_set<(i) : (i mod 3 == 2)>
func.func @switch(%x: memref<9xi32>) {
  affine.for %i = 0 to 9 {
    %phase = affine.apply affine_map<(i) -> (i mod 3)>(%i)
    %v = affine.load %x[%i] : memref<9xi32>
    %w = scf.index_switch %phase -> i32
    case 0 {
      %twice = arith.addi %v, %v : i32
      scf.yield %twice : i32
    }
    case 2 {
      %square = arith.muli %v, %v : i32
      scf.yield %square : i32
    }
    default {
      scf.yield %v : i32
    }
    affine.store %w, %x[%i] : memref<9xi32>
  }
  return
}

// CHECK-LABEL: func @store_on_data
// CHECK:      grid.stmt "S0"
// CHECK:        %[[NEW:.*]] = arith.negf
// CHECK-NEXT:   %[[OLD:.*]] = affine.load %y[%_i]
// CHECK-NEXT:   %[[CHOSEN:.*]] = scf.if
// CHECK-NEXT:     scf.yield %[[NEW]]
// CHECK-NEXT:   } else {
// CHECK-NEXT:     scf.yield %[[OLD]]
// CHECK-NEXT:   }
// CHECK-NEXT:   affine.store %[[CHOSEN]], %y[%_i]
// CHECK-NOT:  grid.stmt
func.func @store_on_data(%x: memref<16xf64>, %y: memref<16xf64>) {
  %half = arith.constant 0.5 : f64
  affine.for %i = 0 to 16 {
    %v = affine.load %x[%i] : memref<16xf64>
    %small = arith.cmpf olt, %v, %half : f64
    scf.if %small {
      %w = arith.negf %v : f64
      affine.store %w, %y[%i] : memref<16xf64>
    }
  }
  return
}

// Where the division did not run, it now divides by 1.
// CHECK-LABEL: func @guarded_division
// CHECK-NOT: grid.nest "
// CHECK:     scf.yield %c1_i32
// CHECK:     arith.divsi
func.func @guarded_division(%x: memref<16xi32>, %y: memref<16xi32>) {
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  affine.for %i = 0 to 16 {
    %v = affine.load %x[%i] : memref<16xi32>
    %divisor = arith.andi %v, %three : i32
    %safe = arith.cmpi ne, %divisor, %zero : i32
    %w = scf.if %safe -> i32 {
      %quotient = arith.divsi %v, %divisor : i32
      scf.yield %quotient : i32
    } else {
      scf.yield %v : i32
    }
    affine.store %w, %y[%i] : memref<16xi32>
  }
  return
}

// The multiplication must not see the words that were never written.
// CHECK-LABEL: func @partly_written
// CHECK:      grid.stmt "S1"
// CHECK:      %[[WORD:.*]] = affine.load %odd_words[%_i]
// CHECK:      %[[MASKED:.*]] = scf.if
// CHECK-NEXT:   scf.yield %[[WORD]]
// CHECK:      arith.muli %[[MASKED]]
func.func @partly_written(%x: memref<16xi32>) {
  %odd_words = memref.alloc() : memref<16xi32>
  %three = arith.constant 3 : i32
  affine.for %i = 0 to 16 {
    %v = affine.load %x[%i] : memref<16xi32>
    %odd = arith.trunci %v : i32 to i1
    scf.if %odd {
      affine.store %v, %odd_words[%i] : memref<16xi32>
    }
  }
  affine.for %i = 0 to 16 {
    %v = affine.load %x[%i] : memref<16xi32>
    %odd = arith.trunci %v : i32 to i1
    scf.if %odd {
      %kept = affine.load %odd_words[%i] : memref<16xi32>
      %w = arith.muli %kept, %three : i32
      affine.store %w, %x[%i] : memref<16xi32>
    }
  }
  return
}

// CHECK-LABEL: func @loops_under_data
// CHECK-NOT: grid.nest "
// CHECK:     return
func.func @loops_under_data(%x: memref<8x8xi32>, %y: memref<8xi32>) {
  %two = arith.constant 2 : i32
  affine.for %i = 0 to 8 {
    %v = affine.load %x[%i, 0] : memref<8x8xi32>
    %odd = arith.trunci %v : i32 to i1
    %total = scf.if %odd -> i32 {
      %sum = affine.for %j = 0 to 8 iter_args(%so_far = %v) -> i32 {
        %term = affine.load %x[%i, %j] : memref<8x8xi32>
        affine.store %so_far, %x[%i, %j] : memref<8x8xi32>
        %next = arith.addi %so_far, %term : i32
        affine.yield %next : i32
      }
      scf.yield %sum : i32
    } else {
      %half = arith.divsi %v, %two : i32
      %still_odd = arith.trunci %half : i32 to i1
      scf.if %still_odd {
        affine.store %half, %x[%i, 1] : memref<8x8xi32>
      } else {
        affine.store %two, %x[%i, 0] : memref<8x8xi32>
      }
      scf.yield %half : i32
    }
    affine.store %total, %y[%i] : memref<8xi32>
  }
  return
}

// CHECK-LABEL: func @branches
// CHECK-NOT: grid.nest "
// CHECK:     affine.for
func.func @branches(%x: memref<8xi32>) {
  cf.br ^start
^start:
  affine.for %i = 0 to 8 {
    %v = affine.load %x[%i] : memref<8xi32>
    %w = func.call @square_if_odd(%v) : (i32) -> i32
    affine.store %w, %x[%i] : memref<8xi32>
  }
  return
}

func.func private @square_if_odd(%v: i32) -> i32 {
  %odd = arith.trunci %v : i32 to i1
  cf.cond_br %odd, ^square, ^keep
^square:
  %w = arith.muli %v, %v : i32
  return %w : i32
^keep:
  return %v : i32
}

// CHECK-LABEL: func @assertions
// CHECK-NOT:  "always"
// CHECK:      cf.assert %{{.*}}, "on data"
// CHECK-NEXT: }
func.func @assertions(%x: memref<8xf32>) {
  %c8 = arith.constant 8 : index
  affine.for %i = 0 to 8 {
    %inside = arith.cmpi slt, %i, %c8 : index
    cf.assert %inside, "always"
    %v = affine.load %x[%i] : memref<8xf32>
    %number = arith.cmpf ord, %v, %v : f32
    cf.assert %number, "on data"
  }
  return
}
