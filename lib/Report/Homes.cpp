//===- Homes.cpp - The processors that an array lives on ------------------===//

#include "Homes.h"

#include "gridloom/Dialect/Interval.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Report/Report.h"

#include "llvm/ADT/DynamicAPInt.h"

using llvm::DynamicAPInt;

namespace mlir::grid {
namespace {

/// A range of values for each subscript.
using Box = SmallVector<Interval, 4>;

/// The rows and columns that a box may reach. A curve is one row.
using Rectangle = std::array<Interval, 2>;

/// Adding `period` to a subscript adds `shift` to an expression.
struct Repetition {
  DynamicAPInt period{1};
  DynamicAPInt shift{0};
};

/// Halves boxes of subscripts until all that each may reach is known to be a
/// home. That takes a few boxes a processor for block and cyclic layouts.
class HomeCounter {
public:
  /// `map` has a result for each of the one or two `extents`.
  HomeCounter(AffineMap map, ArrayRef<int64_t> extents)
      : map(map), extents(extents), isHome(llvm::product_of(extents)),
        budget((1 << 20) + (int64_t{64} * isHome.size())) {}

  std::optional<llvm::BitVector> find(const Box &box);

private:
  Rectangle getReach(const Box &box) const;
  void markCorner(Box box, bool high);
  bool isCovered(const Rectangle &reach) const;
  unsigned chooseSubscript(const Box &box) const;
  void visit(Box box);

  AffineMap map;
  SmallVector<int64_t, 2> extents;
  llvm::BitVector isHome;
  /// The boxes that may still be visited.
  int64_t budget;
};

} // namespace

static DynamicAPInt getConstant(AffineExpr expr) {
  return DynamicAPInt(cast<AffineConstantExpr>(expr).getValue());
}

static Repetition getRepetition(AffineExpr expr, unsigned subscript) {
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary)
    return {.shift = DynamicAPInt(expr.isFunctionOfDim(subscript) ? 1 : 0)};
  Repetition left = getRepetition(binary.getLHS(), subscript);
  if (expr.getKind() == AffineExprKind::Add) {
    Repetition right = getRepetition(binary.getRHS(), subscript);
    DynamicAPInt period = lcm(left.period, right.period);
    return {period, period / left.period * left.shift +
                        period / right.period * right.shift};
  }
  DynamicAPInt constant = getConstant(binary.getRHS());
  if (expr.getKind() == AffineExprKind::Mul)
    return {left.period, left.shift * constant};
  DynamicAPInt common = gcd(abs(left.shift), constant);
  return {left.period * (constant / common),
          expr.getKind() == AffineExprKind::Mod ? DynamicAPInt(0)
                                                : left.shift / common};
}

Rectangle HomeCounter::getReach(const Box &box) const {
  Rectangle reach = {{{0, 0}, {0, 0}}};
  for (auto [side, expr, extent] :
       llvm::zip_equal(MutableArrayRef(reach).take_back(extents.size()),
                       map.getResults(), extents)) {
    auto [min, max] = getInterval(expr, box);
    side = {std::clamp<int64_t>(min, 0, extent),
            std::clamp<int64_t>(max, -1, extent - 1)};
  }
  return reach;
}

void HomeCounter::markCorner(Box box, bool high) {
  for (Interval &range : box)
    range.min = range.max = high ? range.max : range.min;
  auto [rows, cols] = getReach(box);
  if (rows.size() > 0 && cols.size() > 0)
    isHome.set((rows.min * extents.back()) + cols.min);
}

bool HomeCounter::isCovered(const Rectangle &reach) const {
  auto [rows, cols] = reach;
  for (int64_t row = rows.min; row <= rows.max; ++row) {
    int64_t start = row * extents.back();
    if (isHome.find_first_unset_in(start + cols.min, start + cols.max + 1) >= 0)
      return false;
  }
  return true;
}

/// The subscript that does most to widen the reach of `box`.
unsigned HomeCounter::chooseSubscript(const Box &box) const {
  auto getRank = [&](unsigned subscript) {
    Box fixed = box;
    fixed[subscript].max = fixed[subscript].min;
    auto [rows, cols] = getReach(fixed);
    return std::pair(rows.size() * cols.size(), -box[subscript].size());
  };
  auto subscripts = llvm::to_vector(llvm::seq<unsigned>(box.size()));
  return *llvm::min_element(subscripts, [&](unsigned a, unsigned b) {
    return getRank(a) < getRank(b);
  });
}

void HomeCounter::visit(Box box) {
  if (--budget < 0)
    return;
  markCorner(box, /*high=*/false);
  markCorner(box, /*high=*/true);
  if (isCovered(getReach(box)))
    return;
  unsigned subscript = chooseSubscript(box);
  Interval range = box[subscript];
  int64_t middle = range.min + (range.size() / 2);
  box[subscript] = {range.min, middle - 1};
  visit(box);
  box[subscript] = {middle, range.max};
  visit(box);
}

std::optional<llvm::BitVector> HomeCounter::find(const Box &box) {
  visit(box);
  if (budget < 0)
    return std::nullopt;
  return std::move(isHome);
}

SmallVector<int64_t> getPeriods(LayoutAttr layout, ArrayRef<int64_t> shape) {
  SmallVector<int64_t> periods;
  for (auto [subscript, extent] : llvm::enumerate(shape)) {
    DynamicAPInt length(1);
    for (AffineExpr expr : layout.getMap().getResults()) {
      auto [period, shift] = getRepetition(expr, subscript);
      length = lcm(length, shift == 0 ? period : period * extent);
    }
    periods.push_back(
        static_cast<int64_t>(std::min(length, DynamicAPInt(extent))));
  }
  return periods;
}

std::optional<llvm::BitVector>
findHomes(LayoutAttr layout, ArrayRef<int64_t> shape, Geometry grid) {
  if (llvm::is_contained(shape, 0))
    return llvm::BitVector();
  if (!llvm::all_of(layout.getMap().getResults(), isQuasiAffine))
    return std::nullopt;
  // Once the layout repeats along a subscript, the rest adds no home.
  Box box;
  for (int64_t period : getPeriods(layout, shape))
    box.push_back({0, period - 1});
  AffineMap map = layout.getMap();
  if (map.getNumResults() == 1 ||
      llvm::any_of(llvm::seq(map.getNumDims()), [&](unsigned subscript) {
        return map.getResult(0).isFunctionOfDim(subscript) &&
               map.getResult(1).isFunctionOfDim(subscript);
      }))
    return HomeCounter(map, grid.getExtents(layout.getCurve())).find(box);

  // The row and the column vary independently.
  auto rows = HomeCounter(map.getSubMap(0), grid.rows).find(box);
  auto cols = HomeCounter(map.getSubMap(1), grid.cols).find(box);
  if (!rows || !cols)
    return std::nullopt;
  llvm::BitVector homes(grid.size());
  for (unsigned row : rows->set_bits())
    for (unsigned col : cols->set_bits())
      homes.set(grid.indexOf({row, col}));
  return homes;
}

std::optional<Point> findHome(LayoutAttr layout, ArrayRef<int64_t> subscripts,
                              Geometry grid) {
  Box word;
  for (int64_t subscript : subscripts)
    word.push_back({subscript, subscript});
  SmallVector<int64_t, 2> coordinates;
  for (AffineExpr expr : layout.getMap().getResults())
    coordinates.push_back(
        std::clamp<int64_t>(getInterval(expr, word).min, -1, grid.size()));
  return grid.locate(layout.getCurve(), coordinates);
}

std::optional<int64_t> countHomes(LayoutAttr layout, ArrayRef<int64_t> shape,
                                  Geometry grid) {
  if (std::optional<llvm::BitVector> homes = findHomes(layout, shape, grid))
    return homes->count();
  return std::nullopt;
}

} // namespace mlir::grid
