//===- PrintC.cpp - From EmitC to text ------------------------------------===//

#include "gridloom/Target/C.h"

#include "CBuilder.h"
#include "ExpressionPrinter.h"
#include "Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

using namespace target;
using llvm::formatv;

namespace {
/// A file of the folder Runtime.
struct RuntimeFile {
  StringLiteral name;
  StringLiteral text;
};

class FunctionPrinter {
public:
  FunctionPrinter(raw_ostream &os, emitc::FuncOp function,
                  const llvm::StringSet<> &globals)
      : os(os), function(function), expressions(function, globals) {}

  void print();

private:
  void printLine(const Twine &line);
  std::string declare(Value value, const Twine &otherwise = "v") {
    return *formatDeclaration(value.getType(),
                              expressions.declare(value, otherwise));
  }
  void printBlock(Block &block);
  void printFor(emitc::ForOp loop);
  void printIf(emitc::IfOp branch);
  void printOp(Operation *op);

  raw_ostream &os;
  emitc::FuncOp function;
  ExpressionPrinter expressions;
  unsigned depth = 0;
};
} // namespace

static constexpr auto kRuntime = std::to_array<RuntimeFile>({
#include "gridloom/Target/Runtime.inc"
});

/// The space within the first `room` columns at which to break a line, which is
/// the last among the least nested.
static size_t findBreak(StringRef line, size_t room) {
  size_t best = StringRef::npos;
  int least = INT_MAX;
  int nesting = 0;
  for (auto [column, letter] : llvm::enumerate(line.take_front(room))) {
    if (letter == '"')
      break;
    nesting +=
        StringRef("([").contains(letter) - StringRef(")]").contains(letter);
    if (letter == ' ' && column > room / 3 && nesting <= least &&
        StringRef(",;=&|+-*?:").contains(line[column - 1])) {
      best = column;
      least = nesting;
    }
  }
  return best;
}

void FunctionPrinter::printLine(const Twine &line) {
  constexpr size_t kColumns = 100;
  std::string text = line.str();
  StringRef rest = text;
  for (size_t indent = 2 * depth; !rest.empty(); indent = 2 * depth + 4) {
    size_t room = kColumns - std::min(indent, kColumns / 2);
    StringRef part =
        rest.size() > room ? rest.take_front(findBreak(rest, room)) : rest;
    os.indent(indent) << part << '\n';
    rest = rest.drop_front(part.size()).ltrim(' ');
  }
}

void FunctionPrinter::print() {
  SmallVector<std::string> parameters;
  for (BlockArgument argument : function.getArguments())
    parameters.push_back(*formatDeclaration(
        argument.getType(), expressions.declare(argument, "v"),
        !!function.getArgAttr(argument.getArgNumber(), kRestrictAttr)));
  std::string head;
  if (ArrayAttr specifiers = function.getSpecifiersAttr())
    head = llvm::join(specifiers.getAsValueRange<StringAttr>(), " ") + " ";
  head += function.getNumResults() == 0
              ? "void " + function.getName().str()
              : *formatDeclaration(function.getResultTypes()[0],
                                   function.getName());
  printLine(head + "(" +
            (parameters.empty() ? "void" : llvm::join(parameters, ", ")) +
            ") {");
  for (BlockArgument argument : function.getArguments())
    if (argument.use_empty())
      os << "  (void)" << expressions.print(argument) << ";\n";
  printBlock(function.front());
  printLine("}");
}

void FunctionPrinter::printBlock(Block &block) {
  ++depth;
  expressions.inScope([&] {
    for (Operation &op : block)
      if (!expressions.isInlined(&op))
        printOp(&op);
  });
  --depth;
}

void FunctionPrinter::printFor(emitc::ForOp loop) {
  expressions.inScope([&] {
    std::string start = expressions.print(loop.getLowerBound());
    std::string end = expressions.print(loop.getUpperBound());
    start = declare(loop.getInductionVar(), "i") + " = " + start;
    std::string counter = expressions.print(loop.getInductionVar());
    // The bound is computed once.
    if (Operation *bound = loop.getUpperBound().getDefiningOp();
        expressions.isInlined(bound) && !isa<emitc::LiteralOp>(bound) &&
        bound->hasOneUse()) {
      std::string name =
          expressions.declare(loop.getUpperBound(), counter + "_end");
      start += ", " + name + " = " + std::exchange(end, name);
    }
    std::string step = expressions.print(loop.getStep());
    printLine(formatv("for ({0}; {1} < {2}; {3}) {{", start, counter, end,
                      step == "1" ? "++" + counter : counter + " += " + step));
    printBlock(*loop.getBody());
    printLine("}");
  });
}

void FunctionPrinter::printIf(emitc::IfOp branch) {
  printLine("if (" + expressions.print(branch.getCondition()) + ") {");
  printBlock(branch.getThenRegion().front());
  if (Region &other = branch.getElseRegion();
      !other.empty() && !llvm::hasSingleElement(other.front())) {
    printLine("} else {");
    printBlock(other.front());
  }
  printLine("}");
}

/// Whether `op` gives the variable just before it its first value.
static bool isInitializer(Operation *op) {
  auto assignment = dyn_cast_if_present<emitc::AssignOp>(op);
  return assignment && assignment.getVar().getDefiningOp<emitc::VariableOp>() &&
         assignment.getVar().getDefiningOp() == op->getPrevNode();
}

void FunctionPrinter::printOp(Operation *op) {
  TypeSwitch<Operation *>(op)
      .Case([&](emitc::VerbatimOp text) {
        os.indent(2 * depth) << text.getValue() << '\n';
      })
      .Case([&](emitc::VariableOp variable) {
        if (!isInitializer(op->getNextNode()))
          printLine(declare(variable) + ";");
      })
      .Case([&](emitc::AssignOp assignment) {
        std::string value = expressions.print(assignment.getValue());
        printLine((isInitializer(op) ? declare(assignment.getVar())
                                     : expressions.print(assignment.getVar())) +
                  " = " + value + ";");
      })
      .Case([&](emitc::ForOp loop) { printFor(loop); })
      .Case([&](emitc::IfOp branch) { printIf(branch); })
      .Case([&](emitc::DoOp loop) {
        printLine("do {");
        printBlock(loop.getBodyRegion().front());
        printLine(
            "} while (" +
            expressions.print(&loop.getConditionRegion().front().front()) +
            ");");
      })
      .Case([&](emitc::ReturnOp exit) {
        if (exit.getOperand())
          printLine("return " + expressions.print(exit.getOperand()) + ";");
      })
      .Case([&](emitc::YieldOp) {})
      .Default([&](auto) {
        std::string text = expressions.print(op);
        printLine((op->use_empty() ? text
                                   : declare(op->getResult(0)) + " = " + text) +
                  ";");
      });
}

/// A compiler reads a string many times faster than a list of numbers.
static void printGlobal(raw_ostream &os, emitc::GlobalOp global) {
  constexpr int64_t kBytesInLine = 24;
  os << (global.getStaticSpecifier() ? "static " : "")
     << (global.getConstSpecifier() ? "const " : "");
  if (auto text = dyn_cast<emitc::OpaqueAttr>(global.getInitialValueAttr())) {
    os << *formatDeclaration(global.getType(), global.getName()) << " = "
       << text.getValue() << ";\n";
    return;
  }
  auto data = cast<DenseElementsAttr>(global.getInitialValueAttr());
  std::string bytes(data.value_begin<uint8_t>(), data.value_end<uint8_t>());
  os << "uint8_t " << global.getName() << "[] =";
  for (size_t first = 0; first < bytes.size(); first += kBytesInLine)
    os << "\n  " << quote(StringRef(bytes).substr(first, kBytesInLine));
  os << ";\n";
}

static void printInclude(raw_ostream &os, emitc::IncludeOp include) {
  const auto *file =
      std::ranges::find(kRuntime, include.getInclude(), &RuntimeFile::name);
  if (include.getIsStandardInclude())
    os << "#include <" << include.getInclude() << ">\n";
  else if (file == kRuntime.end())
    os << "#include \"" << include.getInclude() << "\"\n";
  else
    os << file->text;
}

/// Whether `op` is of those that `lowerToEmitC` makes, in a place where it
/// does.
static bool isPrintable(Operation *op) {
  auto isKnown = [](Type type) {
    return formatDeclaration(type, "").has_value();
  };
  for (Region &region : op->getRegions())
    if (!region.empty() && !llvm::all_of(region.getArgumentTypes(), isKnown))
      return false;
  if (!llvm::all_of(op->getResultTypes(), isKnown))
    return false;
  bool isTop = isa<ModuleOp>(op->getParentOp());
  return TypeSwitch<Operation *, bool>(op)
      .Case([&](emitc::VerbatimOp text) { return text.getFmtArgs().empty(); })
      .Case([&](emitc::IncludeOp) { return isTop; })
      .Case([&](emitc::FuncOp function) {
        return isTop && function.getBody().hasOneBlock() &&
               llvm::all_of(function.getResultTypes(), isKnown);
      })
      .Case([&](emitc::GlobalOp global) {
        Attribute value = global.getInitialValueAttr();
        auto data = dyn_cast_if_present<DenseElementsAttr>(value);
        return isTop && !global.getExternSpecifier() &&
               isKnown(global.getType()) &&
               (data ? data.getType().getRank() == 1 &&
                           data.getElementType().isUnsignedInteger(8)
                     : isa_and_present<emitc::OpaqueAttr>(value));
      })
      .Case([&](emitc::VariableOp variable) {
        auto text = dyn_cast<emitc::OpaqueAttr>(variable.getValue());
        return !isTop && text && text.getValue().empty();
      })
      .Case<emitc::AssignOp, emitc::DoOp, emitc::ForOp, emitc::IfOp,
            emitc::ReturnOp, emitc::YieldOp>([&](auto) { return !isTop; })
      .Default([&](auto) { return !isTop && ExpressionPrinter::supports(op); });
}

static bool isComment(Operation *op) {
  auto text = dyn_cast<emitc::VerbatimOp>(op);
  return text && text.getValue().starts_with("//");
}

LogicalResult printC(ModuleOp module, raw_ostream &os) {
  llvm::StringSet<> globals;
  WalkResult result = module.getBody()->walk<WalkOrder::PreOrder>(
      [&](Operation *op) -> WalkResult {
        if (auto call = dyn_cast<emitc::CallOpaqueOp>(op))
          globals.insert(call.getCallee());
        if (auto literal = dyn_cast<emitc::LiteralOp>(op))
          globals.insert(literal.getValue());
        if (isPrintable(op))
          return success();
        return op->emitOpError(
            "is not of the EmitC that --grid-to-emitc makes; "
            "put such code into an 'emitc.verbatim'");
      });
  if (result.wasInterrupted())
    return failure();
  for (Operation &op : *module.getBody()) {
    Operation *before = op.getPrevNode();
    if (before && !isComment(before) &&
        !(isa<emitc::VerbatimOp>(before) && isa<emitc::VerbatimOp>(op)))
      os << '\n';
    TypeSwitch<Operation *>(&op)
        .Case([&](emitc::VerbatimOp text) { os << text.getValue() << '\n'; })
        .Case([&](emitc::IncludeOp include) { printInclude(os, include); })
        .Case([&](emitc::GlobalOp global) { printGlobal(os, global); })
        .Case([&](emitc::FuncOp function) {
          FunctionPrinter(os, function, globals).print();
        });
  }
  return success();
}

} // namespace mlir::grid
