//===- Outputs.h - Files that appear whole or not at all --------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_COMMON_OUTPUTS_H
#define GRIDLOOM_TOOLS_COMMON_OUTPUTS_H

#include "Inputs.h"
#include "Interrupts.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <map>
#include <string>

namespace mlir::grid {

/// The files of one run. Each is written under a temporary name, and `commit`
/// renames them all. Without that, nothing is left behind, even after an
/// interrupt. None may be one of the run's inputs.
class Outputs {
public:
  explicit Outputs(Inputs inputs) : inputs(std::move(inputs)) {}
  Outputs(const Outputs &) = delete;
  Outputs &operator=(const Outputs &) = delete;
  ~Outputs();

  /// Makes a directory that can be written in, with its parents.
  llvm::Error addDirectory(StringRef path);

  /// Claims `path`, and fails now if it cannot be written.
  llvm::Error addFile(StringRef path);

  /// Adds those of `paths` that are not empty.
  llvm::Error addFiles(ArrayRef<StringRef> paths);

  /// Claims `path` for a library or a child process, which writes it itself.
  llvm::Error reserve(StringRef path);

  /// The same for the files in `directory` whose names match the regular
  /// expression `pattern`, and for all within the folders that do.
  llvm::Error reserveMatching(StringRef directory, StringRef pattern);

  /// The stream of a file that was added. It stays open until `commit`.
  llvm::Expected<raw_ostream &> open(StringRef path);

  /// Gives `print` the stream of a file that was added.
  llvm::Error write(StringRef path, function_ref<void(raw_ostream &)> print);

  llvm::Error commit();

  /// Whether a file is a device that could be a terminal.
  bool mayUseTerminal() const;

private:
  struct File {
    /// The path without symbolic links, so that renaming keeps them.
    std::string target;
    /// Empty for a device or a pipe, which must be written in place.
    std::string temporary;
    std::unique_ptr<llvm::raw_fd_ostream> stream;

    std::error_code close();
  };

  /// Returns `path` with symbolic links resolved. Fails if it is an input, or
  /// is already claimed.
  llvm::Expected<std::string> claim(StringRef path);

  /// Removes what is not committed. Safe in a signal handler.
  void discard() const;

  Inputs inputs;
  llvm::StringSet<> claimed;
  std::map<std::string, File> files;
  /// The directories that this run created, innermost first.
  SmallVector<std::string> directories;
  InterruptCleanup cleanup{[this] { discard(); }};
};

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_COMMON_OUTPUTS_H
