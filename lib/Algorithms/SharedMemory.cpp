//===- SharedMemory.cpp - One step of a PRAM on an array ------------------===//

#include "SharedMemory.h"
#include "CurveTrees.h"
#include "Sorting.h"

namespace mlir::grid {

/// The requests, sorted by address and then by lane. A run is all requests for
/// one address.
class SharedMemory::Runs {
public:
  Runs(SharedMemory &memory, Requests requests, bool hasWords);

  /// These issue only the first, or only the last, request of each run.
  void requestForFirsts(function_ref<void(const Request &)> make);
  void requestForLasts(function_ref<void(const Request &)> make);
  void forEachRequest(function_ref<void(Num, Num)> body);
  /// An inclusive scan of the words within each run.
  void accumulate(Operator combine, bool isAssociative);

  PrimitiveCode &code;
  SharedMemory &memory;
  Words addresses;
  Words lanes;
  Words words;

private:
  Num isFirst(Num slot) const;
  Num isLast(Num slot) const;
  Request getRequest(Num position, Num slot) const;
  void sweep(const Words &running, Operator combine, bool startsAfresh,
             bool stores);
  void passAlongChain(const Words &total, const Words &hasFirst,
                      const Words &running, Operator combine);

  Span span;
  int64_t width;
  /// The address of a lane that takes no part, which sorts last.
  int64_t idle;
  /// The addresses before and after the processor's own.
  Words neighbours;
};

SharedMemory::Runs::Runs(SharedMemory &memory, Requests requests, bool hasWords)
    : code(memory.code), memory(memory), span(memory.span), width(memory.width),
      idle(memory.array.size()) {
  Type index = code.builder.getIndexType();
  addresses = code.allocate("addresses", index, width);
  lanes = code.allocate("lanes", index, width);
  words = code.allocate("words", memory.array.getWordType(), width);
  neighbours = code.allocate("neighbours", index, 2);
  Records all(code, {addresses, lanes, words});
  code.round(span, [&](Num) {
    code.loop("slot", width, [&](Num slot) { all.store(slot, {idle, 0, 0}); });
    neighbours[0] = -1;
    neighbours[1] = -1;
  });
  requests([&](const Request &request) {
    all.store(request.lane % width,
              {flatten(request.subscripts, memory.array.getShape()),
               request.lane, request.word});
  });
  bitonicSort(code,
              {span, hasWords ? all : Records(code, {addresses, lanes}), 2});
  code.round(span, [&](Num position) {
    code.when(position + 1 < span.count, [&] {
      code.sendWord(addresses[width - 1], neighbours, Num(0),
                    span[position + 1]);
    });
    code.when(position > 0, [&] {
      code.sendWord(addresses[0], neighbours, Num(1), span[position - 1]);
    });
  });
}

Num SharedMemory::Runs::isFirst(Num slot) const {
  Num before = select(slot == 0, neighbours[0], addresses[max(slot - 1, 0)]);
  return (addresses[slot] != before) | (addresses[slot] == idle);
}

Num SharedMemory::Runs::isLast(Num slot) const {
  Num after = select(slot == width - 1, neighbours[1],
                     addresses[min(slot + 1, width - 1)]);
  return (addresses[slot] != after) | (addresses[slot] == idle);
}

/// Calls `body` with the position and the slot of each request.
void SharedMemory::Runs::forEachRequest(function_ref<void(Num, Num)> body) {
  code.round(span, [&](Num position) {
    code.loop("slot", width, [&](Num slot) {
      code.when(addresses[slot] != idle, [&] { body(position, slot); });
    });
  });
}

Request SharedMemory::Runs::getRequest(Num position, Num slot) const {
  return {position * width + slot,
          unflatten(addresses[slot], memory.array.getShape()), words[slot]};
}

void SharedMemory::Runs::requestForFirsts(
    function_ref<void(const Request &)> make) {
  forEachRequest([&](Num position, Num slot) {
    code.when(isFirst(slot), [&] { make(getRequest(position, slot)); });
  });
}

void SharedMemory::Runs::requestForLasts(
    function_ref<void(const Request &)> make) {
  forEachRequest([&](Num position, Num slot) {
    code.when(isLast(slot), [&] { make(getRequest(position, slot)); });
  });
}

/// Folds the processor's own words into `running`, restarting at each run.
void SharedMemory::Runs::sweep(const Words &running, Operator combine,
                               bool startsAfresh, bool stores) {
  code.loop("slot", width, [&](Num slot) {
    code.when(
        isFirst(slot) | (startsAfresh ? slot == 0 : Num(0)),
        [&] { running[0] = words[slot]; },
        [&] { running[0] = combine(running[0], words[slot]); });
    if (stores)
      words[slot] = running[0];
  });
}

/// A processor on which a run starts can send its total at once. One that lies
/// wholly inside a run must wait for its predecessor.
void SharedMemory::Runs::passAlongChain(const Words &total,
                                        const Words &hasFirst,
                                        const Words &running,
                                        Operator combine) {
  auto passOn = [&](Num position) {
    code.when(!isLast(width - 1), [&] {
      code.sendWord(total[0], running, Num(0), span[position + 1]);
    });
  };
  code.round(span, [&](Num position) {
    code.when(hasFirst[0], [&] { passOn(position); });
  });
  code.loop("turn", 1, span.count - 1, [&](Num turn) {
    code.round(span, {turn, turn + 1}, [&](Num position) {
      code.when(!hasFirst[0], [&] {
        total[0] = running[0];
        sweep(total, combine, /*startsAfresh=*/false, /*stores=*/false);
        passOn(position);
      });
    });
  });
}

void SharedMemory::Runs::accumulate(Operator combine, bool isAssociative) {
  Type word = memory.array.getWordType();
  Words total = code.allocate("total", word, 1);
  Words hasFirst = code.allocate("has_first", code.builder.getI1Type(), 1);
  code.round(span, [&](Num) {
    sweep(total, combine, /*startsAfresh=*/true, /*stores=*/false);
    hasFirst[0] = isFirst(0) | (addresses[0] != addresses[width - 1]);
  });
  // Each processor needs the total that its first run has on earlier
  // processors.
  Words running = isAssociative ? total : code.allocate("running", word, 1);
  if (isAssociative)
    scanExclusive(code, span, {code, {total, hasFirst}},
                  [&](ArrayRef<Num> left, ArrayRef<Num> right) {
                    return combineSegments(
                        [&](ArrayRef<Num> a, ArrayRef<Num> b) -> Nums {
                          return {combine(a[0], b[0])};
                        },
                        left, right);
                  });
  else
    passAlongChain(total, hasFirst, running, combine);
  code.round(span, [&](Num) {
    sweep(running, combine, /*startsAfresh=*/false, /*stores=*/true);
  });
}

/// Each lane writes its number to `askers` at the word's home, which then
/// replies.
void SharedMemory::readExclusive(Requests requests, const Words &into) {
  const Words &held = array.getWords();
  ArrayRef<int64_t> shape = held.getType().getShape();
  Words askers = code.allocate("askers", code.builder.getIndexType(), shape);
  auto forEachSlot = [&](function_ref<void(ArrayRef<Num>)> body) {
    array.round([&](ArrayRef<Num>) { code.forEachPoint(shape, body); });
  };
  forEachSlot([&](ArrayRef<Num> slot) { askers(slot) = -1; });
  requests([&](const Request &request) {
    Nums slot = array.getSlot(request.subscripts);
    code.sendWord(request.lane, askers, slot,
                  array.getOwner(request.subscripts));
  });
  forEachSlot([&](ArrayRef<Num> slot) {
    Num lane = askers(slot);
    code.when(lane >= 0, [&] {
      code.sendWord(held(slot), into, lane % width, span[lane / width]);
    });
  });
}

void SharedMemory::writeExclusive(Requests requests) {
  requests([&](const Request &request) {
    array.put(request.subscripts, request.word);
  });
}

void SharedMemory::readConcurrent(Requests requests, const Words &into) {
  Runs runs(*this, requests, /*hasWords=*/false);
  readExclusive([&](auto make) { runs.requestForFirsts(make); }, runs.words);
  runs.accumulate([](Num first, Num) { return first; }, /*isAssociative=*/true);
  runs.forEachRequest([&](Num, Num slot) {
    Num lane = runs.lanes[slot];
    code.sendWord(runs.words[slot], into, lane % width, span[lane / width]);
  });
}

void SharedMemory::writeConcurrent(Requests requests) {
  Runs runs(*this, requests, /*hasWords=*/true);
  writeExclusive([&](auto make) { runs.requestForLasts(make); });
}

void SharedMemory::update(Requests requests, Operator combine,
                          bool isAssociative) {
  Runs runs(*this, requests, /*hasWords=*/true);
  Words old = code.allocate("old", array.getWordType(), width);
  readExclusive([&](auto make) { runs.requestForFirsts(make); }, old);
  runs.requestForFirsts([&](const Request &request) {
    Num slot = request.lane % width;
    runs.words[slot] = combine(old[slot], request.word);
  });
  runs.accumulate(combine, isAssociative);
  writeExclusive([&](auto make) { runs.requestForLasts(make); });
}

} // namespace mlir::grid
