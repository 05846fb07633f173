//===- Chain.h - A chain of messages, in bounded memory ---------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_CHAIN_H
#define GRIDLOOM_LIB_ANALYSIS_COST_CHAIN_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <vector>

namespace mlir::grid::cost {

/// Consecutive messages of a chain that have one cause, which is the index of
/// an op of the breakdown. The first leaves node `from`, and the last reaches
/// `to`.
struct Run {
  unsigned cause;
  int64_t messages;
  uint32_t from;
  uint32_t to;
};

/// Messages, each of which leaves where the one before landed. The first
/// `numExact` runs are kept as they are; later ones only add up to the right
/// number for each cause. Chains share all but their last runs, so a copy is
/// small, and a message of the same cause allocates nothing.
class Chain {
public:
  void append(Run run, unsigned numExact) {
    if (empty() || open.cause != run.cause)
      return start(run, numExact);
    open.messages += run.messages;
    open.to = run.to;
  }
  void append(const Chain &other, unsigned numExact);
  /// Becomes `other` and then `run`.
  void follow(const Chain &other, Run run, unsigned numExact) {
    if (last != other.last)
      last = other.last;
    open = other.open;
    append(run, numExact);
  }

  /// From the first to the last.
  SmallVector<Run, 16> getRuns() const;
  bool empty() const { return open.messages == 0; }
  /// The processor that a chain of at least one message leaves first.
  uint32_t getOrigin() const;

private:
  struct Link : llvm::RefCountedBase<Link> {
    llvm::IntrusiveRefCntPtr<const Link> previous;
    Run run;
    /// The links up to and including this one.
    unsigned length;
    /// The length past which the chain is compacted.
    unsigned limit;
  };

  void start(Run run, unsigned numExact);
  void push(Run run, unsigned limit);
  void compact(unsigned numExact);

  llvm::IntrusiveRefCntPtr<const Link> last;
  /// The run that follows the links.
  Run open{};
};

/// For each node, a deepest chain that ends there.
using Chains = std::vector<Chain>;

/// The chains while the messages of a round extend them.
struct ChainsInRound {
  Chains &now;
  /// For each node that both sends and gets a deeper chain, the chain that it
  /// had when the round began.
  Chains &before;
  unsigned numExact;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_CHAIN_H
