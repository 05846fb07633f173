//===- Layout.cpp - What the reports of both machines share ---------------===//

#include "Layout.h"

#include "llvm/ADT/StringExtras.h"

namespace mlir::grid {

std::string fit(StringRef text, size_t width) {
  std::string line = text.size() <= width
                         ? text.str()
                         : (text.take_front(width - 3) + "...").str();
  std::ranges::replace_if(
      line, [](char c) { return llvm::isASCII(c) && !llvm::isPrint(c); }, ' ');
  return toUtf8(line);
}

Lines wrap(StringRef label, StringRef text, size_t limit) {
  size_t width = kColumns - label.size();
  Lines lines;
  do {
    size_t end = text.size();
    if (end > width && lines.size() + 1 < limit)
      end = std::min(width, text.rfind(' ', width + 1));
    lines.push_back(
        (lines.empty() ? label.str() : std::string(label.size(), ' ')) +
        fit(text.take_front(end), width));
    text = text.drop_front(end).ltrim();
  } while (!text.empty());
  return lines;
}

void printLines(raw_ostream &os, const Lines &lines) {
  for (StringRef line : lines)
    os << line << '\n';
}

} // namespace mlir::grid
