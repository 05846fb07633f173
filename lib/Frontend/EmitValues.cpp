//===- EmitValues.cpp - Building scalars and accesses ---------------------===//

#include "AffineBuilder.h"
#include "Plain.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

namespace mlir::grid::frontend {

Value AffineBuilder::getLiteral(Location loc, TypedAttr value) {
  Value &literal = literals[value];
  if (literal)
    return literal;
  OpBuilder top = atEntry();
  literal = arith::ConstantOp::create(top, loc, value);
  if (auto integer = dyn_cast<IntegerAttr>(value)) {
    int64_t number = integer.getValue().getSExtValue();
    formulas.set(literal,
                 {{{},
                   builder.getAffineConstantExpr(
                       value.getType().isInteger(1) ? -number : number)}});
  }
  return literal;
}

/// Folds `op` if its operands are integer literals. Floating-point ops are not
/// folded, since that might not give the machine's result.
static IntegerAttr foldIntegers(Operation *op) {
  SmallVector<Attribute> operands;
  for (Value operand : op->getOperands()) {
    IntegerAttr literal;
    if (!matchPattern(operand, m_Constant(&literal)))
      return {};
    operands.push_back(literal);
  }
  SmallVector<OpFoldResult> results;
  if (failed(op->fold(operands, results)) || results.size() != 1)
    return {};
  return dyn_cast_if_present<IntegerAttr>(dyn_cast<Attribute>(results[0]));
}

Value AffineBuilder::analyse(Value result) {
  Operation *op = result.getDefiningOp();
  if (!result.getType().isIntOrIndex() || op->getNumResults() != 1)
    return result;
  if (IntegerAttr folded = foldIntegers(op))
    return getLiteral(op->getLoc(), folded);
  formulas.set(result, formulas.derive(op));
  Formula formula = formulas.lookup(result);
  if (formula.size() == 1)
    if (auto constant = dyn_cast<AffineConstantExpr>(formula[0].value))
      return getLiteral(
          op->getLoc(),
          builder.getIntegerAttr(result.getType(), constant.getValue()));
  return result;
}

Value AffineBuilder::castIndex(Location loc, Value value, Type type) {
  return value.getType() == type ? value
                                 : create<arith::IndexCastOp>(loc, type, value);
}

AffineMap AffineBuilder::compress(ArrayRef<AffineExpr> exprs,
                                  Values &operands) {
  AffineMap map =
      AffineMap::get(variables.size(), 0, exprs, builder.getContext());
  llvm::SmallBitVector unused = getUnusedDimsBitVector(map);
  for (auto [depth, variable] : llvm::enumerate(variables))
    if (!unused.test(depth))
      operands.push_back(variable);
  return compressDims(map, unused);
}

Value AffineBuilder::materialise(Location loc, AffineExpr expr) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return getIndex(loc, constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return variables[dim.getPosition()];
  Values operands;
  AffineMap map = compress(expr, operands);
  Value value = affine::AffineApplyOp::create(builder, loc, map, operands);
  formulas.set(value, {{{}, expr}});
  return value;
}

Value AffineBuilder::apply(Location loc, AffineExpr expr, ValueRange dims,
                           ValueRange symbols) {
  Formula formula = formulas.evaluate(expr, dims, symbols);
  if (formula.size() == 1)
    return materialise(loc, formula[0].value);
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return dims[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return symbols[symbol.getPosition()];
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary)
    return getIndex(loc, cast<AffineConstantExpr>(expr).getValue());

  Value lhs = apply(loc, binary.getLHS(), dims, symbols);
  Value rhs = apply(loc, binary.getRHS(), dims, symbols);
  Value value = affine::expandAffineExpr(
      builder, loc,
      getAffineBinaryOpExpr(expr.getKind(), builder.getAffineSymbolExpr(0),
                            builder.getAffineSymbolExpr(1)),
      {}, {lhs, rhs});
  formulas.set(value, std::move(formula));
  return value;
}

Values AffineBuilder::apply(Location loc, AffineMap map, ValueRange operands) {
  return llvm::map_to_vector<4>(map.getResults(), [&](AffineExpr expr) {
    return apply(loc, expr, operands.take_front(map.getNumDims()),
                 operands.drop_front(map.getNumDims()));
  });
}

int64_t AffineBuilder::getHighest(Value value) const {
  int64_t highest = INT64_MIN;
  Formula formula = formulas.lookup(value);
  for (const Piece &piece : formula)
    highest = std::max(highest, domain.getInterval(piece.value).max);
  for (AffineExpr bound : formulas.getExtrema(formula, /*minimum=*/true))
    highest = std::min(highest, domain.getInterval(bound).max);
  return highest;
}

Occurs AffineBuilder::findAny(const Disjunction &condition) const {
  Occurs occurs = Occurs::Never;
  for (const Conjunction &alternative : condition) {
    Occurs found = domain.find(alternative);
    if (found == Occurs::Sometimes && !isGuarded)
      return found;
    if (found != Occurs::Never)
      occurs = Occurs::Unknown;
  }
  return occurs;
}

Occurs AffineBuilder::findOutside(Value index, Value extent) const {
  if (!isAffine(index) || !isAffine(extent))
    return Occurs::Unknown;
  Disjunction outside;
  for (const auto &[guard, value] : formulas.lookup(index)) {
    outside.emplace_back(guard).push_back({-value - 1});
    for (const Piece &limit : formulas.lookup(extent)) {
      outside.emplace_back(guard).push_back({value - limit.value});
      llvm::append_range(outside.back(), limit.guard);
    }
  }
  return findAny(outside);
}

Occurs AffineBuilder::findFalse(Value condition) const {
  if (!isAffine(condition))
    return Occurs::Unknown;
  return findAny(getCondition(formulas.lookup(condition), false));
}

AffineBuilder::Origin AffineBuilder::findOrigin(ValueRange values) const {
  Origin origin;
  SetVector<Value> seen(values.begin(), values.end());
  for (size_t next = 0; next < seen.size(); ++next) {
    Value value = seen[next];
    if (isAffine(value))
      continue;
    Operation *op = value.getDefiningOp();
    if (!op && value.getParentBlock() == &entry) {
      if (value.getType().isIntOrIndex() && !origin.openArgument)
        origin.openArgument = cast<BlockArgument>(value);
    } else if (!op || op->getNumRegions() > 0) {
      origin.isCarried = true;
    } else if (isa<affine::AffineLoadOp, memref::LoadOp>(op)) {
      origin.isLoaded = true;
      break;
    } else {
      seen.insert_range(op->getOperands());
    }
  }
  return origin;
}

LogicalResult AffineBuilder::checkGiven(Location loc, ValueRange values,
                                        StringRef role) const {
  for (Value value : values) {
    Origin origin = findOrigin(value);
    if (!origin.openArgument || origin.isLoaded || origin.isCarried)
      continue;
    unsigned index = origin.openArgument.getArgNumber();
    return emitError(loc) << role << " depends on argument " << index
                          << ", whose value was not given; pass --arg=" << index
                          << "=VALUE";
  }
  return success();
}

void AffineBuilder::markObstacle(Operation *op, ValueRange causes,
                                 StringRef role) {
  op->setAttr(kObstacleAttr,
              builder.getStringAttr(role + (findOrigin(causes).isLoaded
                                                ? " is read from memory"
                                                : " is not affine")));
}

FailureOr<Values> AffineBuilder::emitAccess(Location loc, Value array,
                                            ValueRange subscripts,
                                            Value stored) {
  auto type = cast<MemRefType>(array.getType());
  auto affine = [&](Value subscript) { return isAffine(subscript); };
  auto inside = [&](Value subscript, int64_t extent) {
    return findOutside(subscript, getIndex(loc, extent)) == Occurs::Never;
  };
  bool allAffine = llvm::all_of(subscripts, affine);
  // Predication runs an affine access even where a condition on data is false,
  // so it must be in bounds there too.
  if (allAffine &&
      (!isGuarded || llvm::equal(subscripts, type.getShape(), inside))) {
    SmallVector<Formula> cases = llvm::map_to_vector(
        subscripts, [&](Value value) { return formulas.lookup(value); });
    Type element = type.getElementType();
    return split(loc, cases, {}, stored ? TypeRange() : TypeRange(element),
                 [&](ArrayRef<AffineExpr> exprs) -> FailureOr<Values> {
                   Values operands;
                   AffineMap map = compress(exprs, operands);
                   if (!stored)
                     return Values{affine::AffineLoadOp::create(
                         builder, loc, array, map, operands)};
                   affine::AffineStoreOp::create(builder, loc, stored, array,
                                                 map, operands);
                   return Values();
                 });
  }

  if (failed(checkGiven(loc, subscripts, "this subscript")))
    return failure();
  Operation *access =
      stored ? memref::StoreOp::create(builder, loc, stored, array, subscripts)
                   .getOperation()
             : memref::LoadOp::create(builder, loc, array, subscripts);
  if (allAffine)
    access->setAttr(
        kObstacleAttr,
        builder.getStringAttr(
            "only a condition on data keeps a subscript in bounds"));
  else
    markObstacle(access, subscripts, "a subscript");
  return Values(access->getResults());
}

} // namespace mlir::grid::frontend
