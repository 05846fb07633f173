//===- Trace.h - A simulation as CSV ----------------------------*- C++ -*-===//

#ifndef GRIDLOOM_REPORT_TRACE_H
#define GRIDLOOM_REPORT_TRACE_H

#include "gridloom/Simulator/Observer.h"

namespace mlir::grid {

/// Writes a row for each message, and for each processor's work in a round.
class TraceWriter : public Observer {
public:
  explicit TraceWriter(raw_ostream &os);

  void onWork(Point processor, int64_t ops, int64_t start,
              int64_t steps) override;
  void onMessage(const Message &message) override;
  LogicalResult onRoundEnd(int64_t round, const Figures &figures) override;

private:
  void writeRow(Point source, Point dest, int64_t words, int64_t ops);

  raw_ostream &os;
  int64_t currentRound = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_REPORT_TRACE_H
