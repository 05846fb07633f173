//===- GridTypes.td - Local buffers ------------------------*- tablegen -*-===//

#ifndef GRID_TYPES_TD
#define GRID_TYPES_TD

include "GridDialect.td"
include "mlir/IR/AttrTypeBase.td"

def Grid_BufferType : TypeDef<Grid_Dialect, "Buffer"> {
  let mnemonic = "buffer";
  let summary = "An array of which every processor has its own, or one in a store";
  let description = [{
    The shape is that of one processor's array. Only `grid.local` and
    `grid.send` reach the words, so no op can read another processor's memory.

    With `in`, it is a single array in that store of the machine, and only
    `grid.send` reaches it.

    ```mlir
    !grid.buffer<12x4xf64>
    !grid.buffer<128x64xi32 in "scratchpad">
    ```
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$shape,
                        "Type":$elementType,
                        OptionalParameter<"StringAttr">:$store);
  let builders = [TypeBuilder<(ins "ArrayRef<int64_t>":$shape, "Type":$elementType), [{
    return $_get($_ctxt, shape, elementType, StringAttr());
  }]>];
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    int64_t getRank() const { return static_cast<int64_t>(getShape().size()); }
    /// The words that the buffer takes on each processor, or in its store.
    int64_t getNumWords() const { return ShapedType::getNumElements(getShape()); }
    Footprint getFootprint() const;
    /// The type of one processor's array.
    MemRefType getLocalType() const {
      return MemRefType::get(getShape(), getElementType());
    }
  }];
}

#endif // GRID_TYPES_TD
