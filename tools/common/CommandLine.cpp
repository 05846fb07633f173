//===- CommandLine.cpp - The values that options were given ---------------===//

#include "CommandLine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace mlir::grid {

CommandLine::CommandLine(ArrayRef<std::string> given) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  for (const std::string &word : given) {
    words.push_back(word);
    SmallVector<const char *> expanded = {word.c_str()};
    if (word.starts_with('@') &&
        llvm::cl::ExpandResponseFiles(saver, llvm::cl::TokenizeGNUCommandLine,
                                      expanded))
      llvm::append_range(words, expanded);
  }
}

SmallVector<StringRef> CommandLine::getFlagValues(StringRef name) const {
  SmallVector<StringRef> values;
  for (auto [index, word] : llvm::enumerate(words)) {
    StringRef rest = StringRef(word).ltrim('-');
    if (!word.starts_with('-') || !rest.consume_front(name))
      continue;
    if (rest.consume_front("="))
      values.push_back(rest);
    else if (rest.empty() && index + 1 < words.size())
      values.push_back(words[index + 1]);
  }
  return values;
}

/// Removes a pass option's value from the front of `text`, and returns it
/// without its quotes or braces. An unquoted value ends at any of `ends`.
static StringRef takeValue(StringRef &text, StringRef ends) {
  for (StringRef pair : {"''", "\"\"", "{}"}) {
    if (text.consume_front(pair.take_front())) {
      StringRef value;
      std::tie(value, text) = text.split(pair.back());
      return value;
    }
  }
  StringRef value = text.take_front(text.find_first_of(ends));
  text = text.drop_front(value.size());
  return value;
}

/// What follows each `name=` within a word.
static SmallVector<StringRef> findPassOptions(ArrayRef<std::string> words,
                                              StringRef name) {
  std::string key = (name + "=").str();
  SmallVector<StringRef> found;
  for (StringRef word : words)
    for (size_t at = word.find(key); at != StringRef::npos;
         at = word.find(key, at + 1))
      if (at == 0 || StringRef("={ \t\n").contains(word[at - 1]))
        found.push_back(word.drop_front(at + key.size()));
  return found;
}

SmallVector<StringRef> CommandLine::getPassValues(StringRef name) const {
  SmallVector<StringRef> values;
  for (StringRef rest : findPassOptions(words, name))
    values.push_back(takeValue(rest, " \t\n}"));
  return values;
}

SmallVector<StringRef> CommandLine::getPassItems(StringRef name) const {
  SmallVector<StringRef> items;
  for (StringRef rest : findPassOptions(words, name)) {
    do {
      for (StringRef item : llvm::split(takeValue(rest, " \t\n},"), ','))
        items.push_back(item.trim(" '\""));
    } while (rest.consume_front(","));
  }
  return items;
}

SmallVector<StringRef> CommandLine::getResponseFiles() const {
  SmallVector<StringRef> paths;
  for (StringRef word : words)
    if (word.consume_front("@"))
      paths.push_back(word);
  return paths;
}

} // namespace mlir::grid
