//===- Links.h - The words that cross each link -----------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_REPORT_RUN_LINKS_H
#define GRIDLOOM_LIB_REPORT_RUN_LINKS_H

#include "gridloom/Simulator/Observer.h"

#include "llvm/Support/JSON.h"

namespace mlir::grid {

/// Counts the words that leave each processor towards each edge, on all
/// networks together.
class LinkRecorder : public Observer {
public:
  explicit LinkRecorder(const Description &machine);

  void onRoute(Point start, NetworkRoute route, int64_t words) override;

  /// A heat map for each edge.
  llvm::json::Array toJson() const;

private:
  /// Goes `hops` along an axis, and returns where that ends.
  Point addLeg(Point start, unsigned axis, int64_t hops, int64_t words);

  Geometry grid;
  /// Of each network.
  SmallVector<unsigned> firstAxes;
  /// By edge and processor: how many more words its link has than the one
  /// before it in the row or column. So a long route costs no more to count
  /// than a short one.
  std::array<std::vector<int64_t>, kEdgeNames.size()> rises;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_REPORT_RUN_LINKS_H
