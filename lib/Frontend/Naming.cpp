//===- Naming.cpp - The names that the source gives -----------------------===//

#include "gridloom/Frontend/Naming.h"

#include "Plain.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Frontend/Input.h"
#include "gridloom/Machine/Wording.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace mlir::grid {

static bool isNameCharacter(char c) {
  return llvm::isAlnum(c) || StringRef("$._-").contains(c);
}

namespace {
/// The parser locates a block argument at its name, and an op just after the
/// name of its result.
class NameReader {
public:
  explicit NameReader(llvm::MemoryBufferRef source)
      : file(source.getBufferIdentifier()), text(source.getBuffer()) {
    llvm::append_range(lines, llvm::split(text, '\n'));
  }

  StringRef read(BlockArgument argument) const;
  StringRef read(Operation *op) const;

private:
  /// The text before `location` and from it on, or nothing if it is elsewhere.
  std::pair<StringRef, StringRef> splitAt(Location location) const;

  StringRef file;
  StringRef text;
  SmallVector<StringRef> lines;
};
} // namespace

std::pair<StringRef, StringRef> NameReader::splitAt(Location location) const {
  auto place = dyn_cast<FileLineColLoc>(location);
  if (!place || place.getFilename() != file ||
      place.getLine() - 1 >= lines.size())
    return {};
  StringRef line = lines[place.getLine() - 1];
  if (place.getColumn() - 1 >= line.size())
    return {};
  size_t offset = line.begin() - text.begin() + place.getColumn() - 1;
  return {text.take_front(offset), text.drop_front(offset)};
}

StringRef NameReader::read(BlockArgument argument) const {
  StringRef rest = splitAt(argument.getLoc()).second;
  return rest.consume_front("%") ? rest.take_while(isNameCharacter) : "";
}

StringRef NameReader::read(Operation *op) const {
  StringRef before = splitAt(op->getLoc()).first.rtrim();
  if (!before.consume_back("="))
    return "";
  before = before.rtrim();
  size_t length = llvm::find_if_not(llvm::reverse(before), isNameCharacter) -
                  before.rbegin();
  return before.drop_back(length).ends_with("%") ? before.take_back(length)
                                                 : "";
}

void readNames(Operation *root, llvm::MemoryBufferRef source) {
  NameReader reader(source);
  llvm::Regex generated("^alloca?(_[0-9]+)?$");
  auto give = [&](Value value, StringRef name) {
    if (!name.empty() && !isNumbered(name) && !generated.match(name))
      setGivenName(value, name);
  };
  root->walk([&](Operation *op) {
    // Inlining would pass a call's name on to all that the callee computes.
    if (op->getNumResults() == 1 && !isa<CallOpInterface>(op))
      give(op->getResult(0), reader.read(op));
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          give(argument, reader.read(argument));
  });
}

static Value getLoopVariable(Operation *op) {
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  return loop ? loop.getSingleInductionVar().value_or(Value()) : Value();
}

/// Gives the loops in `block` names that differ from those of enclosing loops.
static void nameLoopsIn(Block &block, const NameScope &outer, unsigned depth) {
  for (Operation &op : block) {
    if (op.getNumRegions() == 0)
      continue;
    NameScope scope = outer;
    Value variable = getLoopVariable(&op);
    if (variable) {
      // A loop that stands for another op has only that op's location.
      std::string preferred = getGivenName(variable).str();
      if (preferred.empty() || variable.getLoc() == op.getLoc())
        preferred = "d" + std::to_string(depth);
      setGivenName(variable, scope.claim(preferred));
    }
    for (Region &region : op.getRegions())
      for (Block &nested : region)
        nameLoopsIn(nested, scope, depth + (variable ? 1 : 0));
  }
}

void frontend::nameLoops(func::FuncOp function) {
  NameScope scope = NameScope::forLoops();
  for (Value argument : function.getArguments())
    scope.reserve(getGivenName(argument));
  nameLoopsIn(function.front(), scope, 0);
}

/// Lowering copies a source op's location, and so its name, to every op that
/// replaces it. A scalar keeps the name only if no other value has it.
static void dropStrayNames(Block &block, const NameScope &taken) {
  DenseMap<Location, unsigned> numValues;
  for (Operation &op : block)
    numValues[op.getLoc()] += op.getNumResults();
  for (Operation &op : block) {
    bool keepsName = isa<memref::AllocOp, memref::GetGlobalOp>(op) ||
                     (op.getNumResults() == 1 && numValues[op.getLoc()] == 1 &&
                      !taken.contains(getGivenName(op.getResult(0))));
    // A name without a file is all that a diagnostic could show.
    if (!keepsName && op.getLoc()->findInstanceOf<FileLineColLoc>())
      op.setLoc(dropNames(op.getLoc()));
  }
}

/// What reports call each argument. Empty for one that goes by its identifier.
static SmallVector<std::string> claimArgumentNames(func::FuncOp function,
                                                   NameScope &scope) {
  SmallVector<std::string> names;
  for (BlockArgument argument : function.getArguments()) {
    std::string preferred = getGivenName(argument).str();
    if (function.getArgAttr(argument.getArgNumber(), GridDialect::kResultAttr))
      preferred = getIdentifier(argument);
    names.push_back(preferred.empty() ? "" : scope.claim(preferred));
  }
  return names;
}

static std::string listArguments(ArrayRef<std::string> names) {
  constexpr size_t kMaxListed = 12;
  SmallVector<std::string> listed;
  for (auto [index, name] : llvm::enumerate(names.take_front(kMaxListed)))
    listed.push_back(std::to_string(index) +
                     (name.empty() ? "" : " (" + name + ")"));
  if (names.size() > kMaxListed)
    listed.push_back("so on up to " + std::to_string(names.size() - 1));
  return names.empty() ? "none" : listInWords(listed, "and");
}

llvm::Expected<BlockArgument> findArgument(func::FuncOp function,
                                           StringRef key) {
  StringRef word = key.trim().ltrim('%');
  unsigned number = 0;
  if (!word.getAsInteger(10, number) && number < function.getNumArguments())
    return function.getArgument(number);
  NameScope scope;
  SmallVector<std::string> names = claimArgumentNames(function, scope);
  if (!word.empty()) {
    for (auto [argument, name] :
         llvm::zip_equal(function.getArguments(), names))
      if (word == name || word == getIdentifier(argument))
        return argument;
    for (BlockArgument argument : function.getArguments())
      if (word == getGivenName(argument))
        return argument;
  }
  return llvm::createStringError("@" + function.getName() +
                                 " has no argument '" + key + "'; it has " +
                                 listArguments(names));
}

void frontend::nameArrays(func::FuncOp function) {
  NameScope scope;
  for (auto [argument, name] : llvm::zip_equal(
           function.getArguments(), claimArgumentNames(function, scope)))
    setGivenName(argument, name);
  function.walk([&](Operation *op) {
    if (Value variable = getLoopVariable(op))
      scope.reserve(getGivenName(variable));
  });
  for (auto global : function.getOps<memref::GetGlobalOp>())
    setGivenName(global, scope.claim(global.getName()));

  unsigned count = 0;
  for (auto array : function.getOps<memref::AllocOp>()) {
    std::string identifier = "tmp" + std::to_string(count++);
    StringRef preferred = getGivenName(array);
    array->setLoc(
        getArrayLoc(scope.claim(preferred.empty() ? identifier : preferred),
                    identifier, array.getLoc()));
  }
  function.walk([&](Block *block) { dropStrayNames(*block, scope); });
}

} // namespace mlir::grid
