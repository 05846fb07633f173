//===- MachineFile.h - Machines from YAML, and the presets ------*- C++ -*-===//

#ifndef GRIDLOOM_MACHINE_MACHINEFILE_H
#define GRIDLOOM_MACHINE_MACHINEFILE_H

#include "gridloom/Machine/Description.h"

#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::grid {

/// A mistake at a line and column of a machine file.
class MachineFileError : public llvm::ErrorInfo<MachineFileError> {
public:
  static char ID; // NOLINT(readability-identifier-naming)

  explicit MachineFileError(llvm::SMDiagnostic diagnostic)
      : diagnostic(std::move(diagnostic)) {}

  void log(raw_ostream &os) const override;
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  llvm::SMDiagnostic diagnostic;
};

/// What a file in the format of docs/machines.md says.
struct MachineFile {
  static constexpr size_t kMaxBytes = size_t{1} << 16;

  /// Fails with a `MachineFileError`. Each of `settings`, such as
  /// `stores.buffer.capacity=64KB`, changes one field of the file.
  static llvm::Expected<MachineFile> parse(llvm::MemoryBufferRef file,
                                           ArrayRef<std::string> settings = {});
  /// Reads the preset of that name, or else the file at that path.
  static llvm::Expected<MachineFile> load(StringRef nameOrPath,
                                          ArrayRef<std::string> settings = {});

  /// Whether `name` starts with a key of a machine, as a setting does.
  static bool isField(StringRef name);

  /// Whether `text` has a dot or a slash, which no preset's name has.
  static bool isPath(StringRef text) {
    return text.find_first_of("./") != StringRef::npos;
  }

  Description machine;
  /// Whether the file gives the grid. If not, `machine.grid` is meaningless.
  bool hasGrid = false;
  /// Whether it is one core with a passive memory, and so has no description.
  bool isSingleCore = false;
  std::string summary;
};

/// A machine file that is part of the program.
struct Preset {
  /// In the order of their names.
  static SmallVector<Preset, 0> getAll();
  /// Fails with a list of the presets.
  static llvm::Expected<Preset> find(StringRef name);

  llvm::Expected<MachineFile> read(ArrayRef<std::string> settings = {}) const;

  StringRef name;
  StringRef text;
};

} // namespace mlir::grid

#endif // GRIDLOOM_MACHINE_MACHINEFILE_H
