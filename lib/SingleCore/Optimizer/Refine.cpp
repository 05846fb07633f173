//===- Refine.cpp - Anneals the sequence of instances ---------------------===//

#include "Search.h"

namespace mlir::grid::core {

/// A random length from 1 to `most`, roughly log-uniform.
static size_t drawLength(size_t most, Random &random) {
  return 1 + random.below(std::min(
                 most, size_t{1} << random.below(llvm::Log2_64(most) + 2)));
}

static void permutePart(std::vector<Id> &sequence, Random &random) {
  size_t length = 1 + drawLength(sequence.size() - 1, random);
  auto part = MutableArrayRef(sequence).slice(
      random.below(sequence.size() - length + 1), length);
  switch (random.below(4)) {
  case 0:
    std::ranges::reverse(part);
    break;
  case 1:
    std::swap(part.front(), part.back());
    break;
  case 2:
    std::ranges::rotate(part, part.begin() + drawLength(length - 1, random));
    break;
  default:
    std::ranges::rotate(part, part.end() - drawLength(length - 1, random));
  }
}

/// Reorders part of the sequence by a mutation of the candidate's tiling.
/// Memory empties and fills as a kernel runs, so the best shape for its first
/// and last tiles may differ from that for the rest.
static void retilePart(SearchContext &search, Candidate &candidate) {
  Random &random = search.random;
  Order order = candidate.order;
  size_t group = search.drawGroup();
  do
    mutate(search.graph.groups[group], order[group], random);
  while (random.flip());
  std::vector<uint32_t> positions(search.graph.program.size());
  for (auto [position, step] :
       llvm::enumerate(getSequence(search.graph, order)))
    positions[step] = position;

  // The positions at which both orders have run the same set of instances.
  SmallVector<size_t> boundaries = {0};
  uint32_t latest = 0;
  for (auto [position, step] : llvm::enumerate(candidate.sequence)) {
    latest = std::max(latest, positions[step]);
    if (latest == position)
      boundaries.push_back(position + 1);
  }
  size_t size = candidate.sequence.size();
  auto getBoundary = [&](size_t place) {
    return boundaries.size() > 2
               ? *std::prev(llvm::upper_bound(boundaries, place))
               : place;
  };
  constexpr size_t kParts = 16;
  size_t length = size * drawLength(kParts, random) / kParts;
  size_t first =
      std::clamp<size_t>(random.below(size + length), length, size) - length;
  std::ranges::sort(MutableArrayRef(candidate.sequence)
                        .take_front(getBoundary(first + length))
                        .drop_front(getBoundary(first)),
                    {},
                    [&](Id step) { return std::pair(positions[step], step); });
}

static void perturb(SearchContext &search, Candidate &candidate) {
  // In a much longer sequence, moving a few instances gains too little to be
  // worth an evaluation.
  constexpr size_t kFewInstances = 512;
  Random &random = search.random;
  std::vector<float> &factors = candidate.rentFactors.inputs;
  if (!factors.empty() && random.below(5) == 0) {
    size_t length = drawLength(factors.size(), random);
    std::ranges::fill(MutableArrayRef(factors).slice(
                          random.below(factors.size() - length + 1), length),
                      std::pow(search.drawRentFactor(), 2.0F));
  } else if (random.below(candidate.sequence.size() + kFewInstances) <
             kFewInstances) {
    permutePart(candidate.sequence, random);
  } else {
    retilePart(search, candidate);
  }
}

void refine(SearchContext &search, Candidate &best, int64_t budget) {
  constexpr double kHot = 1.2;
  constexpr double kCold = 0.25;
  if (best.sequence.size() < 2)
    return;
  best.rentFactors.inputs.resize(search.graph.program.numInputs, 1);
  search.measure(best, SearchContext::Fidelity::Exact);
  Candidate current = best;
  for (int64_t iteration = 0; iteration < budget; ++iteration) {
    Candidate next = current;
    perturb(search, next);
    if (next.sequence == current.sequence &&
        next.rentFactors.inputs == current.rentFactors.inputs)
      continue;
    search.measure(next, SearchContext::Fidelity::Exact);
    double progress =
        static_cast<double>(iteration) / static_cast<double>(budget);
    if (!search.random.accepts(next.energy - current.energy,
                               kHot * std::pow(kCold / kHot, progress)))
      continue;
    current = std::move(next);
    if (current.energy < best.energy)
      best = current;
  }
}

} // namespace mlir::grid::core
