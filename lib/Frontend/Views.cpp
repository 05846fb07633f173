//===- Views.cpp - Memrefs as subscripts of whole arrays ------------------===//

#include "Views.h"
#include "Limits.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace mlir::grid::frontend {

const View *Views::getWhole(Location loc, ArrayRef<int64_t> shape,
                            View::Whole whole) {
  Values extents = llvm::map_to_vector<4>(
      shape, [&](int64_t extent) { return emitter.getIndex(loc, extent); });
  return &views.emplace_back(View{std::move(extents), whole});
}

const View *Views::getPart(Values extents, View::Part part) {
  unsigned depth = part.parent->depth + 1;
  return &views.emplace_back(View{std::move(extents), std::move(part), depth});
}

const View *Views::getChoice(Location loc, View::Choice choice) {
  if (choice.onTrue == choice.onFalse)
    return choice.onTrue;
  Values extents;
  for (auto [lhs, rhs] :
       llvm::zip_equal(choice.onTrue->extents, choice.onFalse->extents))
    extents.push_back(lhs == rhs ? lhs
                                 : emitter.create<arith::SelectOp>(
                                       loc, choice.condition, lhs, rhs));
  unsigned depth = std::max(choice.onTrue->depth, choice.onFalse->depth) + 1;
  return &views.emplace_back(View{std::move(extents), choice, depth});
}

const View *Views::reshape(const View *parent, Values extents,
                           ArrayRef<std::pair<unsigned, unsigned>> groups) {
  MLIRContext *context = emitter.getBuilder().getContext();
  Values symbols;
  auto asSymbol = [&](Value extent) {
    symbols.push_back(extent);
    return getAffineSymbolExpr(symbols.size() - 1, context);
  };
  SmallVector<AffineExpr> exprs(parent->extents.size());
  unsigned from = 0;
  unsigned to = 0;
  for (auto [numFrom, numTo] : groups) {
    AffineExpr position = getAffineConstantExpr(0, context);
    for (unsigned dim : llvm::seq(to, to + numTo))
      position =
          position * asSymbol(extents[dim]) + getAffineDimExpr(dim, context);
    // The first subscript takes no remainder, so that an overrun stays visible.
    for (unsigned dim : llvm::reverse(llvm::seq(from, from + numFrom))) {
      AffineExpr extent = asSymbol(parent->extents[dim]);
      exprs[dim] = dim == from ? position : position % extent;
      position = position.floorDiv(extent);
    }
    from += numFrom;
    to += numTo;
  }
  AffineMap map =
      AffineMap::get(extents.size(), symbols.size(), exprs, context);
  return getPart(std::move(extents), {parent, map, std::move(symbols)});
}

bool Views::isInScope(const View *view) const {
  Region *here = emitter.getBuilder().getInsertionBlock()->getParent();
  auto isVisible = [&](Value value) {
    return value.getParentRegion()->isAncestor(here);
  };
  SetVector<const View *> pending;
  pending.insert(view);
  for (size_t next = 0; next < pending.size(); ++next) {
    view = pending[next];
    Values values = view->extents;
    if (const auto *part = std::get_if<View::Part>(&view->place)) {
      llvm::append_range(values, part->symbols);
      pending.insert(part->parent);
    } else if (const auto *choice = std::get_if<View::Choice>(&view->place)) {
      values.push_back(choice->condition);
      pending.insert(choice->onTrue);
      pending.insert(choice->onFalse);
    }
    if (!llvm::all_of(values, isVisible))
      return false;
  }
  return true;
}

LogicalResult Views::checkInside(Location loc, const View *view,
                                 ValueRange subscripts) {
  for (auto [dim, subscript, extent] :
       llvm::enumerate(subscripts, view->extents)) {
    Occurs outside = emitter.findOutside(subscript, extent);
    if (outside == Occurs::Unknown)
      cf::AssertOp::create(
          emitter.getBuilder(), loc,
          emitter.create<arith::CmpIOp>(loc, arith::CmpIPredicate::ult,
                                        subscript, extent),
          "a subscript is out of bounds");
    if (outside != Occurs::Sometimes)
      continue;
    InFlightDiagnostic error = emitError(loc, "this access is out of bounds: ")
                               << "subscript " << dim << " leaves ";
    if (std::optional<int64_t> size = getConstantIntValue(extent))
      error << "the range 0 to " << *size - 1;
    else
      error << "the range of its view";
    return error << "; correct the subscript or the loops' bounds";
  }
  return success();
}

FailureOr<Values> Views::accessWhole(Location loc, const View *view,
                                     ValueRange subscripts, Value stored) {
  auto [array, data] = std::get<View::Whole>(view->place);
  if (stored && std::get<View::Whole>(view->place).isConstant())
    return emitError(loc, "this writes to a constant; copy it into an "
                          "allocation first");
  // Integers at fixed places in a constant may be sizes, so they are literals.
  std::optional<SmallVector<int64_t>> fixed;
  if (data && data.getElementType().isIntOrIndex())
    fixed = getConstantIntValues(getAsOpFoldResult(subscripts));
  if (array && !fixed)
    return emitter.emitAccess(loc, array, subscripts, stored);

  if (failed(checkInside(loc, view, subscripts)))
    return failure();
  int64_t position =
      array ? linearize(*fixed, computeStrides(data.getType().getShape())) : 0;
  // A position outside the data has just been guarded by an assertion.
  position = std::clamp<int64_t>(position, 0, data.getNumElements() - 1);
  return Values{emitter.getLiteral(
      loc, cast<TypedAttr>(data.getValues<Attribute>()[position]))};
}

FailureOr<Values> Views::access(Location loc, const View *view, Type element,
                                ValueRange subscripts, Value stored) {
  if (view->depth > kMaxNesting)
    return emitError(loc, "expected at most ")
           << kMaxNesting
           << " views between an access and its array, but found more; take "
              "views of the array itself";
  if (const auto *part = std::get_if<View::Part>(&view->place)) {
    // A subscript that leaves the view may still land inside the array, where
    // no later check would notice.
    if (failed(checkInside(loc, view, subscripts)))
      return failure();
    Values operands(subscripts);
    llvm::append_range(operands, part->symbols);
    return access(loc, part->parent, element,
                  emitter.apply(loc, part->map, operands), stored);
  }
  if (const auto *choice = std::get_if<View::Choice>(&view->place))
    return emitter.emitIf(
        loc, choice->condition, stored ? TypeRange() : TypeRange(element),
        [&] {
          return access(loc, choice->onTrue, element, subscripts, stored);
        },
        [&] {
          return access(loc, choice->onFalse, element, subscripts, stored);
        });
  return accessWhole(loc, view, subscripts, stored);
}

LogicalResult Views::forEach(Location loc, ValueRange extents,
                             function_ref<LogicalResult(ValueRange)> body,
                             ValueRange outer) {
  if (extents.empty())
    return body(outer);
  return emitter.emitFor(
      loc,
      {{emitter.getIndex(loc, 0)}, {extents.front()}, emitter.getIndex(loc, 1)},
      {}, [&](Value variable, ValueRange) -> FailureOr<Values> {
        Values subscripts(outer);
        subscripts.push_back(variable);
        if (failed(forEach(loc, extents.drop_front(), body, subscripts)))
          return failure();
        return Values();
      });
}

LogicalResult Views::copy(Location loc, const View *from, const View *to,
                          Type element) {
  if (from == to)
    return success();
  return forEach(
      loc, from->extents, [&](ValueRange subscripts) -> LogicalResult {
        FailureOr<Values> word = access(loc, from, element, subscripts);
        if (failed(word))
          return failure();
        return access(loc, to, element, subscripts, word->front());
      });
}

} // namespace mlir::grid::frontend
