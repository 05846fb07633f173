//===- Tariff.h - What a machine charges for a word -------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_TARIFF_H
#define GRIDLOOM_LIB_ANALYSIS_COST_TARIFF_H

#include "Control.h"
#include "gridloom/Dialect/Booking.h"

namespace mlir::grid::cost {

/// The way of one word.
struct Leg {
  /// Nodes, which are the processors in row-major order and then the stores.
  int64_t source;
  int64_t target;
  int64_t hops = 0;
  int64_t price = 0;
  int64_t latency = 0;
};

class Tariff {
public:
  Tariff(func::FuncOp function, ArrayRef<Flow> flows);

  int64_t getNumNodes() const {
    return machine.grid.size() + std::ssize(machine.stores);
  }
  size_t getNumFlows() const { return flows.size(); }
  bool isMessage(unsigned flow) const {
    return flows[flow].kind == Flow::Kind::Message;
  }
  /// The place of a processor, or a port of a store.
  Point getPoint(int64_t node) const;
  /// A store by its name, or a processor by its place after `noun`.
  std::string describe(int64_t node, StringRef noun = "") const;
  /// Of a message that `poster` posts. `target` is the processor that gets it,
  /// or the poster again if a store does.
  Leg getLeg(unsigned flow, Point poster, int64_t target) const;
  /// The steps in which the store at `node` sends or receives `words`.
  int64_t getSteps(int64_t node, int64_t words) const {
    const Store &store = machine.stores[node - machine.grid.size()];
    return store.bandwidth ? llvm::divideCeilSigned(words, *store.bandwidth)
                           : 0;
  }
  /// From the words of each flow.
  std::vector<Traffic> getTraffic(ArrayRef<int64_t> words) const;

  const Description machine;

private:
  Booking booking;
  ArrayRef<Flow> flows;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_TARIFF_H
