//===- EditableCode.cpp - Allocated code that is cheap to edit ------------===//

#include "EditableCode.h"

#include "llvm/ADT/Sequence.h"

#include <numeric>

namespace mlir::grid::core {

void EditableCode::reset(const Allocation &allocation) {
  const auto &[program, distances] = allocation;
  numInputs = program.numInputs;
  firstOutput = program.size();
  numOutputs = program.outputs.size();
  instructions.assign(firstOutput + numOutputs, {});
  anchors = {0, numInputs};
  for (Id id = numInputs, first = id; id <= firstOutput; ++id) {
    if (id < firstOutput && program.getKind(id) == Action::Kind::Replica)
      continue;
    end = anchors.size() * kSpacing;
    for (Id before : llvm::seq(first, id + 1))
      instructions[before].position =
          end - llvm::divideCeil(kSpacing * (id - before), id - first + 1);
    anchors.push_back(id);
    first = id + 1;
  }

  for (auto [id, instruction] : llvm::enumerate(instructions)) {
    ArrayRef<Id> operands;
    if (id < firstOutput) {
      instruction.action = program.getAction(id);
      instruction.distance = distances[id];
      operands = program.getOperands(id);
    } else {
      instruction.position = end;
      operands = program.outputs[id - firstOutput];
    }
    assert(operands.size() <= instruction.operands.size() &&
           "only calls have more");
    instruction.numOperands = operands.size();
    for (auto [number, operand] : llvm::enumerate(operands))
      link(Use(id, number), operand);
    forget();
    instruction.nextReplica =
        instruction.isReplica()
            ? std::exchange(instructions[operands.front()].nextReplica, id)
            : id;
  }
  spareReplicas.resize(16 + instructions.size() / 16);
  std::iota(spareReplicas.begin(), spareReplicas.end(), instructions.size());
  instructions.resize(instructions.size() + spareReplicas.size(),
                      {.numOperands = 1, .action = {Action::Kind::Replica}});

  // One more distance lets any value make way.
  freeCells.resize(*llvm::max_element(distances) + 2);
  std::vector<std::vector<FreeCells::Step>> changes(freeCells.size());
  energy = 0;
  for (Id value : llvm::seq(firstOutput)) {
    findRange(value, instructions[value].range);
    auto [start, last, distance, reads] = instructions[value].range;
    energy += int64_t{reads} * distance;
    changes[distance].push_back({start, -1});
    changes[distance].push_back({last, 1});
  }
  for (uint32_t distance : llvm::seq<uint32_t>(1, freeCells.size()))
    freeCells[distance].reset(countCellsAt(distance), changes[distance],
                              getTime(firstOutput));
}

Allocation EditableCode::getAllocation() const {
  std::vector<std::pair<Time, Id>> order;
  for (auto [id, instruction] : llvm::enumerate(instructions))
    if (instruction.distance > 0)
      order.emplace_back(getTime(id), id);
  std::ranges::sort(order);
  Allocation result;
  result.program.restart(numInputs);
  std::vector<Id> steps(instructions.size());
  for (Id id : llvm::make_second_range(order)) {
    const Instruction &instruction = instructions[id];
    SmallVector<Id, 3> operands;
    for (uint32_t number : llvm::seq(instruction.numOperands))
      operands.push_back(steps[instruction.operands[number]]);
    steps[id] =
        id < numInputs ? id : result.program.add(instruction.action, operands);
    result.distances.push_back(instruction.distance);
  }
  for (const Instruction &read :
       ArrayRef(instructions).slice(firstOutput, numOutputs))
    result.program.outputs.push_back(steps[read.operands[0]]);
  return result;
}

//===----------------------------------------------------------------------===//
// Edits
//===----------------------------------------------------------------------===//

EditableCode::Edit &EditableCode::touch(Id value) {
  Instruction &instruction = instructions[value];
  if (instruction.edit == kNone) {
    instruction.edit = edited.size();
    edited.push_back({value, instruction.range});
  }
  return edited[instruction.edit];
}

void EditableCode::link(Use use, Id value) {
  touch(value);
  Instruction &user = instructions[use.getUser()];
  Use next = instructions[value].firstUse;
  write(user.operands[use.getNumber()], value);
  write(user.nextUses[use.getNumber()].bits, next.bits);
  write(user.previousUses[use.getNumber()].bits, Use().bits);
  write(instructions[value].firstUse.bits, use.bits);
  if (next)
    write(instructions[next.getUser()].previousUses[next.getNumber()].bits,
          use.bits);
}

void EditableCode::unlink(Use use) {
  touch(getValue(use));
  Use next = getNextUse(use);
  Use previous = instructions[use.getUser()].previousUses[use.getNumber()];
  write(
      previous
          ? instructions[previous.getUser()].nextUses[previous.getNumber()].bits
          : instructions[getValue(use)].firstUse.bits,
      next.bits);
  if (next)
    write(instructions[next.getUser()].previousUses[next.getNumber()].bits,
          previous.bits);
}

void EditableCode::dropIfUnused(Id value) {
  for (; instructions[value].isReplica() && instructions[value].distance > 0 &&
         !instructions[value].firstUse;
       value = instructions[value].operands[0]) {
    setDistance(value, 0);
    unlink({value, 0});
    Id previous = value;
    while (instructions[previous].nextReplica != value)
      previous = instructions[previous].nextReplica;
    write(instructions[previous].nextReplica, instructions[value].nextReplica);
  }
}

void EditableCode::setOperand(Use use, Id value) {
  unlink(use);
  link(use, value);
}

void EditableCode::setPosition(Id id, Position position) {
  touch(id);
  write(instructions[id].position, position);
  for (uint32_t number : llvm::seq(instructions[id].numOperands))
    touch(instructions[id].operands[number]);
}

void EditableCode::setDistance(Id value, uint32_t distance) {
  touch(value);
  write(instructions[value].distance, distance);
}

void EditableCode::release(Id value) {
  if (!std::exchange(touch(value).isReleased, true))
    released.push_back(value);
}

Id EditableCode::addReplica(Id source, Position position) {
  if (spareReplicas.empty())
    return kNone;
  Id replica = spareReplicas.back();
  hasNewReplica = true;
  link({replica, 0}, source);
  setPosition(replica, position);
  setDistance(replica, instructions[source].distance);
  write(instructions[replica].nextReplica, instructions[source].nextReplica);
  write(instructions[source].nextReplica, replica);
  return replica;
}

//===----------------------------------------------------------------------===//
// Concluding a move
//===----------------------------------------------------------------------===//

/// Fails if the value is read before it is written.
bool EditableCode::findRange(Id value, LiveRange &range) {
  range = {};
  if (instructions[value].distance == 0)
    return true;
  Time start = getTime(value);
  range = {start, start + 1, instructions[value].distance};
  bool isOrdered = true;
  forEachUse(value, [&](Use use) {
    Time time = getTime(use.getUser());
    isOrdered &= time > start;
    range.end = std::max(range.end, time);
    ++range.reads;
  });
  work += range.reads;
  return isOrdered;
}

void EditableCode::changeFreeCells(uint32_t distance, Time time,
                                   int32_t count) {
  if (distance == 0)
    return;
  if (!freeCells[distance].hasChanges())
    changedDistances.push_back(distance);
  freeCells[distance].change(time, count);
}

void EditableCode::setRange(Edit &edit, const LiveRange &range) {
  LiveRange old = std::exchange(edit.range, range);
  loss +=
      int64_t{range.reads} * range.distance - int64_t{old.reads} * old.distance;
  if (old.distance != range.distance || old.start != range.start) {
    changeFreeCells(old.distance, old.start, 1);
    changeFreeCells(range.distance, range.start, -1);
  }
  if (old.distance != range.distance || old.end != range.end) {
    changeFreeCells(old.distance, old.end, -1);
    changeFreeCells(range.distance, range.end, 1);
  }
}

/// Some value that holds a cell at `distance` at `time`, if one was written
/// shortly before.
Id EditableCode::findResident(uint32_t distance, Time time, Random &random) {
  constexpr Id kReach = 32;
  size_t anchor =
      std::min<size_t>(getPositionAt(time) / kSpacing + 2, anchors.size() - 1);
  Id found = kNone;
  Id id = anchors[anchor];
  for (Id stop = id - std::min<Id>(id, kReach); id-- > stop;) {
    const Instruction &instruction = instructions[id];
    // A value that this move has put here remains.
    if (instruction.distance != distance ||
        instruction.range.distance != distance)
      continue;
    const LiveRange &range = instruction.edit == kNone
                                 ? instruction.range
                                 : edited[instruction.edit].range;
    if (range.start > time || range.end <= time)
      continue;
    found = id;
    if (distance == 1 || random.flip())
      break;
  }
  return found;
}

/// Vacates the cell of `value`, which will then cost at least its reads.
void EditableCode::unplace(Id value, const LiveRange &range) {
  setRange(touch(value), {});
  unplaced.emplace_back(value, range);
  loss += range.reads;
}

bool EditableCode::makeRoom(int64_t tolerance, unsigned numEvictions,
                            Random &random) {
  for (uint32_t distance : changedDistances) {
    auto findShortage = [&] {
      return freeCells[distance].findShortage(0, kNever, 0);
    };
    for (Time time = findShortage(); time != kNever; time = findShortage()) {
      Id resident =
          numEvictions-- > 0 ? findResident(distance, time, random) : kNone;
      if (resident == kNone)
        return false;
      unplace(resident, LiveRange(touch(resident).range));
    }
  }
  return loss <= tolerance;
}

bool EditableCode::place(Id value, LiveRange range, int64_t tolerance) {
  loss -= range.reads;
  for (range.distance = 1;
       range.distance < freeCells.size() &&
       loss + int64_t{range.reads} * range.distance <= tolerance;
       ++range.distance, ++work) {
    if (freeCells[range.distance].findShortage(range.start, range.end, 1) !=
        kNever)
      continue;
    setDistance(value, range.distance);
    setRange(touch(value), range);
    return true;
  }
  return false;
}

bool EditableCode::fit(int64_t tolerance, unsigned numEvictions,
                       Random &random) {
  // Dropping a replica edits its source too.
  for (size_t index : llvm::seq(edited.size()))
    dropIfUnused(edited[index].value);
  LiveRange range;
  for (Id value : released) {
    if (!findRange(value, range))
      return false;
    if (range.distance == 0)
      touch(value).isReleased = false;
    else
      unplace(value, range);
  }
  for (Edit &edit : edited) {
    if (edit.isReleased)
      continue;
    if (!findRange(edit.value, range))
      return false;
    setRange(edit, range);
  }
  return loss <= tolerance && makeRoom(tolerance, numEvictions, random) &&
         llvm::all_of(unplaced, [&](const auto &entry) {
           return place(entry.first, entry.second, tolerance);
         });
}

bool EditableCode::conclude(int64_t tolerance, unsigned numEvictions,
                            Random &random) {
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
    instructions[edit.value].range = edit.range;
    if (edit.range.distance == 0)
      spareReplicas.push_back(edit.value);
  }
  forget();
  return true;
}

void EditableCode::revert() {
  for (auto [field, value] : llvm::reverse(journal))
    *field = value;
  for (uint32_t distance : changedDistances)
    freeCells[distance].discard();
  forget();
}

void EditableCode::forget() {
  for (const Edit &edit : edited)
    instructions[edit.value].edit = kNone;
  journal.clear();
  edited.clear();
  released.clear();
  unplaced.clear();
  changedDistances.clear();
  hasNewReplica = false;
  loss = 0;
}

} // namespace mlir::grid::core
