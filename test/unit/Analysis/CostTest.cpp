//===- CostTest.cpp - Closed forms against brute force --------------------===//

#include "gridloom/Analysis/Cost.h"
#include "gridloom/Analysis/Breakdown.h"
#include "gridloom/Analysis/LowerBounds.h"
#include "gridloom/Dialect/GridOps.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

using namespace mlir;
using namespace mlir::grid;
using llvm::formatv;

namespace {

/// The state of a plain execution on a grid of one row.
struct Execution {
  static constexpr int64_t kCols = 3;

  struct Message {
    int64_t source;
    int64_t target;
    int64_t words;
    /// That of its send.
    unsigned line;
  };
  struct Processor {
    int64_t depth = 0;
    int64_t wire = 0;
    int64_t time = 0;
    int64_t ops = 0;
    /// Every message of the first chain to reach this depth.
    std::vector<Message> chain;
  };

  void endRound();

  /// The processor's column, then the induction variables around the code.
  std::vector<int64_t> variables;
  std::array<Processor, kCols> processors;
  std::vector<Message> messages;
  Figures figures{.peakMemory = 1};
  std::map<unsigned, int64_t> energyByLine;
  std::map<int64_t, int64_t> wordsByHops;
};

/// An index, as the name of its value and as a function.
struct Index {
  std::string name;
  std::function<int64_t(const Execution &)> evaluate;
};

using Action = std::function<void(Execution &)>;

/// Writes a random program twice: as IR, and as an action that executes it one
/// iteration at a time.
class Generator {
public:
  explicit Generator(unsigned seed) : random(seed) {}

  Action makeProgram();

  std::string text;

private:
  int64_t pick(int64_t least, int64_t most) {
    return least + static_cast<int64_t>(random() % (most - least + 1));
  }
  std::string define(const std::string &op) {
    std::string name = formatv("%v{0}", numValues++);
    text += name + " = " + op + "\n";
    return name;
  }

  Index makeConstant(int64_t value);
  Index makeLinear();
  Index makeIndex();
  Index makeScaled(const Index &operand);
  Index makeCondition();
  Action makeLoop(int depth);
  Action makeBranch(int depth);
  Action makeSend();
  Action makeBlock(int depth);
  Action makeRound(int depth);

  std::mt19937 random;
  std::vector<std::string> variables;
  unsigned numValues = 0;
};

} // namespace

void Execution::endRound() {
  std::array<int64_t, kCols> sent = {};
  std::array<int64_t, kCols> received = {};
  for (auto [source, target, words, line] : messages) {
    sent[source] += words;
    received[target] += words;
  }
  std::array<Processor, kCols> before = processors;
  auto raise = [](int64_t &clock, int64_t to) { clock = std::max(clock, to); };
  for (auto [source, target, words, line] : messages) {
    int64_t hops = std::abs(source - target);
    figures.energy += words * hops;
    figures.words += words;
    energyByLine[line] += words * hops;
    wordsByHops[hops] += words;
    if (before[source].depth >= processors[target].depth) {
      processors[target].chain = before[source].chain;
      processors[target].chain.push_back({source, target, words, line});
    }
    raise(processors[target].depth, before[source].depth + 1);
    raise(processors[target].wire, before[source].wire + hops);
    int64_t finish = std::max(before[source].time, before[target].time) +
                     std::max(sent[source], received[target]);
    raise(processors[source].time, finish);
    raise(processors[target].time, finish);
  }
  messages.clear();
  for (const Processor &processor : processors) {
    raise(figures.depth, processor.depth);
    raise(figures.wireDepth, processor.wire);
    raise(figures.steps, processor.time);
    raise(figures.peakOps, processor.ops);
    figures.computeSteps = figures.peakOps;
  }
}

Index Generator::makeConstant(int64_t value) {
  return {define(formatv("arith.constant {0} : index", value)),
          [=](const Execution &) { return value; }};
}

Index Generator::makeLinear() {
  Index sum = makeConstant(pick(-10, 30));
  for (size_t k = 0; k < variables.size(); ++k) {
    if (pick(0, 1) == 0)
      continue;
    int64_t factor = pick(0, 3) == 0 ? pick(-3, 3) : 2 * pick(0, 1) - 1;
    std::string term = define(formatv("arith.muli {0}, {1} : index",
                                      variables[k], makeConstant(factor).name));
    sum = {define(formatv("arith.addi {0}, {1} : index", sum.name, term)),
           [=](const Execution &state) {
             return sum.evaluate(state) + factor * state.variables[k];
           }};
  }
  return sum;
}

Index Generator::makeScaled(const Index &operand) {
  using Function = int64_t (*)(int64_t, int64_t);
  static constexpr std::array<std::pair<const char *, Function>, 8> kOps = {{
      {"floordivsi",
       [](int64_t a, int64_t b) { return llvm::divideFloorSigned(a, b); }},
      {"ceildivsi",
       [](int64_t a, int64_t b) { return llvm::divideCeilSigned(a, b); }},
      {"divsi", [](int64_t a, int64_t b) { return a / b; }},
      {"remsi", [](int64_t a, int64_t b) { return a % b; }},
      {"remui",
       [](int64_t a, int64_t b) {
         return static_cast<int64_t>(static_cast<uint64_t>(a) % b);
       }},
      {"shrsi", [](int64_t a, int64_t b) { return a >> b; }},
      {"andi", [](int64_t a, int64_t b) { return a & b; }},
      {"xori", [](int64_t a, int64_t b) { return a ^ b; }},
  }};
  auto op = kOps[pick(0, kOps.size() - 1)];
  int64_t scale = pick(1, 4);
  return {define(formatv("arith.{0} {1}, {2} : index", op.first, operand.name,
                         makeConstant(scale).name)),
          [=](const Execution &state) {
            return op.second(operand.evaluate(state), scale);
          }};
}

Index Generator::makeIndex() {
  int64_t kind = pick(0, 11);
  if (kind < 6)
    return makeLinear();
  Index a = makeIndex();
  if (kind < 9)
    return makeScaled(a);
  if (kind == 9) {
    std::string narrow =
        define(formatv("arith.index_cast {0} : index to i6", a.name));
    return {define(formatv("arith.index_cast {0} : i6 to index", narrow)),
            [=](const Execution &state) {
              return llvm::SignExtend64<6>(a.evaluate(state));
            }};
  }
  Index b = makeLinear();
  bool isMin = kind == 10;
  return {define(formatv("arith.{0} {1}, {2} : index",
                         isMin ? "minsi" : "maxsi", a.name, b.name)),
          [=](const Execution &state) {
            int64_t x = a.evaluate(state);
            int64_t y = b.evaluate(state);
            return isMin ? std::min(x, y) : std::max(x, y);
          }};
}

Index Generator::makeCondition() {
  using Function = bool (*)(int64_t, int64_t);
  static constexpr std::array<std::pair<const char *, Function>, 5> kTests = {{
      {"eq", [](int64_t a, int64_t b) { return a == b; }},
      {"ne", [](int64_t a, int64_t b) { return a != b; }},
      {"slt", [](int64_t a, int64_t b) { return a < b; }},
      {"sge", [](int64_t a, int64_t b) { return a >= b; }},
      {"ule",
       [](int64_t a, int64_t b) {
         return static_cast<uint64_t>(a) <= static_cast<uint64_t>(b);
       }},
  }};
  auto test = kTests[pick(0, kTests.size() - 1)];
  Index a = makeIndex();
  Index b = makeLinear();
  return {define(formatv("arith.cmpi {0}, {1}, {2} : index", test.first, a.name,
                         b.name)),
          [=](const Execution &state) {
            return test.second(a.evaluate(state), b.evaluate(state)) ? 1 : 0;
          }};
}

Action Generator::makeLoop(int depth) {
  bool isOutermost = variables.size() == 1;
  Index lower = isOutermost ? makeConstant(pick(-40, 0)) : makeIndex();
  Index upper = isOutermost ? makeConstant(pick(0, 60)) : makeIndex();
  int64_t step = pick(0, 2) == 0 ? pick(2, 3) : 1;
  std::string stepName = makeConstant(step).name;
  variables.push_back(formatv("%i{0}", variables.size()));
  text += formatv("scf.for {0} = {1} to {2} step {3} {{\n", variables.back(),
                  lower.name, upper.name, stepName);
  Action body = makeBlock(depth - 1);
  text += "}\n";
  variables.pop_back();
  return [=](Execution &state) {
    int64_t end = upper.evaluate(state);
    for (int64_t i = lower.evaluate(state); i < end; i += step) {
      state.variables.push_back(i);
      body(state);
      state.variables.pop_back();
    }
  };
}

Action Generator::makeBranch(int depth) {
  Index condition = makeCondition();
  text += "scf.if " + condition.name + " {\n";
  Action whenTrue = makeBlock(depth - pick(0, 1));
  text += "} else {\n";
  Action whenFalse = makeBlock(0);
  text += "}\n";
  return [=](Execution &state) {
    (condition.evaluate(state) != 0 ? whenTrue : whenFalse)(state);
  };
}

Action Generator::makeSend() {
  Index rows = makeIndex();
  Index cols = makeIndex();
  int64_t target = pick(0, Execution::kCols - 1);
  unsigned line = llvm::count(text, '\n') + 1;
  text += formatv("grid.send %word[0, 0] size [{0}, {1}] to %word[0, 0] at "
                  "(0, {2}) : !word to !word\n",
                  rows.name, cols.name, target);
  return [=](Execution &state) {
    int64_t source = state.variables[0];
    int64_t height = rows.evaluate(state);
    int64_t width = cols.evaluate(state);
    if (height > 0 && width > 0 && source != target)
      state.messages.push_back({source, target, height * width, line});
  };
}

Action Generator::makeBlock(int depth) {
  std::vector<Action> actions;
  for (int64_t count = pick(1, 4) / 4 + 1; count > 0; --count) {
    if (depth > 0) {
      actions.push_back(pick(0, 2) == 0 ? makeBranch(depth) : makeLoop(depth));
    } else if (pick(0, 3) == 0) {
      actions.push_back(makeSend());
    } else {
      define("arith.negf %x : f32");
      actions.emplace_back([](Execution &state) {
        Execution::Processor &processor = state.processors[state.variables[0]];
        ++processor.ops;
        ++processor.time;
        ++state.figures.ops;
      });
    }
  }
  return [=](Execution &state) {
    for (const Action &action : actions)
      action(state);
  };
}

Action Generator::makeRound(int depth) {
  int64_t first = pick(0, Execution::kCols - 1);
  int64_t end = pick(first + 1, Execution::kCols);
  text += formatv("grid.round (%row, %col) = (0, {0}) to (1, {1}) {{\n"
                  "%local = grid.local %word : !word\n"
                  "%x = affine.load %local[0, 0] : memref<1x1xf32>\n",
                  first, end);
  variables = {"%col"};
  Action body = makeBlock(depth);
  text += "}\n";
  return [=](Execution &state) {
    for (int64_t col = first; col < end; ++col) {
      state.variables = {col};
      body(state);
    }
    state.endRound();
  };
}

/// Either one round of deep loops, or many repetitions of simple rounds.
Action Generator::makeProgram() {
  bool isDeep = pick(0, 3) > 0;
  int64_t repeats = isDeep ? 1 : pick(5, 200);
  text = formatv("!word = !grid.buffer<1x1xf32>\n"
                 "grid.machine @chip {{version = 2, rows = 1, cols = {0}}\n"
                 "func.func @f() attributes {{grid.machine = @chip} {{\n"
                 "%word = grid.alloc : !word\n"
                 "affine.for %t = 0 to {1} {{\n",
                 Execution::kCols, repeats);
  std::vector<Action> rounds;
  for (int64_t count = isDeep ? 1 : pick(2, 30); count > 0; --count)
    rounds.push_back(makeRound(isDeep ? static_cast<int>(pick(1, 3)) : 0));
  text += "}\nreturn\n}\n";
  return [=](Execution &state) {
    for (int64_t t = 0; t < repeats; ++t)
      for (const Action &round : rounds)
        round(state);
  };
}

/// Compares the breakdown's chain with the one that was followed message by
/// message.
static void expectChain(const Breakdown &breakdown,
                        const Execution &execution) {
  const Execution::Processor &deepest = *std::ranges::max_element(
      execution.processors, {}, &Execution::Processor::depth);
  std::map<unsigned, int64_t> depthByLine;
  for (const Execution::Message &message : deepest.chain)
    ++depthByLine[message.line];
  for (const Breakdown::Op &op : breakdown.ops)
    EXPECT_EQ(op.depth, depthByLine[*op.line]);

  ArrayRef<Execution::Message> rest = deepest.chain;
  for (const Breakdown::Run &run : breakdown.chain) {
    ArrayRef<Execution::Message> same =
        rest.take_while([&](const auto &message) {
          return message.line == breakdown.ops[run.op].line;
        });
    ASSERT_EQ(run.messages, std::ssize(same));
    EXPECT_EQ(run.from.col, same.front().source);
    EXPECT_EQ(run.to.col, same.back().target);
    rest = rest.drop_front(same.size());
  }
  EXPECT_EQ(breakdown.unlistedMessages, std::ssize(rest));
}

static void expectBreakdown(func::FuncOp function, const Execution &execution) {
  Breakdown breakdown;
  Cost cost = analyzeCost(function, breakdown).value_or(Figures{.energy = -1});
  EXPECT_EQ(std::get<Figures>(cost).getNamed(), execution.figures.getNamed());
  std::map<unsigned, int64_t> energyByLine;
  for (const Breakdown::Op &op : breakdown.ops)
    energyByLine[*op.line] = op.energy;
  EXPECT_EQ(energyByLine, execution.energyByLine);
  EXPECT_EQ(breakdown.wordsByHops, execution.wordsByHops);
  // A program of one round has loops, whose sends may be met in any order.
  if (execution.figures.depth > 1)
    expectChain(breakdown, execution);
}

TEST(Cost, ClosedFormsEqualBruteForce) {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<GridDialect, func::FuncDialect>();
  for (unsigned seed = 0; seed < 1000; ++seed) {
    Generator generator(seed);
    Execution execution;
    generator.makeProgram()(execution);
    SCOPED_TRACE(generator.text);

    auto module = parseSourceString<ModuleOp>(generator.text, &context);
    ASSERT_TRUE(module);
    func::FuncOp function = *module->getOps<func::FuncOp>().begin();
    Cost cost = analyzeCost(function).value_or(Figures{.energy = -1});
    ASSERT_EQ(std::get<Figures>(cost).getNamed(), execution.figures.getNamed())
        << "seed " << seed;
    expectBreakdown(function, execution);
    for (const LowerBound &bound :
         getLowerBounds(execution.figures, {.grid = {1, Execution::kCols}}))
      EXPECT_LE(bound.value, bound.reached) << bound.name.str();
  }
}
