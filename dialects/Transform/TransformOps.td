//===- TransformOps.td - Ops that script a mapping ---------*- tablegen -*-===//

#ifndef GRID_TRANSFORMOPS_TD
#define GRID_TRANSFORMOPS_TD

include "GridAttrs.td"
include "TargetStage.td"
include "mlir/Dialect/Transform/IR/TransformDialect.td"
include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// An op that works on each payload op of its one operand in turn.
class Grid_TransformOp<string mnemonic, list<Trait> traits>
    : Op<Transform_Dialect, "grid." # mnemonic,
         traits # [TransformOpInterface, TransformEachOpTrait]> {
  let cppNamespace = "::mlir::grid";
  let extraClassDeclaration = [{
    DiagnosedSilenceableFailure
    applyToOne(transform::TransformRewriter &rewriter, Operation *target,
               transform::ApplyToEachResultList &results,
               transform::TransformState &state);
  }];
}

// An op that records a choice, and leaves all handles valid.
class Grid_ChoiceOp<string mnemonic> : Grid_TransformOp<mnemonic,
    [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]>;

// An op that rewrites a function's body, and so consumes its handle.
class Grid_CompileOp<string mnemonic> : Grid_TransformOp<mnemonic,
    [FunctionalStyleTransformOpTrait, MemoryEffectsOpInterface,
     AllTypesMatch<["target", "compiled"]>]> {
  let results = (outs TransformHandleTypeInterface:$compiled);
}

def Grid_SetMachineOp : Grid_ChoiceOp<"set_machine"> {
  let summary = "Gives functions the machine that they are compiled for";
  let description = [{
    `grid` is the rows and columns, `memory` the words of each processor, or as
    `2000 bytes` its bytes, and `kind` what `grid-run --machine` takes. They
    replace any machine that the function had, so what is left out gets its
    default. Other functions keep their machines.

    Reads a handle to functions up to the Mapped stage, and fails silenceably on
    anything else.

    ```mlir
    transform.grid.set_machine %function grid [4, 4] memory 2000 kind "systolic" : !transform.any_op
    ```
  }];
  let arguments = (ins TransformHandleTypeInterface:$target,
                       ConfinedAttr<DenseI64ArrayAttr, [DenseArrayCount<2>]>:$grid,
                       OptionalAttr<Grid_CapacityAttr>:$memory,
                       OptionalAttr<StrAttr>:$kind);
  let assemblyFormat = [{
    $target `grid` $grid oilist(`memory` custom<Memory>($memory) | `kind` $kind) attr-dict `:` type($target)
  }];
  let hasVerifier = 1;
}

def Grid_SetLayoutOp : Grid_ChoiceOp<"set_layout"> {
  let summary = "Pins the layout of an array";
  let description = [{
    `array` is the name that reports give the array, or its identifier, such as
    `arg0`. The layout replaces any that the array had, and the search keeps
    it. Whether it lies on the grid is checked when the function is compiled.

    Reads a handle to functions in the Normal or Mapped stage. It fails
    silenceably on anything else, unless exactly one array has the name, or if
    the layout has another rank than the array.

    ```mlir
    transform.grid.set_layout "arg0" = #grid.layout<(i, j) -> snake(j)> on %function : !transform.any_op
    ```
  }];
  let arguments = (ins TransformHandleTypeInterface:$target, StrAttr:$array,
                       Grid_LayoutAttr:$layout);
  let assemblyFormat = "$array `=` qualified($layout) `on` $target attr-dict `:` type($target)";
}

def Grid_SetResidenceOp : Grid_ChoiceOp<"set_residence"> {
  let summary = "Pins the store in which an array lives";
  let description = [{
    `array` is named as for `transform.grid.set_layout`. In an inner store it stays
    there whole, from its first use to its last. In the outermost store no part of it
    stays on the chip from one statement to the next. Whether the store exists and has
    room is checked when the function is compiled.

    Reads a handle to functions in the Normal or Mapped stage. It fails
    silenceably on anything else, or unless exactly one array has the name.

    ```mlir
    transform.grid.set_residence "hidden" = "buffer" on %function : !transform.any_op
    ```
  }];
  let arguments = (ins TransformHandleTypeInterface:$target, StrAttr:$array, StrAttr:$store);
  let assemblyFormat = "$array `=` $store `on` $target attr-dict `:` type($target)";
}

def Grid_SetGroupOp : Grid_ChoiceOp<"set_group"> {
  let summary = "Pins or forbids the fusion of statements";
  let description = [{
    With a name, the statements in the target join that group. The search then fuses
    all from the first of the group to the last, and no others with them. Without a name they
    are kept as they are: neither fused, folded nor tiled in time.

    Reads a handle to statements, nests or functions in the Normal stage, and
    fails silenceably on anything else.

    ```mlir
    transform.grid.set_group "attention" on %nests : !transform.any_op
    transform.grid.set_group on %statement : !transform.any_op
    ```
  }];
  let arguments = (ins TransformHandleTypeInterface:$target, OptionalAttr<StrAttr>:$group);
  let assemblyFormat = "($group^)? `on` $target attr-dict `:` type($target)";
}

def Grid_SetMappingOp : Grid_ChoiceOp<"set_mapping"> {
  let summary = "Gives a statement, a nest or a function an explicit mapping";
  let description = [{
    `mapping` is a `#grid.mapping`, or a string as `grid-run --mapping` takes it,
    such as the shorthand.

    | Target | What gets the mapping |
    |---|---|
    | `grid.stmt` | That statement |
    | `grid.nest` | Its first statement of the greatest depth |
    | `func.func` | What `--mapping` would map. Only here may the string have labels |

    The other statements of each nest follow, and lose any mappings that they
    had. Those that never run are erased. The search keeps the mappings. Whether
    they are legal is checked when the function is compiled.

    Reads a handle to such ops, in functions that are in the Normal or Mapped
    stage and have a machine. It fails silenceably on anything else, or if the
    mapping does not suit the loops or the grid.

    ```mlir
    transform.grid.set_mapping "d2:8 | d0:4@row d1:4@col | d0:24 d1:24 d2:12" on %nest : !transform.any_op
    transform.grid.set_mapping #grid.mapping<(i, j, k) -> place (i floordiv 24, j floordiv 24) time (k)>
        on %statement : !transform.any_op
    ```
  }];
  let arguments = (ins TransformHandleTypeInterface:$target, AnyAttr:$mapping);
  let assemblyFormat = "$mapping `on` $target attr-dict `:` type($target)";
  let hasVerifier = 1;
}

def Grid_SearchOp : Grid_CompileOp<"search"> {
  let summary = "Chooses the layouts and mappings that are still open";
  let description = [{
    Does what `--grid-choose-mapping` does, after normalising a source function.
    `objective`, `effort` and `reassociate` are that pass's options. A function
    in which nothing is open stays as it is.

    Consumes a handle to functions up to the Mapped stage, and returns a new one
    to them. It fails silenceably on anything else, or if the function is
    refused, say for an illegal mapping or too little memory.

    ```mlir
    %mapped = transform.grid.search %function objective "depth" effort 0.5 reassociate : !transform.any_op
    ```
  }];
  let arguments = (ins TransformHandleTypeInterface:$target,
                       OptionalAttr<StrAttr>:$objective,
                       OptionalAttr<F64Attr>:$effort, UnitAttr:$reassociate);
  let assemblyFormat = [{
    $target oilist(`objective` $objective | `effort` custom<Effort>($effort) | `reassociate` $reassociate)
    attr-dict `:` type($target)
  }];
  let hasVerifier = 1;
}

def Grid_LowerOp : Grid_CompileOp<"lower"> {
  let summary = "Compiles functions as far as a stage";
  let description = [{
    Runs the stages that each function has not been through, with their default
    options, up to `normal`, `mapped`, `tiled`, `placed`, `distributed` or
    `messages`.

    Consumes a handle to functions, and returns a new one to them. It fails
    silenceably on anything else, on a function that is past the stage or that
    another calls, or if a stage refuses the function.

    ```mlir
    %normal = transform.grid.lower %function to normal : !transform.any_op
    ```
  }];
  let arguments = (ins TransformHandleTypeInterface:$target, Grid_TargetStageAttr:$stage);
  let assemblyFormat = "$target `to` $stage attr-dict `:` type($target)";
}

def Grid_GetCostOp : Grid_TransformOp<"get_cost",
    [MemoryEffectsOpInterface, ParamProducerTransformOpTrait]> {
  let summary = "Gives what functions would cost if they were compiled now";
  let description = [{
    Lowers a copy of each function to messages, analyses it as `--grid-cost`
    does, and discards it. There is a result for each name, with an `i64` for
    each function. The names are `energy`, `depth`, `wire_depth`, `steps`,
    `words`, `ops`, `peak_ops` and `peak_memory`.

    Reads a handle to functions in the Normal stage or later, and changes
    nothing. It fails silenceably on anything else, if the copy is refused, or
    if its cost depends on data.

    ```mlir
    %energy, %depth = transform.grid.get_cost %function ["energy", "depth"]
        : (!transform.any_op) -> (!transform.param<i64>, !transform.param<i64>)
    ```
  }];
  let arguments = (ins TransformHandleTypeInterface:$target,
                       ConfinedAttr<StrArrayAttr, [ArrayMinCount<1>]>:$names);
  let results = (outs Variadic<TransformParamTypeInterface>:$figures);
  let assemblyFormat = "$target $names attr-dict `:` functional-type($target, $figures)";
  let hasVerifier = 1;
}

#endif // GRID_TRANSFORMOPS_TD
