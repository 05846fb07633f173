//===- BoxNest.cpp - One statement over a box -----------------------------===//

#include "gridloom/Fusion/BoxNest.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/Matchers.h"

namespace mlir::grid::fusion {

bool contains(ArrayRef<Interval> outer, ArrayRef<Interval> inner) {
  return llvm::equal(outer, inner, [](Interval a, Interval b) {
    return a.min <= b.min && b.max <= a.max;
  });
}

bool meets(ArrayRef<Interval> a, ArrayRef<Interval> b) {
  return llvm::equal(a, b, [](Interval x, Interval y) {
    return x.min <= y.max && y.min <= x.max;
  });
}

double getVolume(ArrayRef<Interval> box) {
  double volume = 1;
  for (Interval range : box)
    volume *= static_cast<double>(range.size());
  return volume;
}

Box getWords(Value array) {
  return toRanges(cast<MemRefType>(array.getType()).getShape());
}

/// Whether each subscript is a constant plus at most one loop variable, and no
/// variable appears twice.
static bool isBox(AffineMap subscripts) {
  llvm::SmallDenseSet<AffineExpr> loops;
  return llvm::all_of(subscripts.getResults(), [&](AffineExpr subscript) {
    AffineTerms terms(subscript);
    return terms.factors.size() <= 1 &&
           llvm::all_of(terms.factors, [&](auto term) {
             return isa<AffineDimExpr>(term.first) && term.second == 1 &&
                    loops.insert(term.first).second;
           });
  });
}

std::optional<BoxNest> BoxNest::get(Operation *op) {
  BoxNest box{dyn_cast<NestOp>(op)};
  if (!box.nest || !llvm::hasSingleElement(*box.nest.getBody()))
    return std::nullopt;
  SmallVector<Value> variables;
  op = &box.nest.getBody()->front();
  while (auto loop = dyn_cast<affine::AffineForOp>(op)) {
    if (!loop.hasConstantBounds() || loop.getStepAsInt() != 1 ||
        loop.getConstantLowerBound() >= loop.getConstantUpperBound() ||
        !llvm::hasSingleElement(loop.getBody()->without_terminator()))
      return std::nullopt;
    box.ranges.push_back(
        {loop.getConstantLowerBound(), loop.getConstantUpperBound() - 1});
    variables.push_back(loop.getInductionVar());
    op = &loop.getBody()->front();
  }
  box.op = dyn_cast<StmtOp>(op);
  if (!box.op || !llvm::equal(box.op.getCoordinates(), variables) ||
      box.op.getDomainAttr() || getNumTileLoops(box.op) > 0 || !isPlain(box.op))
    return std::nullopt;

  for (Operation &inner : *box.op.getBody()) {
    std::optional<Access> access = getAccess(&inner);
    if (box.write.op || (!access && !isMemoryEffectFree(&inner)))
      return std::nullopt;
    if (access)
      (isa<affine::AffineStoreOp>(inner) ? box.write
                                         : box.reads.emplace_back()) = *access;
  }
  if (!box.write.op || !isBox(box.write.subscripts) ||
      llvm::any_of(box.reads, [&](const Access &read) {
        return read.array == box.write.array &&
               read.subscripts != box.write.subscripts;
      }))
    return std::nullopt;
  return box;
}

Box BoxNest::getWords(const Access &access) const {
  return llvm::map_to_vector(
      access.subscripts.getResults(),
      [&](AffineExpr subscript) { return getInterval(subscript, ranges); });
}

std::optional<unsigned> BoxNest::getLoop(unsigned dimension) const {
  for (unsigned loop : llvm::seq(ranges.size()))
    if (write.subscripts.getResult(dimension).isFunctionOfDim(loop))
      return loop;
  return std::nullopt;
}

int64_t BoxNest::getOffset(unsigned dimension) const {
  return AffineTerms(write.subscripts.getResult(dimension)).constant;
}

bool BoxNest::isElementwise() const {
  return llvm::all_of(llvm::enumerate(ranges), [&](const auto &loop) {
    return loop.value().size() == 1 || movesOutput(loop.index());
  });
}

bool BoxNest::isUpdate() const {
  return std::ranges::count(reads, write.array, &Access::array) > 0;
}

bool BoxNest::needsOutput() const { return isUpdate() && !getInitialValue(op); }

bool BoxNest::isCopy() const {
  return reads.size() == 1 && !isUpdate() &&
         write.op->getOperand(0) == reads.front().op->getResult(0);
}

TypedAttr BoxNest::getConstant() const {
  TypedAttr value;
  if (reads.empty())
    matchPattern(write.op->getOperand(0), m_Constant(&value));
  return isa_and_present<IntegerAttr, FloatAttr>(value) ? value : nullptr;
}

bool BoxNest::isBorder() const {
  return reads.empty() &&
         2 * getVolume(ranges) < getVolume(fusion::getWords(write.array));
}

Exprs BoxNest::getWriter(ArrayRef<AffineExpr> subscripts) const {
  Exprs loops = llvm::map_to_vector(ranges, [&](Interval range) {
    return getAffineConstantExpr(range.min, write.op->getContext());
  });
  for (auto [dimension, subscript] : llvm::enumerate(subscripts))
    if (std::optional<unsigned> loop = getLoop(dimension))
      loops[*loop] = subscript - getOffset(dimension);
  return loops;
}

bool isPinned(StmtOp statement) {
  Attribute tiling = statement.getTilingAttr();
  auto dataflow = dyn_cast_if_present<DataflowAttr>(tiling);
  return statement.getMapping() ||
         statement->hasAttr(GridDialect::kUnfusedAttr) ||
         (dataflow ? dataflow.getValue().role == Dataflow::Role::None
                   : !!tiling);
}

bool isPinned(Value array, const Description &machine) {
  auto holdsByName = [&](const auto &memory) {
    return llvm::any_of(memory.holds.arrays, [&](StringRef name) {
      return name == getName(array) || name == getIdentifier(array);
    });
  };
  return getLayout(array) || getResidence(array) ||
         llvm::any_of(machine.stores, holdsByName) ||
         llvm::any_of(machine.memories, holdsByName);
}

Operation *getTop(Operation *op) {
  while (!isa<func::FuncOp>(op->getParentOp()))
    op = op->getParentOp();
  return op;
}

} // namespace mlir::grid::fusion
