//===- Listings.cpp - The source and the mapped loops, as lines -----------===//

#include "Listings.h"

#include "gridloom/Report/Page.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/AsmState.h"
#include "llvm/ADT/StringExtras.h"

namespace json = llvm::json;

namespace mlir::grid {

static constexpr size_t kMaxLineBytes = 500;
static constexpr size_t kMaxLines = 3000;
static constexpr size_t kMaxListingBytes = 250'000;

std::string shorten(StringRef text, size_t bytes) {
  if (text.size() <= bytes)
    return toUtf8(text);
  // A character is not cut in two.
  while (bytes > 0 && (text[bytes] & 0xc0) == 0x80)
    --bytes;
  return toUtf8(text.take_front(bytes)) + "…";
}

/// As many lines of `text` as fit, from the one numbered `first`.
static json::Array takeLines(StringRef text, size_t first) {
  json::Array lines;
  size_t bytes = 0;
  for (size_t number = 1;
       !text.empty() && lines.size() < kMaxLines && bytes < kMaxListingBytes;
       ++number) {
    StringRef line;
    std::tie(line, text) = text.split('\n');
    if (number < first)
      continue;
    std::string shown = shorten(line, kMaxLineBytes);
    // An escape takes up to six bytes of the page.
    for (char c : shown)
      bytes += llvm::isPrint(c) && !StringRef("<\"\\").contains(c) ? 1 : 6;
    lines.push_back(std::move(shown));
  }
  return lines;
}

static size_t countLines(StringRef text) {
  return text.count('\n') + (text.ends_with("\n") ? 0 : 1);
}

static unsigned getLineIn(StringRef file, Operation *op) {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  return place && place.getFilename() == file ? place.getLine() : 0;
}

json::Value listSource(llvm::MemoryBufferRef input, func::FuncOp function) {
  if (isBytecode(input) || input.getBuffer().empty())
    return nullptr;
  size_t total = countLines(input.getBuffer());
  size_t first = 1;
  json::Array lines = takeLines(input.getBuffer(), first);
  if (lines.size() < total) {
    first = std::clamp<size_t>(getLineIn(input.getBufferIdentifier(), function),
                               1, total);
    lines = takeLines(input.getBuffer(), first);
  }
  return json::Object{
      {"first", first}, {"total", total}, {"lines", std::move(lines)}};
}

json::Value listLoops(func::FuncOp function, StringRef input) {
  std::string text;
  llvm::raw_string_ostream os(text);
  AsmState::LocationMap positions;
  AsmState state(function,
                 OpPrintingFlags()
                     .useLocalScope()
                     .printNameLocAsPrefix()
                     .elideLargeElementsAttrs(),
                 &positions);
  function->print(os, state);

  json::Array lines = takeLines(text, 1);
  std::vector<unsigned> origins(lines.size());
  for (auto [op, position] : positions)
    if (position.first - 1 < origins.size())
      origins[position.first - 1] = getLineIn(input, op);
  return json::Object{{"first", 1},
                      {"total", countLines(text)},
                      {"lines", std::move(lines)},
                      {"origins", origins}};
}

} // namespace mlir::grid
