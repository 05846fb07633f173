//===- EqualCode.cpp - Rounds and loops that a program repeats ------------===//

#include "EqualCode.h"

#include "llvm/ADT/StringMap.h"

namespace mlir::grid::cost {

/// The index of `value` in `list`, to which it is appended if it is new.
static unsigned findOrAppend(SmallVectorImpl<unsigned> &list, unsigned value) {
  auto index = static_cast<unsigned>(llvm::find(list, value) - list.begin());
  if (index == list.size())
    list.push_back(value);
  return index;
}

static StringRef getBytes(ArrayRef<int64_t> numbers) {
  return {reinterpret_cast<const char *>(numbers.data()),
          numbers.size() * sizeof(int64_t)};
}

namespace {
/// Encodes code as integers. Slots, flows and causes are numbered in order of
/// appearance, so code that differs only in those has the same encoding.
class CodeEncoder {
public:
  CodeEncoder(const ControlProgram &program,
              const BreakdownBuilder *breakdownBuilder, const auto &code)
      : program(program), breakdownBuilder(breakdownBuilder) {
    visit(code);
  }

  SmallVector<int64_t> encoding;
  Binding binding;
  /// Whether the encoding captures all that the code does.
  bool isComplete = true;

private:
  void add(auto... numbers) {
    encoding.append({static_cast<int64_t>(numbers)...});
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
    add(findOrAppend(binding.flows, number), flow.kind, flow.width);
    for (const Site &end : {flow.from, flow.to})
      add(end.store.value_or(-1), end.memory.value_or(-1), end.isStaging);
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
    llvm::append_range(encoding, work.reducedLoops);
  }
  void visit(const CountAccess &access) {
    addFlow(access.flow);
    add(findOrAppend(binding.causes, 0));
  }
  void visit(const Send &send) {
    isComplete &= !send.unknown;
    addFlow(send.flow);
    add(send.curve,
        findOrAppend(binding.causes, breakdownBuilder
                                         ? breakdownBuilder->getCause(send.op)
                                         : 0));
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
    add(-1, loop.isLaneLoop);
    read({loop.lower, loop.upper, loop.step});
    write(loop.variable);
    visit(loop.body);
  }
  void visit(const Round &round) {
    add(round.curve);
    for (const Axis &axis : round.axes) {
      read({axis.lower, axis.upper, axis.step});
      write(axis.variable);
      visit(axis.body);
    }
  }
  void visit(const auto &) { isComplete = false; }

  const ControlProgram &program;
  const BreakdownBuilder *breakdownBuilder;
  DenseMap<Slot, unsigned> slots;
};
} // namespace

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

Bindings findEqualCode(const ControlProgram &program,
                       const BreakdownBuilder *breakdownBuilder) {
  SmallVector<std::pair<const void *, Binding>, 0> all;
  llvm::StringMap<int64_t> numbers;
  DenseMap<int64_t, unsigned> counts;
  auto bind = [&](const auto *code) {
    CodeEncoder encoder(program, breakdownBuilder, *code);
    if (!encoder.isComplete)
      return;
    encoder.binding.codeNumber =
        numbers.try_emplace(getBytes(encoder.encoding), numbers.size())
            .first->second;
    ++counts[encoder.binding.codeNumber];
    all.emplace_back(code, std::move(encoder.binding));
  };
  SmallVector<const Round *> rounds;
  findRounds(program.code, rounds);
  llvm::for_each(rounds, bind);
  for (const Instruction &instruction : program.code)
    if (const auto *loop = std::get_if<Loop>(&instruction.value))
      bind(loop);

  Bindings repeated;
  for (auto &[code, binding] : all)
    if (counts[binding.codeNumber] > 1)
      repeated[code] = std::move(binding);
  return repeated;
}

std::string Binding::getKey(ArrayRef<int64_t> slots) const {
  SmallVector<int64_t, 16> key = {codeNumber};
  for (Slot input : inputs)
    key.push_back(slots[input]);
  return getBytes(key).str();
}

} // namespace mlir::grid::cost
