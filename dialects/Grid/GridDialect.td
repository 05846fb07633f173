//===- GridDialect.td - The grid dialect -------------------*- tablegen -*-===//

#ifndef GRID_DIALECT_TD
#define GRID_DIALECT_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"

def Grid_Dialect : Dialect {
  let name = "grid";
  let cppNamespace = "::mlir::grid";
  let summary = "Programs placed on a 2-D grid of processors";
  let description = [{
    One function describes the work of all processors, in IR whose size depends
    on neither the problem nor the grid. The function passes through these
    stages, and `grid.stage` says which one it is in:

    | Stage       | Holds |
    |-------------|-------|
    | Normal      | `grid.nest` and `grid.stmt` |
    | Mapped      | also a machine, a residence for each array, and a mapping for each statement |
    | Tiled       | `grid.step` |
    | Placed      | `grid.parallel` inside `grid.step` |
    | Distributed | `grid.parallel` with `grid.exchange`, or with `grid.fetch`, `grid.write_back` and `grid.move`, and no statements |
    | Messages    | `grid.home`, `grid.alloc`, `grid.round` and `grid.send` |
    | Code        | `grid.core`, which takes the place of all after Normal on a single core |

    The verifier holds the ops to the stage. IR that is written by hand may leave
    `grid.stage` out, and its ops then decide. An edit that removes a mapping or a
    residence makes a Mapped function Normal again, and one that adds the last makes it Mapped.

    A processor is named either by its coordinates, `(row, col)`, or by its
    position along a curve through the whole grid, `snake(pos)`, `zorder(pos)`
    or `rowmajor(pos)`. Row-major order runs east along each row, and the snake
    east along even rows and west along odd ones.
    Z-order visits the north-west, north-east, south-west and south-east
    quadrants recursively, and skips the points that lie outside the grid.

    These attributes sit on ops of other dialects:

    | Attribute | On | Meaning |
    |---|---|---|
    | `grid.stage = #grid.stage<mapped>` | function | How far it has been compiled |
    | `grid.machine = @chip` | function | The machine that it runs on |
    | `grid.words = 27648` | function | The words in the source's arrays, from which the default memory follows |
    | `grid.objective = "depth"` | function | What it is compiled for, if not `energy-steps` |
    | `grid.cost = {...}` | function | The figures from `--grid-cost` |
    | `grid.strassen` | function | It multiplies by Strassen's method, for which the check allows more rounding |
    | `grid.layout = #grid.layout<...>` | argument, `memref.alloc`, `memref.get_global` | The homes of the array's words |
    | `grid.residence = #grid.residence<...>` | the same | The store that holds the array, in place of a layout |
    | `grid.result = 0` | argument | The array stands for that result of the source, and starts unwritten |
    | `grid.flat` | argument | In the source and in `.npy` files the array has one dimension, with its words in row-major order |
    | `grid.value = 20` | argument | The program was specialised for this value of the scalar |
    | `grid.range = array<i64: 0, 255>` | argument | Seeded integers lie between these ends, both included |
    | `grid.ascending` | argument | Seeded integers rise through their range |
    | `grid.dominant` | argument | A seeded matrix has a diagonal that outweighs the rest of each row |
    | `grid.axis = #grid.axis<row>` | `affine.for` | The loop visits the tiles of a `grid.step` |
    | `grid.initial = 0 : i32` | `grid.stmt`, behind stores | The words that it updates are first set to this value, in each iteration of its `grid.tile_loops` |
    | `grid.tile_loops = 2` | the same | Its first two loops step through tiles that it shares with other statements, and so run in sequence |
    | `grid.direct` | the same | It copies a box, whose words go from store to store and reach no processor |
    | `grid.group = "ffn"` | `grid.stmt` | The search must fuse it with the others of that group |
    | `grid.unfused` | `grid.stmt` | The search must neither fuse it, fold it nor tile it in time |
    | `grid.memory = "weights"` | `grid.alloc` | The buffer lies in that one of the machine's `memories` |
    | `grid.staging` | `grid.alloc` | Only sends reach the buffer, and on a machine with `overlap` they do not hold up the arithmetic |
  }];

  let dependentDialects = [
    "::mlir::affine::AffineDialect",
    "::mlir::arith::ArithDialect",
    "::mlir::math::MathDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"
  ];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;

  let extraClassDeclaration = [{
    /// The version of the IR format that this release writes, and the oldest
    /// that it reads.
    static constexpr int64_t kVersion = 2;
    static constexpr int64_t kOldestVersion = 1;

    static constexpr StringLiteral kAxisAttr = "grid.axis";
    static constexpr StringLiteral kCostAttr = "grid.cost";
    static constexpr StringLiteral kDirectAttr = "grid.direct";
    static constexpr StringLiteral kFlatAttr = "grid.flat";
    static constexpr StringLiteral kGroupAttr = "grid.group";
    /// Only the arrays of an isolated nest have it, so the verifier refuses it.
    static constexpr StringLiteral kIdentifierAttr = "grid.identifier";
    static constexpr StringLiteral kInitialAttr = "grid.initial";
    static constexpr StringLiteral kLayoutAttr = "grid.layout";
    static constexpr StringLiteral kMachineAttr = "grid.machine";
    static constexpr StringLiteral kMemoryAttr = "grid.memory";
    static constexpr StringLiteral kObjectiveAttr = "grid.objective";
    static constexpr StringLiteral kResidenceAttr = "grid.residence";
    static constexpr StringLiteral kResultAttr = "grid.result";
    static constexpr StringLiteral kStageAttr = "grid.stage";
    static constexpr StringLiteral kStagingAttr = "grid.staging";
    static constexpr StringLiteral kTileLoopsAttr = "grid.tile_loops";
    static constexpr StringLiteral kUnfusedAttr = "grid.unfused";
    static constexpr StringLiteral kValueAttr = "grid.value";
    static constexpr StringLiteral kWordsAttr = "grid.words";

  private:
    void registerAttributes();
    void registerTypes();
  }];
}

class Grid_Attr<string name, string attrMnemonic>
    : AttrDef<Grid_Dialect, name> {
  let mnemonic = attrMnemonic;
}

class Grid_Op<string mnemonic, list<Trait> traits = []>
    : Op<Grid_Dialect, mnemonic, traits>;

#endif // GRID_DIALECT_TD
