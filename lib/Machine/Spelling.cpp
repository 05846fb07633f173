//===- Spelling.cpp - Text as people type and save it ---------------------===//

#include "gridloom/Machine/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace mlir::grid {

static bool consumeSeparator(StringRef &text) {
  // 1,024 is meant as one number, and must not pass for 1x24.
  if (text.size() > 2 && text.starts_with(",0") && llvm::isDigit(text[2]))
    return false;
  return llvm::any_of(ArrayRef<StringRef>{"x", "X", "×", "*", ","},
                      [&](StringRef sign) { return text.consume_front(sign); });
}

std::optional<SmallVector<int64_t>> parseExtents(StringRef text) {
  text = text.trim();
  if ((text.starts_with("(") && text.ends_with(")")) ||
      (text.starts_with("[") && text.ends_with("]"))) {
    text = text.drop_front().drop_back().rtrim();
    text.consume_back(",");
  }
  SmallVector<int64_t> extents;
  do {
    text = text.ltrim();
    if (text.starts_with("-") ||
        text.consumeInteger(10, extents.emplace_back()))
      return std::nullopt;
    text = text.ltrim();
  } while (consumeSeparator(text));
  return text.empty() ? std::optional(extents) : std::nullopt;
}

std::string decodeText(StringRef bytes) {
  std::string text;
  ArrayRef<char> units(bytes.data(), bytes.size());
  if (llvm::hasUTF16ByteOrderMark(units) &&
      llvm::convertUTF16ToUTF8String(units, text))
    return text;
  bytes.consume_front("\xEF\xBB\xBF");
  return bytes.str();
}

bool isBinary(StringRef bytes) {
  std::string decoded = decodeText(bytes);
  StringRef text = decoded;
  // Only the first character must be UTF-8, since a later comment may be in an
  // older encoding.
  if (!text.empty() &&
      !llvm::isLegalUTF8Sequence(text.bytes_begin(), text.bytes_end()))
    return true;
  return llvm::any_of(text, [](char c) {
    return llvm::isASCII(c) && !llvm::isPrint(c) && !llvm::isSpace(c);
  });
}

} // namespace mlir::grid
