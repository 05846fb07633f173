//===- Trees.cpp - Reductions and scans as quadrant trees -----------------===//
//
// At each level, the north-west processor of a square collects the totals of
// the other three quadrants. A scan keeps what precedes each quadrant, and on
// the way down sends it back along the same wires, behind its own prefix. The
// north-west corner exists in every rectangle and in every prefix of Z-order,
// so a missing quadrant is simply skipped.
//
//===----------------------------------------------------------------------===//

#include "Trees.h"

#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

namespace mlir::grid {

/// The quadrants of a square besides the north-west one.
static constexpr int64_t kChildren = 3;

/// The smallest rectangle around the processors that hold a word.
static Geometry getSpan(Operation *tree) {
  ArrayRef<int64_t> shape =
      cast<MemRefType>(tree->getOperand(0).getType()).getShape();
  if (shape.size() == 2)
    return {shape[0], shape[1]};
  Geometry grid = getMachine(tree).getGeometry();
  Geometry span{0, 0};
  while (span.rows < grid.rows &&
         grid.positionOf(Curve::ZOrder, {span.rows, 0}) < shape[0])
    ++span.rows;
  while (span.cols < grid.cols &&
         grid.positionOf(Curve::ZOrder, {0, span.cols}) < shape[0])
    ++span.cols;
  return span;
}

static int64_t getNumLevels(Geometry span) {
  return llvm::Log2_64_Ceil(std::max<int64_t>({span.rows, span.cols, 1}));
}

int64_t getTreeWords(Operation *tree) {
  return 1 + kChildren * (isa<ScanOp>(tree) ? getNumLevels(getSpan(tree)) : 1);
}

namespace {
class TreeEmitter {
public:
  TreeEmitter(Operation *tree, Value home)
      : tree(tree), home(home), span(getSpan(tree)), b(tree->getLoc(), tree) {}

  void emit();

private:
  /// One level: squares of side `2 * half`, with slots from `firstSlot` on.
  struct Level {
    Value half;
    Value side;
    Value firstSlot;
  };
  using Body = function_ref<void(Value row, Value col)>;
  using ChildBody = function_ref<void(Value row, Value col, Value slot)>;

  void emitUp(const Level &level);
  void emitDown(const Level &level);
  void forEachLevel(bool upward, function_ref<void(const Level &)> body);
  /// A round on the members whose coordinates are multiples of `stride`.
  void round(OpFoldResult stride, Body body);
  /// The quadrants that exist of the square whose corner is (row, col).
  void forEachChild(const Level &level, Value row, Value col, ChildBody body);
  void when(Value condition, function_ref<void()> body);
  int64_t getNumWords() const {
    return cast<MemRefType>(tree->getOperand(0).getType()).getNumElements();
  }
  bool fillsSpan() const { return getNumWords() == span.size(); }
  Value isMember(Value row, Value col);
  Value isOrigin(Value row, Value col, bool expected = true);
  Value combine(Value left, Value right);
  Value load(Value buffer, Value slot = {});
  void store(Value word, Value buffer, Value slot = {});
  void send(Value source, Value from, Value dest, Value to, Value row,
            Value col);
  Value index(int64_t number);

  Operation *tree;
  Value home;
  Geometry span;
  ImplicitLocOpBuilder b;
  /// The total of the processor's square, and later all that precedes it.
  Value total;
  /// For each child its total, and later that of the quadrants before it.
  Value children;
  DenseMap<int64_t, Value> constants;
};
} // namespace

Value TreeEmitter::index(int64_t number) {
  Value &constant = constants[number];
  if (!constant) {
    OpBuilder top(total.getDefiningOp());
    constant = arith::ConstantIndexOp::create(top, tree->getLoc(), number);
  }
  return constant;
}

static SmallVector<Value> getSubscripts(Value memory, Value slot) {
  return SmallVector<Value>(cast<MemRefType>(memory.getType()).getRank(), slot);
}

Value TreeEmitter::load(Value buffer, Value slot) {
  Value memory = LocalOp::create(b, buffer);
  return memref::LoadOp::create(b, memory,
                                getSubscripts(memory, slot ? slot : index(0)));
}

void TreeEmitter::store(Value word, Value buffer, Value slot) {
  Value memory = LocalOp::create(b, buffer);
  memref::StoreOp::create(b, word, memory,
                          getSubscripts(memory, slot ? slot : index(0)));
}

void TreeEmitter::send(Value source, Value from, Value dest, Value to,
                       Value row, Value col) {
  SendOp::create(b, source, getAsOpFoldResult(from),
                 OpFoldResult(b.getIndexAttr(1)), dest, getAsOpFoldResult(to),
                 Curve::None, ArrayRef<OpFoldResult>{row, col});
}

Value TreeEmitter::combine(Value left, Value right) {
  Block &combiner = tree->getRegion(0).front();
  IRMapping values;
  values.map(combiner.getArguments(), ArrayRef<Value>{left, right});
  for (Operation &op : combiner.without_terminator())
    b.clone(op, values);
  return values.lookup(combiner.getTerminator()->getOperand(0));
}

void TreeEmitter::when(Value condition, function_ref<void()> body) {
  auto branch = scf::IfOp::create(b, condition, /*withElseRegion=*/false);
  OpBuilder::InsertionGuard restore(b);
  b.setInsertionPointToStart(branch.thenBlock());
  body();
}

Value TreeEmitter::isMember(Value row, Value col) {
  auto isBelow = [&](Value value, int64_t limit) -> Value {
    return arith::CmpIOp::create(b, arith::CmpIPredicate::ult, value,
                                 index(limit));
  };
  if (!fillsSpan())
    return isBelow(PositionOp::create(b, Curve::ZOrder, row, col),
                   getNumWords());
  Value inRows = isBelow(row, span.rows);
  return arith::AndIOp::create(b, inRows, isBelow(col, span.cols));
}

Value TreeEmitter::isOrigin(Value row, Value col, bool expected) {
  Value either = arith::OrIOp::create(b, row, col);
  return arith::CmpIOp::create(
      b, expected ? arith::CmpIPredicate::eq : arith::CmpIPredicate::ne, either,
      index(0));
}

void TreeEmitter::round(OpFoldResult stride, Body body) {
  OpFoldResult zero = b.getIndexAttr(0);
  auto op = RoundOp::create(
      b, Curve::None,
      ProcessorBox{{zero, zero},
                   {b.getIndexAttr(span.rows), b.getIndexAttr(span.cols)},
                   {stride, stride}});
  OpBuilder::InsertionGuard restore(b);
  b.setInsertionPointToStart(op.getBody());
  Value row = op.getBody()->getArgument(0);
  Value col = op.getBody()->getArgument(1);
  if (fillsSpan())
    body(row, col);
  else
    when(isMember(row, col), [&] { body(row, col); });
}

void TreeEmitter::forEachChild(const Level &level, Value row, Value col,
                               ChildBody body) {
  Value one = index(1);
  Value two = index(2);
  auto loop = scf::ForOp::create(b, one, index(kChildren + 1), one);
  OpBuilder::InsertionGuard restore(b);
  b.setInsertionPointToStart(loop.getBody());
  Value quadrant = loop.getInductionVar();
  auto shift = [&](Value corner, Value halves) -> Value {
    return arith::AddIOp::create(b, corner,
                                 arith::MulIOp::create(b, halves, level.half));
  };
  Value childRow = shift(row, arith::DivUIOp::create(b, quadrant, two));
  Value childCol = shift(col, arith::RemUIOp::create(b, quadrant, two));
  Value slot = arith::AddIOp::create(b, level.firstSlot,
                                     arith::SubIOp::create(b, quadrant, one));
  when(isMember(childRow, childCol), [&] { body(childRow, childCol, slot); });
}

void TreeEmitter::forEachLevel(bool upward,
                               function_ref<void(const Level &)> body) {
  int64_t count = getNumLevels(span);
  Value zero = index(0);
  Value one = index(1);
  auto loop = scf::ForOp::create(b, zero, index(count), one);
  OpBuilder::InsertionGuard restore(b);
  b.setInsertionPointToStart(loop.getBody());
  Value height = loop.getInductionVar();
  if (!upward)
    height = arith::SubIOp::create(b, index(count - 1), height);
  Value half = arith::ShLIOp::create(b, one, height);
  Value side = arith::ShLIOp::create(b, half, one);
  body({half, side,
        isa<ScanOp>(tree)
            ? Value(arith::MulIOp::create(b, height, index(kChildren)))
            : zero});
}

void TreeEmitter::emitUp(const Level &level) {
  round(level.half, [&](Value row, Value col) {
    Value south = arith::RemUIOp::create(b, row, level.side);
    Value east = arith::RemUIOp::create(b, col, level.side);
    when(isOrigin(south, east, /*expected=*/false), [&] {
      Value twice = arith::AddIOp::create(b, south, south);
      Value quadrant = arith::DivUIOp::create(
          b, arith::AddIOp::create(b, twice, east), level.half);
      Value slot = arith::AddIOp::create(
          b, level.firstSlot, arith::SubIOp::create(b, quadrant, index(1)));
      Value parentRow = arith::SubIOp::create(b, row, south);
      Value parentCol = arith::SubIOp::create(b, col, east);
      send(total, index(0), children, slot, parentRow, parentCol);
    });
  });
  round(level.side, [&](Value row, Value col) {
    forEachChild(level, row, col, [&](Value, Value, Value slot) {
      Value before = load(total);
      store(combine(before, load(children, slot)), total);
      if (isa<ScanOp>(tree))
        store(before, children, slot);
    });
  });
}

void TreeEmitter::emitDown(const Level &level) {
  round(level.side, [&](Value row, Value col) {
    forEachChild(level, row, col, [&](Value toRow, Value toCol, Value slot) {
      when(isOrigin(row, col, /*expected=*/false), [&] {
        Value prefix = load(total);
        store(combine(prefix, load(children, slot)), children, slot);
      });
      send(children, slot, total, index(0), toRow, toCol);
    });
  });
}

void TreeEmitter::emit() {
  Type word = cast<BufferType>(home.getType()).getElementType();
  auto allocate = [&](StringRef label, int64_t words) -> Value {
    return AllocOp::create(b, b.getType<BufferType>(words, word),
                           b.getStringAttr(label));
  };
  total = allocate("total", 1);
  children = allocate("children", getTreeWords(tree) - 1);
  OpFoldResult all = b.getIndexAttr(1);
  round(all, [&](Value, Value) { store(load(home), total); });
  forEachLevel(/*upward=*/true, [&](const Level &level) { emitUp(level); });
  bool isScan = isa<ScanOp>(tree);
  if (isScan)
    forEachLevel(/*upward=*/false,
                 [&](const Level &level) { emitDown(level); });
  round(all, [&](Value row, Value col) {
    when(isOrigin(row, col, /*expected=*/!isScan),
         [&] { store(load(total), home); });
  });
  FreeOp::create(b, total);
  FreeOp::create(b, children);
}

void lowerTree(Operation *tree, Value home) {
  TreeEmitter(tree, home).emit();
  tree->erase();
}

} // namespace mlir::grid
