//===- BatchTest.cpp - Sends that neighbours make alike -------------------===//

#include "Harness.h"
#include "gridloom/Analysis/Cost.h"
#include "gridloom/Simulator/Observer.h"

#include <random>

namespace mlir::grid {
namespace {

constexpr int kRows = 3;
constexpr int kCols = 7;
constexpr int kWords = 32;

/// From column `first` on, sends `size` words of a buffer to itself, `down`
/// rows and `right` columns around the grid. Every `period` columns, they land
/// a word further on.
struct Shift {
  std::string print() const {
    return llvm::formatv(R"(
      affine.if affine_set<(c) : (c - {0} >= 0)>(%col) {{
        %r = affine.apply affine_map<(r) -> ((r + {1}) mod 3)>(%row)
        %c = affine.apply affine_map<(c) -> ((c + {2}) mod 7)>(%col)
        %to = affine.apply affine_map<(c) -> ({3} + c floordiv {4})>(%col)
        grid.send %x[{5}] size [{6}] to %x[%to] at (%r, %c) : !part to !part
      })",
                         first, down, right, to, period, from, size);
  }

  int first;
  int down;
  int right;
  int from;
  int to;
  int period;
  int size;
};

} // namespace

/// Past a dozen sends, a processor's are no longer compared by their boxes.
static std::vector<Shift> drawShifts(unsigned seed) {
  std::mt19937 random(seed);
  auto pick = [&](int count) { return static_cast<int>(random() % count); };
  std::vector<Shift> shifts(seed % 3 == 0 ? 20 : 1 + pick(4));
  for (auto [k, shift] : llvm::enumerate(shifts)) {
    shift = {pick(3),          pick(kRows), pick(kCols), pick(kWords - 4),
             pick(kWords - 6), 3 + pick(8), 1 + pick(4)};
    if (shifts.size() > 4) {
      shift.to = pick(30) == 0 ? shift.to : static_cast<int>(k);
      shift.period = kCols;
      shift.size = 1;
    }
  }
  return shifts;
}

/// The words after one round, or nothing if two land in one place.
static std::optional<std::vector<int32_t>>
move(ArrayRef<Shift> shifts, const std::vector<int32_t> &before) {
  std::vector<int32_t> after = before;
  std::vector<int> landed(before.size());
  for (const Shift &shift : shifts) {
    for (int sender = 0; sender < kRows * kCols; ++sender) {
      int col = sender % kCols;
      int receiver = (sender / kCols + shift.down) % kRows * kCols +
                     (col + shift.right) % kCols;
      for (int k = 0; col >= shift.first && k < shift.size; ++k) {
        int word = receiver * kWords + shift.to + col / shift.period + k;
        after[word] = before[sender * kWords + shift.from + k];
        ++landed[word];
      }
    }
  }
  if (*llvm::max_element(landed) > 1)
    return std::nullopt;
  return after;
}

namespace {

class Batches : public SimulatorTest {
protected:
  void loadShifts(ArrayRef<Shift> shifts) {
    std::string sends;
    for (const Shift &shift : shifts)
      sends += shift.print();
    load(R"(
      !part = !grid.buffer<32xi32>
      grid.machine @chip {version = 2, rows = 3, cols = 7}
      func.func @main(%X: memref<3x7x32xi32>) attributes {grid.machine = @chip} {
        %x = grid.home %X[i, j, k] at (i, j) slot [k] : memref<3x7x32xi32> in !part
        affine.for %t = 0 to 2 {
          grid.round (%row, %col) { $sends }
        }
        return
      })",
         {{"$sends", sends}});
    count<int32_t>(0, 0);
  }
};

// An observer of messages gets them one by one, and so the simulator does too.
TEST_F(Batches, MoveAndCostAsSingleMessagesDo) {
  int collisions = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    std::vector<Shift> shifts = drawShifts(seed);
    loadShifts(shifts);
    Observer observer(Observer::Detail::Messages);
    std::optional<std::vector<int32_t>> once = move(shifts, get<int32_t>(0));
    if (!once) {
      ++collisions;
      std::string fault = getFault();
      EXPECT_THAT(fault, testing::HasSubstr("as another send does"));
      EXPECT_EQ(getFault(&observer), fault);
      continue;
    }
    Figures figures = run();
    EXPECT_EQ(get<int32_t>(0), move(shifts, *once));
    EXPECT_EQ(run(&observer), figures);
    EXPECT_EQ(std::get<Figures>(analyzeCost(function).value_or(Cost())),
              figures);
  }
  EXPECT_THAT(collisions, testing::AllOf(testing::Gt(20), testing::Lt(100)));
}

} // namespace
} // namespace mlir::grid
