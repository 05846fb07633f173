//===- Pricing.h - The paths and prices of words ----------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_ANALYSIS_COST_PRICING_H
#define GRIDLOOM_LIB_ANALYSIS_COST_PRICING_H

#include "Control.h"
#include "gridloom/Machine/Units.h"

namespace mlir::grid::cost {

/// The path of one word, and its cost.
struct Path {
  /// Node numbers. The processors come first, in row-major order, and then each
  /// copy of each store.
  int64_t source;
  int64_t target;
  /// Includes the hop to or from a store's port.
  int64_t hops = 0;
  /// In quanta, the unit of energy that `Units` defines.
  int64_t price = 0;
  /// The steps that crossing tiers adds.
  int64_t latency = 0;
  /// The part of the path that lies within the grid.
  Point start;
  NetworkRoute route;
};

class Pricing {
public:
  Pricing(func::FuncOp function, ArrayRef<Flow> flows);

  int64_t getNumNodes() const { return firstNodes.back(); }
  ArrayRef<Flow> getFlows() const { return flows; }
  bool isMessage(unsigned flow) const {
    return flows[flow].kind == Flow::Kind::Message;
  }

  /// The place of a processor, or a port of a store.
  Point getPoint(int64_t node) const;
  /// The name of a store, or `noun` and the coordinates of a processor.
  std::string describe(int64_t node, StringRef noun = "") const;

  /// The path of a message whose send runs on `issuer`. `target` is the
  /// processor that gets it, or the issuer again if a store does.
  Path getPath(unsigned flow, Point issuer, int64_t target) const;
  /// Whether the cost of a path of `flow` depends only on the distance between
  /// its ends, which is also its number of hops.
  bool isUniform(unsigned flow) const {
    return hasUniformLinks && flows[flow].isBetweenProcessors();
  }
  /// The quanta of a load, a store, or a word that goes so many hops and
  /// crosses no tier.
  int64_t getPrice(unsigned flow, int64_t hops = 0) const {
    return prices[flow].read + prices[flow].write + hops * prices[flow].hop;
  }

  /// `words` has the number of words of each flow.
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
  /// The first node of each store, and then the number of nodes.
  SmallVector<int64_t> firstNodes;
  bool hasUniformLinks;
};

} // namespace mlir::grid::cost

#endif // GRIDLOOM_LIB_ANALYSIS_COST_PRICING_H
