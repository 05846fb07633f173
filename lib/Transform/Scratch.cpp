//===- Scratch.cpp - A copy of a function to try a change on --------------===//

#include "Scratch.h"

#include "gridloom/Polyhedral/IntSet.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::grid {

static FlatSymbolRefAttr getMachineName(func::FuncOp function) {
  return function->getAttrOfType<FlatSymbolRefAttr>(GridDialect::kMachineAttr);
}

Scratch::Scratch(func::FuncOp target, func::FuncOp original)
    : target(target), original(original),
      module(cast<ModuleOp>(original->getParentOp()).clone()) {
  Operation *replaced = module->lookupSymbol(original.getSymNameAttr());
  copy = cast<func::FuncOp>(OpBuilder(replaced).clone(*target));
  replaced->erase();
}

/// A loose clone may yet be thrown away, so it never changes a machine.
bool Scratch::mayChange(MachineOp machine) {
  return target == original &&
         llvm::none_of(original->getBlock()->getOps<func::FuncOp>(),
                       [&](func::FuncOp other) {
                         return other != target && getMachine(other) == machine;
                       });
}

void Scratch::commitMachine() {
  MachineOp wanted = getMachine(copy);
  if (!wanted)
    return;
  SymbolTable symbols(original->getParentOp());
  if (FlatSymbolRefAttr name = getMachineName(target)) {
    auto current = symbols.lookup<MachineOp>(name.getAttr());
    MachineOp::Properties fields = wanted.getProperties();
    fields.setSymName(name.getAttr());
    if (current.getProperties() == fields)
      return;
    if (mayChange(current)) {
      current.getProperties() = fields;
      return;
    }
  }
  StringAttr name = symbols.insert(wanted.clone(), original->getIterator());
  target->setAttr(GridDialect::kMachineAttr, FlatSymbolRefAttr::get(name));
}

void Scratch::commit() {
  SymbolTable symbols(original->getParentOp());
  for (auto global : module->getOps<memref::GlobalOp>()) {
    // One that was there may have got data in place of what was elided.
    if (auto old = symbols.lookup<memref::GlobalOp>(global.getSymNameAttr()))
      old.getProperties() = global.getProperties();
    else
      symbols.insert(global.clone(), original->getIterator());
  }
  commitMachine();
  if (FlatSymbolRefAttr name = getMachineName(target))
    copy->setAttr(GridDialect::kMachineAttr, name);
  target.getProperties() = copy.getProperties();
  target->setDiscardableAttrs(copy->getDiscardableAttrDictionary());
  target.getBody().takeBody(copy.getBody());
}

/// `transform.alternatives` tries each region on a clone of its scope that lies
/// in no module. For such a function this finds the one that was cloned.
static func::FuncOp findOriginal(func::FuncOp function, Operation *root) {
  if (function->getParentOp())
    return function;
  func::FuncOp original;
  root->walk([&](func::FuncOp each) {
    if (each.getName() == function.getName() &&
        each.getLoc() == function.getLoc())
      original = each;
  });
  return original;
}

static LogicalResult checkStage(func::FuncOp function, Stage first,
                                Stage last) {
  Stage stage = getStage(function);
  if (stage < first)
    return emitError(function.getLoc(), "expected a function in normal form, "
                                        "but this is a source; apply "
                                        "'transform.grid.lower ... to normal' "
                                        "first");
  if (stage > last)
    return emitError(function.getLoc(),
                     "expected a function that is at most in the ")
           << getStageName(last) << " stage, but this one is in the "
           << getStageName(stage) << " stage; apply this op earlier";
  return success();
}

static LogicalResult runOnScratch(Operation *target, Operation *root,
                                  const Accepted &accepted, Step step) {
  if (!llvm::is_contained(accepted.names, target->getName().getStringRef()))
    return emitError(target->getLoc(), "expected a handle to '")
           << llvm::join(accepted.names, "' or '") << "', but found '"
           << target->getName() << "'";
  auto function = dyn_cast<func::FuncOp>(target);
  if (!function)
    function = target->getParentOfType<func::FuncOp>();
  func::FuncOp original = function ? findOriginal(function, root) : nullptr;
  if (!original || function.isExternal() ||
      !isa_and_present<ModuleOp>(original->getParentOp()))
    return emitError(target->getLoc(),
                     "expected a function with a body, in a module");
  Scratch scratch(function, original);
  if (failed(checkStage(scratch.getCopy(), accepted.first, accepted.last)))
    return failure();
  return reportSetErrors(target->getLoc(), [&] { return step(scratch); });
}

DiagnosedSilenceableFailure attempt(Operation *op, Operation *target,
                                    Operation *root, const Accepted &accepted,
                                    Step step) {
  SmallVector<Diagnostic> errors;
  ScopedDiagnosticHandler keepErrors(op->getContext(), [&](Diagnostic &each) {
    if (each.getSeverity() != DiagnosticSeverity::Error)
      return failure();
    errors.push_back(std::move(each));
    errors.back().attachNote(op->getLoc()) << "while applying this transform";
    return success();
  });
  if (succeeded(runOnScratch(target, root, accepted, step)))
    return DiagnosedSilenceableFailure::success();
  return DiagnosedSilenceableFailure::silenceableFailure(std::move(errors));
}

} // namespace mlir::grid
