//===- CompileOptions.cpp - The values of options, from text --------------===//

#include "gridloom/Passes/Pipeline.h"

#include "llvm/ADT/StringSwitch.h"

#include <cmath>

namespace mlir::grid {

static llvm::Error expected(const Twine &what, StringRef found) {
  return llvm::createStringError("expected " + what + ", but found '" + found +
                                 "'");
}

llvm::Error CompileOptions::setGrid(StringRef text) {
  isGridAutomatic = text.trim().equals_insensitive("auto");
  if (text.empty() || isGridAutomatic)
    return llvm::Error::success();
  return Geometry::parse(text).moveInto(grid);
}

llvm::Error CompileOptions::setMemory(StringRef size) {
  if (size.empty())
    return llvm::Error::success();
  return Capacity::parse(size).moveInto(memory);
}

llvm::Error CompileOptions::setAlgorithms(StringRef text) {
  if (text.empty())
    return llvm::Error::success();
  return NamedAlgorithm::parse(text).moveInto(search.algorithms);
}

llvm::Error CompileOptions::setMachine(StringRef nameOrPath,
                                       ArrayRef<std::string> settings) {
  if (nameOrPath.empty() && settings.empty())
    return llvm::Error::success();
  isMachineImplied = nameOrPath.empty();
  return MachineFile::load(isMachineImplied ? "spatial" : nameOrPath, settings)
      .moveInto(machine);
}

llvm::Error CompileOptions::setObjective(StringRef name) {
  if (name.empty())
    return llvm::Error::success();
  objective = symbolizeObjective(name.trim().lower());
  if (!objective)
    return expected(
        "the objective energy-steps, energy, depth, wire-depth or steps", name);
  return llvm::Error::success();
}

llvm::Error CompileOptions::setEffort(StringRef number) {
  constexpr int kMaxEffort = 1000;
  if (!number.empty() &&
      (number.trim().getAsDouble(search.effort) || std::isnan(search.effort) ||
       search.effort < 0 || search.effort > kMaxEffort))
    return expected("an effort from 0 to " + Twine(kMaxEffort), number);
  return llvm::Error::success();
}

llvm::Error CompileOptions::setStrategy(StringRef name) {
  if (name.empty())
    return llvm::Error::success();
  return parseStrategy(name).moveInto(search.steering.strategy);
}

llvm::Error CompileOptions::setSeed(StringRef number) {
  if (!number.empty() && number.trim().getAsInteger(10, search.steering.seed))
    return expected("a seed that is a whole number, from 0", number);
  return llvm::Error::success();
}

llvm::Error CompileOptions::setBudget(StringRef number) {
  constexpr int64_t kMaxBudget = 1'000'000'000;
  if (number.empty())
    return llvm::Error::success();
  int64_t &budget = search.steering.budget.emplace();
  if (number.trim().getAsInteger(10, budget) || budget < 1 ||
      budget > kMaxBudget)
    return expected("a budget of 1 to " + Twine(kMaxBudget) + " tilings",
                    number);
  return llvm::Error::success();
}

llvm::Error CompileOptions::setKeep(StringRef name) {
  if (name.empty())
    return llvm::Error::success();
  std::optional<Keep> keep =
      llvm::StringSwitch<std::optional<Keep>>(name.trim())
          .CaseLower("anywhere", Keep::Anywhere)
          .CaseLower("stores", Keep::Stores)
          .CaseLower("nowhere", Keep::Nowhere)
          .Default(std::nullopt);
  if (!keep)
    return expected("anywhere, stores or nowhere, as the place to keep data",
                    name);
  search.keep = *keep;
  return llvm::Error::success();
}

LogicalResult reportOptions(Location location, llvm::Error error) {
  bool isFine = !error;
  llvm::handleAllErrors(
      std::move(error),
      [&](const MachineFileError &mistake) {
        const llvm::SMDiagnostic &at = mistake.diagnostic;
        emitError(FileLineColLoc::get(location.getContext(), at.getFilename(),
                                      at.getLineNo(), at.getColumnNo() + 1),
                  at.getMessage());
      },
      [&](const llvm::ErrorInfoBase &other) {
        emitError(location, other.message());
      });
  return success(isFine);
}

} // namespace mlir::grid
