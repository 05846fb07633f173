//===- ReuseBound.cpp - The energy that any mapping needs -----------------===//

#include "gridloom/Analysis/ReuseBound.h"

#include "gridloom/Analysis/Liveness.h"
#include "gridloom/Dialect/AffineTerms.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Model.h"
#include "gridloom/Polyhedral/SetContext.h"

#include <cmath>

namespace mlir::grid {

using Limit = ReuseBound::Limit;
using Work = ReuseBound::Work;

static double real(int64_t number) { return static_cast<double>(number); }

namespace {
/// The loops whose values the subscripts of an access determine, once the
/// statement's other loops are known.
struct Projection {
  SmallVector<unsigned> loops;
  /// The size of the bounding box of the accessed words.
  double words = 1;
};
} // namespace

/// Whether the statement also reads the word that `write` writes.
static bool isUpdate(const Statement &statement, const Access &write) {
  return llvm::any_of(statement.reads, [&](const Access &read) {
    return read.array == write.array && read.subscripts == write.subscripts;
  });
}

/// Whether all copies of a word of `access` stem from one, so that messages
/// must link them. An earlier statement may set each word once.
static bool hasOneOrigin(ArrayRef<Statement> statements, const Statement &own,
                         const Access &access) {
  int64_t numSetters = 0;
  for (const Statement &other : statements) {
    for (const Access &write : other.writes) {
      if (write.array != access.array || isUpdate(other, write))
        continue;
      ArrayRef<AffineExpr> word = write.subscripts.getResults();
      if (++numSetters > 1 || &other > &own ||
          word != access.subscripts.getResults() ||
          !other.domain.image(join(word, other.domain.getDims()))
               .isFunction(word.size()))
        return false;
    }
  }
  return !isPrivate(access.array);
}

/// Keeps the longest loop of each subscript, and marks the others as `known`.
static Projection project(const Access &access, ArrayRef<Interval> ranges,
                          MutableArrayRef<bool> known) {
  Projection projection;
  for (AffineExpr subscript : access.subscripts.getResults()) {
    projection.words *= real(getInterval(subscript, ranges).size());
    std::optional<unsigned> longest;
    for (auto [loop, range] : llvm::enumerate(ranges))
      if (getLinearFactor(subscript, loop).value_or(0) != 0 &&
          (!longest || range.size() > ranges[*longest].size()))
        longest = loop;
    if (!longest)
      continue;
    if (!llvm::is_contained(projection.loops, *longest))
      projection.loops.push_back(*longest);
    for (auto [loop, isKnown] : llvm::enumerate(known))
      isKnown |= loop != *longest && subscript.isFunctionOfDim(loop);
  }
  return projection;
}

/// Gives each array the exponent 0, 1/2 or 1, by the base-3 digits of `choice`.
/// Where the exponents of a loop add up to less than 1, its extent makes up the
/// rest.
static std::optional<Limit> getLimit(ArrayRef<Projection> arrays,
                                     ArrayRef<Interval> ranges,
                                     ArrayRef<bool> known, int64_t choice) {
  Limit limit{1, 0, 0};
  SmallVector<double> covered(ranges.size());
  for (const Projection &array : arrays) {
    double exponent = real(std::exchange(choice, choice / 3) % 3) / 2;
    if (exponent == 0)
      continue;
    limit.power += exponent;
    limit.coefficient *= std::pow(exponent, exponent);
    limit.words += array.words;
    for (unsigned loop : array.loops)
      covered[loop] += known[loop] ? 0 : exponent;
  }
  if (limit.power < 1)
    return std::nullopt;
  limit.coefficient /= std::pow(limit.power, limit.power);
  for (auto [range, share] : llvm::zip_equal(ranges, covered))
    limit.coefficient *= std::pow(real(range.size()), std::max(0.0, 1 - share));
  return limit;
}

static std::optional<Work> getWork(ArrayRef<Statement> statements,
                                   const Statement &statement,
                                   const Description &machine) {
  constexpr size_t kMaxArrays = 4;
  SmallVector<Interval> ranges = statement.getRanges();
  Work work{1, countOps(statement.op, machine),
            std::ssize(statement.reads) + std::ssize(statement.writes)};
  Exprs slacks;
  for (auto [loop, range] :
       llvm::zip_equal(statement.domain.getDims(), ranges)) {
    work.instances *= real(range.size());
    slacks.append({loop - range.min, range.max - loop});
  }
  // Behind stores, a fill may become the initial value of the next statement,
  // and a copy may vanish or go from store to store.
  if ((work.ops == 0 && !machine.stores.empty()) || isOpaque(statement.op) ||
      !IntSet::universe(statement.domain.getContext(), ranges.size())
           .where(slacks)
           .isSubsetOf(statement.domain))
    return std::nullopt;

  SmallVector<bool> known(ranges.size());
  SmallVector<Projection> arrays;
  DenseSet<Value> seen;
  for (const Access &access :
       llvm::concat<const Access>(statement.writes, statement.reads))
    if (arrays.size() < kMaxArrays && seen.insert(access.array).second &&
        hasOneOrigin(statements, statement, access))
      arrays.push_back(project(access, ranges, known));
  auto numChoices = std::lround(std::pow(3, arrays.size()));
  for (int64_t choice : llvm::seq(numChoices))
    if (std::optional<Limit> limit = getLimit(arrays, ranges, known, choice))
      work.limits.push_back(*limit);
  return work;
}

ReuseBound::ReuseBound(func::FuncOp function, const Description &machine) {
  if (Stage stage = getStage(function);
      stage != Stage::Normal && stage != Stage::Mapped)
    return;
  // Behind stores, a statement may run only as far as its results are needed.
  std::optional<Liveness> liveness;
  if (!machine.stores.empty())
    leastTraffic = liveness.emplace(Liveness::get(function)).leastTraffic;
  SetContext sets;
  SetContext::Scope scope(sets);
  for (NestOp nest : function.getOps<NestOp>()) {
    WorkBudget budget(getOptionalWorkLimit(nest));
    auto statements = getStatements(nest).value_or(SmallVector<Statement, 0>());
    SmallVector<Work, 0> all;
    for (const Statement &statement : statements)
      if (std::optional<Work> work = getWork(statements, statement, machine);
          work && (!liveness || liveness->statements.contains(statement.op)))
        all.push_back(std::move(*work));
    if (!WorkBudget::isSpent())
      nests.push_back(std::move(all));
    for (Value array : getUsedArrays(nest))
      wordBytes = std::min(wordBytes, getElementBytes(array.getType()));
  }
}

/// How many words must enter memories that each hold `memory`. Any execution
/// can be cut into segments that each access `segment` words, of which at most
/// `memory` were already there.
static double countFills(const Work &work, const Limit &limit, double memory) {
  if (limit.power == 1)
    return work.instances / limit.coefficient;
  double segment = memory * limit.power / (limit.power - 1);
  return work.instances * (segment - memory) /
         (limit.coefficient * std::pow(segment, limit.power));
}

/// How many copies of words the processors need if none does more than
/// `peakOps` operations.
static double countCopies(const Work &work, const Limit &limit,
                          double peakOps) {
  double most = work.ops == 0
                    ? work.instances
                    : std::min(work.instances, peakOps / real(work.ops));
  return work.instances / most *
         std::pow(most / limit.coefficient, 1 / limit.power);
}

SmallVector<LowerBound, 2> ReuseBound::get(const Figures &figures,
                                           const Description &machine,
                                           int64_t memoryWords) const {
  // Prices each access as the cheapest one of the narrowest word.
  auto getPrice = [&](AccessPrice price) {
    return std::min(price.read, price.write).toDouble() *
           machine.countWords(wordBytes);
  };
  const Prices &prices = machine.prices;
  double local = getPrice(prices.local);
  for (const LocalMemory &memory : machine.memories)
    local = std::min(local, getPrice(memory.price));

  bool hasStores = !machine.stores.empty();
  double onChip = real(memoryWords) * real(machine.grid.size());
  for (const Store &store : ArrayRef(machine.stores).drop_front(hasStores))
    onChip += real(store.capacity ? store.capacity->countWords(wordBytes)
                                  : kMaxArrayWords) *
              real(store.countCopies(machine.grid));

  auto getHops = [&](const Work &work, bool isBalanced) {
    double hops = 0;
    for (const Limit &limit : work.limits) {
      double copies = countFills(work, limit, real(memoryWords));
      if (isBalanced)
        copies =
            std::max(copies, countCopies(work, limit, real(figures.peakOps)));
      // The first copy of each word may be its home.
      hops = std::max(hops, copies - limit.words);
    }
    return hops;
  };
  // Nests may be fused, and so share all that comes from the outermost store.
  double outer = real(leastTraffic.value_or(0));
  for (ArrayRef<Work> nest : nests)
    for (const Work &work : nest)
      for (const Limit &limit : work.limits)
        if (limit.power > 1 && limit.words > onChip)
          outer = std::max(outer, countFills(work, limit, onChip) - onChip);
  auto getEnergy = [&](bool isBalanced) {
    double energy = 0;
    double hops = 0;
    for (ArrayRef<Work> nest : nests) {
      // The statements of a nest may share their copies.
      double most = 0;
      for (const Work &work : nest) {
        energy +=
            work.instances * (real(work.ops) * prices.operation.toDouble() +
                              real(work.accesses) * local);
        most = std::max(most, getHops(work, isBalanced));
      }
      hops += most;
    }
    if (hasStores)
      energy += outer * getPrice(machine.stores.front().price);
    energy += hops * getPrice({prices.hop, prices.hop});
    return static_cast<int64_t>(std::min(energy * (1 - 1e-12) + 0.25, 9e18));
  };

  SmallVector<LowerBound, 2> bounds;
  int64_t reuse = getEnergy(/*isBalanced=*/false);
  if (reuse > 0)
    bounds.push_back({"reuse bound", "energy", "work + refills of the memories",
                      "any mapping of these nests", reuse, figures.energy});
  if (int64_t balance = getEnergy(/*isBalanced=*/true); balance > reuse)
    bounds.push_back({"balance bound", "energy", "work + copies of operands",
                      "any mapping that spreads the work as evenly", balance,
                      figures.energy});
  return bounds;
}

} // namespace mlir::grid
