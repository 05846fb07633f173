//===- EmitCPass.td - The last stage before C --------------*- tablegen -*-===//

#ifndef GRID_EMITCPASS_TD
#define GRID_EMITCPASS_TD

include "mlir/Pass/PassBase.td"

def ToEmitC : Pass<"grid-to-emitc", "::mlir::ModuleOp"> {
  let summary = "Lower a message program to EmitC that calls the runtime for MPI";
  let description = [{
    Needs Messages IR, and replaces the whole module. `grid-translate --grid-to-c` prints
    the result, and runs this pass itself if it is given messages.

    Each round becomes a function for one processor. Unless its sends depend on data, it gets a second
    that has only those sends, from which other ranks learn what they will receive.

    ```mlir
    grid.send %x to %x at (%row, %east) : !grid.buffer<f64> to !grid.buffer<f64>
    ```

    becomes, in `@run_0` and in `@receive_0`,

    ```mlir
    emitc.call_opaque "gridSend"(%x, %from, %sizes, %x, %to, %target) : ...
    emitc.call_opaque "gridReceive"(%x, %from, %sizes, %x, %to, %target) : ...
    ```
  }];
  let dependentDialects = ["::mlir::emitc::EmitCDialect", "::mlir::grid::GridDialect"];
  let options = [
    Option<"entry", "entry", "std::string", "", "The function, where there are several">
  ];
}

#endif // GRID_EMITCPASS_TD
