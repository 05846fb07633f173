//===- GridInterfaces.td - What groups of ops share --------*- tablegen -*-===//

#ifndef GRID_INTERFACES_TD
#define GRID_INTERFACES_TD

include "mlir/IR/OpBase.td"

def Grid_ProcessorsOpInterface : OpInterface<"ProcessorsOpInterface"> {
  let cppNamespace = "::mlir::grid";
  let description = [{
    An op whose region is the code of each processor in a box. The region's
    arguments are the processor's coordinates, or its position on a curve.
  }];
  let methods = [
    InterfaceMethod<"How processors are named.", "::mlir::grid::Curve", "getCurve">,
    InterfaceMethod<"The processors that run the region.",
                    "::mlir::grid::ProcessorBox", "getBox">
  ];
}

def Grid_TransferOpInterface : OpInterface<"TransferOpInterface"> {
  let cppNamespace = "::mlir::grid";
  let description = [{
    An op that says which words of an array go from where to where.
  }];
  let methods = [
    InterfaceMethod<"The array.", "::mlir::TypedValue<::mlir::MemRefType>",
                    "getArray">,
    InterfaceMethod<"The values of the sets' symbols.",
                    "::mlir::Operation::operand_range", "getTimes">,
    InterfaceMethod<[{
        Integer sets over the source, the destination (unless the op has an
        offset) and the subscripts, whose union is what moves.
      }], "::mlir::ArrayAttr", "getWords">,
    InterfaceMethod<"The route that the op asks for.",
                    "std::optional<::mlir::grid::Route>", "getRoute">
  ];
}

#endif // GRID_INTERFACES_TD
