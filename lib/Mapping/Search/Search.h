//===- Search.h - The strategies, over any space ----------------*- C++ -*-===//

#ifndef GRIDLOOM_LIB_MAPPING_SEARCH_SEARCH_H
#define GRIDLOOM_LIB_MAPPING_SEARCH_SEARCH_H

#include "../Tuning.h"

#include "gridloom/Mapping/Strategy.h"

#include <cmath>
#include <random>

namespace mlir::grid {

/// The score of a point that does not fit.
inline constexpr double kUnfit = std::numeric_limits<double>::infinity();

/// A search among the points of a space: the placements of a nest, or the
/// tilings of a statement. A subclass says what points lie near one another and
/// what they cost, and keeps the best that it is offered.
template <typename Point>
class Search {
public:
  struct Scored {
    Point point;
    /// Less is better.
    double score = kUnfit;
  };

  /// `usualBudget` holds if the settings give none.
  Search(const SearchSettings &settings, int64_t usualBudget)
      : strategy(settings.strategy),
        budget(settings.budget.value_or(strategy == Strategy::Exhaustive
                                            ? kTuning.exhaustiveBudget
                                            : usualBudget)),
        random(settings.seed) {}
  Search(const Search &) = delete;
  Search &operator=(const Search &) = delete;
  virtual ~Search() = default;

  /// Fails if the integer solver cannot be run.
  llvm::Error run() {
    switch (strategy) {
    case Strategy::Pruned:
      searchPruned();
      break;
    case Strategy::Random:
      while (!isSpent())
        sample();
      break;
    case Strategy::Annealing:
      anneal(sample(), 1, kTuning.hot, kTuning.cold);
      break;
    case Strategy::Genetic:
      evolve();
      break;
    case Strategy::IntegerProgram:
      return solveIntegerProgram();
    case Strategy::Exhaustive:
      enumerate();
    }
    return llvm::Error::success();
  }

  /// Estimates a point, and counts that against the budget.
  virtual Scored offer(Point point) = 0;

  void spend(double estimates) { spent += estimates; }
  int64_t getSpent() const { return static_cast<int64_t>(spent); }
  /// The share of the budget that is gone.
  double getProgress() const {
    return static_cast<double>(getSpent()) / static_cast<double>(budget);
  }
  bool isSpent() const { return getSpent() >= budget; }
  /// Whether an exhaustive search has left points out.
  bool isCutShort() const {
    return strategy == Strategy::Exhaustive && isSpent();
  }
  /// A seeded number from 0 up to but excluding `end`.
  size_t draw(size_t end) { return random() % end; }

  /// Wanders from `best` for a `share` of the budget, and returns the best that
  /// it met. It takes a loss of its temperature, as a share of the score, with
  /// a chance of 1 / e.
  Scored anneal(Scored best, double share, double hot, double cold) {
    constexpr size_t kResolution = size_t{1} << 30;
    Scored current = best;
    for (double start = getProgress();
         !isSpent() && getProgress() < start + share;) {
      double temperature =
          hot * std::pow(cold / hot, (getProgress() - start) / share);
      Scored next = offer(mutate(current.point));
      if (next.score < best.score)
        best = next;
      if (next.score <= current.score ||
          static_cast<double>(draw(kResolution)) / kResolution <
              std::pow(current.score / next.score, 1 / temperature))
        current = std::move(next);
    }
    return best;
  }

private:
  /// Offers a point drawn at random.
  virtual Scored sample() = 0;
  virtual Point mutate(Point point) = 0;
  virtual Point cross(Point child, const Point &other) = 0;
  /// These three rest on the shape of the space.
  virtual void searchPruned() = 0;
  virtual void enumerate() = 0;
  virtual llvm::Error solveIntegerProgram() = 0;

  void evolve() {
    std::vector<Scored> population;
    while (population.size() < kTuning.population && !isSpent())
      population.push_back(sample());
    // The better of two, and the worse.
    auto holdTournament = [&] {
      Scored *one = &population[draw(population.size())];
      Scored *two = &population[draw(population.size())];
      return one->score < two->score ? std::pair(one, two)
                                     : std::pair(two, one);
    };
    while (!isSpent()) {
      auto [mother, loser] = holdTournament();
      const Scored *father = holdTournament().first;
      Scored child = offer(mutate(cross(mother->point, father->point)));
      // Copies would crowd out the other placements.
      if (child.score < loser->score &&
          std::ranges::count(population, child.score, &Scored::score) == 0)
        *loser = std::move(child);
    }
  }

  Strategy strategy;
  int64_t budget;
  double spent = 0;
  std::mt19937_64 random;
};

inline constexpr StringLiteral kCutShortWarning =
    "the budget ended the exhaustive search early; raise --budget, or choose "
    "another search";

} // namespace mlir::grid

#endif // GRIDLOOM_LIB_MAPPING_SEARCH_SEARCH_H
