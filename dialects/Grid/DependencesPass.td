//===- DependencesPass.td - Lists dependences --------------*- tablegen -*-===//

#ifndef GRID_DEPENDENCESPASS_TD
#define GRID_DEPENDENCESPASS_TD

include "mlir/Pass/PassBase.td"

def PrintDependences : Pass<"grid-print-dependences", "::mlir::ModuleOp"> {
  let summary = "Lists and classifies the dependences of each nest";
  let description = [{
    Needs a stage from Normal to Placed, and changes nothing. Prints on standard
    error whether each nest is a system of uniform or of affine recurrences, and
    each [dependence](../dependences.md) with its source lines, its relation,
    its class, and what it becomes at a tile boundary. For a nest that is not
    affine, or that takes too much work, the answer is "unknown".

    For `x[i] = x[i - 1]`, with `i` from 1:

    ```
    @shift, nest at line 2: a system of uniform recurrences, in plain tiles
      flow x[i - 1], written at line 4 and then read at line 3
        S0(i - 1) -> S0(i) where i >= 2
        uniform, distance (1); at a tile boundary: a halo
    ```
  }];
  let options = [
    Option<"workLimit", "work-limit", "uint64_t", "0",
           "The operations on sets for each nest; by default 6 million a statement">
  ];
}

#endif // GRID_DEPENDENCESPASS_TD
