//===- GridTypes.td - Local buffers ------------------------*- tablegen -*-===//

#ifndef GRID_TYPES_TD
#define GRID_TYPES_TD

include "GridDialect.td"
include "mlir/IR/AttrTypeBase.td"

def Grid_BufferType : TypeDef<Grid_Dialect, "Buffer"> {
  let mnemonic = "buffer";
  let summary = "An array of which every processor has its own";
  let description = [{
    The shape is that of one processor's array. Only `grid.local` and
    `grid.send` reach the words, so no op can read another processor's memory.

    ```mlir
    !grid.buffer<12x4xf64>
    ```
  }];
  let parameters = (ins ArrayRefParameter<"int64_t">:$shape,
                        "Type":$elementType);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    int64_t getRank() const { return static_cast<int64_t>(getShape().size()); }
    /// The words that the buffer takes on each processor.
    int64_t getNumWords() const { return ShapedType::getNumElements(getShape()); }
    /// The type of one processor's array.
    MemRefType getLocalType() const {
      return MemRefType::get(getShape(), getElementType());
    }
  }];
}

#endif // GRID_TYPES_TD
