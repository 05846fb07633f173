//===- Trace.cpp - Traces that users bring --------------------------------===//

#include "gridloom/Data/Trace.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::grid {

/// All but the last are required.
static constexpr auto kColumns =
    std::to_array<StringRef>({"round", "src_row", "src_col", "dst_row",
                              "dst_col", "words", "ops", "network"});
static constexpr size_t kNumRequired = kColumns.size() - 1;
/// Bounds each number in a row, so that one row cannot overflow a figure.
static constexpr int64_t kMaxNumber = int64_t{1} << 40;

namespace {
class TraceReader {
public:
  TraceReader(StringRef text, function_ref<void(SMLoc, const Twine &)> report)
      : rest(text), report(report) {}

  FailureOr<std::vector<TraceRow>> run();

private:
  LogicalResult refuse(StringRef place, const Twine &message) {
    report(SMLoc::getFromPointer(place.begin()), message);
    return failure();
  }
  /// Moves to the next line that has a cell with something in it.
  bool advance();
  void split();
  LogicalResult readHeader();
  LogicalResult readNumber(size_t column, int64_t &number);
  FailureOr<TraceRow> readRow();

  StringRef rest;
  function_ref<void(SMLoc, const Twine &)> report;
  StringRef line = rest.take_front(0);
  char separator = ',';
  SmallVector<StringRef, 8> cells;
  size_t numCells = 0;
  /// For each of the columns, its place in a line.
  std::array<std::optional<size_t>, kColumns.size()> places;
};
} // namespace

bool TraceReader::advance() {
  while (!rest.empty()) {
    line = rest.take_until([](char c) { return c == '\n' || c == '\r'; });
    rest = rest.substr(line.size() + 1);
    if (line.find_first_not_of(",;\t \"") != StringRef::npos)
      return true;
  }
  return false;
}

/// Leaves out the empty cells at the end.
void TraceReader::split() {
  cells.clear();
  bool isQuoted = false;
  for (size_t start = 0, end = 0; end <= line.size(); ++end) {
    isQuoted ^= end < line.size() && line[end] == '"';
    if (end < line.size() && (isQuoted || line[end] != separator))
      continue;
    cells.push_back(line.slice(start, end).trim(" \t\""));
    start = end + 1;
  }
  while (!cells.empty() && cells.back().empty())
    cells.pop_back();
}

LogicalResult TraceReader::readHeader() {
  std::string wanted =
      "the header '" + llvm::join(ArrayRef(kColumns).drop_back(), ",") + "'";
  // Excel may name its separator on a line of its own.
  if (!advance() ||
      (line.ltrim('"').starts_with_insensitive("sep=") && !advance()))
    return refuse(line, "expected " + wanted + ", but the trace is empty");
  if (size_t first = line.find_first_of(",;\t"); first != StringRef::npos)
    separator = line[first];
  split();
  numCells = cells.size();

  for (auto [place, cell] : llvm::enumerate(cells)) {
    std::string name = cell.lower();
    std::ranges::replace_if(
        name, [](char c) { return c == ' ' || c == '-'; }, '_');
    size_t column = llvm::find(kColumns, name) - kColumns.begin();
    // Unknown columns are ignored. A misspelt `network` is caught here, since
    // that column is optional and would otherwise be dropped silently.
    if (column == kColumns.size()) {
      if (kColumns.back().edit_distance(name) <= 2)
        return refuse(cell, "unknown column '" + cell +
                                "'; write 'network', or a name less like it");
      continue;
    }
    if (std::exchange(places[column], place))
      return refuse(cell, "the column '" + name + "' is given twice; keep one");
  }
  for (size_t column = 0; column < kNumRequired; ++column)
    if (!places[column])
      return refuse(line, "the column '" + kColumns[column] +
                              "' is missing; a trace has " + wanted);
  return success();
}

LogicalResult TraceReader::readNumber(size_t column, int64_t &number) {
  size_t place = places[column].value_or(0);
  StringRef cell =
      place < cells.size() ? cells[place] : line.substr(line.size());
  StringRef digits = cell;
  // 4096.00 is whole, but 4.000 may be four thousand.
  if (size_t point = cell.find_first_of(".,"); point != StringRef::npos) {
    StringRef fraction = cell.substr(point + 1);
    if (fraction.size() != 3 && fraction.ltrim('0').empty())
      digits = cell.take_front(point);
  }
  // A port lies in row or column -1.
  int64_t least = column >= 1 && column <= 4 ? -1 : 0;
  if (!digits.getAsInteger(10, number) && number >= least &&
      number <= kMaxNumber)
    return success();
  return refuse(
      cell, "expected '" + kColumns[column] + "' to be a whole number from " +
                Twine(least) + " to 2^40, in digits alone, but found " +
                (cell.empty() ? "nothing" : "'" + cell.take_front(40) + "'"));
}

FailureOr<TraceRow> TraceReader::readRow() {
  split();
  if (cells.size() > numCells)
    return refuse(cells[numCells],
                  "this row has more cells than the " + Twine(numCells) +
                      " of the header; write numbers without separators");
  TraceRow row{.location = SMLoc::getFromPointer(line.begin())};
  for (auto [column, number] : llvm::enumerate(
           std::array{&row.round, &row.source.row, &row.source.col,
                      &row.dest.row, &row.dest.col, &row.words, &row.ops}))
    if (failed(readNumber(column, *number)))
      return failure();
  if (std::optional<size_t> place = places.back();
      place && *place < cells.size())
    row.network = cells[*place];
  if (row.ops > 0 && (row.words > 0 || row.source != row.dest))
    return refuse(line, "expected a message without operations, or work "
                        "without words whose source is its destination; make "
                        "this two rows");
  return row;
}

FailureOr<std::vector<TraceRow>> TraceReader::run() {
  if (failed(readHeader()))
    return failure();
  std::vector<TraceRow> rows;
  while (advance()) {
    FailureOr<TraceRow> row = readRow();
    if (failed(row))
      return failure();
    if (!rows.empty() && row->round < rows.back().round)
      return refuse(line, "round " + Twine(row->round) + " follows round " +
                              Twine(rows.back().round) +
                              "; sort the rows by their round");
    rows.push_back(*row);
  }
  return rows;
}

FailureOr<std::vector<TraceRow>>
readTrace(StringRef text, function_ref<void(SMLoc, const Twine &)> refuse) {
  return TraceReader(text, refuse).run();
}

} // namespace mlir::grid
