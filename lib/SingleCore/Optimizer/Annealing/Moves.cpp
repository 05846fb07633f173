//===- Moves.cpp - Random changes to allocated code -----------------------===//

#include "Moves.h"

#include "llvm/ADT/Sequence.h"

namespace mlir::grid::core {

static constexpr Position kSpacing = EditableCode::kSpacing;

/// `value` must have a use.
Use Moves::drawUse(Id value) {
  Use use = code[value].firstUse;
  for (uint32_t skips = random.below(code[value].range.reads);
       skips > 0 && code.getNextUse(use); --skips, ++code.work)
    use = code.getNextUse(use);
  return use;
}

/// `value`, or another instruction that holds the same.
Id Moves::drawReplica(Id value) {
  SmallVector<Id, 16> replicas = {value};
  while (code[replicas.back()].nextReplica != value &&
         replicas.size() < replicas.capacity())
    replicas.push_back(code[replicas.back()].nextReplica);
  return replicas[random.below(replicas.size())];
}

Use Moves::getSoleUse(Id value) const {
  Use use = code[value].firstUse;
  return use && !code.getNextUse(use) ? use : Use();
}

/// The use of `add` by a later add of the same sum, if that is its only one.
Use Moves::getUseInSum(Id add) const {
  Use use = code[add].action.isSum ? getSoleUse(add) : Use();
  return use && code[use.getUser()].action == code[add].action ? use : Use();
}

Use Moves::getLaterOperand(Id add) const {
  Use use(add, 0);
  return code[code.getValue(use)].position <
                 code[code.getValue(use.getOther())].position
             ? use.getOther()
             : use;
}

void Moves::swapOperands(Use left, Use right) {
  Id value = code.getValue(left);
  code.setOperand(left, code.getValue(right));
  code.setOperand(right, value);
}

//===----------------------------------------------------------------------===//
// Cells and replicas
//===----------------------------------------------------------------------===//

/// Moves a value a little nearer, which usually takes an eviction. Far values
/// live too long for one to make room.
bool Moves::promote(Id value) {
  constexpr uint32_t kFarthest = 8;
  uint32_t distance = code[value].distance;
  if (distance < 2 || distance > kFarthest)
    return false;
  code.setDistance(value,
                   distance - 1 - random.below(std::min(distance - 1, 3U)));
  return true;
}

/// Has the reads of `from` between two positions read `to`, where they can.
void Moves::moveReads(Id from, Id to, Position first, Position last) {
  first = std::max(first, code[to].position + 1);
  code.work += code[from].range.reads;
  code.forEachUse(from, [&](Use use) {
    if (code.getPosition(use) >= first && code.getPosition(use) <= last)
      code.setOperand(use, to);
  });
}

/// Has `use` read another replica, perhaps with the reads before or after it.
bool Moves::reroute(Use use) {
  Id from = code.getValue(use);
  Id to = drawReplica(from);
  if (to == from)
    to = code[from].nextReplica;
  Position read = code.getPosition(use);
  if (to == from || code[to].position >= read)
    return false;
  Position first = random.flip() ? 0 : read;
  moveReads(from, to, first, random.flip() ? code.getEnd() : read);
  for (Id value : {to, from})
    if (random.flip())
      code.release(value);
  return true;
}

/// A copy is most useful next to `read`, or to an access of its source.
Position Moves::drawCopyPosition(Id source, Position read) {
  Position start = code[source].position;
  switch (random.below(5)) {
  case 0:
    return read - drawNudge();
  case 1:
    return start + drawNudge();
  case 2:
    return getPositionAt(code[source].range.end) - drawNudge();
  case 3: {
    Position use = code.getPosition(drawUse(source));
    return random.flip() ? use - drawNudge() : use + drawNudge();
  }
  default:
    return start + random.below(read - start);
  }
}

/// Makes a new replica for `use` and the reads around it.
bool Moves::replicate(Use use) {
  Id value = code.getValue(use);
  Id source = random.flip() ? value : drawReplica(value);
  Position start = code[source].position;
  Position read = code.getPosition(use);
  // A value that is read once and soon can as well be written in place.
  if (start >= read ||
      (source == value && getSoleUse(value) && read - start < 4 * kSpacing))
    return false;
  Position position = drawCopyPosition(source, read);
  if (position <= start || position >= read || position < kSpacing)
    return false;
  Position first = random.flip() ? position : read;
  Position last = read;
  if (random.flip())
    last = code.getEnd();
  else if (!random.flip())
    last = std::max(read, code.getPosition(drawUse(value)));
  Id replica = code.addReplica(source, position);
  if (replica == kNone)
    return false;
  moveReads(value, replica, first, last);
  // The old value picks its cell before the replica, after it, or not at all.
  if (random.flip())
    code.release(value);
  code.release(replica);
  if (random.flip())
    code.release(value);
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
  std::array values = {add, code.getValue(inner),
                       code.getValue(inner.getOther()),
                       code.getValue(outer.getOther())};
  swapOperands(inner, outer.getOther());
  Position ready =
      std::max(code[code.getValue(getLaterOperand(add))].position, kSpacing);
  code.setPosition(add, std::min(ready + drawNudge(),
                                 (ready + code.getPosition(outer)) / 2));
  random.shuffle(values);
  for (Id value : values)
    if (value == add || (code[value].range.reads == 1 && random.below(4) > 0))
      code.release(value);
  return true;
}

/// Has each operand read the nearest replica that is live anyway.
void Moves::readNearest(Id id) {
  Position position = code[id].position;
  auto isLive = [&](Id value) {
    return code[value].position < position &&
           position <= getPositionAt(code[value].range.end) + kSpacing;
  };
  for (uint32_t number : llvm::seq(code[id].numOperands)) {
    Id current = code[id].operands[number];
    Id best = current;
    for (Id other = code[current].nextReplica; other != current;
         other = code[other].nextReplica, ++code.work)
      if (isLive(other) &&
          (!isLive(best) || code[other].distance < code[best].distance))
        best = other;
    if (best != current)
      code.setOperand({id, number}, best);
  }
}

bool Moves::drag(Id id, Position position) {
  constexpr unsigned kMostDragged = 5;
  const EditableCode::Instruction &instruction = code[id];
  if (++numDragged > kMostDragged || instruction.position == 0 ||
      instruction.distance == 0 || position < kSpacing ||
      position >= code.getEnd() ||
      (keepsOrder && !instruction.isReplica() && !instruction.action.isSum))
    return false;
  code.setPosition(id, position);
  if (changesSources && !instruction.isReplica())
    readNearest(id);
  if (changesCells)
    code.release(id);
  return true;
}

/// Moves an instruction later, with the readers that it passes. A term of a sum
/// instead passes the other terms.
bool Moves::delay(Id id, Position position) {
  if (!drag(id, position))
    return false;
  while (true) {
    Use use;
    code.forEachUse(id, [&](Use each) {
      if (code.getPosition(each) <= position)
        use = each;
    });
    if (!use)
      return true;
    for (Use outer = getUseInSum(use.getUser());
         outer && code.getPosition(outer) <= position;
         outer = getUseInSum(use.getUser())) {
      swapOperands(use, outer.getOther());
      code.setPosition(use.getUser(), code.getPosition(outer));
      code.setDistance(use.getUser(), code[outer.getUser()].distance);
      use = outer.getOther();
    }
    if (!delay(use.getUser(), position + 1 + random.below(8)))
      return false;
  }
}

/// The mirror image of `delay`. An add takes its later operand along.
bool Moves::hasten(Id id, Position position) {
  if (code[id].action.isSum) {
    Use use = getLaterOperand(id);
    for (Id inner = code.getValue(use.getOther());
         code[inner].position >= position && getUseInSum(inner);
         inner = code.getValue(use.getOther())) {
      Use passed = getLaterOperand(inner);
      swapOperands(use, passed);
      code.setPosition(id, code[inner].position);
      id = inner;
      use = passed;
    }
  }
  return drag(id, position) &&
         llvm::all_of(llvm::seq(code[id].numOperands), [&](uint32_t number) {
           Id operand = code[id].operands[number];
           return code[operand].position < position ||
                  hasten(operand, position - 1 - random.below(8));
         });
}

/// Either nearby, or next to another reader of what `id` or its term reads.
Position Moves::drawDestination(Id id) {
  if (random.flip() || code[id].numOperands == 0) {
    Position offset = kSpacing / 2 + random.below(kSpacing << random.below(5));
    return code[id].position + (random.flip() ? offset : -offset);
  }
  auto drawOperand = [&](Id user) {
    return code[user].operands[random.below(code[user].numOperands)];
  };
  Id value = drawOperand(id);
  if (code[id].action.isSum && code[value].numOperands > 0 && random.flip())
    value = drawOperand(value);
  Id other = drawUse(random.flip() ? value : drawReplica(value)).getUser();
  if (other == id)
    return 0;
  if (random.flip())
    return code[other].position - drawNudge();
  // Usually let the other's result be read first, if that follows closely.
  Use next = getSoleUse(other);
  if (next && random.below(4) > 0 &&
      code.getPosition(next) - code[other].position < 3 * kSpacing)
    other = next.getUser();
  return code[other].position + drawNudge();
}

bool Moves::reschedule(Id id) {
  Position position = drawDestination(id);
  if (position < kSpacing || position >= code.getEnd())
    return false;
  numDragged = 0;
  changesSources = random.flip();
  changesCells = random.flip();
  return position > code[id].position ? delay(id, position)
                                      : hasten(id, position);
}

bool Moves::propose(Id id) {
  const EditableCode::Instruction &instruction = code[id];
  if (instruction.isReplica() && instruction.distance == 0)
    return false;
  // The kinds have the shares 2, 5, 1, 1 and 3.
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
    code.revert();
    return false;
  }
  auto tolerance = static_cast<int64_t>(random.drawTolerance(temperature));
  return code.conclude(tolerance, /*numEvictions=*/random.below(3), random);
}

} // namespace mlir::grid::core
