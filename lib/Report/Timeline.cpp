//===- Timeline.cpp - A simulation as a trace for Perfetto ----------------===//

#include "gridloom/Report/Timeline.h"

#include "gridloom/Analysis/Breakdown.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Report/Page.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"

namespace mlir::grid {

static constexpr int64_t kMaxTracksToASide = 32;
static constexpr int64_t kMaxTracks = kMaxTracksToASide * kMaxTracksToASide;
static constexpr int64_t kMaxEvents = 500'000;
/// The totals are sampled when the time has grown by one part in this many.
static constexpr int64_t kTotalsResolution = 1000;

static Geometry getShownCorner(Geometry grid) {
  int64_t rows =
      std::min(grid.rows, std::max(kMaxTracksToASide, kMaxTracks / grid.cols));
  return {rows, std::min(grid.cols, kMaxTracks / rows)};
}

TimelineWriter::TimelineWriter(raw_ostream &os, func::FuncOp function)
    : Observer(Detail::Messages), out(os),
      grid(getMachine(function).getGeometry()), shown(getShownCorner(grid)) {
  function.walk([&](SendOp send) {
    Breakdown::Op op = identifySend(send);
    labels[send] = toUtf8(op.kind + " of " + op.array);
  });
  out.objectBegin();
  out.attributeBegin("traceEvents");
  out.arrayBegin();
  writeName("process_name", std::nullopt, "@" + function.getName());
  for (int64_t row : llvm::seq(shown.rows)) {
    writeName("process_name", Point{row, 0}, "row " + Twine(row));
    for (int64_t col : llvm::seq(shown.cols))
      writeName("thread_name", Point{row, col},
                llvm::to_string(Point{row, col}));
  }
  writeTotals();
}

TimelineWriter::~TimelineWriter() {
  writeTotals();
  for (const std::string &omission : describeOmissions())
    writeEvent("i", omission, std::nullopt, [&] {
      out.attribute("ts", 0);
      out.attribute("s", "g");
    });
  out.arrayEnd();
  out.attributeEnd();
  out.objectEnd();
}

SmallVector<std::string> TimelineWriter::describeOmissions() const {
  SmallVector<std::string> omissions;
  if (shown != grid)
    omissions.push_back(
        llvm::formatv("the timeline has tracks only for the {0} processors at "
                      "the north-west corner of the {1} grid",
                      shown, grid));
  if (lastRound)
    omissions.push_back(
        llvm::formatv("the timeline reached its limit of {0} events in round "
                      "{1} of {2}, and has only the totals from there on",
                      kMaxEvents, *lastRound, currentRound));
  return omissions;
}

void TimelineWriter::writeEvent(StringRef phase, StringRef name,
                                std::optional<Point> processor,
                                function_ref<void()> fields) {
  ++numEvents;
  out.object([&] {
    out.attribute("ph", phase);
    out.attribute("name", name);
    // A row is a process. As on Linux, no thread may have another's number.
    out.attribute("pid", processor ? 2 + processor->row : 1);
    out.attribute("tid",
                  processor ? 2 + shown.rows + shown.indexOf(*processor) : 1);
    fields();
  });
}

void TimelineWriter::writeName(StringRef what, std::optional<Point> processor,
                               const Twine &name) {
  writeEvent("M", what, processor, [&] {
    out.attributeObject("args",
                        [&] { out.attribute("name", toUtf8(name.str())); });
  });
}

void TimelineWriter::onWork(Point processor, int64_t ops, int64_t start,
                            int64_t steps) {
  if (!isShown(processor))
    return;
  writeEvent("X", "compute", processor, [&] {
    out.attribute("ts", start);
    out.attribute("dur", steps);
    out.attributeObject("args", [&] { out.attribute("round", currentRound); });
  });
}

TimelineWriter::Exchange &TimelineWriter::join(Point processor,
                                               const Message &message) {
  Exchange &exchange =
      exchanges
          .try_emplace(shown.indexOf(processor),
                       Exchange{message.op, message.start, message.finish})
          .first->second;
  exchange.start = std::min(exchange.start, message.start);
  // A slice is named after the message that it waits for longest.
  if (message.finish > exchange.finish) {
    exchange.finish = message.finish;
    exchange.op = message.op;
  }
  return exchange;
}

void TimelineWriter::onMessage(const Message &message) {
  if (isShown(message.source))
    join(message.source, message).sent += message.words;
  if (isShown(message.dest))
    join(message.dest, message).received += message.words;
  if (isShown(message.source) && isShown(message.dest) &&
      numEvents + 2 * std::ssize(flows) < kMaxEvents)
    flows.push_back(message);
}

void TimelineWriter::writeExchanges() {
  for (const auto &[index, exchange] : exchanges)
    writeEvent("X", labels.at(exchange.op),
               Point{index / shown.cols, index % shown.cols}, [&] {
                 out.attribute("ts", exchange.start);
                 out.attribute("dur", exchange.finish - exchange.start);
                 out.attributeObject("args", [&] {
                   out.attribute("round", currentRound);
                   out.attribute("sent", exchange.sent);
                   out.attribute("received", exchange.received);
                 });
               });
}

/// Each end of a flow binds to the slice around it, so it keeps clear of the
/// whole steps at which slices meet.
void TimelineWriter::writeFlow(const Message &message) {
  int64_t id = numEvents;
  writeEvent("s", "message", message.source, [&] {
    out.attribute("ts", static_cast<double>(message.start) + 0.25);
    out.attribute("cat", "message");
    out.attribute("id", id);
  });
  writeEvent("f", "message", message.dest, [&] {
    out.attribute("ts", static_cast<double>(message.finish) - 0.25);
    out.attribute("cat", "message");
    out.attribute("id", id);
    out.attribute("bp", "e");
  });
}

void TimelineWriter::writeTotals() {
  writeEvent("C", "total", std::nullopt, [&] {
    out.attribute("ts", totals.steps);
    out.attributeObject("args", [&] {
      out.attribute("energy", totals.energy);
      out.attribute("depth", totals.depth);
      out.attribute("wire-depth", totals.wireDepth);
    });
  });
  nextTotalsStep = totals.steps + 1 + totals.steps / kTotalsResolution;
}

LogicalResult TimelineWriter::onRoundEnd(int64_t round,
                                         const Figures &figures) {
  writeExchanges();
  for (const Message &message : flows)
    writeFlow(message);
  exchanges.clear();
  flows.clear();
  totals = figures;
  if (totals.steps >= nextTotalsStep)
    writeTotals();
  if (!lastRound && numEvents >= kMaxEvents)
    lastRound = round;
  currentRound = round + 1;
  return success();
}

} // namespace mlir::grid
