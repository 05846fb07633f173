// Every way to write a product of matrices has the same normal form.
// RUN: grid-opt --grid-normalize=entry=affine %s | FileCheck %s
// RUN: grid-opt --grid-normalize=entry=carried %s | FileCheck %s
// RUN: grid-opt --grid-normalize=entry=structured %s | FileCheck %s
// RUN: grid-opt --grid-normalize=entry=forall %s | FileCheck %s
// RUN: grid-opt --grid-normalize=entry=named %s | FileCheck %s
// RUN: grid-opt --grid-normalize=entry=generic %s | FileCheck %s

// CHECK:      attributes {grid.stage = #grid.stage<normal>, grid.words = 74 : i64} {
// CHECK-NEXT:   grid.nest {
// CHECK-NEXT:     affine.for %[[I:.*]] = 0 to 4 {
// CHECK-NEXT:       affine.for %[[J:.*]] = 0 to 5 {
// CHECK-NEXT:         affine.for %[[K:.*]] = 0 to 6 {
// CHECK-NEXT:           grid.stmt "S0" (%_[[I]] = %[[I]], %_[[J]] = %[[J]], %_[[K]] = %[[K]]) {
// CHECK-DAG:              %[[A:.*]] = affine.load %A[%_[[I]], %_[[K]]]
// CHECK-DAG:              %[[B:.*]] = affine.load %B[%_[[K]], %_[[J]]]
// CHECK-DAG:              %[[C:.*]] = affine.load %C[%_[[I]], %_[[J]]]
// CHECK-NEXT:             %[[AB:.*]] = arith.mulf %[[A]], %[[B]]
// CHECK-NEXT:             %[[SUM:.*]] = arith.addf %[[C]], %[[AB]]
// CHECK-NEXT:             affine.store %[[SUM]], %C[%_[[I]], %_[[J]]]
// CHECK-NOT:  grid.stmt
// CHECK-NOT:  func.func

func.func @affine(%A: memref<4x6xf64>, %B: memref<6x5xf64>, %C: memref<4x5xf64>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 5 {
      affine.for %k = 0 to 6 {
        %a = affine.load %A[%i, %k] : memref<4x6xf64>
        %b = affine.load %B[%k, %j] : memref<6x5xf64>
        %c = affine.load %C[%i, %j] : memref<4x5xf64>
        %ab = arith.mulf %a, %b : f64
        %sum = arith.addf %c, %ab : f64
        affine.store %sum, %C[%i, %j] : memref<4x5xf64>
      }
    }
  }
  return
}

func.func @carried(%A: memref<4x6xf64>, %B: memref<6x5xf64>, %C: memref<4x5xf64>) {
  affine.parallel (%i, %j) = (0, 0) to (4, 5) {
    %start = affine.load %C[%i, %j] : memref<4x5xf64>
    %total = affine.for %k = 0 to 6 iter_args(%c = %start) -> f64 {
      %a = affine.load %A[%i, %k] : memref<4x6xf64>
      %b = affine.load %B[%k, %j] : memref<6x5xf64>
      %ab = arith.mulf %a, %b : f64
      %sum = arith.addf %c, %ab : f64
      affine.yield %sum : f64
    }
    affine.store %total, %C[%i, %j] : memref<4x5xf64>
  }
  return
}

func.func @structured(%A: memref<4x6xf64>, %B: memref<6x5xf64>, %C: memref<4x5xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %C, %c0 : memref<4x5xf64>
  %cols = memref.dim %C, %c1 : memref<4x5xf64>
  %depth = memref.dim %A, %c1 : memref<4x6xf64>
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %cols step %c1 {
      %start = memref.load %C[%i, %j] : memref<4x5xf64>
      %total = scf.for %k = %c0 to %depth step %c1 iter_args(%c = %start) -> f64 {
        %a = memref.load %A[%i, %k] : memref<4x6xf64>
        %b = memref.load %B[%k, %j] : memref<6x5xf64>
        %sum = func.call @multiply_add(%a, %b, %c) : (f64, f64, f64) -> f64
        scf.yield %sum : f64
      }
      memref.store %total, %C[%i, %j] : memref<4x5xf64>
    }
  }
  return
}

func.func private @multiply_add(%a: f64, %b: f64, %c: f64) -> f64 {
  %ab = arith.mulf %a, %b : f64
  %sum = arith.addf %c, %ab : f64
  return %sum : f64
}

func.func @forall(%A: memref<4x6xf64>, %B: memref<6x5xf64>, %C: memref<4x5xf64>) {
  scf.forall (%i, %j) in (4, 5) {
    func.call @dot(%A, %B, %C, %i, %j) : (memref<4x6xf64>, memref<6x5xf64>, memref<4x5xf64>, index, index) -> ()
  }
  return
}

// The symbols of this function become loop variables once it is inlined.
func.func private @dot(%A: memref<4x6xf64>, %B: memref<6x5xf64>, %C: memref<4x5xf64>, %i: index, %j: index) {
  affine.for %k = 0 to 6 {
    %a = affine.load %A[symbol(%i), %k] : memref<4x6xf64>
    %b = affine.load %B[%k, symbol(%j)] : memref<6x5xf64>
    %c = affine.load %C[symbol(%i), symbol(%j)] : memref<4x5xf64>
    %sum = func.call @multiply_add(%a, %b, %c) : (f64, f64, f64) -> f64
    affine.store %sum, %C[symbol(%i), symbol(%j)] : memref<4x5xf64>
  }
  return
}

func.func @named(%A: memref<4x6xf64>, %B: memref<6x5xf64>, %C: memref<4x5xf64>) {
  linalg.matmul ins(%A, %B : memref<4x6xf64>, memref<6x5xf64>) outs(%C : memref<4x5xf64>)
  return
}

func.func @generic(%A: memref<4x6xf64>, %B: memref<6x5xf64>, %C: memref<4x5xf64>) {
  linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
                  iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%A, %B : memref<4x6xf64>, memref<6x5xf64>) outs(%C : memref<4x5xf64>) {
  ^bb0(%a: f64, %b: f64, %c: f64):
    %ab = arith.mulf %a, %b : f64
    %sum = arith.addf %c, %ab : f64
    linalg.yield %sum : f64
  }
  return
}
