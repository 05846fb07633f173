//===- Job.cpp - What a run does on any machine ---------------------------===//

#include "Job.h"

#include "gridloom/Data/Npy.h"
#include "gridloom/Dialect/Distribution.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Simulator/Communicator.h"

#include "llvm/Support/Path.h"

namespace mlir::grid {

void Job::keepReference() {
  if (!options.check || source)
    return;
  if (ReferenceRun::isSequential(function))
    reference.emplace(function);
  else
    check.verdict = Check::Verdict::NoSequentialRun;
}

SeededData Job::getSeededData() {
  SeededData seeded;
  for (BlockArgument argument : function.getArguments())
    if (arguments.isSeeded(argument))
      seeded.inputs.push_back({getName(argument), getIdentifier(argument)});
  if (hasSeededConstants)
    seeded.inputs.push_back({"the elided constants", "constants"});
  return seeded;
}

LogicalResult Job::prepareArrays() {
  if (source) {
    reference = ReferenceRun::fromSource(source, function);
    if (!reference)
      return failure();
  }
  // The first rank gathers arrays to check or write them, and holds all stores.
  bool isShared = options.communicator && !options.check &&
                  options.outputDirectory.empty() && !hasStores(function);
  if (failed(
          checkLoadable(function, isShared ? options.communicator->size : 1)))
    return failure();
  if (options.outputDirectory.empty() || !isLeader(options.communicator))
    return success();
  for (BlockArgument argument : function.getArguments()) {
    if (!isa<MemRefType>(argument.getType()))
      continue;
    SmallString<128> path(options.outputDirectory);
    llvm::sys::path::append(path, getIdentifier(argument) + ".npy");
    if (failed(diagnose(outputs.addFile(path))))
      return failure();
    arrayPaths[argument.getArgNumber()] = path.str();
  }
  return success();
}

LogicalResult
Job::execute(function_ref<LogicalResult(const ArgumentAccess &)> simulate) {
  FailureOr<SmallVector<HostArray>> values = arguments.loadScalars(function);
  auto read = [&](BlockArgument argument, int64_t first, int64_t count) {
    return arguments.read(argument, first, count);
  };
  auto write = [&](BlockArgument argument, HostArray array) {
    status.set("writing");
    if (Type flat = getSourceType(argument); flat != argument.getType())
      array.shape.assign(cast<ShapedType>(flat).getShape());
    auto path = arrayPaths.find(argument.getArgNumber());
    if (path != arrayPaths.end() &&
        failed(diagnose(outputs.write(path->second, [&](raw_ostream &os) {
          writeNpy(os, array, arguments.isUnsigned(argument));
        }))))
      return failure();
    if (reference)
      (*values)[argument.getArgNumber()] = std::move(array);
    return success();
  };
  ArgumentAccess access{read, write};
  if (!reference && options.outputDirectory.empty())
    access.write = nullptr;
  // The simulator goes first, since its errors say more.
  if (failed(values))
    return failure();
  if (failed(simulate(access))) {
    for (BlockArgument argument : function.getArguments())
      if (arguments.isSeeded(argument) &&
          Distribution::of(function, argument.getArgNumber()).range)
        return emitWarning(argument.getLoc(), getName(argument))
               << " has seeded integers, which may not suit the program; pass "
                  "your own with --arg";
    return failure();
  }
  if (!reference || !isLeader(options.communicator))
    return success();

  status.set("checking");
  FailureOr<Check> outcome = reference->check(
      function, arguments, *values, options.compile.search.reassociate);
  if (failed(outcome))
    return failure();
  check = std::move(*outcome);
  isWrong |= check.verdict == Check::Verdict::Mismatch;
  return success();
}

} // namespace mlir::grid
