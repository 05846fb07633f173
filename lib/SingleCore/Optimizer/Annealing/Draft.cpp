//===- Draft.cpp - Allocated code that is cheap to edit -------------------===//

#include "Draft.h"

#include "llvm/ADT/Sequence.h"

#include <numeric>

namespace mlir::grid::core {

void Draft::reset(const Allocation &allocation) {
  const auto &[program, distances] = allocation;
  numInputs = program.numInputs;
  firstOutput = program.size();
  numOutputs = program.outputs.size();
  code.assign(firstOutput + numOutputs, {});
  anchors = {0, numInputs};
  for (Id id = numInputs, first = id; id <= firstOutput; ++id) {
    if (id < firstOutput && program.getKind(id) == Action::Kind::Replica)
      continue;
    end = anchors.size() * kSpacing;
    for (Id before : llvm::seq(first, id + 1))
      code[before].position =
          end - llvm::divideCeil(kSpacing * (id - before), id - first + 1);
    anchors.push_back(id);
    first = id + 1;
  }

  for (auto [id, instruction] : llvm::enumerate(code)) {
    ArrayRef<Id> operands;
    if (id < firstOutput) {
      instruction.action = program.getAction(id);
      instruction.distance = distances[id];
      operands = program.getOperands(id);
    } else {
      instruction.position = end;
      operands = program.outputs[id - firstOutput];
    }
    instruction.numOperands = operands.size();
    for (auto [number, operand] : llvm::enumerate(operands)) {
      instruction.operands[number] = operand;
      instruction.nextUses[number] =
          std::exchange(code[operand].firstUse, Use(id, number));
    }
    instruction.nextReplica =
        instruction.isReplica()
            ? std::exchange(code[operands.front()].nextReplica, id)
            : id;
  }
  spareReplicas.resize(16 + code.size() / 16);
  std::iota(spareReplicas.begin(), spareReplicas.end(), code.size());
  code.resize(code.size() + spareReplicas.size(),
              {.numOperands = 1, .action = {Action::Kind::Replica}});

  // One more distance lets any value make way.
  freeCells.resize(*llvm::max_element(distances) + 2);
  std::vector<std::vector<FreeCells::Step>> changes(freeCells.size());
  energy = 0;
  for (Id value : llvm::seq(firstOutput)) {
    findClaim(value, code[value].claim);
    auto [start, last, distance, reads] = code[value].claim;
    energy += int64_t{reads} * distance;
    changes[distance].push_back({start, -1});
    changes[distance].push_back({last, 1});
  }
  for (uint32_t distance : llvm::seq<uint32_t>(1, freeCells.size()))
    freeCells[distance].reset(countCellsAt(distance), changes[distance],
                              getTime(firstOutput));
}

Allocation Draft::getAllocation() const {
  std::vector<std::pair<Time, Id>> order;
  for (auto [id, instruction] : llvm::enumerate(code))
    if (instruction.distance > 0)
      order.emplace_back(getTime(id), id);
  std::ranges::sort(order);
  Allocation result;
  result.program.restart(numInputs);
  std::vector<Id> steps(code.size());
  for (Id id : llvm::make_second_range(order)) {
    const Instruction &instruction = code[id];
    SmallVector<Id, 3> operands;
    for (uint32_t number : llvm::seq(instruction.numOperands))
      operands.push_back(steps[instruction.operands[number]]);
    steps[id] =
        id < numInputs ? id : result.program.add(instruction.action, operands);
    result.distances.push_back(instruction.distance);
  }
  for (const Instruction &read : ArrayRef(code).slice(firstOutput, numOutputs))
    result.program.outputs.push_back(steps[read.operands[0]]);
  return result;
}

//===----------------------------------------------------------------------===//
// Edits
//===----------------------------------------------------------------------===//

Draft::Edit &Draft::touch(Id value) {
  Instruction &instruction = code[value];
  if (instruction.edit == kNone) {
    instruction.edit = edited.size();
    edited.push_back({value, instruction.claim});
  }
  return edited[instruction.edit];
}

void Draft::link(Use use, Id value) {
  touch(value);
  Instruction &user = code[use.getUser()];
  write(user.operands[use.getNumber()], value);
  write(user.nextUses[use.getNumber()].bits, code[value].firstUse.bits);
  write(code[value].firstUse.bits, use.bits);
}

void Draft::unlink(Use use) {
  touch(getValue(use));
  Use *place = &code[getValue(use)].firstUse;
  for (; *place != use; ++work)
    place = &code[place->getUser()].nextUses[place->getNumber()];
  write(place->bits, getNextUse(use).bits);
}

void Draft::dropIfUnused(Id value) {
  for (; code[value].isReplica() && code[value].distance > 0 &&
         !code[value].firstUse;
       value = code[value].operands[0]) {
    setDistance(value, 0);
    unlink({value, 0});
    Id previous = value;
    while (code[previous].nextReplica != value)
      previous = code[previous].nextReplica;
    write(code[previous].nextReplica, code[value].nextReplica);
  }
}

void Draft::setOperand(Use use, Id value) {
  unlink(use);
  link(use, value);
}

void Draft::setPosition(Id id, Position position) {
  touch(id);
  write(code[id].position, position);
  for (uint32_t number : llvm::seq(code[id].numOperands))
    touch(code[id].operands[number]);
}

void Draft::setDistance(Id value, uint32_t distance) {
  touch(value);
  write(code[value].distance, distance);
}

void Draft::release(Id value) {
  if (!std::exchange(touch(value).isReleased, true))
    released.push_back(value);
}

Id Draft::addReplica(Id source, Position position) {
  if (spareReplicas.empty())
    return kNone;
  Id replica = spareReplicas.back();
  hasNewReplica = true;
  link({replica, 0}, source);
  setPosition(replica, position);
  setDistance(replica, code[source].distance);
  write(code[replica].nextReplica, code[source].nextReplica);
  write(code[source].nextReplica, replica);
  return replica;
}

//===----------------------------------------------------------------------===//
// Concluding a move
//===----------------------------------------------------------------------===//

/// Fails if the value is read before it is written.
bool Draft::findClaim(Id value, Claim &claim) {
  claim = {};
  if (code[value].distance == 0)
    return true;
  Time start = getTime(value);
  claim = {start, start + 1, code[value].distance};
  bool isOrdered = true;
  forEachUse(value, [&](Use use) {
    Time time = getTime(use.getUser());
    isOrdered &= time > start;
    claim.end = std::max(claim.end, time);
    ++claim.reads;
  });
  work += claim.reads;
  return isOrdered;
}

void Draft::changeFreeCells(uint32_t distance, Time time, int32_t count) {
  if (distance == 0)
    return;
  if (!freeCells[distance].hasChanges())
    changedDistances.push_back(distance);
  freeCells[distance].change(time, count);
}

void Draft::setClaim(Edit &edit, const Claim &claim) {
  Claim old = std::exchange(edit.claim, claim);
  loss +=
      int64_t{claim.reads} * claim.distance - int64_t{old.reads} * old.distance;
  if (old.distance != claim.distance || old.start != claim.start) {
    changeFreeCells(old.distance, old.start, 1);
    changeFreeCells(claim.distance, claim.start, -1);
  }
  if (old.distance != claim.distance || old.end != claim.end) {
    changeFreeCells(old.distance, old.end, -1);
    changeFreeCells(claim.distance, claim.end, 1);
  }
}

/// Some value that holds a cell at `distance` at `time`, if one was written
/// shortly before.
Id Draft::findResident(uint32_t distance, Time time, Random &random) {
  constexpr Id kReach = 32;
  size_t anchor =
      std::min<size_t>((time >> 32) / kSpacing + 2, anchors.size() - 1);
  Id found = kNone;
  Id id = anchors[anchor];
  for (Id stop = id - std::min<Id>(id, kReach); id-- > stop;) {
    const Instruction &instruction = code[id];
    // A value that this move has put here stays.
    if (instruction.distance != distance ||
        instruction.claim.distance != distance)
      continue;
    const Claim &claim = instruction.edit == kNone
                             ? instruction.claim
                             : edited[instruction.edit].claim;
    if (claim.start > time || claim.end <= time)
      continue;
    found = id;
    if (distance == 1 || random.flip())
      break;
  }
  return found;
}

/// Vacates the cell of `value`, which will then cost at least its reads.
void Draft::unplace(Id value, const Claim &claim) {
  setClaim(touch(value), {});
  unplaced.emplace_back(value, claim);
  loss += claim.reads;
}

bool Draft::makeRoom(int64_t tolerance, unsigned numEvictions, Random &random) {
  for (uint32_t distance : changedDistances) {
    auto findShortage = [&] {
      return freeCells[distance].findShortage(0, kNever, 0);
    };
    for (Time time = findShortage(); time != kNever; time = findShortage()) {
      Id resident =
          numEvictions-- > 0 ? findResident(distance, time, random) : kNone;
      if (resident == kNone)
        return false;
      unplace(resident, Claim(touch(resident).claim));
    }
  }
  return loss <= tolerance;
}

bool Draft::place(Id value, Claim claim, int64_t tolerance) {
  loss -= claim.reads;
  for (claim.distance = 1;
       claim.distance < freeCells.size() &&
       loss + int64_t{claim.reads} * claim.distance <= tolerance;
       ++claim.distance, ++work) {
    if (freeCells[claim.distance].findShortage(claim.start, claim.end, 1) !=
        kNever)
      continue;
    setDistance(value, claim.distance);
    setClaim(touch(value), claim);
    return true;
  }
  return false;
}

bool Draft::fit(int64_t tolerance, unsigned numEvictions, Random &random) {
  for (size_t index = 0; index < edited.size(); ++index)
    dropIfUnused(edited[index].value);
  Claim claim;
  for (Id value : released) {
    if (!findClaim(value, claim))
      return false;
    if (claim.distance == 0)
      touch(value).isReleased = false;
    else
      unplace(value, claim);
  }
  for (Edit &edit : edited) {
    if (edit.isReleased)
      continue;
    if (!findClaim(edit.value, claim))
      return false;
    setClaim(edit, claim);
  }
  return loss <= tolerance && makeRoom(tolerance, numEvictions, random) &&
         llvm::all_of(unplaced, [&](const auto &entry) {
           return place(entry.first, entry.second, tolerance);
         });
}

bool Draft::conclude(int64_t tolerance, unsigned numEvictions, Random &random) {
  if (!fit(tolerance, numEvictions, random)) {
    revert();
    return false;
  }
  energy += loss;
  for (uint32_t distance : changedDistances)
    freeCells[distance].commit();
  if (hasNewReplica)
    spareReplicas.pop_back();
  for (const Edit &edit : edited) {
    code[edit.value].claim = edit.claim;
    if (edit.claim.distance == 0)
      spareReplicas.push_back(edit.value);
  }
  forget();
  return true;
}

void Draft::revert() {
  for (auto [field, value] : llvm::reverse(journal))
    *field = value;
  for (uint32_t distance : changedDistances)
    freeCells[distance].discard();
  forget();
}

void Draft::forget() {
  for (const Edit &edit : edited)
    code[edit.value].edit = kNone;
  journal.clear();
  edited.clear();
  released.clear();
  unplaced.clear();
  changedDistances.clear();
  hasNewReplica = false;
  loss = 0;
}

} // namespace mlir::grid::core
