//===- Search.h - The best candidate that fits ------------------*- C++ -*-===//
//
// Candidates are tried in the order of their promise. Each is lowered and
// costed exactly, and suggests variations of itself. Only one that beats the
// best so far has its buffers planned. The search ends when no bound is left
// that could win, or when its work is used up.
//
//===----------------------------------------------------------------------===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_H

#include "Trial.h"

#include "gridloom/Mapping/Mapper.h"

namespace mlir::grid {

struct Entry {
  enum class State : uint8_t {
    Unscheduled,
    Waiting,
    /// It has the plans of another.
    Repeated,
    /// It lost before its memory mattered.
    Beaten,
    Fits,
    Overflows,
    TooIntricate
  };

  std::string getName() const;
  bool isOpen() const { return state <= State::Waiting; }

  Candidate candidate;
  /// The name of its placement.
  std::string family;
  /// What it costs at best, and what it is likely to.
  Forecast bound;
  Forecast hope;
  double doubt = 1;
  /// The entry that it is a variation of, or a more frugal form.
  const Entry *parent = nullptr;
  bool isVariation = false;

  State state = State::Unscheduled;
  std::shared_ptr<Trial> trial;
  std::optional<Figures> figures;
  /// Once it is tried: the figures, or else the estimate.
  Forecast cost;
};

/// How strictly a search keeps to the memory.
enum class MemoryLimit : uint8_t {
  /// The user gave it.
  Fixed,
  /// It is the default, which a fallback to one processor may raise.
  Default,
  /// Nothing fits the default. It still sizes the steps and has the buffers
  /// packed tightly, but the best candidate gets what it needs.
  Lifted
};

class Search {
public:
  Search(Capacity memory, MemoryLimit limit, function_ref<void()> onTrial)
      : memory(memory), limit(limit), onTrial(onTrial) {}

  /// `mostEnergy` caps the estimate, for a candidate of which more is known.
  void add(Candidate candidate, std::string family,
           double mostEnergy = std::numeric_limits<double>::infinity());
  /// Goes on for `goal`, until some entry fits and `work` more of isl's
  /// operations are done. Returns the best that fits; null if none does.
  FailureOr<const Entry *> run(Goal goal, uint64_t work);
  /// The best that fits, or null.
  const Entry *getBest(Goal goal) const;
  /// When none fits: the most frugal plans, and one processor for the nests
  /// that are too intricate. The result may still overflow, or be too
  /// intricate.
  FailureOr<const Entry *> fallBack();
  /// Of the entries that overflowed, the trial that needs the least memory.
  FailureOr<std::shared_ptr<Trial>> findSmallest();

  /// The entries that fit, and that no other beats on energy, depth and steps.
  FailureOr<SmallVector<const Entry *>> findFront();
  const std::deque<Entry> &getEntries() const { return entries; }

private:
  /// How much work has been done. After the first phase, anything that fits
  /// will do; from the third on frugality goes by leaps; the last starts
  /// nothing new.
  enum class Phase : uint8_t { Improving, Fitting, Hurrying, GivingUp };

  uint64_t getWork() const { return WorkBudget::getWorkDone() + otherWork; }
  Entry *pickNext(Goal goal, Phase phase);
  void scheduleEntry(Entry &entry, Goal goal);
  FailureOr<std::shared_ptr<Trial>> lower(const Candidate &candidate,
                                          const Entry *parent) const;
  LogicalResult tryEntry(Entry &entry, Goal goal, bool isCosted);
  LogicalResult checkFit(Entry &entry);
  int64_t getRoom(const Trial &trial) const;
  std::optional<Candidate> giveWay(const Trial &trial) const;
  double getCrowding(const Entry &entry) const;
  void addVariations(const Entry &entry, Goal goal);
  void addFrugalForm(const Entry &entry, bool hurries);

  Capacity memory;
  MemoryLimit limit;
  function_ref<void()> onTrial;
  std::deque<Entry> entries;
  /// Work that isl does not count, in as many of its operations.
  uint64_t otherWork = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_H
