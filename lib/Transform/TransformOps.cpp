//===- TransformOps.cpp - Syntax, verifiers and effects -------------------===//

#include "TransformOps.h"

#include "gridloom/Passes/Passes.h"
#include "gridloom/Transform/Extension.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::grid;

/// Takes `2` as well as `2.0`, as the command line does.
static ParseResult parseEffort(OpAsmParser &parser, FloatAttr &effort) {
  int64_t whole = 0;
  double value = 0;
  OptionalParseResult isWhole = parser.parseOptionalInteger(whole);
  if (failed(isWhole.has_value() ? *isWhole : parser.parseFloat(value)))
    return failure();
  effort = parser.getBuilder().getF64FloatAttr(
      isWhole.has_value() ? static_cast<double>(whole) : value);
  return success();
}

static void printEffort(OpAsmPrinter &printer, Operation *, FloatAttr effort) {
  printer.printFloat(effort.getValue());
}

static ParseResult parseMemory(OpAsmParser &parser, Attribute &memory) {
  grid::Capacity capacity;
  if (grid::parseCapacity(parser, capacity))
    return failure();
  memory = grid::toAttribute(parser.getContext(), capacity);
  return success();
}

static void printMemory(OpAsmPrinter &printer, Operation *, Attribute memory) {
  if (std::optional<grid::Capacity> capacity = grid::toCapacity(memory))
    grid::printCapacity(printer, *capacity);
}

#include "gridloom/Transform/TargetStage.cpp.inc"

#define GET_OP_CLASSES
#include "gridloom/Transform/TransformOps.cpp.inc"

namespace mlir::grid {

llvm::Expected<CompileOptions> getOptions(SetMachineOp op) {
  CompileOptions options{.grid = Geometry{op.getGrid()[0], op.getGrid()[1]},
                         .memory = toCapacity(op.getMemoryAttr())};
  if (llvm::Error error = options.setMachine(op.getKind().value_or("")))
    return error;
  return options;
}

llvm::Expected<CompileOptions> getOptions(SearchOp op) {
  CompileOptions options{.search = {.reassociate = op.getReassociate()}};
  SmallString<16> effort;
  if (op.getEffort())
    op.getEffort()->toString(effort);
  if (llvm::Error error = options.setEffort(effort))
    return error;
  if (llvm::Error error = options.setObjective(op.getObjective().value_or("")))
    return error;
  return options;
}

LogicalResult SetMachineOp::verify() {
  if (std::optional<Capacity> memory = toCapacity(getMemoryAttr());
      memory && memory->amount < 1)
    return emitOpError("expects a positive memory, but has ")
           << memory->describe();
  // A script is valid whatever files there are, so those wait until it runs.
  llvm::Error error = Geometry{getGrid()[0], getGrid()[1]}.validate();
  if (StringRef kind = getKind().value_or("");
      !error && !kind.empty() && !MachineFile::isPath(kind))
    error = Preset::find(kind).takeError();
  return reportOptions(getLoc(), std::move(error));
}

LogicalResult SearchOp::verify() {
  return reportOptions(getLoc(), getOptions(*this).takeError());
}

LogicalResult SetMappingOp::verify() {
  if (!isa<MappingAttr, StringAttr>(getMapping()))
    return emitOpError("expects a #grid.mapping or a string, but has ")
           << getMapping();
  return success();
}

LogicalResult GetCostOp::verify() {
  if (getNames().size() != getFigures().size())
    return emitOpError("expects a result for each of its ")
           << getNames().size() << " names, but has " << getFigures().size();
  const auto figures = Figures().getNamed();
  auto known = llvm::make_first_range(figures);
  for (StringRef name : getNames().getAsValueRange<StringAttr>())
    if (!llvm::is_contained(known, name))
      return emitOpError(
          llvm::formatv("knows no figure '{0}'; name one of {1}", name, known));
  return success();
}

using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;

static void recordsChoice(Operation *op, Effects &effects) {
  transform::onlyReadsHandle(op->getOpOperands(), effects);
  transform::modifiesPayload(effects);
}

void SetMachineOp::getEffects(Effects &effects) {
  recordsChoice(*this, effects);
}

void SetLayoutOp::getEffects(Effects &effects) {
  recordsChoice(*this, effects);
}

void SetResidenceOp::getEffects(Effects &effects) {
  recordsChoice(*this, effects);
}

void SetGroupOp::getEffects(Effects &effects) { recordsChoice(*this, effects); }

void SetMappingOp::getEffects(Effects &effects) {
  recordsChoice(*this, effects);
}

/// No dialect may be loaded while passes run, so this loads what the stages
/// create beforehand, as a pass manager would for them.
static void loadCreatedDialects(MLIRContext *context) {
  DialectRegistry created;
  createNormalize()->getDependentDialects(created);
  for (StringRef name : created.getDialectNames())
    context->getOrLoadDialect(name);
}

namespace {
struct Extension : transform::TransformDialectExtension<Extension> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Extension)

  void init() {
    declareDependentDialect<GridDialect>();
    addCustomInitializationStep(loadCreatedDialects);
    registerTransformOps<
#define GET_OP_LIST
#include "gridloom/Transform/TransformOps.cpp.inc"
        >();
  }
};
} // namespace

void registerTransformExtension(DialectRegistry &registry) {
  registry.addExtensions<Extension>();
}

} // namespace mlir::grid
