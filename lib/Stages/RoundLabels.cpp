//===- RoundLabels.cpp - What each round does, in words -------------------===//

#include "RoundLabels.h"

#include "gridloom/Analysis/Breakdown.h"
#include "gridloom/Dialect/Program.h"

#include "llvm/ADT/StringExtras.h"

namespace mlir::grid {

static void label(RoundOp round) {
  constexpr size_t kMostListed = 3;
  SmallVector<std::string> parts;
  auto add = [&](std::string part) {
    if (!llvm::is_contained(parts, part))
      parts.push_back(std::move(part));
  };
  round.walk([&](Operation *op) {
    if (auto local = dyn_cast<LocalOp>(op);
        local && llvm::any_of(op->getUses(), mayWrite))
      add("compute " + getName(local.getBuffer()));
    if (auto send = dyn_cast<SendOp>(op)) {
      Breakdown::Op transfer = identifySend(send);
      add(transfer.kind + " of " + transfer.array);
    }
  });
  if (parts.size() > kMostListed + 1) {
    parts[kMostListed] =
        "and " + std::to_string(parts.size() - kMostListed) + " more";
    parts.truncate(kMostListed + 1);
  }
  if (!parts.empty())
    round.setLabel(llvm::join(parts, ", "));
}

void labelRounds(func::FuncOp function) {
  function.walk<WalkOrder::PreOrder>([](RoundOp round) {
    if (!round.getLabel())
      label(round);
    return WalkResult::skip();
  });
}

} // namespace mlir::grid
