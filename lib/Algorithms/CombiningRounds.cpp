//===- CombiningRounds.cpp - Building blocks of trees and chains ----------===//

#include "CombiningRounds.h"
#include "Array.h"

namespace mlir::grid {

CombiningRounds::CombiningRounds(PrimitiveCode &code, const CombiningPlan &plan)
    : code(code), plan(plan), home{Array(code, plan.array).getWords(), 0},
      total(home) {
  // An op that overwrites every home may work in them.
  if (plan.spreads())
    return;
  // Every processor has the buffer of a home, whether or not words live there.
  total = plan.into ? Payload{Array(code, plan.into).getWords(), 0}
                    : allocate("total", 1);
  roundOnMembers([&](Pair at) {
    code.when(
        plan.into ? hasPrefix(at) : 1, [&] { copy(home, total); },
        [&] { combine(total, home, total); });
  });
}

// Both buffers of a send must have the same rank, so all copy that of `total`.
CombiningRounds::Payload CombiningRounds::allocate(StringRef label,
                                                   int64_t slots) {
  BufferType type = total.words.getType();
  SmallVector<int64_t> shape(type.getShape());
  if (shape.size() > plan.payload.size())
    shape.front() = slots;
  return {code.allocate(label, type.getElementType(), shape), 0};
}

CombiningRounds::Payload CombiningRounds::allocateSlice(StringRef label,
                                                        int64_t width) {
  BufferType type = total.words.getType();
  SmallVector<int64_t> shape(type.getShape());
  if (!plan.payload.empty())
    shape[shape.size() - plan.payload.size() + getSlicedDim()] = width;
  return {code.allocate(label, type.getElementType(), shape), 0,
          /*holdsSlice=*/true};
}

Num CombiningRounds::isMember(Pair at) {
  if (!plan.isRagged())
    return (at[0] < plan.span[0]) & (at[1] < plan.span[1]);
  Value row = code.get(at[0]);
  Num position = code.make<PositionOp>(Curve::ZOrder, row, code.get(at[1]));
  return (position >= 0) & (position < plan.members.front());
}

Num CombiningRounds::hasPrefix(Pair at) {
  return (plan.along[0] ? at[0] : 0) + (plan.along[1] ? at[1] : 0) != 0;
}

void CombiningRounds::ifMember(Pair at, function_ref<void()> body) {
  code.when(plan.isRagged() ? isMember(at) : 1, body);
}

void CombiningRounds::round(Pair lower, Pair upper, Pair step,
                            function_ref<void(Pair)> body) {
  Pair origin = {plan.origin.row, plan.origin.col};
  lower = lower + origin;
  upper = upper + origin;
  code.round({lower[0], upper[0], step[0]}, {lower[1], upper[1], step[1]},
             [&](Num row, Num col) { body(Pair{row, col} - origin); });
}

void CombiningRounds::roundOnMembers(function_ref<void(Pair)> body) {
  round({0, 0}, {plan.span[0], plan.span[1]}, {1, 1},
        [&](Pair at) { ifMember(at, [&] { body(at); }); });
}

int64_t CombiningRounds::getSlicedExtent() const {
  return plan.payload.empty() ? 1 : *llvm::max_element(plan.payload);
}

unsigned CombiningRounds::getSlicedDim() const {
  return llvm::max_element(plan.payload) - plan.payload.begin();
}

SmallVector<CombiningRounds::Slice>
CombiningRounds::getRanges(std::optional<Slice> slice) {
  SmallVector<Slice> ranges;
  for (int64_t extent : plan.payload)
    ranges.push_back({0, extent});
  if (slice)
    ranges[getSlicedDim()] = *slice;
  return ranges;
}

void CombiningRounds::forEachWord(std::optional<Slice> slice,
                                  function_ref<void(ArrayRef<Num>)> body) {
  SmallVector<Slice> ranges = getRanges(slice);
  Nums sizes;
  for (const Slice &range : ranges)
    sizes.push_back(range.size);
  code.forEachPoint(sizes, [&](ArrayRef<Num> point) {
    Nums word;
    for (auto [range, offset] : llvm::zip_equal(ranges, point))
      word.push_back(range.first + offset);
    body(word);
  });
}

Nums CombiningRounds::getSubscripts(const Payload &payload, ArrayRef<Num> word,
                                    std::optional<Slice> slice) {
  size_t numLeading = payload.words.getType().getShape().size() - word.size();
  Nums subscripts(numLeading, 0);
  if (numLeading > 0)
    subscripts.front() = payload.slot;
  llvm::append_range(subscripts, word);
  if (payload.holdsSlice && slice)
    subscripts[numLeading + getSlicedDim()] =
        word[getSlicedDim()] - slice->first;
  return subscripts;
}

Word CombiningRounds::get(const Payload &payload, ArrayRef<Num> word,
                          std::optional<Slice> slice) {
  return payload.words(getSubscripts(payload, word, slice));
}

Num CombiningRounds::combine(Num left, Num right) {
  return {code, plan.combine(code.builder, left.getValue(), right.getValue())};
}

void CombiningRounds::copy(const Payload &from, const Payload &to,
                           std::optional<Slice> slice) {
  forEachWord(slice, [&](ArrayRef<Num> word) {
    get(to, word, slice) = get(from, word, slice);
  });
}

void CombiningRounds::combine(const Payload &left, const Payload &right,
                              const Payload &to, std::optional<Slice> slice) {
  forEachWord(slice, [&](ArrayRef<Num> word) {
    get(to, word, slice) =
        combine(get(left, word, slice), get(right, word, slice));
  });
}

void CombiningRounds::send(const Payload &from, const Payload &to, Pair target,
                           std::optional<Slice> slice) {
  Nums corner;
  Nums sizes(from.words.getType().getShape().size() - plan.payload.size(), 1);
  for (const Slice &range : getRanges(slice)) {
    corner.push_back(range.first);
    sizes.push_back(range.size);
  }
  code.send(from.words, getSubscripts(from, corner, slice), sizes, to.words,
            getSubscripts(to, corner, slice),
            at(target[0] + plan.origin.row, target[1] + plan.origin.col));
}

} // namespace mlir::grid
