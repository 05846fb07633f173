//===- Parse.cpp - Reads three-address code from text ---------------------===//
//
// The text has no types. A value is an integer unless it derives from a float,
// a division or a function such as `sqrt`.
//
//===----------------------------------------------------------------------===//

#include "Mnemonics.h"

#include "gridloom/Dialect/Opcode.h"
#include "gridloom/Machine/Core.h"
#include "gridloom/SingleCore/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LineIterator.h"

namespace mlir::grid::core {

static constexpr StringLiteral kByteOrderMark = "\xEF\xBB\xBF";
static constexpr size_t kMaxLines = 2 * kMaxOperations;

namespace {
struct Line {
  StringRef text;
  unsigned number;
  unsigned column;
};

class Parser {
public:
  Parser(StringRef path, MLIRContext &context)
      : builder(&context), path(builder.getStringAttr(path)),
        location(builder.getUnknownLoc()), integer(builder.getI64Type()),
        real(builder.getF64Type()) {}

  OwningOpRef<ModuleOp> run(StringRef file, bool hasRealInputs);

private:
  void moveTo(const Line &line) {
    location = FileLineColLoc::get(path, line.number, line.column);
  }
  InFlightDiagnostic refuse() const { return emitError(location); }
  FailureOr<int32_t> parseCell(StringRef text) const;
  /// Fails if a cell has not been written.
  LogicalResult parseSources(ArrayRef<StringRef> fields,
                             SmallVectorImpl<int32_t> &cells) const;
  /// Splits the line that lists the cells of the inputs or of the outputs.
  FailureOr<SmallVector<StringRef>> split(const Line &line, StringRef what);
  Value addArray(Type word, size_t count);
  LogicalResult parseInputs(const Line &line, Type type);
  LogicalResult parseOutputs(const Line &line);
  LogicalResult parseInstruction(StringRef text);
  LogicalResult parseSet(int32_t dest, StringRef literal);
  std::optional<Opcode> findPublic(const Mnemonic &mnemonic,
                                   StringRef predicate, Type type) const;
  std::optional<Opcode> findExtension(StringRef name, size_t numSources,
                                      Type type) const;
  Type getWidest(ArrayRef<int32_t> cells) const;

  OpBuilder builder;
  StringAttr path;
  Location location;
  Type integer;
  Type real;
  func::FuncOp function;
  CoreOp code;
  DenseMap<int32_t, Type> types;
  DenseMap<Attribute, Value> constants;
  std::map<std::tuple<std::string, size_t, bool>, Opcode> opcodes;
};
} // namespace

/// Calls `visit` on each line that is not blank, until it returns false.
static void forEachLine(StringRef file,
                        function_ref<bool(const Line &)> visit) {
  file.consume_front(kByteOrderMark);
  unsigned number = 0;
  for (StringRef whole : llvm::split(file, '\n')) {
    ++number;
    for (StringRef part : llvm::split(whole.split('#').first, ';'))
      if (StringRef text = part.trim();
          !text.empty() &&
          !visit({text, number,
                  static_cast<unsigned>(text.data() - whole.data() + 1)}))
        return;
  }
}

bool isText(StringRef file) {
  bool starts = false;
  forEachLine(file, [&](const Line &line) {
    starts = llvm::isDigit(line.text.front()) ||
             line.text.equals_insensitive(kNoCells);
    return false;
  });
  return starts;
}

static std::string quote(StringRef text) {
  constexpr size_t kShown = 40;
  std::string shown;
  llvm::raw_string_ostream os(shown);
  llvm::printEscapedString(text.take_front(kShown), os);
  return "'" + shown + (text.size() > kShown ? "...'" : "'");
}

static SmallVector<StringRef> splitFields(StringRef text) {
  return llvm::map_to_vector(llvm::split(text, ','),
                             [](StringRef field) { return field.trim(); });
}

FailureOr<int32_t> Parser::parseCell(StringRef text) const {
  int32_t cell = 0;
  if (text.getAsInteger(10, cell) || cell < 1 || cell > kLastCell)
    return refuse() << "expected a cell from 1 to " << kLastCell
                    << ", but found " << quote(text);
  return cell;
}

LogicalResult Parser::parseSources(ArrayRef<StringRef> fields,
                                   SmallVectorImpl<int32_t> &cells) const {
  for (StringRef field : fields) {
    FailureOr<int32_t> cell = parseCell(field);
    if (failed(cell))
      return failure();
    if (!types.contains(*cell))
      return refuse() << "cell " << *cell
                      << " is read, but is empty; write it first, or list it "
                         "among the inputs";
    cells.push_back(*cell);
  }
  return success();
}

Type Parser::getWidest(ArrayRef<int32_t> cells) const {
  return llvm::any_of(cells,
                      [&](int32_t cell) { return types.at(cell) == real; })
             ? real
             : integer;
}

FailureOr<SmallVector<StringRef>> Parser::split(const Line &line,
                                                StringRef what) {
  moveTo(line);
  if (line.text.equals_insensitive(kNoCells))
    return SmallVector<StringRef>();
  if (!llvm::isDigit(line.text.front()))
    return refuse() << "expected the cells of the " << what
                    << ", such as '1,2', but found " << quote(line.text);
  return splitFields(line.text);
}

Value Parser::addArray(Type word, size_t count) {
  Value array = function.front().addArgument(
      MemRefType::get(static_cast<int64_t>(count), word), location);
  function.setType(
      builder.getFunctionType(function.front().getArgumentTypes(), {}));
  return array;
}

LogicalResult Parser::parseInputs(const Line &line, Type type) {
  FailureOr<SmallVector<StringRef>> fields = split(line, "inputs");
  if (failed(fields))
    return failure();
  SmallVector<int32_t> cells;
  for (StringRef field : *fields) {
    FailureOr<int32_t> cell = parseCell(field);
    if (failed(cell))
      return failure();
    if (!types.try_emplace(cells.emplace_back(*cell), type).second)
      return refuse() << "cell " << *cell
                      << " is listed twice; give each input a cell of its own";
  }
  InputOp::create(builder, location, addArray(type, cells.size()), cells);
  return success();
}

LogicalResult Parser::parseOutputs(const Line &line) {
  FailureOr<SmallVector<StringRef>> fields =
      split(line, "outputs in the last line");
  SmallVector<int32_t> cells;
  if (failed(fields) || failed(parseSources(*fields, cells)))
    return failure();
  OutputOp::create(builder, location, addArray(getWidest(cells), cells.size()),
                   cells);
  function.setArgAttr(1, GridDialect::kResultAttr,
                      builder.getI64IntegerAttr(0));
  return success();
}

LogicalResult Parser::parseSet(int32_t dest, StringRef literal) {
  int64_t whole = 0;
  double number = 0;
  TypedAttr value;
  if (StringRef digits =
          literal.starts_with("+") ? literal.drop_front() : literal;
      !digits.getAsInteger(10, whole))
    value = builder.getI64IntegerAttr(whole);
  else if (!literal.getAsDouble(number))
    value = builder.getF64FloatAttr(number);
  else
    return refuse() << "expected a number to set, but found " << quote(literal);
  Value &constant = constants[value];
  if (OpBuilder before(code); !constant)
    constant = arith::ConstantOp::create(before, location, value);
  SetOp::create(builder, location, dest, constant);
  types[dest] = value.getType();
  return success();
}

std::optional<Opcode> Parser::findPublic(const Mnemonic &mnemonic,
                                         StringRef predicate, Type type) const {
  if (mnemonic.name == "cmp") {
    const Predicate *own =
        std::ranges::find(kPredicates, predicate, &Predicate::name);
    auto onIntegers = own != kPredicates.end()
                          ? own->onIntegers
                          : arith::symbolizeCmpIPredicate(predicate);
    auto onFloats = own != kPredicates.end()
                        ? own->onFloats
                        : arith::symbolizeCmpFPredicate(predicate);
    if (onIntegers && (type == integer || !onFloats))
      return Opcode::getComparison(integer, llvm::to_underlying(*onIntegers));
    if (onFloats)
      return Opcode::getComparison(real, llvm::to_underlying(*onFloats));
    return std::nullopt;
  }
  if (mnemonic.floatOp.empty() || mnemonic.integerOp.empty())
    type = mnemonic.floatOp.empty() ? integer : real;
  SmallVector<Type> inputs(mnemonic.numSources, type);
  if (mnemonic.name == "select")
    inputs.front() = IntegerType::get(type.getContext(), 1);
  return Opcode::get(type == real ? mnemonic.floatOp : mnemonic.integerOp,
                     inputs, type);
}

/// Finds the MLIR op called `name`, by trying signatures until one is valid.
std::optional<Opcode> Parser::findExtension(StringRef name, size_t numSources,
                                            Type type) const {
  auto [stem, suffix] = name.split('.');
  Type other = type == real ? integer : real;
  Type flag = IntegerType::get(type.getContext(), 1);
  for (Type input : {type, other}) {
    for (const SmallVector<Type, 2> &results :
         std::initializer_list<SmallVector<Type, 2>>{{input},
                                                     {real},
                                                     {integer},
                                                     {flag},
                                                     {input, input},
                                                     {input, flag}}) {
      for (StringRef dialect : {"math.", "arith.", "grid."}) {
        for (Type last : {input, integer}) {
          SmallVector<Type> inputs(numSources, input);
          inputs.back() = last;
          Opcode opcode{StringAttr::get(type.getContext(), dialect + stem),
                        {},
                        FunctionType::get(type.getContext(), inputs, results),
                        suffix == "1" ? 1U : 0U};
          if ((suffix.empty() || suffix == "1") && opcode.isValid())
            return opcode;
        }
      }
    }
  }
  return std::nullopt;
}

LogicalResult Parser::parseInstruction(StringRef text) {
  StringRef word = text.take_until(llvm::isSpace);
  std::string name = word.lower();
  SmallVector<StringRef> fields = splitFields(text.drop_front(word.size()));
  if (!llvm::isAlpha(word.front()))
    return refuse() << "expected an instruction such as 'add 1,2,3', but found "
                    << quote(text)
                    << "; only the first and last lines list cells";
  // The text has no widths, so these change nothing.
  bool copies = llvm::is_contained<std::initializer_list<StringRef>>(
      {"copy", "extsi", "extui", "extf", "trunci", "truncf", "index_cast",
       "index_castui"},
      name);
  const Mnemonic *known = std::ranges::find(kMnemonics, name, &Mnemonic::name);
  size_t numFields = copies || name == "set" ? 2 : fields.size();
  if (known != kMnemonics.end())
    numFields = known->numSources + (name == "cmp" ? 2 : 1);
  if (known != kMnemonics.end() && known->version < 3 && numFields == 3 &&
      fields.size() == 2)
    fields.insert(fields.begin(), StringRef(fields.front()));
  if (fields.size() != numFields)
    return refuse() << "expected " << numFields << " operands after '" << name
                    << "', separated by commas, but found " << quote(text);

  FailureOr<int32_t> dest = parseCell(fields.front());
  if (failed(dest))
    return failure();
  if (name == "set")
    return parseSet(*dest, fields.back());
  std::string predicate = name == "cmp" ? fields.pop_back_val().lower() : "";
  SmallVector<int32_t, 3> sources;
  if (failed(parseSources(ArrayRef(fields).drop_front(), sources)))
    return failure();
  if (copies) {
    CopyOp::create(builder, location, *dest, sources.front());
    types[*dest] = types.lookup(sources.front());
    return success();
  }

  Type type = getWidest(ArrayRef(sources).drop_front(name == "select" ? 1 : 0));
  auto [entry, isNew] = opcodes.try_emplace(
      {name + " " + predicate, sources.size(), type == real});
  if (isNew && !sources.empty())
    entry->second =
        (known != kMnemonics.end() ? findPublic(*known, predicate, type)
                                   : findExtension(name, sources.size(), type))
            .value_or(Opcode());
  const Opcode &opcode = entry->second;
  if (!opcode.name && name == "cmp")
    return refuse() << "expected eq, ne, lt, le, gt or ge, but found "
                    << quote(predicate);
  if (!opcode.name)
    return refuse() << "expected add, sub, mul, copy, and, or, xor, not, set, "
                       "div, abs, cmp, select, or an op of MLIR such as sqrt, "
                       "but found "
                    << quote(text);
  opcode.emit(builder, location, *dest, sources);
  types[*dest] = opcode.getResultType();
  return success();
}

OwningOpRef<ModuleOp> Parser::run(StringRef file, bool hasRealInputs) {
  std::vector<Line> lines;
  forEachLine(file, [&](const Line &line) {
    lines.push_back(line);
    return lines.size() <= kMaxLines;
  });
  moveTo(lines.empty() ? Line{"", 1, 1} : lines.back());
  if (lines.size() < 2 || lines.size() > kMaxLines) {
    refuse() << "expected a line with the cells of the inputs, at most "
             << kMaxLines - 2
             << " instructions, and a line with the cells of the outputs";
    return nullptr;
  }
  moveTo(lines.front());
  OwningOpRef<ModuleOp> module = ModuleOp::create(location);
  builder.setInsertionPointToStart(module->getBody());
  function = func::FuncOp::create(builder, location, "program",
                                  builder.getFunctionType({}, {}));
  builder.setInsertionPointToStart(function.addEntryBlock());
  code = CoreOp::create(builder, location, StringAttr());
  func::ReturnOp::create(builder, location);
  builder.createBlock(&code.getRegion());

  if (failed(parseInputs(lines.front(), hasRealInputs ? real : integer)))
    return nullptr;
  for (const Line &line : ArrayRef(lines).drop_front().drop_back()) {
    moveTo(line);
    if (failed(parseInstruction(line.text)))
      return nullptr;
  }
  return succeeded(parseOutputs(lines.back())) ? std::move(module) : nullptr;
}

OwningOpRef<ModuleOp> parseText(llvm::MemoryBufferRef file, bool hasRealInputs,
                                MLIRContext &context) {
  context.loadDialect<GridDialect, func::FuncDialect>();
  return Parser(file.getBufferIdentifier(), context)
      .run(file.getBuffer(), hasRealInputs);
}

} // namespace mlir::grid::core
