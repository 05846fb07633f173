//===- CoreRun.cpp - One run on a single core -----------------------------===//

#include "Job.h"

#include "gridloom/Dialect/Opcode.h"
#include "gridloom/Simulator/Core.h"

namespace mlir::grid {

static LogicalResult emitText(Job &job, CoreOp code,
                              ArrayRef<HostArray> scalars) {
  if (!code.getOps<SteerOp>().empty())
    return job.function.emitError("--emit writes straight-line code, but ")
           << core::kSteersByData << "; sort with --algorithm=bitonic, or see "
           << "the IR with grid-opt --grid-map=machine=single-core";
  return job.diagnose(job.outputs.write(job.options.emit, [&](raw_ostream &os) {
    core::printText(os, code, scalars);
  }));
}

static FailureOr<SmallVector<HostArray>> readAll(func::FuncOp function,
                                                 const ArgumentAccess &access) {
  SmallVector<HostArray> values;
  for (BlockArgument argument : function.getArguments()) {
    auto array = dyn_cast<ShapedType>(argument.getType());
    ArrayRef<int64_t> shape = array ? array.getShape() : ArrayRef<int64_t>();
    FailureOr<HostArray> value =
        access.read(argument, 0, ShapedType::getNumElements(shape));
    if (failed(value))
      return failure();
    value->shape.assign(shape.begin(), shape.end());
    values.push_back(std::move(*value));
  }
  return values;
}

FailureOr<CoreReport> runOnCore(Job &job) {
  const RunOptions &options = job.options;
  if (!options.trace.empty() || !options.timeline.empty() ||
      !options.html.empty())
    return job.function.emitError(
        "--trace, --timeline and --html show messages, and a single core sends "
        "none; --emit writes its code");
  if (!options.emitC.empty())
    return job.function.emitError(
        "--emit-c writes a message program, and a single core sends no "
        "messages; use --grid=1x1 for C that runs on one processor");
  job.keepReference();
  job.status.set("searching");
  if (failed(compile(job.function, options.compile)) ||
      failed(job.prepareArrays()))
    return failure();
  CoreOp code = core::getCode(job.function);
  FailureOr<SmallVector<HostArray>> scalars =
      job.arguments.loadScalars(job.function);
  if (failed(scalars) ||
      (!options.emit.empty() && failed(emitText(job, code, *scalars))))
    return failure();

  job.status.set("analysing");
  CoreReport report = CoreReport::get(code, *scalars);
  auto simulate = [&](const ArgumentAccess &access) {
    job.status.set("simulating");
    FailureOr<SmallVector<HostArray>> values = readAll(job.function, access);
    if (succeeded(values))
      report.simulation = core::simulate(code, *values);
    if (!report.simulation)
      return failure();
    for (auto [argument, value] :
         llvm::zip_equal(job.function.getArguments(), *values))
      if (access.write && failed(access.write(argument, std::move(value))))
        return failure();
    return success();
  };
  if (options.simulate && failed(job.execute(simulate)))
    return failure();
  if (report.analysis.figures && report.simulation)
    job.isWrong |= !job.agree(*report.analysis.figures, *report.simulation);
  if (report.simulation && !report.analysis.figures)
    report.seeded = job.getSeededData();
  report.check = job.check;
  return report;
}

} // namespace mlir::grid
