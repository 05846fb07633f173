//===- CommandLine.h - The values that options were given -------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_COMMON_COMMANDLINE_H
#define GRIDLOOM_TOOLS_COMMON_COMMANDLINE_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace mlir::grid {

/// Finds the values of options without a full parse. A tool that forwards its
/// options to MLIR or to another tool does not know them all.
class CommandLine {
public:
  /// Keeps each `@FILE`, and inserts the words of that file after it.
  explicit CommandLine(ArrayRef<std::string> given);
  CommandLine(int argc, char **argv)
      : CommandLine(std::vector<std::string>(argv + 1, argv + argc)) {}

  /// Each value of `--name=VALUE` or `--name VALUE`.
  SmallVector<StringRef> getFlagValues(StringRef name) const;

  /// Each value of `name=VALUE` among the options of a pass or in a pipeline.
  SmallVector<StringRef> getPassValues(StringRef name) const;

  /// The same for an option that is a list, item by item.
  SmallVector<StringRef> getPassItems(StringRef name) const;

  /// The FILE of each `@FILE`.
  SmallVector<StringRef> getResponseFiles() const;

private:
  std::vector<std::string> words;
};

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_COMMON_COMMANDLINE_H
