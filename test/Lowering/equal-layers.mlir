// Four equal layers. Each doubles a matrix into a temporary, and multiplies that
// by its weights.

// A temporary lives only from its first use to its last. The nine arrays would
// take 144 words on each processor.

// RUN: grid-run %s --grid=4x4 --memory=128 --json --threads=1 --emit=%t.1.mlir > %t.1.json
// RUN: grid-run %s --machine=eyeriss --json --threads=1 --emit=%t.2.mlir > %t.2.json
// RUN: FileCheck %s < %t.1.json
// RUN: FileCheck %s < %t.2.json
// RUN: FileCheck %s --check-prefix=FREED < %t.1.mlir
// RUN: FileCheck %s --check-prefix=FREED < %t.2.mlir

// Equal nests are lowered as one task, and nothing depends on the threads.

// RUN: grid-run %s --grid=4x4 --memory=128 --json --threads=3 --emit=%t.3.mlir | diff - %t.1.json
// RUN: grid-run %s --machine=eyeriss --json --threads=3 --emit=%t.4.mlir | diff - %t.2.json
// RUN: diff %t.1.mlir %t.3.mlir
// RUN: diff %t.2.mlir %t.4.mlir

// CHECK: "verdict": "identical"

// FREED: %[[FIRST:[^ ]+]] = grid.alloc "s0"
// FREED-NOT: grid.alloc "s1"
// FREED: grid.free %[[FIRST]] :
// FREED: grid.alloc "s1"

!m = memref<16x16xi32>
func.func @layers(%x: !m, %w0: !m, %w1: !m, %w2: !m, %w3: !m) {
  %s0 = memref.alloc() : !m
  %s1 = memref.alloc() : !m
  %s2 = memref.alloc() : !m
  %s3 = memref.alloc() : !m
  func.call @layer(%x, %s0, %w0) : (!m, !m, !m) -> ()
  func.call @layer(%x, %s1, %w1) : (!m, !m, !m) -> ()
  func.call @layer(%x, %s2, %w2) : (!m, !m, !m) -> ()
  func.call @layer(%x, %s3, %w3) : (!m, !m, !m) -> ()
  return
}

func.func private @layer(%x: !m, %s: !m, %w: !m) {
  affine.for %i = 0 to 16 {
    affine.for %j = 0 to 16 {
      %v = affine.load %x[%i, %j] : !m
      %twice = arith.addi %v, %v : i32
      affine.store %twice, %s[%i, %j] : !m
    }
  }
  affine.for %i = 0 to 16 {
    affine.for %j = 0 to 16 {
      affine.for %k = 0 to 16 {
        %a = affine.load %s[%i, %k] : !m
        %b = affine.load %w[%k, %j] : !m
        %c = affine.load %x[%i, %j] : !m
        %p = arith.muli %a, %b : i32
        %sum = arith.addi %c, %p : i32
        affine.store %sum, %x[%i, %j] : !m
      }
    }
  }
  return
}
