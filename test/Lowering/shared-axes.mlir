// Each layout spreads 4x64 words over 16 processors, with both subscripts on one axis.
// DEFINE: %{layout} =
// DEFINE: %{entry} = own
// DEFINE: %{shapes} =
// DEFINE: %{check} = sed 's/LAYOUT/%{layout}/g' %s > %t && \
// DEFINE:   grid-run %t --entry=%{entry} --grid=1x16 --emit=%t.out | grep 'bit for bit' && \
// DEFINE:   FileCheck %s --input-file=%t.out -DSHAPE=%{shapes}

// CHECK: grid.home %A{{.*}}
// CHECK: !grid.buffer<[[SHAPE]]xi32>

// REDEFINE: %{shapes} = 1x16
// REDEFINE: %{layout} = 4 * i + j floordiv 16
// RUN: %{check}
// REDEFINE: %{layout} = i + 4 * (j floordiv 16)
// RUN: %{check}
// REDEFINE: %{layout} = 15 - 4 * i - j floordiv 16
// RUN: %{check}
// REDEFINE: %{layout} = 4 * i + j mod 4
// REDEFINE: %{shapes} = 1x16x1
// RUN: %{check}

// Blocks of both subscripts, and uneven ones.
// REDEFINE: %{layout} = 8 * (i floordiv 2) + j floordiv 8
// REDEFINE: %{shapes} = 2x8
// RUN: %{check}
// REDEFINE: %{layout} = 3 * i + (3 * j) floordiv 64
// REDEFINE: %{shapes} = 1x22
// RUN: %{check}

// Blocks of the flattened index, which straddle rows.
// REDEFINE: %{layout} = (64 * i + j) floordiv 17
// REDEFINE: %{shapes} = 1x17
// RUN: %{check}

// Diagonals, in blocks and in cycles.
// REDEFINE: %{layout} = (i + j) floordiv 5
// REDEFINE: %{shapes} = 4x5
// RUN: %{check}
// REDEFINE: %{layout} = (64 * i + j) mod 16
// REDEFINE: %{shapes} = 4x4x1
// RUN: %{check}

func.func @own(%A: memref<4x64xi32> {grid.layout = #grid.layout<(i, j) -> (0, LAYOUT)>}) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 64 {
      %a = affine.load %A[%i, %j] : memref<4x64xi32>
      %square = arith.muli %a, %a : i32
      affine.store %square, %A[%i, %j] : memref<4x64xi32>
    }
  }
  return
}

// A halo adds a word to the block. Of the bias, a processor copies only its part.
// REDEFINE: %{layout} = 3 * i + (3 * j) floordiv 64
// REDEFINE: %{entry} = others
// REDEFINE: %{shapes} = 1x23
// RUN: %{check}
// RUN: grid-opt %t --grid-normalize=entry=others --grid-choose-mapping='grid=1x16 effort=0' \
// RUN:   | sed 's/grid.nest "[^"]*"/& via direct/' | grid-run - --emit=%t.out | grep 'bit for bit'
// RUN: FileCheck %s --input-file=%t.out --check-prefix=COPY
// COPY: grid.alloc "bias_{{.*}}" : !grid.buffer<22xi32>
func.func @others(%A: memref<4x64xi32> {grid.layout = #grid.layout<(i, j) -> (0, LAYOUT)>},
                  %B: memref<4x64xi32> {grid.layout = #grid.layout<(i, j) -> (0, LAYOUT)>},
                  %bias: memref<64xi32> {grid.layout = #grid.layout<(j) -> (0, j floordiv 4)>}) {
  affine.for %i = 0 to 4 {
    affine.for %j = 1 to 64 {
      %left = affine.load %A[%i, %j - 1] : memref<4x64xi32>
      %a = affine.load %A[%i, %j] : memref<4x64xi32>
      %b = affine.load %bias[%j] : memref<64xi32>
      %pair = arith.addi %left, %a : i32
      %sum = arith.addi %pair, %b : i32
      affine.store %sum, %B[%i, %j] : memref<4x64xi32>
    }
  }
  return
}
