//===- Syntax.cpp - Pieces of the dialect's custom syntax -----------------===//

#include "Syntax.h"

namespace mlir::grid {

Names getNumberedNames(StringRef prefix, unsigned count) {
  Names names;
  for (unsigned k = 0; k < count; ++k)
    names.push_back((prefix + Twine(k)).str());
  return names;
}

Names getSubscriptNames(unsigned rank) {
  Names names = getNumberedNames("i", rank);
  for (auto [name, letter] : llvm::zip(names, StringRef("ijklmn")))
    name = letter;
  return names;
}

Names getProcessorNames(unsigned numCoordinates, StringRef prefix) {
  if (numCoordinates == 1)
    return {(prefix + "pos").str()};
  return {(prefix + "row").str(), (prefix + "col").str()};
}

static ParseResult reportTaken(AsmParser &parser, SMLoc location,
                               StringRef name) {
  return parser.emitError(location, "the name '")
         << name << "' is already taken; choose another";
}

ParseResult parseNames(AsmParser &parser, AsmParser::Delimiter delimiter,
                       Names &names) {
  return parser.parseCommaSeparatedList(delimiter, [&]() -> ParseResult {
    SMLoc location = parser.getCurrentLocation();
    StringRef name;
    if (parser.parseKeyword(&name))
      return failure();
    if (llvm::is_contained(names, name))
      return reportTaken(parser, location, name);
    names.emplace_back(name);
    return success();
  });
}

static ParseResult parseExpr(AsmParser &parser, const AffineNames &names,
                             AffineExpr &expr) {
  MLIRContext *context = parser.getContext();
  SmallVector<std::pair<StringRef, AffineExpr>> scope;
  for (auto [k, name] : llvm::enumerate(names.dims))
    scope.emplace_back(name, getAffineDimExpr(k, context));
  for (auto [k, name] : llvm::enumerate(names.symbols))
    scope.emplace_back(name, getAffineSymbolExpr(k, context));
  SMLoc location = parser.getCurrentLocation();
  for (const std::string &name : names.symbols)
    if (llvm::count(llvm::make_first_range(scope), name) > 1)
      return reportTaken(parser, location, name);
  if (parser.parseAffineExpr(scope, expr))
    return failure();
  if (!isQuasiAffine(expr))
    return parser.emitError(location, "expected an affine expression, which "
                                      "multiplies only by numbers and divides "
                                      "only by positive ones");
  return success();
}

ParseResult parseMap(AsmParser &parser, AsmParser::Delimiter delimiter,
                     const AffineNames &names, AffineMap &map) {
  SmallVector<AffineExpr> results;
  if (parser.parseCommaSeparatedList(delimiter, [&] {
        return parseExpr(parser, names, results.emplace_back());
      }))
    return failure();
  map = AffineMap::get(names.dims.size(), names.symbols.size(), results,
                       parser.getContext());
  return success();
}

void printMap(AsmPrinter &printer, AffineMap map, const AffineNames &names) {
  llvm::interleaveComma(map.getResults(), printer, [&](AffineExpr expr) {
    printAffine(printer.getStream(), simplifyTerms(expr), names);
  });
}

Curve parseOptionalCurve(AsmParser &parser) {
  for (Curve curve : {Curve::Snake, Curve::ZOrder})
    if (succeeded(parser.parseOptionalKeyword(stringifyCurve(curve))))
      return curve;
  return Curve::None;
}

void printOptionalCurve(AsmPrinter &printer, Curve curve) {
  if (curve != Curve::None)
    printer << stringifyCurve(curve);
}

ParseResult parsePlace(AsmParser &parser, const Names &dims, Curve &curve,
                       AffineMap &map) {
  SMLoc location = parser.getCurrentLocation();
  curve = parseOptionalCurve(parser);
  if (parseMap(parser, AsmParser::Delimiter::Paren, {dims, {}}, map))
    return failure();
  if (map.getNumResults() != getNumCoordinates(curve))
    return parser.emitError(location, "expected a processor as (row, col), "
                                      "snake(pos) or zorder(pos)");
  return success();
}

void printPlace(AsmPrinter &printer, const Names &dims, Curve curve,
                AffineMap map) {
  printOptionalCurve(printer, curve);
  printer << '(';
  printMap(printer, map, {dims, {}});
  printer << ')';
}

/// Parses `a <= b < c`, `a == b` or the like, and appends its constraints.
static ParseResult parseComparisons(AsmParser &parser, const AffineNames &names,
                                    SmallVectorImpl<AffineExpr> &constraints,
                                    SmallVectorImpl<bool> &isEquality) {
  AffineExpr left;
  if (parseExpr(parser, names, left))
    return failure();
  for (bool first = true;; first = false) {
    bool less = succeeded(parser.parseOptionalLess());
    bool greater = !less && succeeded(parser.parseOptionalGreater());
    bool orEqual = succeeded(parser.parseOptionalEqual());
    bool equal = !less && !greater;
    if (equal && !orEqual && !first)
      return success();
    if (equal && (!orEqual || failed(parser.parseOptionalEqual())))
      return parser.emitError(parser.getCurrentLocation(),
                              "expected '==', '<=', '<', '>=' or '>'");
    AffineExpr right;
    if (parseExpr(parser, names, right))
      return failure();
    AffineExpr slack = less ? right - left : left - right;
    constraints.push_back(simplifyAffineExpr(
        orEqual ? slack : slack - 1, names.dims.size(), names.symbols.size()));
    isEquality.push_back(equal);
    left = right;
  }
}

ParseResult parseSets(AsmParser &parser, const AffineNames &names,
                      ArrayAttr &sets) {
  SmallVector<Attribute> pieces;
  bool more = failed(parser.parseOptionalKeyword("none"));
  for (; more; more = succeeded(parser.parseOptionalKeyword("or"))) {
    SmallVector<AffineExpr> constraints;
    SmallVector<bool> isEquality;
    if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, [&] {
          return parseComparisons(parser, names, constraints, isEquality);
        }))
      return failure();
    if (constraints.empty()) {
      constraints.push_back(getAffineConstantExpr(0, parser.getContext()));
      isEquality.push_back(true);
    }
    pieces.push_back(IntegerSetAttr::get(IntegerSet::get(
        names.dims.size(), names.symbols.size(), constraints, isEquality)));
  }
  sets = parser.getBuilder().getArrayAttr(pieces);
  return success();
}

namespace {
/// A constraint, solved for a multiple of its last dimension.
struct Bound {
  Bound(AffineExpr constraint, const AffineNames &names);

  std::string subject;
  std::string limit;
  bool isLower = true;
};
} // namespace

Bound::Bound(AffineExpr constraint, const AffineNames &names) {
  auto rank = [&](AffineExpr atom) -> size_t {
    if (auto dim = dyn_cast<AffineDimExpr>(atom))
      return 1 + names.symbols.size() + dim.getPosition();
    auto symbol = dyn_cast<AffineSymbolExpr>(atom);
    return symbol ? 1 + symbol.getPosition() : 0;
  };
  AffineExpr last;
  int64_t factor = 1;
  for (auto [atom, atomFactor] : AffineTerms(constraint).factors) {
    if (!last || rank(atom) > rank(last)) {
      last = atom;
      factor = atomFactor;
    }
  }
  isLower = factor > 0;
  AffineExpr zero = getAffineConstantExpr(0, constraint.getContext());
  AffineExpr left = last ? last * std::abs(factor) : zero;
  AffineTerms right(left);
  right.add(constraint, isLower ? -1 : 1);
  llvm::raw_string_ostream subjectStream(subject);
  printAffine(subjectStream, left, names);
  llvm::raw_string_ostream limitStream(limit);
  printAffine(limitStream, right, names);
}

static void printSet(AsmPrinter &printer, const AffineNames &names,
                     IntegerSet set) {
  llvm::ListSeparator comma;
  for (unsigned k = 0, end = set.getNumConstraints(); k < end; ++k) {
    if (set.getConstraint(k) == 0)
      continue;
    printer << StringRef(comma);
    Bound bound(set.getConstraint(k), names);
    if (!set.isEq(k) && bound.isLower && k + 1 < end && !set.isEq(k + 1)) {
      Bound next(set.getConstraint(k + 1), names);
      if (!next.isLower && next.subject == bound.subject) {
        printer << bound.limit << " <= " << bound.subject
                << " <= " << next.limit;
        ++k;
        continue;
      }
    }
    StringRef inequality = bound.isLower ? " >= " : " <= ";
    printer << bound.subject << (set.isEq(k) ? " == " : inequality)
            << bound.limit;
  }
}

void printSets(AsmPrinter &printer, const AffineNames &names, ArrayAttr sets,
               function_ref<void()> separate) {
  if (sets.empty())
    printer << "none";
  llvm::interleave(
      sets.getAsValueRange<IntegerSetAttr>(),
      [&](IntegerSet set) {
        printer << '(';
        printSet(printer, names, set);
        printer << ')';
      },
      [&] {
        separate();
        printer << "or ";
      });
}

LogicalResult verifySets(Operation *op, ArrayAttr sets, size_t numDims,
                         size_t numSymbols) {
  for (IntegerSet set : sets.getAsValueRange<IntegerSetAttr>()) {
    if (set.getNumDims() != numDims || set.getNumSymbols() != numSymbols)
      return op->emitOpError("expects sets with ")
             << numDims << " dimensions and " << numSymbols
             << " symbols, but one has " << set.getNumDims() << " and "
             << set.getNumSymbols();
    if (!llvm::all_of(set.getConstraints(), isQuasiAffine))
      return op->emitOpError("expects affine constraints");
  }
  return success();
}

void printContinuation(OpAsmPrinter &printer) {
  printer.printNewline();
  printer << "    ";
}

LogicalResult verifyMixedList(Operation *op, StringRef what, size_t expected,
                              ArrayRef<int64_t> numbers, ValueRange values) {
  if (numbers.size() != expected)
    return op->emitOpError("expects ")
           << expected << ' ' << what << ", but has " << numbers.size();
  if (llvm::count_if(numbers, ShapedType::isDynamic) !=
      static_cast<int64_t>(values.size()))
    return op->emitOpError("expects an operand for each of its dynamic ")
           << what;
  return success();
}

} // namespace mlir::grid
