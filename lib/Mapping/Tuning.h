//===- Tuning.h - The numbers that steer the mapper -------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_TUNING_H
#define GRIDLOOM_LIB_MAPPING_TUNING_H

#include <cstddef>
#include <cstdint>

namespace mlir::grid {

/// None of these decides what is legal or what a mapping is reported to cost.
/// Work is counted in isl's operations, of which a core does some three million
/// in a second, so that a search ends the same way on every computer.
struct Tuning {
  /// The work that goes into improving a mapping that fits. A kernel with a
  /// wavefront needs about this much to try each of its ways once.
  double work = 4e6;
  /// A program with fewer operations than this, on a grid with fewer
  /// processors, has little to gain and gets less, down to `leastWorkShare`.
  double largeProgram = 1e5;
  double largeGrid = 256;
  double leastWorkShare = 0.1;
  /// The share of the work that is spent even though the model promises no
  /// gain, since the model can be wrong.
  double curiosity = 0.125;
  /// The share that each step of polishing gets after that. With more nests
  /// than these, a step would lower too many to be brief.
  double polish = 0.25;
  unsigned polishedNests = 8;
  /// The work after which the search accepts that nothing fits.
  double fittingWork = 8e6;
  /// What lowering a candidate takes besides isl, so that a candidate whose
  /// sets are all in the memo is not free.
  uint64_t workPerCandidate = 20'000;
  /// After this much, a nest is lowered with its values through their homes.
  uint64_t workPerStage = 1'000'000;
  /// The processors and iterations that the analysis of a candidate may visit,
  /// and how many of them take as long as one of isl's operations.
  int64_t visits = 4'000'000;
  /// The same for a section on the processors, once its rival has figures.
  int64_t rivalVisits = 16 * visits;
  int64_t visitsPerWork = 4;
  /// A nest is searched further only if that may gain this share of the
  /// objective.
  double leastGain = 0.02;
  /// The share of each figure that the join charges for an option that has not
  /// been tried, or a small expected gain would have it lower a whole network
  /// anew.
  double novelty = 0.001;
  /// Estimates of one nest that lie this close differ only by their samples.
  double samplingNoise = 0.01;
  /// Nests overlap in time, so adding up their steps can misrank mappings that
  /// lie this close. That many of them are analysed as whole functions.
  double closeRatio = 1.1;
  unsigned finalists = 4;

  /// The report tells of a gain by reassociation from this factor on.
  double notableGain = 2;

  /// The share of the memory that homes may take where layouts are chosen for
  /// speed. The rest is for words on their way.
  double homeShare = 0.6;
  /// The passes may need a few words more than a candidate, whose code is not
  /// tidied. One that takes more than this share of the memory is put through
  /// them.
  double safeShare = 0.875;
  /// How often neighbours in the dataflow offer one another layouts.
  unsigned layoutRounds = 3;
  /// The placements that a search other than `pruned` may estimate.
  int64_t placementBudget = 10'000;
  /// The tilings that may be estimated for the heaviest statement, in about a
  /// quarter of a second. Lighter ones get less, down to `leastWorkShare`, and
  /// those as light as the fill of a border down to `leastTilingShare`.
  double tilingBudget = 40'000;
  double leastTilingShare = 0.01;
  /// A network has many heavy statements, which share so many such budgets.
  double mostTilingBudgets = 8;
  /// The share of that in which `pruned` proves the optimum of a small space.
  double firstProofShare = 0.03;
  /// The share that it otherwise spends on annealing. With few loops that
  /// settles sooner, and a proof is within reach.
  double annealingShare = 0.87;
  double smallAnnealingShare = 0.25;
  int fewLoops = 3;
  /// Its random starts, those that it keeps, and its temperatures. Good tilings
  /// lie a few percent apart.
  unsigned starts = 60;
  unsigned keptStarts = 24;
  double warm = 0.06;
  double cool = 0.012;
  /// The share that may go into the least traffic between stores. A bound takes
  /// this share of an estimate's time.
  double floorShare = 0.05;
  double boundCost = 0.25;
  /// The best tilings that the exact analysis decides between, as far as half
  /// of `visits` goes, if they lie within the error of the estimate.
  unsigned tilingFinalists = 8;
  double closeTilings = 1.03;
  /// The most statements in a fused group. A transformer's block has some 25.
  unsigned longestGroup = 32;
  /// The sets of resident arrays that are followed past each statement.
  unsigned residenceStates = 6;
  /// A group's tiles shrink until so many sizes in a row have gained nothing.
  /// Further loops are cut only if the group is this far from its ideal.
  unsigned cutPatience = 3;
  double nearIdeal = 1.03;
  /// A group is searched only if its ideal is so many times better than its
  /// statements are otherwise.
  double leastFusionGain = 1.01;
  /// The share of its cost that a group must gain for one more window, since
  /// each takes time to compile.
  double leastWindowGain = 0.001;
  /// The share of a store that the blocks of a tiling in time may take. The
  /// rest is for the tiles of what they do not hold.
  double blockShare = 0.875;
  /// Arrays are tried on the processors if they take at most this share of the
  /// memories. The tilings that they are compared with get this much effort.
  double placedShare = 0.8;
  double rivalEffort = 0.1;
  /// The relative loss that annealing takes with a chance of 1 / e, at its
  /// start and at its end.
  double hot = 0.3;
  double cold = 0.002;
  /// Enough to keep the placements apart, and to breed within the budget.
  unsigned population = 128;
  /// The estimates that `exhaustive` may take, and that one run of the integer
  /// solver counts for, since it takes about as long.
  int64_t exhaustiveBudget = 5'000'000;
  double solverCost = 2'500;
  /// The branches after which the solver gives the best that it has.
  int64_t solverNodes = 100;
  /// The pairs of options that it is given. Its time grows faster than they do.
  size_t solverProducts = 5'000;

  /// A step usually receives this share of the words that are at home on a
  /// processor: enough to keep rounds few, and little enough to keep buffers
  /// small. Steps of fewer than `leastStaging` words make programs too long.
  double stagingShare = 0.25;
  double leastStaging = 16;
  /// The analysis follows each processor through each step, some 20 million in
  /// a second. On a wafer, steps are made larger to keep it to this many.
  double processorSteps = 8.5e7;
  /// A wavefront is cut into this many chunks for each of its hops. With 4 it
  /// idles for a fifth of its time, and past 32 there is little left to gain.
  /// In between, the product of chunks and processors is kept to what simulates
  /// in an instant.
  double leastChunks = 4;
  double mostChunks = 32;
  double chunkVisits = 1 << 18;
  /// A loop is cut to save memory if that saves this share of what a step
  /// receives, and idles processors for at most this share of the time.
  double cutSaving = 0.25;
  double cutIdling = 0.05;
  /// A chunk may receive this share more than a single iteration does, which
  /// costs little where most of the words are shared.
  double chunkSlack = 0.1;
  /// The runners-up among the loops or wavefronts of a cycle that are tried,
  /// and the most iterations that share a halo. Beyond, recomputing dominates.
  unsigned mostRank = 3;
  int64_t mostWidening = 16;

  /// How much longer a loop takes whose processors can run ahead of one
  /// another, whatever share of them an iteration leaves idle.
  double idlingAhead = 1.3;
  /// The weight of energy and steps beside an objective, which breaks its ties.
  double tieWeight = 0.01;
  /// The share of its work that an accumulator which travels adds in waiting. A
  /// pipeline never hides the chain completely.
  double chainDelay = 0.3;
  /// The share of its work that a statement is charged for reading a private
  /// value from another processor. Few such words can stretch a buffer from one
  /// block to the next.
  double strayRead = 0.02;
  /// The greatest of 64 sampled loads comes out about this much too high.
  double loadNoise = 1.12;
};

inline constexpr Tuning kTuning;

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_TUNING_H
