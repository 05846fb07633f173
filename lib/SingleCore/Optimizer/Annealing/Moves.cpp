//===- Moves.cpp - Random changes to allocated code -----------------------===//

#include "Moves.h"

#include "llvm/ADT/Sequence.h"

namespace mlir::grid::core {

static constexpr Position kSpacing = Draft::kSpacing;

/// `value` must have a use.
Use Moves::drawUse(Id value) {
  Use use = draft[value].firstUse;
  for (uint32_t skips = random.below(draft[value].claim.reads);
       skips > 0 && draft.getNextUse(use); --skips, ++draft.work)
    use = draft.getNextUse(use);
  return use;
}

/// `value`, or another instruction that holds the same.
Id Moves::drawReplica(Id value) {
  SmallVector<Id, 16> replicas = {value};
  while (draft[replicas.back()].nextReplica != value &&
         replicas.size() < replicas.capacity())
    replicas.push_back(draft[replicas.back()].nextReplica);
  return replicas[random.below(replicas.size())];
}

Use Moves::getSoleUse(Id value) const {
  Use use = draft[value].firstUse;
  return use && !draft.getNextUse(use) ? use : Use();
}

/// The use of `add` by a later add of the same sum, if that is its only one.
Use Moves::getUseInSum(Id add) const {
  Use use = draft[add].action.isSum ? getSoleUse(add) : Use();
  return use && draft[use.getUser()].action == draft[add].action ? use : Use();
}

Use Moves::getLaterOperand(Id add) const {
  Use use(add, 0);
  return draft[draft.getValue(use)].position <
                 draft[draft.getValue(use.getOther())].position
             ? use.getOther()
             : use;
}

void Moves::swapOperands(Use left, Use right) {
  Id value = draft.getValue(left);
  draft.setOperand(left, draft.getValue(right));
  draft.setOperand(right, value);
}

//===----------------------------------------------------------------------===//
// Cells and replicas
//===----------------------------------------------------------------------===//

/// Moves a value a little nearer, which usually takes an eviction. Far values
/// live too long for one to make room.
bool Moves::promote(Id value) {
  constexpr uint32_t kFarthest = 8;
  uint32_t distance = draft[value].distance;
  if (distance < 2 || distance > kFarthest)
    return false;
  draft.setDistance(value,
                    distance - 1 - random.below(std::min(distance - 1, 3U)));
  return true;
}

/// Has the reads of `from` between two positions read `to`, where they can.
void Moves::moveReads(Id from, Id to, Position first, Position last) {
  first = std::max(first, draft[to].position + 1);
  draft.forEachUse(from, [&](Use use) {
    if (draft.getPosition(use) >= first && draft.getPosition(use) <= last)
      draft.setOperand(use, to);
  });
}

/// Has `use` read another replica, perhaps with the reads before or after it.
bool Moves::reroute(Use use) {
  Id from = draft.getValue(use);
  Id to = drawReplica(from);
  if (to == from)
    to = draft[from].nextReplica;
  Position read = draft.getPosition(use);
  if (to == from || draft[to].position >= read)
    return false;
  Position first = random.flip() ? 0 : read;
  moveReads(from, to, first, random.flip() ? draft.getEnd() : read);
  for (Id value : {to, from})
    if (random.flip())
      draft.release(value);
  return true;
}

/// A copy is most useful next to `read`, or to an access of its source.
Position Moves::drawCopyPosition(Id source, Position read) {
  Position start = draft[source].position;
  switch (random.below(5)) {
  case 0:
    return read - drawNudge();
  case 1:
    return start + drawNudge();
  case 2:
    return (draft[source].claim.end >> 32) - drawNudge();
  case 3: {
    Position use = draft.getPosition(drawUse(source));
    return random.flip() ? use - drawNudge() : use + drawNudge();
  }
  default:
    return start + random.below(read - start);
  }
}

/// Makes a new replica for `use` and the reads around it.
bool Moves::replicate(Use use) {
  Id value = draft.getValue(use);
  Id source = random.flip() ? value : drawReplica(value);
  Position start = draft[source].position;
  Position read = draft.getPosition(use);
  // A value that is read once and soon can as well be written in place.
  if (start >= read ||
      (source == value && getSoleUse(value) && read - start < 4 * kSpacing))
    return false;
  Position position = drawCopyPosition(source, read);
  if (position <= start || position >= read || position < kSpacing)
    return false;
  Position first = random.flip() ? position : read;
  Position last = random.flip() ? draft.getEnd()
                  : random.flip()
                      ? read
                      : std::max(read, draft.getPosition(drawUse(value)));
  Id replica = draft.addReplica(source, position);
  if (replica == kNone)
    return false;
  moveReads(value, replica, first, last);
  if (random.flip())
    draft.release(value);
  draft.release(replica);
  if (random.flip())
    draft.release(value);
  return true;
}

//===----------------------------------------------------------------------===//
// Sums and order
//===----------------------------------------------------------------------===//

/// Turns (x + y) + z into (z + y) + x, where `add` is the inner one.
bool Moves::regroup(Id add) {
  Use outer = getUseInSum(add);
  if (!outer)
    return false;
  Use inner(add, random.below(2));
  std::array values = {add, draft.getValue(inner),
                       draft.getValue(inner.getOther()),
                       draft.getValue(outer.getOther())};
  swapOperands(inner, outer.getOther());
  Position ready =
      std::max(draft[draft.getValue(getLaterOperand(add))].position, kSpacing);
  draft.setPosition(add, std::min(ready + drawNudge(),
                                  (ready + draft.getPosition(outer)) / 2));
  for (size_t index : llvm::seq(values.size()))
    std::swap(values[index], values[random.below(index + 1)]);
  for (Id value : values)
    if (value == add || (draft[value].claim.reads == 1 && random.below(4) > 0))
      draft.release(value);
  return true;
}

/// Has each operand read the nearest replica that is live anyway.
void Moves::readNearest(Id id) {
  Position position = draft[id].position;
  auto isLive = [&](Id value) {
    return draft[value].position < position &&
           position <= (draft[value].claim.end >> 32) + kSpacing;
  };
  for (uint32_t number : llvm::seq(draft[id].numOperands)) {
    Id current = draft[id].operands[number];
    Id best = current;
    for (Id other = draft[current].nextReplica; other != current;
         other = draft[other].nextReplica, ++draft.work)
      if (isLive(other) &&
          (!isLive(best) || draft[other].distance < draft[best].distance))
        best = other;
    if (best != current)
      draft.setOperand({id, number}, best);
  }
}

bool Moves::drag(Id id, Position position) {
  constexpr unsigned kMostDragged = 5;
  const Draft::Instruction &instruction = draft[id];
  if (++numDragged > kMostDragged || instruction.position == 0 ||
      instruction.distance == 0 || position < kSpacing ||
      position >= draft.getEnd() ||
      (keepsOrder && !instruction.isReplica() && !instruction.action.isSum))
    return false;
  draft.setPosition(id, position);
  if (changesSources && !instruction.isReplica())
    readNearest(id);
  if (changesCells)
    draft.release(id);
  return true;
}

/// Moves an instruction later, with the readers that it passes. A term of a sum
/// instead passes the other terms.
bool Moves::delay(Id id, Position position) {
  if (!drag(id, position))
    return false;
  while (true) {
    Use use;
    draft.forEachUse(id, [&](Use each) {
      if (draft.getPosition(each) <= position)
        use = each;
    });
    if (!use)
      return true;
    for (Use outer = getUseInSum(use.getUser());
         outer && draft.getPosition(outer) <= position;
         outer = getUseInSum(use.getUser())) {
      swapOperands(use, outer.getOther());
      draft.setPosition(use.getUser(), draft.getPosition(outer));
      draft.setDistance(use.getUser(), draft[outer.getUser()].distance);
      use = outer.getOther();
    }
    if (!delay(use.getUser(), position + 1 + random.below(8)))
      return false;
  }
}

/// The mirror image of `delay`. An add takes its later operand along.
bool Moves::hasten(Id id, Position position) {
  if (draft[id].action.isSum) {
    Use use = getLaterOperand(id);
    for (Id inner = draft.getValue(use.getOther());
         draft[inner].position >= position && getUseInSum(inner);
         inner = draft.getValue(use.getOther())) {
      Use passed = getLaterOperand(inner);
      swapOperands(use, passed);
      draft.setPosition(id, draft[inner].position);
      id = inner;
      use = passed;
    }
  }
  return drag(id, position) &&
         llvm::all_of(llvm::seq(draft[id].numOperands), [&](uint32_t number) {
           Id operand = draft[id].operands[number];
           return draft[operand].position < position ||
                  hasten(operand, position - 1 - random.below(8));
         });
}

/// Either nearby, or next to another reader of what `id` or its term reads.
Position Moves::drawDestination(Id id) {
  if (random.flip() || draft[id].numOperands == 0) {
    Position offset = kSpacing / 2 + random.below(kSpacing << random.below(5));
    return draft[id].position + (random.flip() ? offset : -offset);
  }
  auto drawOperand = [&](Id user) {
    return draft[user].operands[random.below(draft[user].numOperands)];
  };
  Id value = drawOperand(id);
  if (draft[id].action.isSum && draft[value].numOperands > 0 && random.flip())
    value = drawOperand(value);
  Id other = drawUse(random.flip() ? value : drawReplica(value)).getUser();
  if (other == id)
    return 0;
  if (random.flip())
    return draft[other].position - drawNudge();
  // Usually let the other's result be read first, if that follows closely.
  Use next = getSoleUse(other);
  if (next && random.below(4) > 0 &&
      draft.getPosition(next) - draft[other].position < 3 * kSpacing)
    other = next.getUser();
  return draft[other].position + drawNudge();
}

bool Moves::reschedule(Id id) {
  Position position = drawDestination(id);
  if (position < kSpacing || position >= draft.getEnd())
    return false;
  numDragged = 0;
  changesSources = random.flip();
  changesCells = random.flip();
  return position > draft[id].position ? delay(id, position)
                                       : hasten(id, position);
}

bool Moves::propose(Id id) {
  const Draft::Instruction &instruction = draft[id];
  if (instruction.isReplica() && instruction.distance == 0)
    return false;
  uint32_t choice = random.below(12);
  if (choice < 2)
    return promote(id);
  if (choice < 7)
    return reschedule(id);
  if (choice < 8)
    return regroup(id);
  if (instruction.numOperands == 0)
    return false;
  Use use(id, random.below(instruction.numOperands));
  return choice < 9 ? reroute(use) : replicate(use);
}

bool Moves::attempt(Id id, double temperature) {
  if (!propose(id)) {
    draft.revert();
    return false;
  }
  auto tolerance = static_cast<int64_t>(random.drawTolerance(temperature));
  return draft.conclude(tolerance, /*numEvictions=*/random.below(3), random);
}

} // namespace mlir::grid::core
