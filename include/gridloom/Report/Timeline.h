//===- Timeline.h - A simulation as a trace for Perfetto --------*- C++ -*-===//

#ifndef GRIDLOOM_REPORT_TIMELINE_H
#define GRIDLOOM_REPORT_TIMELINE_H

#include "gridloom/Simulator/Observer.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/JSON.h"

namespace mlir::grid {

/// Streams Chrome's JSON trace events, with a track for each processor and a
/// microsecond for each step. The file is complete once this is destroyed.
class TimelineWriter : public Observer {
public:
  TimelineWriter(raw_ostream &os, func::FuncOp function);
  ~TimelineWriter() override;

  void onWork(Point processor, int64_t ops, int64_t start,
              int64_t steps) override;
  void onMessage(const Message &message) override;
  LogicalResult onRoundEnd(int64_t round, const Figures &figures) override;

  /// A sentence for each limit that the run has met.
  SmallVector<std::string> describeOmissions() const;

private:
  /// A processor's messages in one round. They are one slice, since the slices
  /// of a track may not overlap.
  struct Exchange {
    SendOp op;
    int64_t start;
    int64_t finish;
    int64_t sent = 0;
    int64_t received = 0;
  };

  bool isShown(Point processor) const {
    return !lastRound && shown.contains(processor);
  }
  /// `fields` adds to the event's phase, name and track. The track of the whole
  /// run stands for no processor.
  void writeEvent(StringRef phase, StringRef name,
                  std::optional<Point> processor, function_ref<void()> fields);
  void writeName(StringRef what, std::optional<Point> processor,
                 const Twine &name);
  Exchange &join(Point processor, const Message &message);
  void writeExchanges();
  void writeFlow(const Message &message);
  void writeTotals();

  llvm::json::OStream out;
  Geometry grid;
  /// The corner of the grid that has tracks.
  Geometry shown;
  DenseMap<Operation *, std::string> labels;

  int64_t currentRound = 0;
  /// By the processor's number among those shown.
  llvm::MapVector<int64_t, Exchange> exchanges;
  std::vector<Message> flows;

  int64_t numEvents = 0;
  /// Set once there are too many events.
  std::optional<int64_t> lastRound;
  Figures totals;
  int64_t nextTotalsStep = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_REPORT_TIMELINE_H
