//===- Arguments.h - The values that a run starts from ----------*- C++ -*-===//

#ifndef GRIDLOOM_TOOLS_GRID_RUN_ARGUMENTS_H
#define GRIDLOOM_TOOLS_GRID_RUN_ARGUMENTS_H

#include "Options.h"
#include "gridloom/Data/HostArray.h"
#include "gridloom/Frontend/Input.h"

#include "llvm/Support/MemoryBuffer.h"

namespace mlir::grid {

/// What `--arg` says about a function. An array's data is neither read nor
/// generated until `load`.
class Arguments {
public:
  /// Checks each of `given` against its argument. Unless `checksData`, only the
  /// header of an array's file is checked.
  static FailureOr<Arguments>
  parse(func::FuncOp function, ArrayRef<GivenArgument> given, bool checksData);

  /// The integers and extents that specialise the function.
  const ArgumentFacts &getFacts() const { return facts; }

  /// The first `count` arguments of the compiled function: what was given, and
  /// seeded data for the rest. Each call gives the same values, so no copy of
  /// them need be kept.
  FailureOr<SmallVector<HostArray>> load(func::FuncOp function, unsigned count,
                                         bool hasArrays = true) const;

  /// Reads `count` words of `argument`, starting at word `first`.
  FailureOr<HostArray> read(BlockArgument argument, int64_t first,
                            int64_t count) const;

  /// All arguments, but each array is empty.
  FailureOr<SmallVector<HostArray>> loadScalars(func::FuncOp function) const {
    return load(function, function.getNumArguments(), /*hasArrays=*/false);
  }

  /// Whether neither the user nor the IR gives it a value.
  bool isSeeded(BlockArgument argument) const;

  /// Whether it came from a file of unsigned integers, or is marked as such.
  bool isUnsigned(BlockArgument argument) const;

private:
  llvm::Error add(BlockArgument argument, StringRef value);
  llvm::Error addFile(BlockArgument argument, StringRef path);
  llvm::Error addShape(BlockArgument argument, ArrayRef<int64_t> shape);
  llvm::Error addScalar(BlockArgument argument,
                        llvm::Expected<HostArray> scalar);

  bool checksData = false;
  ArgumentFacts facts;
  std::map<unsigned, HostArray> scalars;
  std::map<unsigned, std::unique_ptr<llvm::MemoryBuffer>> files;
  DenseSet<unsigned> unsignedFiles;
};

/// Whether any of `given` is a file of floats.
bool hasFloatFile(ArrayRef<GivenArgument> given);

/// Fails unless the arguments of a compiled function can be held in memory by
/// that many processes, each with an equal part.
LogicalResult checkLoadable(func::FuncOp function, unsigned processes);

} // namespace mlir::grid

#endif // GRIDLOOM_TOOLS_GRID_RUN_ARGUMENTS_H
