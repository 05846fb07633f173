//===- PartialResults.cpp - Reductions and scans in a nest ----------------===//
//
// The processors that share the terms of a word are its members. Each clears a
// partial result and accumulates there. Sweeps then combine those along one
// axis and then the other, towards the end at which the total is wanted.
//
// A scan first totals the terms of each member, in a copy of its loop. The
// sweeps then give each member its prefix, from which the loop itself runs on.
//
//===----------------------------------------------------------------------===//

#include "gridloom/Rewrites/PartialResults.h"

#include "Polyhedra.h"
#include "Recurrences.h"

#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"

#include <numeric>

namespace mlir::grid {

namespace {
/// The processors along one axis that share the terms of a word. Member m is
/// at `base + pitch * m`.
struct Members {
  AffineExpr getPlace(AffineExpr member) const { return base + member * pitch; }
  /// Numbers them from the other end.
  void reverse() {
    base = base + pitch * (count - 1);
    pitch = -pitch;
    member = count - 1 - member;
  }

  /// Over the loops of the accumulating statement.
  AffineExpr base;
  AffineExpr member;
  int64_t pitch = 1;
  int64_t count = 1;
};

/// Members `first`, `first + stride`, ... each take in the partial result that
/// lies `offset` further on.
struct Sweep {
  int64_t first;
  int64_t stride;
  int64_t count;
  int64_t offset;
};

class Splitter {
public:
  Splitter(const Model &model, const Accumulation &accumulation)
      : model(model), accumulation(accumulation),
        statement(model.statements[accumulation.statement]),
        write(statement.writes.front()), depth(accumulation.loops.front()),
        location(write.op->getLoc()), builder(statement.op) {}

  bool plan(ArrayRef<AffineMap> places);
  SmallVector<AddedStatement, 0> emit(Route route);

private:
  using Body = function_ref<void(ValueRange)>;

  Members findMembers(AffineExpr coordinate) const;
  /// `expr` over the kept loops, which come first in each added statement.
  AffineExpr restate(AffineExpr expr) const { return expr.replaceDims(own); }
  Exprs restate(AffineMap map) const { return applyMap(map, own); }
  Exprs getWord(ArrayRef<AffineExpr> members) const;
  Exprs getRunningWord(int64_t offset) const;
  AffineExpr getLoop(unsigned number) const {
    return getAffineDimExpr(kept.size() + number, location.getContext());
  }
  void add(const Twine &role, ArrayRef<int64_t> extents,
           ArrayRef<AffineExpr> members, Body body, AffineExpr hop = {});
  Value combine(Value left, Value right);
  void addClear();
  void addSweeps(unsigned axis, Route route);
  Value addTree(unsigned axis, Value terms);
  Value createPartials(ArrayRef<int64_t> extents);
  void addAhead();
  void redirectScan();

  const Model &model;
  const Accumulation &accumulation;
  const Statement &statement;
  const Access &write;
  /// The loops from this one inward run between clearing and combining.
  unsigned depth;
  Location location;
  OpBuilder builder;

  SmallVector<Interval> ranges;
  /// The loops that tell partial results apart, and the values that they take.
  SmallVector<unsigned> kept;
  SmallVector<Polyhedron> instances;
  /// For each loop of the statement, that of an added one, or its first value.
  Exprs own;
  SmallVector<Members, 2> axes;
  SmallVector<int64_t> shape;
  AffineMap place;
  Value partials;
  SmallVector<AddedStatement, 0> added;
};
} // namespace

Members Splitter::findMembers(AffineExpr coordinate) const {
  auto usesAny = [](AffineExpr expr, ArrayRef<unsigned> loops) {
    return llvm::any_of(
        loops, [&](unsigned loop) { return expr.isFunctionOfDim(loop); });
  };
  AffineExpr zero = getAffineConstantExpr(0, coordinate.getContext());
  auto isShared = [&](AffineExpr atom) {
    return llvm::any_of(llvm::seq(statement.getDepth()), [&](unsigned loop) {
      return atom.isFunctionOfDim(loop) && !llvm::is_contained(kept, loop);
    });
  };
  AffineTerms terms(coordinate);
  Members members{zero + terms.constant, zero, 0};
  for (auto [atom, factor] : terms.factors)
    if (isShared(atom))
      members.pitch = std::gcd(members.pitch, factor);
  if (members.pitch == 0)
    return {coordinate, zero};
  for (auto [atom, factor] : terms.factors) {
    if (isShared(atom))
      members.member = members.member + atom * (factor / members.pitch);
    else
      members.base = members.base + atom * factor;
  }
  const IntSet &domain = statement.domain;
  Interval range = domain.getRange(members.member);
  Interval bases = domain.getRange(members.base);
  Interval all = domain.getRange(coordinate);
  // Each word has all members, and none of those may be off the grid.
  if (usesAny(members.member, kept) ||
      bases.min + members.pitch * range.min < all.min ||
      bases.max + members.pitch * range.max > all.max) {
    members = {zero, coordinate};
    range = all;
  }
  return {members.getPlace(zero + range.min), members.member - range.min,
          members.pitch, range.size()};
}

/// Twice the middle of the values that `expr` takes.
static int64_t getMiddle(const IntSet &points, AffineExpr expr) {
  Interval range = points.getRange(expr);
  return range.min + range.max;
}

/// The same for the place, along `axis`, at which the totals are wanted: that
/// of their first other user, or else their home.
static std::optional<int64_t> findTarget(const Model &model, unsigned index,
                                         ArrayRef<AffineMap> places,
                                         unsigned axis) {
  const Statement &statement = model.statements[index];
  for (const Dependence &flow : model.flows)
    if (flow.source.statement == index && flow.sink.statement != index)
      return getMiddle(model.getStatement(flow.sink).domain,
                       places[flow.sink.statement].getResult(axis));
  const Access &write = statement.writes.front();
  if (LayoutAttr layout = getLayout(write.array))
    return getMiddle(statement.domain,
                     layout.getMap().compose(write.subscripts).getResult(axis));
  return std::nullopt;
}

bool Splitter::plan(ArrayRef<AffineMap> places) {
  const IntSet &domain = statement.domain;
  place = places[accumulation.statement];
  ranges = statement.getRanges();
  Exprs loops;
  for (auto [loop, range] : llvm::enumerate(ranges)) {
    bool isKept = loop < depth || (!accumulation.isScan &&
                                   write.subscripts.isFunctionOfDim(loop));
    own.push_back(isKept ? builder.getAffineDimExpr(kept.size())
                         : builder.getAffineConstantExpr(range.min));
    if (!isKept)
      continue;
    kept.push_back(loop);
    loops.push_back(builder.getAffineDimExpr(loop));
    shape.push_back(range.size());
  }
  instances = getPolyhedra(domain.image(loops));

  unsigned numSpread = 0;
  for (auto [axis, coordinate] : llvm::enumerate(place.getResults())) {
    Members &members = axes.emplace_back(findMembers(coordinate));
    if (members.count == 1)
      continue;
    ++numSpread;
    shape.push_back(members.count + (accumulation.isScan ? 1 : 0));
    if (!accumulation.isScan) {
      if (findTarget(model, accumulation.statement, places, axis) >
          getMiddle(domain, coordinate))
        members.reverse();
      continue;
    }
    // The members of a scan must follow one another as its iterations do.
    Exprs next = domain.getDims();
    next.back() = next.back() + 1;
    auto fallsSomewhere = [&] {
      return !(domain & domain.preimage(next.size(), next))
                  .where(members.member - members.member.replaceDims(next) - 1)
                  .isEmpty();
    };
    if (fallsSomewhere())
      members.reverse();
    if (numSpread > 1 || fallsSomewhere())
      return false;
  }
  double words = 1;
  for (int64_t extent : shape)
    words *= static_cast<double>(extent);
  return numSpread > 0 && words <= static_cast<double>(kMaxArrayWords) &&
         !WorkBudget::isSpent();
}

/// The partial result of some member on each axis, over the kept loops.
Exprs Splitter::getWord(ArrayRef<AffineExpr> members) const {
  Exprs word = llvm::map_to_vector(
      kept, [&](unsigned loop) { return own[loop] - ranges[loop].min; });
  for (auto [axis, member] : llvm::zip_equal(axes, members))
    if (axis.count > 1)
      word.push_back(member);
  return word;
}

/// That of the member `offset` after an instance's, over the statement's loops.
Exprs Splitter::getRunningWord(int64_t offset) const {
  Exprs word = llvm::map_to_vector(kept, [&](unsigned loop) {
    return getAffineDimExpr(loop, location.getContext()) - ranges[loop].min;
  });
  for (const Members &axis : axes)
    if (axis.count > 1)
      word.push_back(simplifyTerms(axis.member + offset));
  return word;
}

/// Adds a statement in the kept loops and in further ones of these `extents`,
/// which runs at `members`.
void Splitter::add(const Twine &role, ArrayRef<int64_t> extents,
                   ArrayRef<AffineExpr> members, Body body, AffineExpr hop) {
  StmtOp op = statement.op;
  SmallVector<std::string> sourceNames = getLoopNames(op);
  auto names = llvm::map_to_vector(
      kept, [&](unsigned loop) { return sourceNames[loop]; });
  NameScope scope = NameScope::forLoops();
  for (const std::string &name : names)
    scope.reserve(name);
  while (names.size() < kept.size() + extents.size())
    names.push_back(scope.claim("member"));

  Exprs at;
  for (auto [axis, member] : llvm::zip_equal(axes, members))
    at.push_back(simplifyTerms(restate(axis.base) + member * axis.pitch));
  Exprs iteration(own.size());
  for (unsigned loop : kept)
    iteration[loop] = own[loop];
  for (auto [number, piece] : llvm::enumerate(instances)) {
    Polyhedron points{piece.box,
                      IntegerSet::get(names.size(), 0,
                                      piece.constraints.getConstraints(),
                                      piece.constraints.getEqFlags())};
    for (int64_t extent : extents)
      points.box.push_back({0, extent - 1});
    std::string label = (op.getLabel() + "." + role).str();
    if (number > 0)
      label += "." + std::to_string(number);
    added.push_back({emitStatement(builder, location, label, points, names,
                                   op.getCoordinates().take_front(depth), body),
                     AffineMap::get(names.size(), 0, at, op.getContext()),
                     iteration, hop});
  }
}

Value Splitter::combine(Value left, Value right) {
  Operation *copy = builder.clone(*accumulation.combiner);
  copy->setOperands({left, right});
  return copy->getResult(0);
}

/// A scan keeps the total of each member in the word of the next.
void Splitter::addClear() {
  SmallVector<int64_t, 2> extents;
  Exprs members;
  Exprs words;
  for (const Members &axis : axes) {
    members.push_back(axis.count > 1 ? getLoop(extents.size())
                                     : builder.getAffineConstantExpr(0));
    words.push_back(members.back() + (accumulation.isScan ? 1 : 0));
    if (axis.count > 1)
      extents.push_back(axis.count);
  }
  add("clear", extents, members, [&](ValueRange at) {
    Value identity = arith::ConstantOp::create(
        builder, location,
        arith::getNeutralElement(accumulation.combiner).value_or(nullptr));
    emitStore(builder, location, identity, partials, getWord(words), at);
  });
}

/// A chain ends at member 0. A scan leaves each member the combination of those
/// up to it, and its tree is that of Brent and Kung.
static SmallVector<Sweep> getSweeps(int64_t count, bool isScan, Route route) {
  if (route == Route::Pipeline)
    return {isScan ? Sweep{1, 1, count - 1, -1}
                   : Sweep{count - 2, -1, count - 1, 1}};
  SmallVector<Sweep> sweeps;
  auto add = [&](int64_t first, int64_t gap) {
    if (first < count)
      sweeps.push_back({first, 2 * gap,
                        llvm::divideCeilSigned(count - first, 2 * gap), -gap});
  };
  int64_t gap = 1;
  for (; gap < count; gap *= 2)
    add(2 * gap - 1, gap);
  for (; gap > 0; gap /= 2)
    add(3 * gap - 1, gap);
  return sweeps;
}

/// The axes after `axis` have been combined already.
void Splitter::addSweeps(unsigned axis, Route route) {
  for (const Sweep &sweep :
       getSweeps(axes[axis].count, accumulation.isScan, route)) {
    SmallVector<int64_t, 2> extents;
    Exprs to(axes.size(), builder.getAffineConstantExpr(0));
    if (axis > 0 && axes.front().count > 1) {
      to.front() = getLoop(0);
      extents.push_back(axes.front().count);
    }
    AffineExpr turn = getLoop(extents.size());
    extents.push_back(sweep.count);
    to[axis] = turn * sweep.stride + sweep.first;
    Exprs from = to;
    from[axis] = from[axis] + sweep.offset;
    auto body = [&](ValueRange at) {
      Value mine = emitLoad(builder, location, partials, getWord(to), at);
      Value other = emitLoad(builder, location, partials, getWord(from), at);
      emitStore(builder, location, combine(mine, other), partials, getWord(to),
                at);
    };
    add("combine" + Twine(added.size()), extents, to, body,
        route == Route::Pipeline ? turn : nullptr);
  }
}

Value Splitter::createPartials(ArrayRef<int64_t> extents) {
  auto top = OpBuilder::atBlockBegin(NestOp(model.nest).getBody());
  return createTemporary(top, location, write.array, "_partial", extents,
                         getElementTypeOrSelf(write.array));
}

/// Combines `terms` in pairs along `axis`, and returns the array of the totals.
/// Each level has an array of its own, so that no buffer spans distant members.
Value Splitter::addTree(unsigned axis, Value terms) {
  bool hasRows = axis > 0 && axes.front().count > 1;
  SmallVector<int64_t> extents(cast<MemRefType>(terms.getType()).getShape());
  int64_t &count = extents[kept.size() + (hasRows ? 1 : 0)];
  for (int64_t pitch = 2; count > 1; pitch *= 2) {
    int64_t pairs = count / 2;
    count -= pairs;
    Value totals = createPartials(extents);
    auto addTotals = [&](int64_t first, int64_t end, bool isPair) {
      SmallVector<int64_t, 2> trips(hasRows ? 1 : 0, axes.front().count);
      AffineExpr total = getLoop(trips.size()) + first;
      trips.push_back(end - first);
      auto at = [&](AffineExpr member) {
        Exprs members(axes.size(), builder.getAffineConstantExpr(0));
        if (hasRows)
          members.front() = getLoop(0);
        members[axis] = member;
        return members;
      };
      add("combine" + Twine(added.size()), trips, at(total * pitch),
          [&](ValueRange loops) {
            auto load = [&](AffineExpr member) {
              return emitLoad(builder, location, terms, getWord(at(member)),
                              loops);
            };
            Value sum = load(total * 2);
            if (isPair)
              sum = combine(sum, load(total * 2 + 1));
            emitStore(builder, location, sum, totals, getWord(at(total)),
                      loops);
          });
    };
    addTotals(0, pairs, /*isPair=*/true);
    if (count > pairs)
      addTotals(pairs, count, /*isPair=*/false);
    terms = totals;
  }
  return terms;
}

/// Adds a copy of a scan's statement that totals the terms of each member.
void Splitter::addAhead() {
  OpBuilder::InsertionGuard restore(builder);
  StmtOp op = statement.op;
  SmallVector<Value> variables(op.getCoordinates().take_front(depth));
  for (auto [number, piece] : llvm::enumerate(instances)) {
    Polyhedron points{piece.box,
                      IntegerSet::get(depth + 1, 0,
                                      piece.constraints.getConstraints(),
                                      piece.constraints.getEqFlags())};
    points.box.push_back(ranges.back());
    auto body = [&](ValueRange at) {
      IRMapping copies;
      copies.map(op.getBody()->getArguments(), at);
      for (Operation &each : *op.getBody())
        builder.clone(each, copies);
      for (Operation *access : {accumulation.running->op, write.op})
        redirect(copies.lookup(access), partials, getRunningWord(1));
    };
    added.push_back({emitStatement(builder, location,
                                   op.getLabel() + ".ahead" + Twine(number),
                                   points, getLoopNames(op), variables, body),
                     place, statement.domain.getDims()});
  }
}

/// Lets the loop of a scan run on from the prefix of each member.
void Splitter::redirectScan() {
  if (accumulation.running->subscripts != write.subscripts) {
    OpBuilder(write.op).clone(*write.op);
    return;
  }
  for (const Statement &other : model.statements)
    if (&other != &statement && getCommonDepth(statement, other) > depth)
      for (const Access &read : other.reads)
        if (read.array == write.array)
          redirect(read.op, partials, getRunningWord(0));
  Exprs last = own;
  last.back() = builder.getAffineConstantExpr(ranges.back().max);
  Exprs members = llvm::map_to_vector(
      axes, [&](const Members &axis) { return axis.member.replaceDims(last); });
  add("total", {}, members, [&](ValueRange at) {
    emitStore(builder, location,
              emitLoad(builder, location, partials, getWord(members), at),
              write.array, restate(write.subscripts), at);
  });
}

SmallVector<AddedStatement, 0> Splitter::emit(Route route) {
  StmtOp op = statement.op;
  Operation *loop = op.getCoordinates()[depth].getParentBlock()->getParentOp();
  Value totals = partials = createPartials(shape);
  dropPromises(accumulation.combiner);
  Exprs root(axes.size(), builder.getAffineConstantExpr(0));
  auto addAllSweeps = [&] {
    for (unsigned axis : llvm::reverse(llvm::seq<unsigned>(axes.size())))
      if (route == Route::Tree && !accumulation.isScan && axes[axis].count > 1)
        totals = addTree(axis, totals);
      else if (axes[axis].count > 1)
        addSweeps(axis, route);
  };
  builder.setInsertionPoint(loop);
  addClear();
  if (accumulation.isScan) {
    add("seed", {}, root, [&](ValueRange at) {
      emitStore(builder, location,
                emitLoad(builder, location, write.array,
                         restate(accumulation.running->subscripts), at),
                partials, getWord(root), at);
    });
    addAhead();
    addAllSweeps();
    builder.setInsertionPointAfter(loop);
    redirectScan();
  } else {
    builder.setInsertionPointAfter(loop);
    addAllSweeps();
    add("total", {}, root, [&](ValueRange at) {
      Exprs word = restate(write.subscripts);
      Value initial = emitLoad(builder, location, write.array, word, at);
      Value rest = emitLoad(builder, location, totals, getWord(root), at);
      emitStore(builder, location, combine(initial, rest), write.array, word,
                at);
    });
  }
  for (Operation *access : {accumulation.running->op, write.op})
    redirect(access, partials, getRunningWord(0));
  return std::move(added);
}

SmallVector<AddedStatement, 0>
splitAccumulation(const Model &model, const Accumulation &accumulation,
                  ArrayRef<AffineMap> places, Route route) {
  Splitter splitter(model, accumulation);
  if (!splitter.plan(places))
    return {};
  return splitter.emit(route);
}

} // namespace mlir::grid
