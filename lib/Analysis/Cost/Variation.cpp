//===- Variation.cpp - How a cost depends on the values of slots ----------===//

#include "Variation.h"

#include <numeric>

namespace mlir::grid::cost {

// Past these limits a loop is walked, which is slower but just as exact.
static constexpr size_t kMaxPlanes = 256;
static constexpr size_t kMaxPlanesPerVariable = 32;
static constexpr int64_t kMaxPeriod = int64_t{1} << 30;

DynamicAPInt getFactor(const LinearForm &form, Slot slot) {
  auto term = form.find(slot);
  return term == form.end() ? DynamicAPInt(0) : term->second;
}

LinearForm operator*(const DynamicAPInt &factor, LinearForm form) {
  if (factor == 0)
    return {};
  for (auto &[slot, value] : form)
    value *= factor;
  return form;
}

LinearForm operator+(LinearForm sum, const LinearForm &form) {
  for (const auto &[slot, value] : form) {
    sum[slot] += value;
    if (sum[slot] == 0)
      sum.erase(slot);
  }
  return sum;
}

LinearForm operator-(LinearForm a, LinearForm b) {
  return std::move(a) + DynamicAPInt(-1) * std::move(b);
}

/// The plane, free of `slot`, over which the planes `a` and `b` meet.
static LinearForm intersect(const LinearForm &a, const LinearForm &b,
                            Slot slot) {
  return getFactor(b, slot) * a - getFactor(a, slot) * b;
}

Dependence Dependence::through(const DynamicAPInt &factor,
                               const DynamicAPInt &divisor) const {
  DynamicAPInt shift = abs(divisor) * period;
  shift /= gcd(abs(factor), shift);
  if (shift > kMaxPeriod)
    return {.isArbitrary = true};
  return {degree, static_cast<int64_t>(shift), isArbitrary};
}

void Dependence::join(const Dependence &other) {
  degree = std::max(degree, other.degree);
  period = std::lcm(period, other.period);
  isArbitrary |= other.isArbitrary || period > kMaxPeriod;
  if (isArbitrary)
    period = 1;
}

void Variation::addPlane(LinearForm plane) {
  if (plane.size() == plane.count(kOne))
    return;
  DynamicAPInt common(0);
  for (auto &[slot, factor] : plane) {
    slots.try_emplace(slot);
    common = gcd(common, abs(factor));
  }
  if (plane.rbegin()->second < 0)
    common = -common;
  for (auto &[slot, factor] : plane)
    factor /= common;
  if (planes.size() < kMaxPlanes)
    planes.insert(std::move(plane));
  else if (!planes.contains(plane))
    addArbitrary(plane);
}

void Variation::addProduct(ArrayRef<LinearForm> factors) {
  Variation product;
  for (const LinearForm &factor : factors) {
    product.totalDegree += factor.size() - factor.count(kOne);
    for (Slot slot : llvm::make_first_range(factor))
      ++product.slots[slot].degree;
  }
  join(product);
}

void Variation::addArbitrary(const LinearForm &form) {
  for (Slot slot : llvm::make_first_range(form))
    slots[slot].isArbitrary = true;
}

void Variation::join(const Variation &other) {
  for (const auto &[slot, dependence] : other.slots)
    slots[slot].join(dependence);
  for (const LinearForm &plane : other.planes)
    addPlane(plane);
  totalDegree = std::max(totalDegree, other.totalDegree);
}

Dependence Variation::takeDependence(Slot slot) {
  auto entry = slots.extract(slot);
  return entry ? entry.mapped() : Dependence();
}

SmallVector<LinearForm> Variation::takePlanes(Slot slot) {
  SmallVector<LinearForm> taken;
  for (auto plane = planes.begin(); plane != planes.end();)
    if (plane->contains(slot))
      taken.push_back(std::move(planes.extract(plane++).value()));
    else
      ++plane;
  return taken;
}

/// Allows for each term of the cost to gain a factor.
void Variation::multiply(const std::map<Slot, Dependence> &factor) {
  for (const auto &[slot, dependence] : factor) {
    Dependence &own = slots[slot];
    unsigned degree = std::min(own.degree + dependence.degree, totalDegree);
    own.join(dependence);
    own.degree = degree;
  }
}

void Variation::substitute(Slot slot, ArrayRef<LinearForm> values) {
  Dependence dependence = takeDependence(slot);
  std::map<Slot, Dependence> inherited;
  for (const LinearForm &value : values)
    for (const auto &[other, factor] : value)
      inherited[other].join(dependence.through(factor));
  multiply(inherited);
  for (const LinearForm &plane : takePlanes(slot))
    for (const LinearForm &value : values)
      addPlane(
          intersect(plane, LinearForm{{slot, DynamicAPInt(1)}} - value, slot));
}

/// Passes `dependence` on to the slots that move the roots of `slot`.
void Variation::project(Slot slot, const Dependence &dependence,
                        ArrayRef<LinearForm> through) {
  bool isTooMany = through.size() > kMaxPlanesPerVariable;
  std::map<Slot, Dependence> inherited;
  for (const LinearForm &plane : through)
    for (const auto &[other, factor] : plane)
      if (other != slot)
        inherited[other].join(isTooMany
                                  ? Dependence{.isArbitrary = true}
                                  : dependence.through(factor, plane.at(slot)));
  multiply(inherited);
  if (isTooMany || dependence.isArbitrary)
    return;
  for (auto [k, plane] : llvm::enumerate(through))
    for (const LinearForm &earlier : through.take_front(k))
      addPlane(intersect(plane, earlier, slot));
}

void Variation::divide(Slot slot, const LinearForm &numerator,
                       int64_t divisor) {
  LinearForm least = numerator - LinearForm{{slot, DynamicAPInt(divisor)}};
  LinearForm most =
      least - DynamicAPInt(divisor - 1) * LinearForm{{kOne, DynamicAPInt(1)}};
  Dependence dependence = takeDependence(slot);
  SmallVector<LinearForm> through = takePlanes(slot);

  // To compare a quotient with an integer is to compare the numerator with the
  // ends of a range, which leaves nothing periodic.
  bool isOnlyCompared = !dependence.isArbitrary && dependence.degree == 0 &&
                        dependence.period == 1 &&
                        llvm::all_of(through, [&](LinearForm &plane) {
                          return abs(plane.at(slot)) == 1;
                        });
  if (!isOnlyCompared) {
    through.append({least, most});
    return project(slot, dependence, through);
  }
  for (Slot other : llvm::make_first_range(numerator))
    slots.try_emplace(other);
  for (const LinearForm &plane : through) {
    addPlane(intersect(plane, least, slot));
    addPlane(intersect(plane, most, slot));
  }
}

void Variation::sum(Slot slot, const LinearForm &lower, const LinearForm &upper,
                    int64_t step) {
  Dependence dependence = takeDependence(slot);
  dependence.join({.period = std::min(step, kMaxPeriod + 1)});
  ++dependence.degree;
  ++totalDegree;
  SmallVector<LinearForm> through = takePlanes(slot);
  LinearForm variable{{slot, DynamicAPInt(1)}};
  through.append({variable - lower, variable - upper});
  project(slot, dependence, through);
}

void Variation::forget(Slot slot) {
  for (const LinearForm &plane : takePlanes(slot))
    addArbitrary(plane);
  slots.erase(slot);
}

void Variation::makeArbitrary() {
  planes.clear();
  for (auto &[slot, dependence] : slots)
    dependence = {.isArbitrary = true};
}

LoopPlan Variation::getPlan(Slot variable) const {
  auto found = slots.find(variable);
  if (found == slots.end())
    return {.kind = LoopPlan::Kind::Invariant};
  const Dependence &dependence = found->second;
  if (dependence.isArbitrary)
    return {};
  LoopPlan plan{.kind = LoopPlan::Kind::Piecewise,
                .degree = dependence.degree,
                .period = dependence.period};
  llvm::copy_if(planes, std::back_inserter(plan.cuts),
                [&](const LinearForm &cut) { return cut.contains(variable); });
  return plan;
}

} // namespace mlir::grid::cost
