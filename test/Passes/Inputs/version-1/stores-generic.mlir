"builtin.module"() ({
  "grid.machine"() <{cols = 2 : i64, memory = #grid.bytes<512>, model = "eyeriss", prices = #grid.prices<hop = 2, operation = 1, local = 1>, rows = 2 : i64, stores = [#grid.store<"dram", price = 200, bandwidth = 4>, #grid.store<"buffer", capacity = 110592 bytes, price = 6, bandwidth = 16>], sym_name = "chip", version = 1 : i64}> : () -> ()
  "func.func"() <{function_type = (memref<4x12xi32>, memref<3xi32>) -> (), sym_name = "relax"}> ({
  ^bb0(%u: memref<4x12xi32>, %w: memref<3xi32>):
    "grid.nest"() <{note = "S0 is tiled '| i:3 | i:2@row r:2@col | i:2 r:2', as given"}> ({
      "affine.for"() <{lowerBoundMap = affine_map<() -> (1)>, operandSegmentSizes = array<i32: 0, 0, 0>, step = 1 : index, upperBoundMap = affine_map<() -> (4)>}> ({
      ^bb0(%t: index):
        "affine.for"() <{lowerBoundMap = affine_map<() -> (1)>, operandSegmentSizes = array<i32: 0, 0, 0>, step = 1 : index, upperBoundMap = affine_map<() -> (11)>}> ({
        ^bb0(%i: index):
          "affine.for"() <{lowerBoundMap = affine_map<() -> (0)>, operandSegmentSizes = array<i32: 0, 0, 0>, step = 1 : index, upperBoundMap = affine_map<() -> (3)>}> ({
          ^bb0(%r: index):
            "grid.stmt"(%t, %i, %r) <{label = "S0", tiling = "| d1:3 | d1:2@row d2:2@col | d1:2 d2:2"}> ({
            ^bb0(%_t: index, %_i: index, %_r: index):
              %near = "affine.load"(%u, %_t, %_i, %_r) <{map = affine_map<(d0, d1, d2) -> (d0 - 1, d1 + d2 - 1)>}> : (memref<4x12xi32>, index, index, index) -> i32
              %weight = "affine.load"(%w, %_r) <{map = affine_map<(d0) -> (d0)>}> : (memref<3xi32>, index) -> i32
              %old = "affine.load"(%u, %_t, %_i) <{map = affine_map<(d0, d1) -> (d0, d1)>}> : (memref<4x12xi32>, index, index) -> i32
              %product = "arith.muli"(%near, %weight) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
              %sum = "arith.addi"(%old, %product) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
              "affine.store"(%sum, %u, %_t, %_i) <{map = affine_map<(d0, d1) -> (d0, d1)>}> : (i32, memref<4x12xi32>, index, index) -> ()
            }) : (index, index, index) -> ()
            "affine.yield"() : () -> ()
          }) : () -> ()
          "affine.yield"() : () -> ()
        }) : () -> ()
        "affine.yield"() : () -> ()
      }) : () -> ()
    }) : () -> ()
    "func.return"() : () -> ()
  }) {grid.machine = @chip, grid.words = 51 : i64} : () -> ()
}) : () -> ()
