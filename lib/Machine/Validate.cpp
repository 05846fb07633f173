//===- Validate.cpp - Which machines are possible -------------------------===//

#include "gridloom/Machine/Validate.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::grid {

using llvm::formatv;

namespace {
/// Checks every value, and remembers the first flaw.
class Validator {
public:
  std::optional<Flaw> run(const Description &machine);

private:
  void refuse(const Twine &key, const Twine &message) {
    if (!flaw)
      flaw = {key.str(), message.str()};
  }
  void checkRange(const Twine &key, const Twine &what, int64_t value,
                  int64_t least, int64_t most);
  void checkAmount(const Twine &key, const Twine &what,
                   std::optional<Capacity> value, StringRef otherwise);
  void checkName(const Twine &key, StringRef name);
  void checkStore(const Store &store, size_t index);
  void checkTier(ArrayRef<Tier> tiers, size_t index);

  std::optional<Flaw> flaw;
  llvm::StringSet<> names;
};
} // namespace

void Validator::checkRange(const Twine &key, const Twine &what, int64_t value,
                           int64_t least, int64_t most) {
  if (value < least || value > most)
    refuse(key, formatv("expected {0} to be from {1} to {2}, but it is {3}",
                        what.str(), least, most, value));
}

void Validator::checkAmount(const Twine &key, const Twine &what,
                            std::optional<Capacity> value,
                            StringRef otherwise) {
  if (value && value->amount < 1)
    refuse(key, formatv("expected {0} to be at least one {1}, but it is {2}; "
                        "leave it out for {3}",
                        what.str(), value->isInBytes() ? "byte" : "word",
                        value->amount, otherwise));
}

std::optional<std::string> findNameFlaw(StringRef name) {
  constexpr size_t kMaxLength = 64;
  if (!name.empty() && name.size() <= kMaxLength &&
      llvm::all_of(name, llvm::isPrint))
    return std::nullopt;
  return formatv("expected a name of 1 to {0} printable ASCII characters",
                 kMaxLength)
      .str();
}

void Validator::checkName(const Twine &key, StringRef name) {
  if (std::optional<std::string> expected = findNameFlaw(name))
    refuse(key, *expected);
  if (!names.insert(name.lower()).second)
    refuse(key, "another store or tier is called '" + name +
                    "'; give each its own name");
}

void Validator::checkStore(const Store &store, size_t index) {
  std::string key = formatv("stores.{0}.", index);
  std::string subject = "store '" + store.name + "'";
  checkName(key + "name", store.name);
  checkAmount(key + "capacity", "the capacity of " + subject, store.capacity,
              "no limit");
  checkRange(key + "price", "the price of " + subject, store.price, 0,
             kMaxPrice);
  if (store.bandwidth)
    checkAmount(key + "bandwidth", "the bandwidth of " + subject,
                Capacity{*store.bandwidth}, "no limit");
  if (store.edges.empty())
    refuse(key + "edges",
           subject + " has no edge; give it west, north, east or south");
  for (Edge edge : store.edges)
    if (llvm::count(store.edges, edge) > 1)
      refuse(key + "edges", formatv("{0} has the {1} edge twice; list it once",
                                    subject, stringifyEdge(edge)));
  if (index == 0 && store.holds != Store::Holds::All)
    refuse(key + "holds",
           formatv("{0} holds only {1}, but arrays start and end in the "
                   "outermost store; let it hold all, or put another before it",
                   subject, stringifyHolds(store.holds)));
}

void Validator::checkTier(ArrayRef<Tier> tiers, size_t index) {
  const Tier &tier = tiers[index];
  std::string key = formatv("tiers.{0}.", index);
  std::string subject = "tier '" + tier.name + "'";
  checkName(key + "name", tier.name);
  checkRange(key + "size", "the rows of " + subject, tier.size.rows, 1,
             Geometry::kMaxSide);
  checkRange(key + "size", "the columns of " + subject, tier.size.cols, 1,
             Geometry::kMaxSide);
  // Without a flaw so far, the tier before has no side of 0.
  if (index > 0 && !flaw) {
    const Tier &inner = tiers[index - 1];
    if (tier.size.rows % inner.size.rows != 0 ||
        tier.size.cols % inner.size.cols != 0)
      refuse(key + "size",
             formatv("{0} of {1} processors is not made of whole '{2}' "
                     "rectangles of {3}; list tiers from the innermost, each a "
                     "multiple of the one before",
                     subject, tier.size, inner.name, inner.size));
  }
  checkRange(key + "price", "the price of " + subject, tier.price, 0,
             kMaxPrice);
  checkRange(key + "latency", "the latency of " + subject, tier.latency, 0,
             kMaxPrice);
}

std::optional<Flaw> Validator::run(const Description &machine) {
  if (llvm::Error error = machine.grid.validate())
    refuse("grid", llvm::toString(std::move(error)));
  checkAmount("memory", "a processor's memory", machine.memory, "the default");
  checkRange("lanes", "the number of lanes", machine.lanes, 1, kMaxLanes);
  checkRange("prices.hop", "the price of a hop", machine.prices.hop, 0,
             kMaxPrice);
  checkRange("prices.operation", "the price of an operation",
             machine.prices.operation, 0, kMaxPrice);
  checkRange("prices.local", "the price of a local access",
             machine.prices.local, 0, kMaxPrice);
  if (machine.stores.size() > kMaxStores)
    refuse("stores", formatv("expected at most {0} stores, but found {1}",
                             kMaxStores, machine.stores.size()));
  for (size_t k = 0; k < machine.stores.size() && !flaw; ++k)
    checkStore(machine.stores[k], k);
  if (machine.tiers.size() > kMaxTiers)
    refuse("tiers", formatv("expected at most {0} tiers, but found {1}",
                            kMaxTiers, machine.tiers.size()));
  for (size_t k = 0; k < machine.tiers.size() && !flaw; ++k)
    checkTier(machine.tiers, k);
  return flaw;
}

std::optional<Flaw> validate(const Description &machine) {
  return Validator().run(machine);
}

} // namespace mlir::grid
