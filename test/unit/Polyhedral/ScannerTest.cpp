//===- ScannerTest.cpp - Loops visit just the points of their sets --------===//

#include "gridloom/Polyhedral/Scanner.h"

#include "gridloom/Polyhedral/Loops.h"

#include <gtest/gtest.h>

#include <random>

namespace mlir::grid {

static constexpr unsigned kDepth = 3;

/// A box cut by a few random constraints, some of them on remainders.
static IntSet makePolyhedron(MLIRContext *context, std::mt19937 &random) {
  auto draw = [&](int low, int high) -> int64_t {
    return low + static_cast<int>(random() % (high - low + 1));
  };
  IntSet points = IntSet::box(context, {draw(2, 9), draw(2, 9), draw(2, 9)});
  for (int64_t count = draw(0, 3); count > 0; --count) {
    AffineExpr sum = getAffineConstantExpr(draw(-3, 8), context);
    for (AffineExpr dim : points.getDims())
      sum = sum + dim * draw(-2, 3);
    int64_t kind = draw(0, 5);
    if (kind == 0)
      points = points.whereEqual(sum, getAffineConstantExpr(4, context));
    else if (kind == 1)
      points = points.where(-(sum % draw(2, 3)));
    else
      points = points.where(sum);
  }
  return points;
}

namespace {

TEST(Scanner, VisitsEachPointOnce) {
  MLIRContext context;
  context.loadDialect<GridDialect>();
  OpBuilder builder(&context);
  Location location = builder.getUnknownLoc();
  for (unsigned seed = 0; seed < 150; ++seed) {
    std::mt19937 random(seed);
    IntSet points = makePolyhedron(&context, random);
    if (seed % 2 == 0)
      points = points | makePolyhedron(&context, random);

    builder.clearInsertionPoint();
    OwningOpRef<NestOp> nest = NestOp::create(builder, location);
    builder.setInsertionPointToStart(nest->getBody());
    scan({&builder, location, {}, IntSet::universe(&context, 0)},
         ScanItem{points, SmallVector<int64_t>(kDepth + 1, 0),
                  [&](const Cursor &leaf) {
                    StmtOp::create(builder, location, "S", leaf.values);
                  }});

    IntSet visited = IntSet::empty(&context, kDepth);
    auto collect = [&](Operation *op, const LoopContext &loops) {
      if (auto statement = dyn_cast<StmtOp>(op)) {
        IntSet here = loops.domain.image(
            loops.express(getAsOpFoldResult(statement.getCoordinates()))
                .value_or(Exprs()));
        EXPECT_TRUE((here & visited).isEmpty()) << "seed " << seed;
        visited = visited | here;
      }
      return WalkResult::advance();
    };
    ASSERT_TRUE(succeeded(walkLoops(*nest, collect)));
    EXPECT_TRUE(visited.isSubsetOf(points)) << "seed " << seed;
    EXPECT_TRUE(points.isSubsetOf(visited)) << "seed " << seed;
  }
}

TEST(Scanner, ExactBoundsNeedNoGuard) {
  MLIRContext context;
  OpBuilder builder(&context);
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    auto draw = [&](int low, int high) -> int64_t {
      return low + static_cast<int>(random() % (high - low + 1));
    };
    IntSet points = IntSet::box(&context, {6, 12, 30});
    Exprs dims = points.getDims();
    AffineExpr period = (dims[1] - draw(0, 6)).floorDiv(draw(3, 17));
    for (int64_t sign : {1, -1, 1})
      points = points.where(dims[2] * sign + dims[0] * draw(-2, 2) +
                            dims[1] * draw(-2, 2) + period * draw(-30, 30) +
                            draw(-10, 20));
    if (points.isEmpty())
      continue;

    IntSet known = points.getOuterConstraints(2);
    Cursor cursor{&builder, builder.getUnknownLoc(), {Value(), Value()}, known};
    IntSet covered = cursor.bind({}, cursor.getExactBounds(points, 2)).known;
    EXPECT_TRUE(covered.isSubsetOf(points)) << "seed " << seed;
    EXPECT_TRUE(points.isSubsetOf(covered)) << "seed " << seed;
  }
}

} // namespace
} // namespace mlir::grid
