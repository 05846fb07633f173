//===- Trace.cpp - A simulation as CSV ------------------------------------===//

#include "gridloom/Report/Trace.h"

namespace mlir::grid {

TraceWriter::TraceWriter(raw_ostream &os) : Observer(Detail::Messages), os(os) {
  os << "round,src_row,src_col,dst_row,dst_col,words,ops\n";
}

void TraceWriter::onWork(Point processor, int64_t ops, int64_t start,
                         int64_t steps) {
  writeRow(processor, processor, 0, ops);
}

void TraceWriter::onMessage(const Message &message) {
  // Words between two stores pass no port.
  if (message.source != message.dest)
    writeRow(message.source, message.dest, message.words, 0);
}

LogicalResult TraceWriter::onRoundEnd(int64_t round, const Figures &figures) {
  currentRound = round + 1;
  return success();
}

void TraceWriter::writeRow(Point source, Point dest, int64_t words,
                           int64_t ops) {
  os << currentRound << ',' << source.row << ',' << source.col << ','
     << dest.row << ',' << dest.col << ',' << words << ',' << ops << '\n';
}

} // namespace mlir::grid
