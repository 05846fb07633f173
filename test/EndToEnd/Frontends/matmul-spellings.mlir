// However a product of matrices is written, it costs the same.
// DEFINE: %{run} = grid-run %s --grid=4x4
// DEFINE: %{figures} = sed -n '/^Figures/,/^$/p; /^Check/p'
// RUN: %{run} --entry=ijk | %{figures} > %t
// RUN: FileCheck %s < %t
// RUN: %{run} --entry=ikj | %{figures} | diff %t -
// RUN: %{run} --entry=jik | %{figures} | diff %t -
// RUN: %{run} --entry=jki | %{figures} | diff %t -
// RUN: %{run} --entry=kij | %{figures} | diff %t -
// RUN: %{run} --entry=kji | %{figures} | diff %t -
// RUN: %{run} --entry=structured | %{figures} | diff %t -
// RUN: %{run} --entry=carried | %{figures} | diff %t -
// RUN: %{run} --entry=named | %{figures} | diff %t -
// RUN: %{run} --entry=generic | %{figures} | diff %t -

// Each of the 16 processors does an equal share.
// CHECK: ops 26880 26880
// CHECK: peak-ops 1680 1680
// CHECK: values match the sequential run, bit for bit

func.func @ijk(%A: memref<24x20xf32>, %B: memref<20x28xf32>, %C: memref<24x28xf32>) {
  affine.for %i = 0 to 24 {
    affine.for %j = 0 to 28 {
      affine.for %k = 0 to 20 {
        %a = affine.load %A[%i, %k] : memref<24x20xf32>
        %b = affine.load %B[%k, %j] : memref<20x28xf32>
        %c = affine.load %C[%i, %j] : memref<24x28xf32>
        %ab = arith.mulf %a, %b : f32
        %sum = arith.addf %c, %ab : f32
        affine.store %sum, %C[%i, %j] : memref<24x28xf32>
      }
    }
  }
  return
}

func.func @ikj(%A: memref<24x20xf32>, %B: memref<20x28xf32>, %C: memref<24x28xf32>) {
  affine.for %i = 0 to 24 {
    affine.for %k = 0 to 20 {
      affine.for %j = 0 to 28 {
        %a = affine.load %A[%i, %k] : memref<24x20xf32>
        %b = affine.load %B[%k, %j] : memref<20x28xf32>
        %c = affine.load %C[%i, %j] : memref<24x28xf32>
        %ab = arith.mulf %a, %b : f32
        %sum = arith.addf %c, %ab : f32
        affine.store %sum, %C[%i, %j] : memref<24x28xf32>
      }
    }
  }
  return
}

func.func @jik(%A: memref<24x20xf32>, %B: memref<20x28xf32>, %C: memref<24x28xf32>) {
  affine.for %j = 0 to 28 {
    affine.for %i = 0 to 24 {
      affine.for %k = 0 to 20 {
        %a = affine.load %A[%i, %k] : memref<24x20xf32>
        %b = affine.load %B[%k, %j] : memref<20x28xf32>
        %c = affine.load %C[%i, %j] : memref<24x28xf32>
        %ab = arith.mulf %a, %b : f32
        %sum = arith.addf %c, %ab : f32
        affine.store %sum, %C[%i, %j] : memref<24x28xf32>
      }
    }
  }
  return
}

func.func @jki(%A: memref<24x20xf32>, %B: memref<20x28xf32>, %C: memref<24x28xf32>) {
  affine.for %j = 0 to 28 {
    affine.for %k = 0 to 20 {
      affine.for %i = 0 to 24 {
        %a = affine.load %A[%i, %k] : memref<24x20xf32>
        %b = affine.load %B[%k, %j] : memref<20x28xf32>
        %c = affine.load %C[%i, %j] : memref<24x28xf32>
        %ab = arith.mulf %a, %b : f32
        %sum = arith.addf %c, %ab : f32
        affine.store %sum, %C[%i, %j] : memref<24x28xf32>
      }
    }
  }
  return
}

func.func @kij(%A: memref<24x20xf32>, %B: memref<20x28xf32>, %C: memref<24x28xf32>) {
  affine.for %k = 0 to 20 {
    affine.for %i = 0 to 24 {
      affine.for %j = 0 to 28 {
        %a = affine.load %A[%i, %k] : memref<24x20xf32>
        %b = affine.load %B[%k, %j] : memref<20x28xf32>
        %c = affine.load %C[%i, %j] : memref<24x28xf32>
        %ab = arith.mulf %a, %b : f32
        %sum = arith.addf %c, %ab : f32
        affine.store %sum, %C[%i, %j] : memref<24x28xf32>
      }
    }
  }
  return
}

func.func @kji(%A: memref<24x20xf32>, %B: memref<20x28xf32>, %C: memref<24x28xf32>) {
  affine.for %k = 0 to 20 {
    affine.for %j = 0 to 28 {
      affine.for %i = 0 to 24 {
        %a = affine.load %A[%i, %k] : memref<24x20xf32>
        %b = affine.load %B[%k, %j] : memref<20x28xf32>
        %c = affine.load %C[%i, %j] : memref<24x28xf32>
        %ab = arith.mulf %a, %b : f32
        %sum = arith.addf %c, %ab : f32
        affine.store %sum, %C[%i, %j] : memref<24x28xf32>
      }
    }
  }
  return
}

func.func @structured(%A: memref<24x20xf32>, %B: memref<20x28xf32>, %C: memref<24x28xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c20 = arith.constant 20 : index
  %c24 = arith.constant 24 : index
  %c28 = arith.constant 28 : index
  scf.for %i = %c0 to %c24 step %c1 {
    scf.for %k = %c0 to %c20 step %c1 {
      scf.for %j = %c0 to %c28 step %c1 {
        %a = memref.load %A[%i, %k] : memref<24x20xf32>
        %b = memref.load %B[%k, %j] : memref<20x28xf32>
        %c = memref.load %C[%i, %j] : memref<24x28xf32>
        %ab = arith.mulf %a, %b : f32
        %sum = arith.addf %c, %ab : f32
        memref.store %sum, %C[%i, %j] : memref<24x28xf32>
      }
    }
  }
  return
}

func.func @carried(%A: memref<24x20xf32>, %B: memref<20x28xf32>, %C: memref<24x28xf32>) {
  affine.for %i = 0 to 24 {
    affine.for %j = 0 to 28 {
      %start = affine.load %C[%i, %j] : memref<24x28xf32>
      %total = affine.for %k = 0 to 20 iter_args(%c = %start) -> f32 {
        %a = affine.load %A[%i, %k] : memref<24x20xf32>
        %b = affine.load %B[%k, %j] : memref<20x28xf32>
        %ab = arith.mulf %a, %b : f32
        %sum = arith.addf %c, %ab : f32
        affine.yield %sum : f32
      }
      affine.store %total, %C[%i, %j] : memref<24x28xf32>
    }
  }
  return
}

func.func @named(%A: memref<24x20xf32>, %B: memref<20x28xf32>, %C: memref<24x28xf32>) {
  linalg.matmul ins(%A, %B : memref<24x20xf32>, memref<20x28xf32>) outs(%C : memref<24x28xf32>)
  return
}

func.func @generic(%A: memref<24x20xf32>, %B: memref<20x28xf32>, %C: memref<24x28xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
                  iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%A, %B : memref<24x20xf32>, memref<20x28xf32>) outs(%C : memref<24x28xf32>) {
  ^bb0(%a: f32, %b: f32, %c: f32):
    %ab = arith.mulf %a, %b : f32
    %sum = arith.addf %c, %ab : f32
    linalg.yield %sum : f32
  }
  return
}
