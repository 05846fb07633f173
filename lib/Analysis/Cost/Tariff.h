//===- Tariff.h - What the words of each flow pay ---------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_TARIFF_H
#define GRIDLOOM_LIB_ANALYSIS_COST_TARIFF_H

#include "Control.h"
#include "gridloom/Machine/Units.h"

namespace mlir::grid::cost {

/// The way of one word.
struct Leg {
  /// Nodes, which are the processors in row-major order, and then each copy of
  /// each store.
  int64_t source;
  int64_t target;
  /// Those to or from a port included.
  int64_t hops = 0;
  /// In quanta.
  int64_t price = 0;
  /// What the tiers add.
  int64_t latency = 0;
  /// Its part between processors.
  Point start;
  NetworkRoute route;
};

class Tariff {
public:
  Tariff(func::FuncOp function, ArrayRef<Flow> flows);

  int64_t getNumNodes() const { return firstNodes.back(); }
  ArrayRef<Flow> getFlows() const { return flows; }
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
  /// Whether all legs of a flow that are alike on the grid cost the same, and
  /// have as many hops as their ends lie apart.
  bool isUniform(unsigned flow) const {
    return hasUniformLinks && flows[flow].isBetweenProcessors();
  }
  /// The quanta of a load, a store, or a word that goes so many hops and
  /// crosses no tier.
  int64_t getPrice(unsigned flow, int64_t hops = 0) const {
    return prices[flow].read + prices[flow].write + hops * prices[flow].hop;
  }

  /// From the words of each flow.
  std::vector<Traffic> getTraffic(ArrayRef<int64_t> words) const;
  /// Adds so many words of one flow to the traffic of a layer.
  void addTraffic(Figures &layer, unsigned flow, int64_t words) const;

  const Description machine;
  const Units units;
  const int64_t operationPrice;

private:
  struct FlowPrices {
    int64_t read;
    int64_t write;
    int64_t hop;
  };

  bool isWritten(const Flow &flow) const {
    return flow.kind == Flow::Kind::Store || flow.to.store ||
           (flow.kind == Flow::Kind::Message && machine.countsFills);
  }
  static bool isRead(const Flow &flow) {
    return flow.kind == Flow::Kind::Load || flow.from.store;
  }
  int64_t getNode(const Site &site, Point processor) const;
  unsigned getStore(int64_t node) const;

  Booking booking;
  ArrayRef<Flow> flows;
  std::vector<FlowPrices> prices;
  /// That of each store, and then the number of nodes.
  SmallVector<int64_t> firstNodes;
  bool hasUniformLinks;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_TARIFF_H
