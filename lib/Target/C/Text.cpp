//===- Text.cpp - Users' text within C ------------------------------------===//

#include "Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace mlir::grid::target {

std::string toIdentifier(StringRef name) {
  constexpr size_t kLongest = 48;
  std::string identifier;
  for (char letter : name)
    if (llvm::isAlnum(letter))
      identifier += letter;
    else if (!identifier.empty() && identifier.back() != '_')
      identifier += '_';
  identifier = StringRef(identifier).take_front(kLongest).rtrim('_').str();
  return !identifier.empty() && llvm::isAlpha(identifier.front())
             ? identifier
             : "v" + identifier;
}

bool isReserved(StringRef identifier) {
  static const llvm::StringSet<> words(
      llvm::from_range,
      llvm::split(
          "alignas alignof asm auto bool break case char const constexpr "
          "continue "
          "default do double else enum extern false float for goto i386 if "
          "inline "
          "int linux long math_errhandling nullptr register restrict return "
          "short "
          "signed sizeof static static_assert struct switch thread_local true "
          "typedef typeof typeof_unqual union unix unsigned void volatile "
          "while",
          ' '));
  // Macros are in capitals, but for some of <math.h> and of MPI.
  return words.contains(identifier) || identifier.ends_with("_t") ||
         (identifier.size() > 2 && llvm::none_of(identifier, llvm::isLower)) ||
         llvm::any_of(
             std::array{"Grid", "M_", "MPI", "OMPI", "PMPI"},
             [&](StringRef prefix) { return identifier.starts_with(prefix); });
}

// A backslash would join the next line, and so would the trigraph for one.
std::string toComment(StringRef text) {
  std::string comment = "// ";
  for (char letter : text)
    comment +=
        llvm::isPrint(letter) && letter != '\\' && letter != '?' ? letter : '_';
  return comment;
}

std::string quote(StringRef bytes) {
  std::string text = "\"";
  for (unsigned char byte : bytes) {
    if (llvm::isPrint(byte) && !StringRef("\"\\?").contains(byte)) {
      text += byte;
      continue;
    }
    text += '\\';
    for (int shift : {6, 3, 0})
      text += llvm::hexdigit(byte >> shift & 7);
  }
  return text + '"';
}

} // namespace mlir::grid::target
