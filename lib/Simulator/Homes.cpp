//===- Homes.cpp - Arrays into their homes and back -----------------------===//

#include "Homes.h"

#include "Boxes.h"
#include "WordRuns.h"
#include "gridloom/Dialect/Program.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

static FailureOr<HostArray> readConstant(HomeOp home) {
  auto source = home.getArray().getDefiningOp<memref::GetGlobalOp>();
  auto global = source ? SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
                             source, source.getNameAttr())
                       : nullptr;
  Attribute data = global ? global.getInitialValueAttr() : nullptr;
  MemRefType type = home.getArray().getType();
  HostArray array(type.getElementType(), type.getShape());
  if (auto resource = dyn_cast_if_present<DenseResourceElementsAttr>(data);
      resource && resource.getData().size() == array.bytes.size()) {
    llvm::copy(resource.getData(),
               reinterpret_cast<char *>(array.bytes.data()));
    return array;
  }
  auto dense = dyn_cast_if_present<DenseElementsAttr>(data);
  if (!dense)
    return emitError(home.getLoc())
           << "expected the home of an argument, or of a 'memref.global' that "
              "has its data, but '"
           << getName(home.getArray()) << "' is neither";
  if (isa<FloatType>(array.elementType))
    dense = dense.bitcast(
        IntegerType::get(home.getContext(), type.getElementTypeBitWidth()));
  int64_t width = getWordBytes(array.elementType);
  for (auto [k, value] : llvm::enumerate(dense.getValues<APInt>()))
    llvm::StoreIntToMemory(value.zext(width * 8),
                           reinterpret_cast<uint8_t *>(&array.bytes[k * width]),
                           width);
  return array;
}

/// `read` is null for a result, whose words start unwritten.
static LogicalResult
scatter(const WordRuns &runs,
        function_ref<FailureOr<HostArray>(int64_t, int64_t)> read,
        const Partition &partition, Buffer &buffer, Memory &memory) {
  int64_t width = buffer.wordBytes;
  std::vector<std::byte> window;
  int64_t first = 0;
  int64_t end = 0;
  // Until the program starts, a written slot is one that a word has taken.
  auto take = [&](WordRun run) -> LogicalResult {
    if (!partition.contains(runs.getProcessor(run)))
      return success();
    if (failed(memory.touch(buffer, runs.getProcessor(run))))
      return failure();
    std::byte *written = buffer.written;
    for (int64_t k = 0; k < run.length; ++k) {
      int64_t slot = run.slot.start + k * run.slot.slope;
      if (std::exchange(written[slot], std::byte{1}) == std::byte{1})
        return runs.emitErrorAbout(run.word.start + k * run.word.slope)
               << "shares slot " << buffer.describeWord(slot % buffer.size)
               << llvm::formatv(" on processor {0} with another word",
                                run.processor);
    }
    if (!read)
      return success();
    if (run.word.start < first ||
        run.word.start + (run.length - 1) * run.word.slope >= end) {
      std::tie(first, end) = runs.getWindow(run);
      FailureOr<HostArray> words = read(first, end - first);
      if (failed(words))
        return failure();
      window = std::move(words->bytes);
    }
    copyRows(buffer.words + run.slot.start * width, run.slot.slope * width,
             &window[(run.word.start - first) * width], run.word.slope * width,
             width, run.length);
    return success();
  };
  auto vacate = [&](WordRun run) {
    for (int64_t k = 0;
         partition.contains(runs.getProcessor(run)) && k < run.length; ++k)
      buffer.written[run.slot.start + k * run.slot.slope] = std::byte{0};
    return success();
  };
  return failure(failed(runs.forEachRun(take)) ||
                 (!read && failed(runs.forEachRun(vacate))));
}

static LogicalResult fillHome(HomeOp home, const ArgumentAccess &access,
                              const Partition &partition, Memory &memory) {
  Buffer &buffer = memory.getBuffer(home);
  WordRuns runs(home, buffer);
  auto argument = dyn_cast<BlockArgument>(home.getArray());
  if (argument && home.getParentOp().getArgAttr(argument.getArgNumber(),
                                                GridDialect::kResultAttr))
    return scatter(runs, nullptr, partition, buffer, memory);
  std::optional<HostArray> constant;
  if (!argument)
    constant = readConstant(home);
  if (!argument && !constant)
    return failure();
  auto read = [&](int64_t first, int64_t count) {
    return constant ? FailureOr<HostArray>(constant->slice(first, count))
                    : access.read(argument, first, count);
  };
  return scatter(runs, read, partition, buffer, memory);
}

LogicalResult fillHomes(func::FuncOp function, const ArgumentAccess &access,
                        const Partition &partition, Memory &memory,
                        ThreadPool &pool) {
  // Clearing fresh pages is almost half the work, and other threads can do it.
  constexpr int64_t kPiece = 1 << 22;
  SmallVector<MutableArrayRef<std::byte>> pieces;
  for (HomeOp home : function.getOps<HomeOp>()) {
    Buffer &buffer = memory.getBuffer(home);
    if (failed(memory.allocate(&buffer)))
      return failure();
    if (home.getArray().getType().getNumElements() <=
        buffer.getNumParts() * buffer.size / 2)
      continue;
    buffer.storage.preferLargePages();
    for (std::byte *start = buffer.words;
         buffer.claimed - start >= kPiece && !partition.communicator &&
         memory.hasRoom(std::ssize(pieces) * kPiece);
         start += kPiece)
      pieces.emplace_back(start, kPiece);
  }
  bool isFilled = false;
  std::atomic<bool> isOver = false;
  auto prepare = [&](size_t k) {
    if (!isOver)
      Reservation::prepare(pieces[k]);
  };
  pool.forEach(pieces.size(), prepare, [&] {
    isFilled = llvm::all_of(function.getOps<HomeOp>(), [&](HomeOp home) {
      return succeeded(fillHome(home, access, partition, memory));
    });
    isOver = true;
  });
  return success(isFilled);
}

// Filling the home has checked every run, so none can fail here.
FailureOr<HostArray> readHome(HomeOp home, const Partition &partition,
                              const Memory &memory) {
  const Buffer &buffer = memory.getBuffer(home);
  WordRuns runs(home, buffer);
  int64_t width = buffer.wordBytes;
  auto copyOut = [&](const WordRun &run, std::byte *to, int64_t slope) {
    copyRows(to, slope * width, buffer.words + run.slot.start * width,
             run.slot.slope * width, width, run.length);
  };
  std::vector<Communicator::Payload> payloads(
      partition.communicator ? partition.communicator->size : 0);
  if (!partition.isFirstRank())
    (void)runs.forEachRun([&](WordRun run) {
      Communicator::Payload &payload = payloads.front();
      if (partition.contains(runs.getProcessor(run))) {
        payload.resize(payload.size() + run.length * width);
        copyOut(run, &payload.end()[-run.length * width], 1);
      }
      return success();
    });
  if (partition.communicator) {
    FailureOr<std::vector<Communicator::Payload>> received =
        partition.communicator->exchange(std::move(payloads));
    if (failed(received))
      return failure();
    payloads = std::move(*received);
  }
  MemRefType type = home.getArray().getType();
  if (!partition.isFirstRank())
    return HostArray(type.getElementType(), 0);

  HostArray array(type.getElementType(), type.getShape());
  std::vector<int64_t> taken(payloads.size());
  (void)runs.forEachRun([&](WordRun run) {
    std::byte *to = &array.bytes[run.word.start * width];
    if (int64_t owner = partition.getOwner(runs.getProcessor(run)); owner > 0)
      copyRows(to, run.word.slope * width,
               &payloads[owner][std::exchange(taken[owner],
                                              taken[owner] + run.length) *
                                width],
               width, width, run.length);
    else
      copyOut(run, to, run.word.slope);
    return success();
  });
  return array;
}

} // namespace mlir::grid
