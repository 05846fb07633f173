// Dumps write maps and sets over the names of their operands, and read back as they are.

// RUN: grid-opt %s -o %t && FileCheck %s < %t
// RUN: grid-opt %t | diff %t -
// RUN: grid-opt %s --cse --mlir-print-ir-before=cse -o /dev/null 2>&1 | FileCheck %s
// RUN: grid-opt %s --mlir-use-nameloc-as-prefix=false | FileCheck %s --check-prefix=STOCK
// STOCK: affine_set<(d0, d1)[s0] : (d0 * 3 - d1 + 2 >= 0,

func.func @sets(%hop: index, %mod: index, %n: index, %flag: i1) {
  affine.for %k = 0 to 8 {
    // CHECK: affine_set<(hop, k)[n] : (hop * 3 + 2 >= k, hop + k * 2 <= 9, k == n, hop >= -1)>(%hop, %k)[%n]
    affine.if affine_set<(d0, d1)[s0] : (d0 * 3 - d1 + 2 >= 0, 9 - d0 - d1 * 2 >= 0, d1 - s0 == 0, d0 + 1 >= 0)>(%hop, %k)[%n] {
      // A keyword, a repeated operand and one without a name.
      // CHECK: affine_map<(mod_1, k, k_1, d3) -> (mod_1 + k - k_1 + d3 floordiv 2)>(%mod, %k, %k, %0)
      %0 = arith.addi %n, %n : index
      %sum = affine.apply affine_map<(a, b, c, d) -> (a + b - c + d floordiv 2)>(%mod, %k, %k, %0)
      // A product of unknowns stays as it is, and so does text.
      // CHECK: affine_map<(d0)[s0] -> (d0 * s0)>(%k)[%n] {note = " affine_map<(d0) -> (d0)>(%k)"}
      %product = affine.apply affine_map<(d0)[s0] -> (d0 * s0)>(%k)[%n] {note = " affine_map<(d0) -> (d0)>(%k)"}
    }
  }
  return
}

// CHECK:      func.func @long(
// CHECK-NEXT:   %first: memref<4x4xf32> {test.note = "a comma, %and a parenthesis) stay in their text"},
// CHECK-NEXT:   %second: memref<4x4xf32> {test.sizes = [100000, 200000, 300000, 400000, 500000]})
// CHECK-NEXT:   attributes {test.mark} {
func.func @long(
    %first: memref<4x4xf32> {test.note = "a comma, %and a parenthesis) stay in their text"},
    %second: memref<4x4xf32> {test.sizes = [100000, 200000, 300000, 400000, 500000]})
    attributes {test.mark} {
  return
}
