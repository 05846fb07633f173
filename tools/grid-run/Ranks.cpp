//===- Ranks.cpp - The processes that mpirun starts -----------------------===//
//
// Every exchange starts with the sizes of the payloads. A rank that has failed
// sends a negative size, so that the others do not wait for it.
//
//===----------------------------------------------------------------------===//

#include "Ranks.h"

#include "Launcher.h"

#ifdef GRIDLOOM_HAS_MPI
#include <mpi.h>
#endif

namespace mlir::grid {

#ifdef GRIDLOOM_HAS_MPI
namespace {
class MpiRanks : public Ranks {
public:
  MpiRanks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
  }
  MpiRanks(const MpiRanks &) = delete;
  MpiRanks &operator=(const MpiRanks &) = delete;
  ~MpiRanks() override { MPI_Finalize(); }

  FailureOr<std::vector<Payload>>
  exchange(std::vector<Payload> payloads) override;
  bool leave(LogicalResult result) override {
    if (!firstFailedRank)
      exchangeSizes(std::vector<int64_t>(size, failed(result) ? -1 : 0));
    return firstFailedRank == rank;
  }

private:
  std::vector<int64_t> exchangeSizes(const std::vector<int64_t> &sizes) {
    std::vector<int64_t> incoming(size);
    MPI_Alltoall(sizes.data(), 1, MPI_INT64_T, incoming.data(), 1, MPI_INT64_T,
                 MPI_COMM_WORLD);
    if (auto first = std::ranges::find(incoming, -1); first != incoming.end())
      firstFailedRank = first - incoming.begin();
    return incoming;
  }

  std::optional<int64_t> firstFailedRank;
};
} // namespace

FailureOr<std::vector<Communicator::Payload>>
MpiRanks::exchange(std::vector<Payload> payloads) {
  std::vector<int64_t> sizes;
  sizes.reserve(size);
  for (const Payload &payload : payloads)
    sizes.push_back(std::ssize(payload));
  sizes = exchangeSizes(sizes);
  if (firstFailedRank)
    return failure();

  // MPI counts in `int`.
  constexpr size_t kPiece = size_t{1} << 30;
  std::vector<Payload> received(size);
  std::vector<MPI_Request> requests;
  auto start = [&](auto transfer, Payload &payload, int other) {
    for (size_t first = 0; first < payload.size(); first += kPiece)
      transfer(&payload[first],
               static_cast<int>(std::min(kPiece, payload.size() - first)),
               MPI_BYTE, other, /*tag=*/0, MPI_COMM_WORLD,
               &requests.emplace_back());
  };
  for (int other = 0; other < size; ++other) {
    received[other].resize(sizes[other]);
    start(MPI_Irecv, received[other], other);
    start(MPI_Isend, payloads[other], other);
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(),
              MPI_STATUSES_IGNORE);
  return received;
}
#endif

llvm::Expected<std::unique_ptr<Ranks>> Ranks::join() {
  std::optional<Launch> launch = Launch::find();
  if (!launch)
    return nullptr;
  if (!launch->isOpenMpi())
    return launch->refuse(
        "start one task, or share the work with Open MPI's mpirun");
#ifdef GRIDLOOM_HAS_MPI
  auto ranks = std::make_unique<MpiRanks>();
  // Under the launcher of another MPI, each process is a world of its own.
  if (ranks->size != launch->value)
    return launch->refuse(
        "use the mpirun of the MPI that Gridloom was built with");
  return ranks;
#else
  return llvm::createStringError(
      "mpirun has started several processes, but this build has no MPI; "
      "install libopenmpi-dev and build again, or run without mpirun");
#endif
}

} // namespace mlir::grid
