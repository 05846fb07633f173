//===- Text.cpp - Repairs to a file before it is parsed -------------------===//

#include "Limits.h"
#include "gridloom/Frontend/Input.h"
#include "gridloom/Machine/Spelling.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::grid::frontend;

static constexpr StringLiteral kDataLayout = "#dlti.dl_spec<";
static constexpr StringLiteral kExpandShape = ".expand_shape %";

/// Overwrites with spaces the entries of the data layout that starts at
/// `start`. Older front ends write entries that the verifier rejects, and
/// Gridloom needs none of them. Bytecode holds the attribute as text too, so
/// its length must not change.
static void blankDataLayout(std::string &text, size_t start) {
  start += kDataLayout.size();
  size_t end = start;
  for (unsigned depth = 1; end < text.size(); ++end) {
    depth += text[end] == '<' ? 1 : 0;
    if (text[end] == '>' && --depth == 0)
      break;
  }
  if (end < text.size())
    std::replace_if(
        &text[start], &text[end], [](char c) { return c != '\n'; }, ' ');
}

/// Older front ends give `expand_shape` no `output_shape`. Returns `line` with
/// one added, if it is missing and the result's shape is static.
static std::optional<std::string> addOutputShape(StringRef line) {
  size_t colon = line.find(" : ");
  StringRef extents = line.rsplit(" into ").second.split('<').second;
  if (colon == StringRef::npos || extents.empty() ||
      line.contains("output_shape"))
    return std::nullopt;
  SmallVector<std::string> shape;
  for (uint64_t extent = 0;
       !extents.consumeInteger(10, extent) && extents.consume_front("x");)
    shape.push_back(std::to_string(extent));
  if (extents.starts_with("?"))
    return std::nullopt;
  return (line.take_front(colon) + " output_shape [" + llvm::join(shape, ", ") +
          "]" + line.drop_front(colon))
      .str();
}

static std::string updateExpansions(StringRef text, ArrayRef<size_t> starts) {
  std::string updated;
  size_t done = 0;
  for (auto [index, start] : llvm::enumerate(starts)) {
    size_t next = index + 1 < starts.size() ? starts[index + 1] : text.size();
    StringRef line = text.slice(start, next).split('\n').first;
    if (std::optional<std::string> modern = addOutputShape(line)) {
      updated.append(text.slice(done, start)).append(*modern);
      done = start + line.size();
    }
  }
  return updated.append(text.drop_front(done));
}

static std::string decode(StringRef input) {
  std::string text = grid::decodeText(input);
  size_t kept = 0;
  for (size_t at = 0; at < text.size(); ++at)
    if (text[at] != '\r' || text[at + 1] != '\n')
      text[kept++] = text[at];
  text.resize(kept);
  return text;
}

/// The length of the comment, string or arrow that starts `rest`, or 0.
static size_t getInertLength(StringRef rest) {
  if (rest.starts_with("//"))
    return std::min(rest.find('\n'), rest.size());
  if (rest.starts_with("->") || rest.starts_with("<="))
    return 2;
  if (rest.front() != '"')
    return 0;
  size_t end = 1;
  while (end < rest.size() && rest[end] != '"' && rest[end] != '\n')
    end += rest[end] == '\\' ? 2 : 1;
  return end + 1;
}

/// The start of an op as older front ends wrote it, and as it is now.
static constexpr std::array<std::pair<StringLiteral, StringLiteral>, 8>
    kRenamed = {{{"func @", "func.func @"},
                 {"func private @", "func.func private @"},
                 {"builtin.func ", "func.func "},
                 {"call @", "func.call @"},
                 {"select %", "arith.select %"},
                 {"arith.maxf %", "arith.maximumf %"},
                 {"arith.minf %", "arith.minimumf %"},
                 {"math.abs %", "math.absf %"}}};

static std::string updateNames(StringRef text) {
  std::string updated;
  while (!text.empty()) {
    const auto *renamed = kRenamed.end();
    if (updated.empty() || llvm::isSpace(updated.back()))
      renamed = llvm::find_if(kRenamed, [&](const auto &names) {
        return text.starts_with(names.first);
      });
    bool isOld = renamed != kRenamed.end();
    StringRef taken =
        text.take_front(isOld ? renamed->first.size()
                              : std::max<size_t>(getInertLength(text), 1));
    updated += isOld ? StringRef(renamed->second) : taken;
    text = text.drop_front(taken.size());
  }
  return updated;
}

namespace {
/// Counts the brackets and operators on which the parser would recurse.
class NestingCounter {
public:
  void read(StringRef rest) {
    char c = rest.front();
    if (StringRef("([{<").contains(c)) {
      open.push_back({c, operators});
    } else if (open.empty()) {
      return;
    } else if (StringRef(")]}").contains(c) ||
               (c == '>' && open.back().bracket == '<')) {
      operators = open.pop_back_val().operatorsBefore;
    } else if (c == ',') {
      operators = open.back().operatorsBefore;
    } else if (StringRef("([").contains(open.back().bracket) &&
               (StringRef("+-*").contains(c) || rest.starts_with("div") ||
                rest.starts_with("mod"))) {
      ++operators;
    }
  }

  bool isTooDeep() const { return open.size() > kMaxNesting; }
  bool isTooLong() const { return operators > kMaxOperators; }

private:
  struct Level {
    char bracket;
    unsigned operatorsBefore;
  };
  SmallVector<Level> open;
  unsigned operators = 0;
};
} // namespace

static LogicalResult cleanText(std::string &text, StringRef name,
                               MLIRContext &context) {
  NestingCounter nesting;
  SmallVector<size_t> expansions;
  for (size_t at = 0; at < text.size();) {
    StringRef rest = StringRef(text).substr(at);
    if (size_t length = getInertLength(rest)) {
      at += length;
      continue;
    }
    if (rest.starts_with(kDataLayout))
      blankDataLayout(text, at);
    nesting.read(rest);
    if (rest.starts_with(kExpandShape))
      expansions.push_back(at);
    if (nesting.isTooDeep() || nesting.isTooLong()) {
      StringRef before = StringRef(text).take_front(at);
      InFlightDiagnostic error = emitError(FileLineColLoc::get(
          &context, name, before.count('\n') + 1, at - before.rfind('\n')));
      if (nesting.isTooDeep())
        return error << "expected brackets nested at most " << kMaxNesting
                     << " deep, but found more; flatten the program";
      return error << "expected at most " << kMaxOperators
                   << " operators in an expression, but found more; split it";
    }
    ++at;
  }
  text = updateNames(updateExpansions(text, expansions));
  return success();
}

std::unique_ptr<llvm::MemoryBuffer>
mlir::grid::cleanInput(llvm::MemoryBufferRef input, MLIRContext &context) {
  std::string text;
  if (isBytecode(input)) {
    text = input.getBuffer();
    for (size_t at = text.find(kDataLayout); at != std::string::npos;
         at = text.find(kDataLayout, at + 1))
      blankDataLayout(text, at);
  } else {
    text = decode(input.getBuffer());
    if (failed(cleanText(text, input.getBufferIdentifier(), context)))
      return nullptr;
  }
  // Bytecode must be aligned as strictly as the resources in it.
  auto copy = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      text.size(), input.getBufferIdentifier(), llvm::Align(4096));
  llvm::copy(text, copy->getBufferStart());
  return copy;
}
