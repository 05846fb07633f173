//===- MachineAttrs.td - The parts of a machine ------------*- tablegen -*-===//

#ifndef GRID_MACHINEATTRS_TD
#define GRID_MACHINEATTRS_TD

include "GridDialect.td"

def Grid_PricesAttr : Grid_Attr<"Prices", "prices"> {
  let summary = "The energy of a hop, an operation and a local access";
  let description = [{
    Whole numbers, in a unit of the machine's choice. A `hop` moves one word to
    a neighbour, and costs 1 if left out. An `operation`, and a `local` load or
    store in a processor's own memory, are then free.

    ```mlir
    #grid.prices<hop = 2, operation = 1, local = 1>
    ```
  }];
  let parameters = (ins "Prices":$value);
  let hasCustomAssemblyFormat = 1;
}

def Grid_BytesAttr : Grid_Attr<"Bytes", "bytes"> {
  let summary = "A processor's memory in bytes";
  let description = [{
    It holds values by their size: 1024 bytes are 128 words of `f64`, or 512 of
    `i16`. A plain number in its place is that many words of any type.

    ```mlir
    #grid.bytes<49152>
    ```
  }];
  let parameters = (ins "int64_t":$amount);
  let assemblyFormat = "`<` $amount `>`";
}

def Grid_CapacityAttr : AnyAttrOf<[I64Attr, Grid_BytesAttr], "a number of words, or #grid.bytes">;

def Grid_StoreAttr : Grid_Attr<"Store", "store"> {
  let summary = "A memory behind the grid";
  let description = [{
    | Field | Meaning | If left out |
    |---|---|---|
    | `capacity` | The words that it can hold, or with `bytes` after the number, the bytes | No limit |
    | `price` | The energy of reading or writing a word | 0 |
    | `bandwidth` | The words that it sends in a step, and those that it receives | No limit |
    | `edges` | Where its ports are, of `west`, `north`, `east` and `south` | `[west]` |
    | `holds` | The operands that the compiler passes through it: `all`, `inputs` or `outputs` | `all` |

    ```mlir
    #grid.store<"buffer", capacity = 110592 bytes, price = 6, bandwidth = 16, edges = [west, north], holds = inputs>
    ```
  }];
  let parameters = (ins AttrParameter<"Store", "", "const Store &">:$value);
  let hasCustomAssemblyFormat = 1;
}

def Grid_TierAttr : Grid_Attr<"Tier", "tier"> {
  let summary = "Rectangles of processors, between which messages cost more";
  let description = [{
    Rectangles of `rows` by `cols` processors tile the grid from (0, 0). A
    message from one to another pays `price` more for each word, and takes
    `latency` more steps. Both are 0 if left out.

    ```mlir
    #grid.tier<"chip", rows = 4, cols = 4, price = 8, latency = 20>
    ```
  }];
  let parameters = (ins AttrParameter<"Tier", "", "const Tier &">:$value);
  let hasCustomAssemblyFormat = 1;
}

#endif // GRID_MACHINEATTRS_TD
