//===- Syntax.cpp - Pieces of the dialect's custom syntax -----------------===//

#include "Syntax.h"
#include "gridloom/Dialect/Mappings.h"

namespace mlir::grid {

std::string getSpelling(OpAsmPrinter &printer, Value value) {
  std::string text;
  llvm::raw_string_ostream os(text);
  printer.printOperand(value, os);
  return text.substr(1);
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

ParseResult parseExpr(AsmParser &parser, const AffineNames &names,
                      AffineExpr &expr) {
  MLIRContext *context = parser.getContext();
  SmallVector<std::pair<StringRef, AffineExpr>> scope;
  for (auto [k, name] : llvm::enumerate(names.dims))
    scope.emplace_back(name, getAffineDimExpr(k, context));
  for (auto [k, name] : llvm::enumerate(names.symbols))
    scope.emplace_back(name, getAffineSymbolExpr(k, context));
  for (auto [k, name] : llvm::enumerate(names.dimAliases))
    scope.emplace_back(name, getAffineDimExpr(k, context));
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
  for (Curve curve : {Curve::Snake, Curve::ZOrder, Curve::RowMajor})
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
    return parser.emitError(location,
                            "expected a processor as (row, col), "
                            "snake(pos), zorder(pos) or rowmajor(pos)");
  return success();
}

void printPlace(AsmPrinter &printer, const Names &dims, Curve curve,
                AffineMap map) {
  printOptionalCurve(printer, curve);
  printer << '(';
  printMap(printer, map, {dims, {}});
  printer << ')';
}

ParseResult parseShorthand(AsmParser &parser, const Names &names,
                           Attribute &shorthand) {
  SMLoc location = parser.getCurrentLocation();
  std::string text;
  if (parser.parseString(&text))
    return failure();
  if (llvm::Error error =
          readShorthand(parser.getContext(), text, names).moveInto(shorthand))
    return parser.emitError(location, llvm::toString(std::move(error)));
  return success();
}

void printShorthand(AsmPrinter &printer, const Names &names,
                    Attribute shorthand) {
  if (auto tiling = dyn_cast<TilingAttr>(shorthand))
    printer.printString(tiling.getValue().print(names));
  else if (auto dataflow = dyn_cast<DataflowAttr>(shorthand))
    printer.printString(dataflow.getValue().print());
  else
    printer << shorthand;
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
/// A constraint, solved for a multiple of the term with its last dimension.
struct Bound {
  Bound(AffineExpr constraint, bool isEquality, const AffineNames &names);

  bool opposes(const Bound &other) const {
    return !isEquality && !other.isEquality && isLower != other.isLower &&
           subject == other.subject;
  }

  std::string subject;
  std::string limit;
  /// The limit less its constant.
  AffineExpr base;
  bool isLower = true;
  bool isEquality;
};
} // namespace

static std::string toString(const AffineTerms &terms,
                            const AffineNames &names) {
  std::string text;
  llvm::raw_string_ostream os(text);
  printAffine(os, terms, names);
  return text;
}

/// Orders terms by the last dimension or symbol in them. The order rests on
/// nothing that parsing changes.
static auto getRank(AffineExpr atom, const AffineNames &names) {
  size_t last = 0;
  atom.walk([&](AffineExpr part) {
    if (auto dim = dyn_cast<AffineDimExpr>(part))
      last = std::max(last, names.symbols.size() + dim.getPosition());
    else if (auto symbol = dyn_cast<AffineSymbolExpr>(part))
      last = std::max<size_t>(last, symbol.getPosition());
  });
  return std::tuple(last, !isa<AffineBinaryOpExpr>(atom),
                    toString(AffineTerms(atom), names));
}

Bound::Bound(AffineExpr constraint, bool isEquality, const AffineNames &names)
    : isEquality(isEquality) {
  AffineTerms all(spellPlainly(constraint));
  auto terms = llvm::to_vector(all.factors);
  llvm::sort(terms, [&](const auto &a, const auto &b) {
    return getRank(a.first, names) < getRank(b.first, names);
  });
  base = getAffineConstantExpr(0, constraint.getContext());
  AffineTerms left(base);
  if (!terms.empty()) {
    auto [atom, factor] = terms.pop_back_val();
    isLower = factor > 0;
    left.add(atom, std::abs(factor));
  }
  subject = toString(left, names);

  int64_t sign = isLower ? -1 : 1;
  AffineTerms right(base);
  for (bool isAdded : {true, false})
    for (auto [atom, factor] : terms)
      if ((factor * sign > 0) == isAdded) {
        right.add(atom, factor * sign);
        base = base + atom * (factor * sign);
      }
  right.constant = all.constant * sign;
  // 7 - hop, and not -hop + 7.
  if (right.constant > 0 && !terms.empty() &&
      right.factors.front().second < 0) {
    limit = std::to_string(right.constant);
    for (auto [atom, factor] : right.factors)
      limit += " - " + toString(AffineTerms(atom * -factor), names);
  } else {
    limit = toString(right, names);
  }
}

/// For each of `bounds`, the one that closes its range, or else itself. Those
/// that are a constant apart go together first.
static SmallVector<size_t> pairBounds(ArrayRef<Bound> bounds) {
  auto partners = llvm::to_vector(llvm::seq(bounds.size()));
  for (bool mustBeParallel : {true, false})
    for (size_t k = 0; k < bounds.size(); ++k)
      for (size_t other = k + 1; other < bounds.size(); ++other)
        if (partners[k] == k && partners[other] == other &&
            bounds[k].opposes(bounds[other]) &&
            (!mustBeParallel || bounds[k].base == bounds[other].base))
          std::swap(partners[k], partners[other]);
  return partners;
}

static void printSet(AsmPrinter &printer, const AffineNames &names,
                     IntegerSet set) {
  SmallVector<Bound, 0> bounds;
  for (auto [constraint, isEquality] :
       llvm::zip(set.getConstraints(), set.getEqFlags()))
    if (constraint != 0)
      bounds.emplace_back(constraint, isEquality, names);
  llvm::ListSeparator comma;
  for (auto [k, partner] : llvm::enumerate(pairBounds(bounds))) {
    const Bound &bound = bounds[k];
    if (partner == k) {
      StringRef inequality = bound.isLower ? " >= " : " <= ";
      printer << StringRef(comma) << bound.subject
              << (bound.isEquality ? " == " : inequality) << bound.limit;
    } else if (partner > k) {
      printer << StringRef(comma) << bounds[bound.isLower ? k : partner].limit
              << " <= " << bound.subject
              << " <= " << bounds[bound.isLower ? partner : k].limit;
    }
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
