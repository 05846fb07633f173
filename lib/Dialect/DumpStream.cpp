//===- DumpStream.cpp - Printed IR, respelled for people ------------------===//

#include "gridloom/Dialect/DumpStream.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Names.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/IntegerSet.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::grid {

/// The operands in the list at the start of `text`, if it starts with `open`.
static SmallVector<StringRef> takeOperands(StringRef &text, StringRef open,
                                           char close) {
  SmallVector<StringRef> operands;
  if (text.consume_front(open)) {
    auto [list, rest] = text.split(close);
    list.split(operands, ", ", /*MaxSplit=*/-1, /*KeepEmpty=*/false);
    text = rest;
  }
  return operands;
}

/// The names of the operands that follow a map or a set. One without a name is
/// called `d0` or `s0` as before.
static AffineNames readOperandNames(StringRef text) {
  SmallVector<StringRef> dims = takeOperands(text, "(", ')');
  SmallVector<StringRef> symbols = takeOperands(text, "[", ']');
  NameScope scope;
  for (StringRef keyword : {"mod", "floordiv", "ceildiv", "symbol"})
    scope.reserve(keyword);
  auto claim = [&](ArrayRef<StringRef> operands, StringRef prefix) {
    SmallVector<std::string> names = getNumberedNames(prefix, operands.size());
    for (auto [name, operand] : llvm::zip_equal(names, operands))
      name = scope.claim(isNumbered(operand.drop_front().split('#').first)
                             ? name
                             : operand.drop_front());
    return names;
  };
  return {claim(dims, "d"), claim(symbols, "s")};
}

static void printInputs(raw_ostream &os, const AffineNames &names) {
  os << '(' << llvm::join(names.dims, ", ") << ')';
  if (!names.symbols.empty())
    os << '[' << llvm::join(names.symbols, ", ") << ']';
}

/// Subtracted terms go to the other side. Dimensions come in their order, so
/// that the text stays the same when it is read and printed again.
static void printConstraint(raw_ostream &os, AffineExpr slack, bool isEquality,
                            const AffineNames &names) {
  AffineTerms all(slack);
  AffineTerms added(getAffineConstantExpr(0, slack.getContext()));
  AffineTerms subtracted = added;
  auto move = [&](AffineExpr atom) {
    if (int64_t factor = all.getFactor(atom); factor != 0)
      (factor > 0 ? added : subtracted).factors[atom] = std::abs(factor);
  };
  for (unsigned dim : llvm::seq(names.dims.size()))
    move(getAffineDimExpr(dim, slack.getContext()));
  for (AffineExpr atom : llvm::make_first_range(all.factors))
    move(atom);
  bool isTurned = added.factors.empty() && !subtracted.factors.empty();
  if (isTurned || (all.constant > 0 && !subtracted.factors.empty()))
    added.constant = all.constant;
  else
    subtracted.constant = -all.constant;
  StringRef inequality = isTurned ? " <= " : " >= ";
  printAffine(os, isTurned ? subtracted : added, names);
  os << (isEquality ? " == " : inequality);
  printAffine(os, isTurned ? added : subtracted, names);
}

/// Collecting terms must not overflow.
static bool hasSmallFactors(AffineExpr expr) {
  constexpr double kMost = 1e18;
  double product = 1;
  expr.walk([&](AffineExpr part) {
    if (auto number = dyn_cast<AffineConstantExpr>(part))
      product *= std::abs(static_cast<double>(number.getValue())) + 1;
  });
  return product < kMost;
}

/// `text` is a map or a set, which `operands` follow.
static void printWithNames(raw_ostream &os, StringRef text, StringRef operands,
                           MLIRContext &context) {
  AffineNames names = readOperandNames(operands);
  Attribute parsed = parseAttribute(text, &context);
  auto set = dyn_cast_if_present<IntegerSetAttr>(parsed);
  auto map = dyn_cast_if_present<AffineMapAttr>(parsed);
  AffineMap body = map ? map.getValue() : AffineMap();
  if (set)
    body = AffineMap::get(set.getValue().getNumDims(),
                          set.getValue().getNumSymbols(),
                          set.getValue().getConstraints(), &context);
  if (!body || body.getNumDims() != names.dims.size() ||
      body.getNumSymbols() != names.symbols.size() ||
      !llvm::all_of(body.getResults(), [](AffineExpr expr) {
        return isQuasiAffine(expr) && hasSmallFactors(expr);
      })) {
    os << text;
    return;
  }
  os << (set ? "affine_set<" : "affine_map<");
  printInputs(os, names);
  os << (set ? " : (" : " -> (");
  llvm::ListSeparator comma;
  for (auto [k, expr] : llvm::enumerate(body.getResults())) {
    os << comma;
    if (set)
      printConstraint(os, expr, set.getValue().isEq(k), names);
    else
      printAffine(os, expr, names);
  }
  os << ")>";
}

static void printAffineOp(raw_ostream &os, StringRef line,
                          MLIRContext &context) {
  // Users' text may follow in a location or an attribute.
  size_t end = line.find_first_of("\"{");
  size_t done = 0;
  for (size_t start = line.find(" affine_"); start < end;
       start = line.find(" affine_", done)) {
    size_t close = line.find(")>", start);
    if (close >= end)
      break;
    os << line.slice(done, start + 1);
    done = close + 2;
    printWithNames(os, line.slice(start + 1, done), line.drop_front(done),
                   context);
  }
  os << line.drop_front(done);
}

/// Gives a line to each of a long list of arguments, and then to the
/// attributes.
static void printSignature(raw_ostream &os, StringRef line) {
  constexpr size_t kColumns = 160;
  size_t indent = line.find_first_not_of(' ') + 4;
  SmallVector<size_t> breaks;
  int nesting = 0;
  bool isQuoted = false;
  size_t attributes = StringRef::npos;
  for (size_t k = 0; k < line.size() && attributes == StringRef::npos; ++k) {
    isQuoted ^= line[k] == '"';
    if (isQuoted)
      continue;
    nesting +=
        StringRef("([{").contains(line[k]) - StringRef(")]}").contains(line[k]);
    if (nesting == 1 && StringRef("(,").contains(line[k]) &&
        line.substr(k + 1).ltrim(' ').starts_with("%"))
      breaks.push_back(k + 1);
    if (nesting == 0 && line.substr(k).starts_with(" attributes {"))
      attributes = k;
  }
  if (attributes != StringRef::npos)
    breaks.push_back(attributes);
  if (line.take_front(attributes).size() <= kColumns)
    breaks.clear();
  size_t done = 0;
  for (size_t next : breaks) {
    os << line.slice(done, next) << '\n';
    os.indent(indent);
    done = line.find_first_not_of(' ', next);
  }
  os << line.drop_front(done);
}

void DumpStream::writeLine(StringRef text) {
  StringRef op = text.ltrim(' ');
  if (op.starts_with("%"))
    op = op.split(" = ").second;
  if (op.starts_with("affine."))
    printAffineOp(target, text, context);
  else if (op.starts_with("func.func "))
    printSignature(target, text);
  else
    target << text;
}

void DumpStream::write_impl(const char *start, size_t size) {
  position += size;
  for (StringRef rest(start, size); !rest.empty();) {
    StringRef piece =
        rest.take_front(std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest = rest.drop_front(piece.size());
    line += piece;
    if (piece.ends_with("\n"))
      writeLine(std::exchange(line, ""));
  }
}

} // namespace mlir::grid
