//===- RoundMemo.cpp - What equal rounds have cost before -----------------===//

#include "RoundMemo.h"

namespace mlir::grid::cost {

/// Records stop at this size. Those that there are stay in use.
static constexpr size_t kMaxBytes = size_t{64} << 20;

/// The place of `value` in `list`, to which it is added if it is new.
static unsigned getPlace(SmallVectorImpl<unsigned> &list, unsigned value) {
  auto place = static_cast<unsigned>(llvm::find(list, value) - list.begin());
  if (place == list.size())
    list.push_back(value);
  return place;
}

static StringRef getBytes(ArrayRef<int64_t> numbers) {
  return {reinterpret_cast<const char *>(numbers.data()),
          numbers.size() * sizeof(int64_t)};
}

/// Spells out the code of a round, with its slots, flows and causes numbered as
/// they appear.
class RoundMemo::Reader {
public:
  Reader(const ControlProgram &program, const Itemizer *itemizer,
         const Round &round)
      : program(program), itemizer(itemizer) {
    add(round.curve);
    for (const Axis &axis : round.axes) {
      read({axis.lower, axis.upper, axis.step});
      write(axis.variable);
      visit(axis.body);
    }
  }

  SmallVector<int64_t> spelling;
  Binding binding;
  /// Whether the spelling says all that the code does.
  bool isComplete = true;

private:
  void add(auto... numbers) {
    spelling.append({static_cast<int64_t>(numbers)...});
  }
  bool write(Slot slot) {
    auto [entry, isNew] = slots.try_emplace(slot, slots.size());
    add(entry->second);
    return isNew;
  }
  void read(ArrayRef<Slot> list) {
    add(list.size());
    for (Slot slot : list) {
      if (std::optional<int64_t> constant = program.constants[slot])
        add(-1, *constant);
      else if (write(slot))
        binding.inputs.push_back(slot);
    }
  }
  void addFlow(unsigned number) {
    const Flow &flow = program.flows[number];
    add(getPlace(binding.flows, number), number == 0, flow.kind,
        flow.from.value_or(-1), flow.to.value_or(-1));
  }

  void visit(const Code &code) {
    add(code.size());
    for (const Instruction &instruction : code) {
      add(instruction.value.index());
      std::visit([&](const auto &value) { visit(value); }, instruction.value);
    }
  }
  void visit(const Compute &compute) {
    add(compute.opcode);
    read({compute.a, compute.b, compute.c});
    write(compute.result);
  }
  void visit(const Work &work) {
    add(work.amount, work.issued, work.reducedLoops.size());
    llvm::append_range(spelling, work.reducedLoops);
  }
  void visit(const Touch &touch) {
    addFlow(touch.flow);
    add(getPlace(binding.causes, 0));
  }
  void visit(const Send &send) {
    isComplete &= !send.unknown;
    addFlow(send.flow);
    add(send.curve,
        getPlace(binding.causes, itemizer ? itemizer->getCause(send.op) : 0));
    read(send.sizes);
    read(send.target);
  }
  void visit(const Branch &branch) {
    read(branch.condition);
    visit(branch.whenTrue);
    visit(branch.whenFalse);
  }
  void visit(const Loop &loop) {
    isComplete &= loop.carried.empty();
    add(loop.isLaneLoop);
    read({loop.lower, loop.upper, loop.step});
    write(loop.variable);
    visit(loop.body);
  }
  void visit(const auto &) { isComplete = false; }

  const ControlProgram &program;
  const Itemizer *itemizer;
  DenseMap<Slot, unsigned> slots;
};

static void findRounds(const Code &code, SmallVector<const Round *> &rounds) {
  for (const Instruction &instruction : code) {
    if (const auto *round = std::get_if<Round>(&instruction.value))
      rounds.push_back(round);
    else if (const auto *loop = std::get_if<Loop>(&instruction.value))
      findRounds(loop->body, rounds);
    else if (const auto *branch = std::get_if<Branch>(&instruction.value))
      findRounds(branch->whenTrue, rounds);
  }
}

RoundMemo::RoundMemo(const ControlProgram &program, const Itemizer *itemizer) {
  SmallVector<const Round *> rounds;
  findRounds(program.code, rounds);
  llvm::StringMap<int64_t> numbers;
  DenseMap<int64_t, unsigned> numRounds;
  for (const Round *round : rounds) {
    Reader reader(program, itemizer, *round);
    if (!reader.isComplete)
      continue;
    reader.binding.codeNumber =
        numbers.try_emplace(getBytes(reader.spelling), numbers.size())
            .first->second;
    ++numRounds[reader.binding.codeNumber];
    bindings[round] = std::move(reader.binding);
  }
  for (const Round *round : rounds)
    if (auto found = bindings.find(round);
        found != bindings.end() && numRounds[found->second.codeNumber] == 1)
      bindings.erase(found);
}

std::optional<int64_t>
RoundMemo::replay(const Round &round, ArrayRef<int64_t> slots,
                  function_ref<void(Point, const Tally &)> post) {
  recorded = nullptr;
  auto bound = bindings.find(&round);
  if (bound == bindings.end())
    return std::nullopt;
  const Binding &binding = bound->second;
  key.assign(1, binding.codeNumber);
  for (Slot input : binding.inputs)
    key.push_back(slots[input]);
  auto found = records.find(getBytes(key));
  if (found == records.end()) {
    recorded = numBytes < kMaxBytes ? &binding : nullptr;
    open = {};
    return std::nullopt;
  }

  ArrayRef<Words> words = found->second.words;
  Tally tally;
  for (const Posting &posting : found->second.postings) {
    tally.work = posting.work;
    tally.steps = posting.steps;
    tally.words.clear();
    for (size_t k = 0; k < posting.numWords; ++k) {
      auto [places, amount] = words.consume_front();
      auto [target, flow, cause] = places;
      tally.words[{target, binding.flows[flow], binding.causes[cause]}] =
          amount;
    }
    post(posting.processor, tally);
  }
  return found->second.postings.size();
}

void RoundMemo::record(Point processor, const Tally &tally) {
  if (!recorded)
    return;
  open.postings.push_back(
      {processor, tally.work, tally.steps, tally.words.size()});
  for (const auto &[numbers, amount] : tally.words) {
    auto [target, flow, cause] = numbers;
    open.words.push_back(
        {{target, llvm::find(recorded->flows, flow) - recorded->flows.begin(),
          llvm::find(recorded->causes, cause) - recorded->causes.begin()},
         amount});
  }
}

void RoundMemo::finish() {
  if (!recorded)
    return;
  numBytes += sizeof(llvm::StringMapEntry<Record>) + key.size_in_bytes() +
              llvm::capacity_in_bytes(open.postings) +
              llvm::capacity_in_bytes(open.words);
  records[getBytes(key)] = std::move(open);
}

} // namespace mlir::grid::cost
