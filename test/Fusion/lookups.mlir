// DEFINE: %{entry} =
// DEFINE: %{prefix} =
// DEFINE: %{check} = FileCheck %s --check-prefixes=%{prefix},CHECK --implicit-check-not=warning
// DEFINE: %{run} = grid-run %s --entry=%{entry} --machine=eyeriss 2>&1 | %{check} \
// DEFINE:   && grid-run %s --entry=%{entry} --machine=gemmini --grid=3x5 2>&1 | %{check}

// Two lookups in a row, and a sum over what they find.
// REDEFINE: %{entry} = bags
// REDEFINE: %{prefix} = BAGS
// RUN: %{run}
// BAGS: dram table 2310 0
func.func @bags(%table: memref<4000x70xf32>, %ids: memref<11x3xindex> {grid.range = array<i64: 0, 2999>},
                %rows: memref<3000xindex> {grid.range = array<i64: 0, 3999>}, %out: memref<11x70xf32>) {
  affine.for %b = 0 to 11 {
    affine.for %j = 0 to 3 {
      %id = affine.load %ids[%b, %j] : memref<11x3xindex>
      %row = memref.load %rows[%id] : memref<3000xindex>
      affine.for %d = 0 to 70 {
        %word = memref.load %table[%row, %d] : memref<4000x70xf32>
        %sum = affine.load %out[%b, %d] : memref<11x70xf32>
        %next = arith.addf %sum, %word : f32
        affine.store %next, %out[%b, %d] : memref<11x70xf32>
      }
    }
  }
  return
}

// Part of a row for each head.
// REDEFINE: %{entry} = append
// REDEFINE: %{prefix} = APPEND
// RUN: %{run}
// APPEND: dram cache 0 240
func.func @append(%cache: memref<4x1024x64xf32>, %new: memref<4x64xf32>, %position: memref<index>) {
  %at = affine.load %position[] : memref<index>
  affine.for %h = 0 to 4 {
    affine.for %d = 2 to 62 {
      %word = affine.load %new[%h, %d] : memref<4x64xf32>
      memref.store %word, %cache[%h, %at, %d] : memref<4x1024x64xf32>
    }
  }
  return
}

// Most of these writes meet, and the last must stay.
// REDEFINE: %{entry} = clashes
// REDEFINE: %{prefix} = CLASHES
// RUN: %{run}
// CLASHES: dram table 0 50
func.func @clashes(%table: memref<90000xi32>, %at: memref<50xindex> {grid.range = array<i64: 0, 4>},
                   %words: memref<50xi32>) {
  affine.for %i = 0 to 50 {
    %j = affine.load %at[%i] : memref<50xindex>
    %word = affine.load %words[%i] : memref<50xi32>
    memref.store %word, %table[%j] : memref<90000xi32>
  }
  return
}

// CHECK: bit for bit
