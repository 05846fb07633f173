// RUN: grid-run %s --grid=2x2 --entry=shuffle 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: grid-run %s --grid=2x2 --entry=scratch --arg=1=12 2>&1 | FileCheck %s --implicit-check-not=warning
// CHECK: values match the sequential run, bit for bit

// RUN: not grid-run %s --entry=scratch --arg=1=15 2>&1 | FileCheck %s --check-prefix=LARGE
// RUN: not grid-run %s --entry=punned 2>&1 | FileCheck %s --check-prefix=PUNNED

func.func @shuffle(%x: memref<32xi32>, %y: memref<32xi32>) {
  %c0 = index.constant 0
  %c1 = index.constant 1
  %c2 = index.constant 2
  %c16 = index.constant 16
  %bits = index.sizeof
  %n = index.shru %bits, %c1
  %yes = index.bool.constant true
  scf.for %i = %c0 to %n step %c1 {
    %half = index.divs %i, %c2
    %parity = index.remu %i, %c2
    %base = index.mul %parity, %c16
    %from = index.add %base, %half
    %isLow = index.cmp ult(%i, %c16)
    %both = arith.andi %isLow, %yes : i1
    %v = memref.load %x[%from] : memref<32xi32>
    %number = index.casts %i : index to i32
    %w = arith.select %both, %v, %number : i32
    memref.store %w, %y[%i] : memref<32xi32>
  }
  return
}

func.func @scratch(%x: memref<12xf32>, %n: index) {
  %shift = arith.constant 8 : index
  %bytes = memref.alloc() : memref<64xi8>
  // LARGE: :[[@LINE+1]]:{{[0-9]+}}: error: {{.*}} a view must lie within its allocation
  %words = memref.view %bytes[%shift][%n] : memref<64xi8> to memref<?xf32>
  affine.for %i = 0 to 12 {
    %v = affine.load %x[11 - %i] : memref<12xf32>
    affine.store %v, %words[%i] : memref<?xf32>
  }
  memref.copy %words, %x : memref<?xf32> to memref<12xf32>
  memref.dealloc %bytes : memref<64xi8>
  return
}

func.func @punned(%bytes: memref<64xi8>) -> f32 {
  %c0 = arith.constant 0 : index
  // PUNNED: :[[@LINE+1]]:{{[0-9]+}}: error: expected the only view of an allocation
  %words = memref.view %bytes[%c0][] : memref<64xi8> to memref<16xf32>
  %first = affine.load %words[0] : memref<16xf32>
  return %first : f32
}
