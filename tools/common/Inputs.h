//===- Inputs.h - The files that a run reads --------------------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_COMMON_INPUTS_H
#define GRIDLOOM_TOOLS_COMMON_INPUTS_H

#include "CommandLine.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem/UniqueID.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>

namespace mlir::grid {

/// The files that no output may replace. They are identified by device and
/// inode, so links and other spellings of a path are recognised.
class Inputs {
public:
  /// Adds the program at `source`, which may be `-`, and every file that an
  /// option in `command` names to be read.
  void add(StringRef source, const CommandLine &command);

  /// `role` describes the file in errors, as in "the machine file".
  void addFile(StringRef path, StringLiteral role);
  void addMachine(StringRef nameOrPath);
  /// The files that hold the weights of a model.
  void addData(ArrayRef<std::string> paths);

  /// The role of the file at `path`, if it is an input.
  std::optional<StringRef> findRole(StringRef path) const;

private:
  std::map<llvm::sys::fs::UniqueID, StringRef> roles;
};

/// Whether a value of `--arg` is the path of a file.
bool isArrayFile(StringRef value);

/// Reads a program from `path`, which may be `-`, as UTF-8 or as bytecode.
/// Refuses any other binary file, whose bytes a parser would quote.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readSource(StringRef path);

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_COMMON_INPUTS_H
