//===- Pram.cpp - Parallel loops in lock step -----------------------------===//
//
// Each iteration is a lane, and all lanes go through the body together. A load
// or a store is one step of the shared memory. A lane has a register for each
// word that it has loaded or carries through a loop, and recomputes other
// values where they are used. It is masked off in the branches that it does not
// take, and once it has finished an inner loop.
//
//===----------------------------------------------------------------------===//

#include "CurveTrees.h"
#include "Emitters.h"
#include "ParallelLoops.h"
#include "SharedMemory.h"

#include "gridloom/Dialect/Names.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid {

using Role = ParallelLoop::Role;

namespace {
/// The values that are the same in all lanes.
using Uniforms = DenseMap<Value, Num>;

/// One lane, in the round that is being emitted.
struct Lane {
  Num number;
  Num slot;
  DenseMap<Value, Num> known;
};

class LockStep {
public:
  LockStep(PrimitiveCode &code, const ParallelLoop &parallel, Uniforms uniforms,
           int64_t batches);

  void emit();
  int64_t getWidth() const { return width; }

private:
  using Guard = function_ref<Num(Lane &)>;

  Num get(Lane &lane, Value value);
  void forEachLane(function_ref<void(Lane &)> body);
  const Words &addRegister(Value value);
  /// Sets the registers of `targets` all at once.
  void assign(ValueRange targets, ValueRange sources);
  void emitBlock(Block &block, Guard guard, ValueRange results);
  void emitOps(Block &block);
  void emitAccess(Value array, ValueRange subscripts, Value word,
                  function_ref<void(SharedMemory &, Requests)> step);
  void emitLoad(memref::LoadOp op);
  void emitStore(memref::StoreOp op);
  void emitIf(scf::IfOp op);
  void emitFor(scf::ForOp op);

  PrimitiveCode &code;
  const ParallelLoop &parallel;
  PramOp pram;
  Uniforms uniforms;
  int64_t numIterations;
  /// The number of iterations per processor, in all and in one batch.
  int64_t share;
  int64_t width;
  Span span;
  Num batch;
  llvm::MapVector<Value, Words> registers;
  /// What must hold in a lane for it to take part.
  SmallVector<Guard> guards;
};
} // namespace

LockStep::LockStep(PrimitiveCode &code, const ParallelLoop &parallel,
                   Uniforms uniforms, int64_t batches)
    : code(code), parallel(parallel),
      pram(parallel.loops.front()->getParentOfType<PramOp>()),
      uniforms(std::move(uniforms)),
      numIterations(ShapedType::getNumElements(parallel.trips)),
      share(llvm::divideCeilSigned(numIterations, code.grid.size())),
      width(llvm::divideCeilSigned(share, batches)),
      span{Curve::ZOrder, std::min(numIterations, code.grid.size())} {}

Num LockStep::get(Lane &lane, Value value) {
  for (const Uniforms *known : {&lane.known, &uniforms})
    if (auto found = known->find(value); found != known->end())
      return found->second;
  if (auto *found = registers.find(value); found != registers.end())
    return lane.known[value] = found->second[lane.slot];
  Operation *op = value.getDefiningOp();
  if (!op || !pram->isAncestor(op))
    return {code, value};

  SetVector<Value> inputs(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), inputs);
  IRMapping values;
  for (Value input : inputs)
    values.map(input, code.get(get(lane, input), input.getType()));
  Operation *copy = code.builder.clone(*op, values);
  for (auto [result, copied] :
       llvm::zip_equal(op->getResults(), copy->getResults()))
    lane.known[result] = {code, copied};
  return lane.known.at(value);
}

/// If order matters, each batch takes the next consecutive iterations.
/// Otherwise each processor takes one block of them, to match an array in a
/// block layout.
void LockStep::forEachLane(function_ref<void(Lane &)> body) {
  code.round(span, [&](Num position) {
    auto getStart = [&](Num at) {
      return divideUp(at * numIterations, span.count);
    };
    Num first = parallel.isOrdered ? (batch * span.count + position) * width
                                   : getStart(position) + batch * width;
    Num end = parallel.isOrdered ? numIterations : getStart(position + 1);
    code.loop("lane", min(width, end - first), [&](Num slot) {
      Lane lane{position * width + slot, slot, Uniforms()};
      for (auto [each, trip] : llvm::zip_equal(
               parallel.loops, unflatten(first + slot, parallel.trips))) {
        scf::ForOp loop = each;
        lane.known[loop.getInductionVar()] =
            get(lane, loop.getLowerBound()) + trip * get(lane, loop.getStep());
      }
      std::function<void(size_t)> enter = [&](size_t depth) {
        if (depth == guards.size())
          return body(lane);
        code.when(guards[depth](lane), [&] { enter(depth + 1); });
      };
      enter(0);
    });
  });
}

const Words &LockStep::addRegister(Value value) {
  StringRef name = getGivenName(value);
  return registers[value] = code.allocate(name.empty() ? "register" : name,
                                          getElementTypeOrSelf(value), width);
}

void LockStep::assign(ValueRange targets, ValueRange sources) {
  if (targets.empty())
    return;
  forEachLane([&](Lane &lane) {
    auto words = llvm::map_to_vector(
        sources, [&](Value each) { return get(lane, each); });
    for (auto [target, word] : llvm::zip_equal(targets, words))
      registers[target][lane.slot] = word;
  });
}

void LockStep::emitAccess(Value array, ValueRange subscripts, Value word,
                          function_ref<void(SharedMemory &, Requests)> step) {
  SharedMemory memory(code, array, span, width);
  step(memory, [&](function_ref<void(const Request &)> make) {
    forEachLane([&](Lane &lane) {
      Request request{lane.number, {}, word ? get(lane, word) : 0};
      for (auto [subscript, extent] : llvm::zip_equal(
               subscripts, cast<MemRefType>(array.getType()).getShape())) {
        Num index = request.subscripts.emplace_back(get(lane, subscript));
        code.require((index >= 0) & (index < extent),
                     "a subscript of " + getName(array) +
                         " must be from 0 to " + Twine(extent - 1));
      }
      make(request);
    });
  });
}

void LockStep::emitLoad(memref::LoadOp op) {
  Value array = op.getMemref();
  Role role = parallel.roles.at(array);
  if (role == Role::Updated)
    return;
  Words into = addRegister(op);
  if (role == Role::Scratch)
    return assign(op.getResult(), array);
  emitAccess(array, op.getIndices(), {},
             [&](SharedMemory &memory, Requests requests) {
               if (pram.getExclusive() || parallel.isExclusive(op.getIndices()))
                 memory.readExclusive(requests, into);
               else
                 memory.readConcurrent(requests, into);
             });
}

void LockStep::emitStore(memref::StoreOp op) {
  Value array = op.getMemref();
  Role role = parallel.roles.at(array);
  if (role == Role::Scratch)
    return assign(array, op.getValue());
  if (role != Role::Updated)
    return emitAccess(array, op.getIndices(), op.getValue(),
                      [&](SharedMemory &memory, Requests requests) {
                        if (role == Role::Plain || pram.getExclusive())
                          memory.writeExclusive(requests);
                        else
                          memory.writeConcurrent(requests);
                      });
  Update update = *Update::match(op);
  auto combine = [&](Num old, Num term) {
    IRMapping values;
    values.map(update.load.getResult(), code.get(old));
    values.map(update.term, code.get(term));
    return Num(code,
               code.builder.clone(*update.combiner, values)->getResult(0));
  };
  emitAccess(array, op.getIndices(), update.term,
             [&](SharedMemory &memory, Requests requests) {
               memory.update(
                   requests, combine,
                   mayReorder(update.combiner, pram.getReassociate()));
             });
}

/// Emits `block` for the lanes that pass `guard`, and keeps what it yields.
void LockStep::emitBlock(Block &block, Guard guard, ValueRange results) {
  guards.push_back(guard);
  emitOps(block);
  assign(results, block.getTerminator()->getOperands());
  guards.pop_back();
  for (Operation &op : block)
    for (Value result : op.getResults())
      registers.erase(result);
}

void LockStep::emitIf(scf::IfOp op) {
  for (Value result : op.getResults())
    addRegister(result);
  emitBlock(
      *op.thenBlock(), [&](Lane &lane) { return get(lane, op.getCondition()); },
      op.getResults());
  if (Block *otherwise = op.elseBlock())
    emitBlock(
        *otherwise, [&](Lane &lane) { return !get(lane, op.getCondition()); },
        op.getResults());
}

void LockStep::emitFor(scf::ForOp op) {
  ValueRange carried = op.getRegionIterArgs();
  for (auto [argument, result] : llvm::zip_equal(carried, op.getResults())) {
    Words shared = addRegister(argument);
    registers[result] = shared;
  }
  assign(carried, op.getInitArgs());
  Value variable = op.getInductionVar();
  if (std::optional<int64_t> trips = countTrips(op)) {
    code.loop("trip", *trips, [&](Num trip) {
      Lane any;
      uniforms[variable] =
          get(any, op.getLowerBound()) + trip * get(any, op.getStep());
      emitBlock(*op.getBody(), [](Lane &) { return 1; }, carried);
    });
    return;
  }

  // The loop goes on while any lane has iterations left.
  Words counter = addRegister(variable);
  Words again = code.allocate("again", code.builder.getI1Type(), 1);
  Tree everyone{{Curve::ZOrder, code.grid.size()}};
  auto goesOn = [&](Lane &lane) {
    return counter[lane.slot] < get(lane, op.getUpperBound());
  };
  assign(variable, op.getLowerBound());
  code.repeat(again, [&] {
    emitBlock(*op.getBody(), goesOn, carried);
    code.round(everyone.span, [&](Num) { again[0] = 0; });
    forEachLane([&](Lane &lane) {
      Num step = get(lane, op.getStep());
      code.require(step > 0, "the step of a loop must be at least 1");
      counter[lane.slot] = counter[lane.slot] + step;
      again[0] = again[0] | goesOn(lane);
    });
    everyone.allReduce(
        code, {code, again},
        [](ArrayRef<Num> a, ArrayRef<Num> b) -> Nums { return {a[0] | b[0]}; });
  });
}

void LockStep::emitOps(Block &block) {
  for (Operation &op : block) {
    if (isMemoryEffectFree(&op))
      continue;
    Location outer = code.builder.getLoc();
    code.builder.setLoc(dropNames(op.getLoc()));
    TypeSwitch<Operation *>(&op)
        .Case([&](memref::LoadOp load) { emitLoad(load); })
        .Case([&](memref::StoreOp store) { emitStore(store); })
        .Case([&](memref::AllocaOp word) { addRegister(word); })
        .Case([&](scf::IfOp branch) { emitIf(branch); })
        .Case([&](scf::ForOp loop) { emitFor(loop); })
        .Case([&](cf::AssertOp check) {
          forEachLane([&](Lane &lane) {
            code.require(get(lane, check.getArg()), check.getMsg());
          });
        });
    code.builder.setLoc(outer);
  }
}

void LockStep::emit() {
  code.loop("batch", divideUp(share, width), [&](Num number) {
    batch = number;
    emitOps(parallel.getBody());
  });
}

/// Returns the most lanes that a processor has in any of the loops.
static int64_t emitLoops(PrimitiveCode &code, Block &block,
                         const Uniforms &uniforms, int64_t batches) {
  int64_t widest = 0;
  for (scf::ForOp loop : block.getOps<scf::ForOp>()) {
    if (isMemoryEffectFree(loop))
      continue;
    if (auto parallel = llvm::expectedToOptional(ParallelLoop::get(loop))) {
      if (llvm::is_contained(parallel->trips, 0))
        continue;
      LockStep lanes(code, *parallel, uniforms, batches);
      lanes.emit();
      widest = std::max(widest, lanes.getWidth());
      continue;
    }
    code.loop("trip", *countTrips(loop), [&](Num trip) {
      Uniforms inner = uniforms;
      inner[loop.getInductionVar()] =
          *getConstantIntValue(loop.getLowerBound()) +
          trip * *getConstantIntValue(loop.getStep());
      widest =
          std::max(widest, emitLoops(code, *loop.getBody(), inner, batches));
    });
  }
  return widest;
}

int64_t emitPram(PrimitiveCode &code, PramOp op, int64_t batches) {
  return emitLoops(code, *op.getBody(), Uniforms(), batches);
}

} // namespace mlir::grid
