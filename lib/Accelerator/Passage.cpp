//===- Passage.cpp - Any words, between a store and processors ------------===//

#include "Passage.h"

#include "gridloom/Dialect/Program.h"

namespace mlir::grid::tiling {

Passage::Passage(RoundCode &code, const Hierarchy &hierarchy, Value array,
                 Value home, bool isOutput)
    : code(code), hierarchy(hierarchy), array(array), isOutput(isOutput),
      path({grid::getStore(array)}), buffers({home}) {
  // The words go around a store that has less room for each processor.
  constexpr int64_t kLeastWords = 16;
  Operand operand{.name = getName(array),
                  .identifier = getIdentifier(array),
                  .isOutput = isOutput,
                  .store = path.front()};
  Geometry grid = hierarchy.machine.grid;
  for (unsigned level : llvm::seq(1U, hierarchy.getNumLevels()))
    if (std::optional<unsigned> store = hierarchy.getMemory(level, operand))
      if (hierarchy.room[*store].countWords(sizeof(int64_t)) >=
          kLeastWords * getStore(*store).getServed(grid).size())
        path.push_back(*store);
}

std::array<int64_t, 2> Passage::getServed(unsigned store, Owners some) const {
  Geometry per = getStore(store).per;
  return {std::min(per.rows, some[0].size()),
          std::min(per.cols, some[1].size())};
}

int64_t Passage::getRoom(Owners some, int64_t wordBytes) const {
  int64_t most = kMaxArrayWords;
  for (unsigned store : llvm::drop_begin(path))
    most = std::min(most, hierarchy.room[store].countWords(wordBytes) /
                              getVolume(getServed(store, some)));
  return most;
}

Nums Passage::spell(Num others, Num last) const {
  Nums numbers(cast<MemRefType>(array.getType()).getRank(), others);
  if (!numbers.empty())
    numbers.back() = last;
  return numbers;
}

void Passage::open(Owners some, int64_t count) {
  owners = some;
  words = count;
  auto type = cast<MemRefType>(array.getType());
  auto allocate = [&](StringRef store, int64_t length) {
    ImplicitLocOpBuilder &builder = code.builder;
    SmallVector<int64_t> shape(type.getRank(), 1);
    if (!shape.empty())
      shape.back() = length;
    buffers.push_back(AllocOp::create(
        builder,
        builder.getType<BufferType>(
            shape, type.getElementType(),
            store.empty() ? nullptr : builder.getStringAttr(store)),
        builder.getStringAttr(getName(array) + "_" +
                              (store.empty() ? "inbox" : store))));
  };
  for (unsigned store : llvm::drop_begin(path))
    allocate(getStore(store).name, words * getVolume(getServed(store, owners)));
  allocate("", words);
}

void Passage::close() const {
  for (Value buffer : llvm::drop_begin(buffers))
    FreeOp::create(code.builder, buffer);
}

Word Passage::operator[](Num place) const {
  return {code, code.getLocal(buffers.back()), spell(0, place)};
}

void Passage::round(function_ref<void(Position)> body) const {
  code.round({owners[0].min, owners[0].max + 1},
             {owners[1].min, owners[1].max + 1},
             [&](Num row, Num col) { body({row, col}); });
}

void Passage::send(size_t hop, Runs runs, Position owner, Position here) const {
  runs(owner, [&](ArrayRef<Num> subscripts, Num length, Num place) {
    auto getOffsets = [&](size_t end) {
      if (end == 0)
        return Nums(subscripts);
      if (end == path.size())
        return spell(0, place);
      std::array<int64_t, 2> served = getServed(path[end], owners);
      Num share =
          flatten({owner[0] % served[0], owner[1] % served[1]}, served) * words;
      return spell(0, share + place);
    };
    size_t from = isOutput ? hop + 1 : hop;
    size_t to = isOutput ? hop : hop + 1;
    code.send(buffers[from], getOffsets(from), spell(1, length), buffers[to],
              getOffsets(to),
              to == path.size() ? at(here[0], here[1]) : Processor());
  });
}

// The buffers along each line from the ports shift by one processor in a round.
void Passage::relay(Runs runs) const {
  unsigned axis = getAxis(getEdge());
  int64_t side = getSide(hierarchy.machine.grid, axis);
  bool isReversed = isFar(getEdge());
  int64_t length = isReversed ? side - owners[axis].min : owners[axis].max + 1;
  // From a coordinate to the distance from the edge, or back.
  auto flip = [&](Num value) { return isReversed ? side - 1 - value : value; };
  auto roundAt = [&](Num first, Num end, function_ref<void(Position)> body) {
    std::array<Range, 2> box;
    box[axis] =
        isReversed ? Range{side - end, side - first} : Range{first, end};
    box[1 - axis] = {owners[1 - axis].min, owners[1 - axis].max + 1};
    code.round(box[0], box[1], [&](Num row, Num col) { body({row, col}); });
  };
  auto shift = [&](Num first, Num end) {
    code.when(first < end, [&] {
      roundAt(first, end, [&](Position next) {
        next[axis] = next[axis] + (isOutput == isReversed ? 1 : -1);
        code.send(buffers.back(), spell(0, 0), spell(1, words), buffers.back(),
                  spell(0, 0), at(next[0], next[1]));
      });
    });
  };
  code.loop("hop", length, [&](Num hop) {
    if (!isOutput)
      shift(0, hop);
    Num served = flip(isOutput ? hop : length - 1 - hop);
    code.when(both(served >= owners[axis].min, served <= owners[axis].max),
              [&] {
                roundAt(0, 1, [&](Position here) {
                  Position owner = here;
                  owner[axis] = served;
                  send(path.size() - 1, runs, owner, here);
                });
              });
    if (isOutput)
      shift(1, length - hop);
  });
}

void Passage::move(Runs runs) const {
  code.bookAs(isOutput ? "write-back" : "fetch", getName(array));
  for (size_t turn : llvm::seq(path.size())) {
    size_t hop = isOutput ? path.size() - 1 - turn : turn;
    if (hop + 1 == path.size() && hierarchy.machine.isSystolic)
      relay(runs);
    else
      round([&](Position here) { send(hop, runs, here, here); });
  }
}

} // namespace mlir::grid::tiling
