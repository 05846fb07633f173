//===- MappingPasses.td - From normal form to messages -----*- tablegen -*-===//

#ifndef GRID_MAPPINGPASSES_TD
#define GRID_MAPPINGPASSES_TD

include "mlir/Pass/PassBase.td"

class Grid_StagePass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let dependentDialects = ["::mlir::grid::GridDialect"];
}

def ChooseMapping : Grid_StagePass<"grid-choose-mapping"> {
  let summary = "Record the machine, the layouts and each statement's mapping";
  let description = [{
    Needs Normal IR, and leaves Mapped IR that is legal and fits the memory.
    Layouts and mappings that are already there are kept. Each nest gets a note
    and a remark that say what was chosen, and the remark on the heaviest lists
    the runners-up. A recurrence may first be split into local work and a
    `grid.reduce` or `grid.scan`, and a nest that is not affine is moved to one
    processor with a warning.

    Copies and elementwise statements are first folded into their users. On a machine with
    stores, nests may then be fused, tiled in time or moved to the processors. Each array
    gets a residence or a layout, and each tiled statement a remark of its own. For `machine=single-core` this pass does all the
    work, and leaves a `grid.core`.

    `--grid-map` takes the same options and those of `--grid-normalize`, and
    runs all passes from that one to `--grid-lower-collectives`.

    ```mlir
    grid.stmt "S0" (%_i = %i, %_j = %j, %_k = %k) { ... }
    ```

    becomes

    ```mlir
    grid.stmt "S0" (%_i = %i, %_j = %j, %_k = %k)
        mapping <(i, j, k) -> place (i floordiv 12, j floordiv 12) time (k floordiv 4)> { ... }
    ```
  }];
  let options = [
    Option<"grid", "grid", "std::string", [{""}],
           "The grid, as ROWSxCOLS or auto; by default the IR's, or else 8x8">,
    Option<"memory", "memory", "std::string", [{""}],
           "Each processor's memory, in words or as 48KB; by default the cost model's">,
    Option<"machine", "machine", "std::string", [{""}],
           "A preset such as spatial, systolic or eyeriss, or a YAML file">,
    ListOption<"settings", "set", "std::string",
               "Fields of the machine to change, as stores.buffer.capacity=64KB">,
    Option<"objective", "objective", "std::string", [{""}],
           "energy-steps (the default), energy, depth, wire-depth or steps">,
    Option<"mapping", "mapping", "std::string", [{""}],
           "An explicit mapping, in place of the search">,
    Option<"algorithm", "algorithm", "std::string", [{""}],
           "Named schedules, separated by commas, in place of the search">,
    Option<"effort", "effort", "std::string", [{""}],
           "Scales the length of the search; 1 by default, and 0 takes the first mapping that fits">,
    Option<"pareto", "pareto", "bool", "false",
           "Remark on the mappings that no other beats on energy, depth and steps together">,
    Option<"reassociate", "reassociate", "bool", "false",
           "Allow floating-point sums and products to be reordered">,
    Option<"search", "search", "std::string", [{""}],
           "How to search: pruned (the default), random, annealing, genetic, ilp or exhaustive">,
    Option<"seed", "seed", "std::string", [{""}],
           "The seed of the search; 0 by default">,
    Option<"budget", "budget", "std::string", [{""}],
           "The most placements or tilings to estimate for a nest">,
    Option<"keep", "keep", "std::string", [{""}],
           "Where data may stay between statements: anywhere (the default), stores or nowhere">
  ];
}

def Tile : Grid_StagePass<"grid-tile"> {
  let summary = "Rebuild each nest as time steps over tiles";
  let description = [{
    Needs Mapped IR, and refuses a mapping that breaks a dependence. It leaves
    loops over time around `grid.step` ops, each with a loop over the tiles of
    each axis around the loops of one tile. Tiles at the edges may be partial.
    On Tiled or Placed IR it builds the loops anew, so that an edited mapping
    takes effect. On a machine with stores each statement gets a step of its own, within a loop
    for each entry of its time. Its tiles are boxes, so those loops are `scf.for` over plain arithmetic.

    ```mlir
    affine.for %i = 0 to 96 {
      grid.stmt "S0" (%_i = %i) mapping <(i) -> place snake(i floordiv 12) time ()> { ... }
    }
    ```

    becomes

    ```mlir
    grid.step [] {
      affine.for %pos = 0 to 8 {
        affine.for %i = affine_map<(d0) -> (d0 * 12)>(%pos) to affine_map<(d0) -> (d0 * 12 + 12)>(%pos) {
          grid.stmt "S0" (%_i = %i) where (0 <= i <= 95) path [0, 0] mapping <...> { ... }
        }
      } {grid.axis = #grid.axis<snake>}
    }
    ```
  }];
}

def Parallelize : Grid_StagePass<"grid-parallelize"> {
  let summary = "Spread the tile loops over the processors";
  let description = [{
    Needs Tiled IR, and leaves Placed IR.

    ```mlir
    affine.for %row = 0 to 8 {
      affine.for %col = 0 to 8 { ... } {grid.axis = #grid.axis<col>}
    } {grid.axis = #grid.axis<row>}
    ```

    becomes

    ```mlir
    grid.parallel (%row, %col) = (0, 0) to (8, 8) { ... }
    ```
  }];
}

def Distribute : Grid_StagePass<"grid-distribute"> {
  let summary = "Turn the dependences that cross processors into transfers";
  let description = [{
    Needs Placed IR whose loops agree with its mappings, and leaves Distributed
    IR. Each value goes from where it is made to each processor that uses it,
    just before the first step that does, and last values go home when the nest
    ends. Moves between neighbours or by a constant offset become `grid.halo`,
    moves to users far apart `grid.broadcast` or `grid.all_gather`, and others
    `grid.transpose`, `grid.scatter`, `grid.gather` or `grid.redistribute`.

    On a machine with stores, each operand gets a buffer at each level, and a
    `grid.fetch` or `grid.write_back` in the innermost loop that moves its tile.

    ```mlir
    grid.step [%t] {
      grid.parallel (%row, %col) = (0, 0) to (8, 8) { ... grid.stmt ... }
    }
    ```

    becomes

    ```mlir
    grid.exchange {
      grid.broadcast %A[i, j] from (row, col) to (to_row, to_col) at (%t) where (...)
    }
    grid.parallel (%row, %col) = (0, 0) to (8, 8) { ... }
    ```
  }];
}

def Uniformize : Grid_StagePass<"grid-uniformize"> {
  let summary = "Turn broadcasts into pipelines between neighbours";
  let description = [{
    Needs Distributed IR, and replaces each transfer whose route is a pipeline by
    halos of one hop. That is each broadcast unless it asks otherwise, and on a
    systolic machine everything. A word travels along one axis and then the
    other, a hop a round, and crosses no link twice, even if its users need it in
    different steps. Each collective that stays gets a remark that says why.

    ```mlir
    grid.exchange {
      grid.broadcast %A[i, j] from (row, col) to (to_row, to_col) where (...)
    }
    ```

    becomes

    ```mlir
    affine.for %hop = 0 to 7 {
      grid.exchange {
        grid.halo %A[i, j] from (row, col) by (0, 1) at (%hop) where (...)
        grid.halo %A[i, j] from (row, col) by (0, -1) at (%hop) where (...)
      }
    }
    ```
  }];
}

def LowerCollectives : Grid_StagePass<"grid-lower-collectives"> {
  let summary = "Size the local buffers, and leave only rounds";
  let description = [{
    Needs Distributed IR, and leaves a message program. Each exchange becomes a
    round of direct sends, each `grid.parallel` a round over local buffers, and
    each reduction or scan a quadrant tree. A `grid.fetch` or `grid.write_back` becomes
    the rounds that move its words through the ports and between the processors. Words that are never needed at the
    same time share a slot. A program that overflows the memory is refused, with
    what each buffer needs.

    ```mlir
    grid.exchange snake {
      grid.halo %x[i] from (pos) by (1) where (0 <= pos <= 6, i == pos * 12 + 11) : memref<96xf64>
    }
    ```

    becomes

    ```mlir
    grid.round snake(%pos) = (0) to (7) {
      %to_pos = affine.apply affine_map<(d0) -> (d0 + 1)>(%pos)
      grid.send %x_home[12] size [1] to %x_home[0] at snake(%to_pos) : ...
    }
    ```
  }];
}

#endif // GRID_MAPPINGPASSES_TD
