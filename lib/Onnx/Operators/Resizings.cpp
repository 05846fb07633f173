//===- Resizings.cpp - Images at another resolution -----------------------===//

#include "Operators.h"

#include "llvm/ADT/StringSwitch.h"

#include <cmath>

namespace mlir::grid::importer {

static constexpr int64_t kMaxSide = 1 << 14;
static constexpr int64_t kMaxReach = 32;

namespace {
/// One axis. Its scale is `after / before`, kept apart so that the places that
/// are whole numbers come out whole.
struct Scaling {
  int64_t axis;
  int64_t count;
  double after;
  double before;
};

/// The axes are independent, so they are resized one after another.
class Resizer {
public:
  explicit Resizer(Node &node);

  Tensor resize(const Tensor &image, const Scaling &scaling);

private:
  /// Where in an axis of `extent` the output `index` lies.
  double locate(const Scaling &scaling, int64_t extent, int64_t index);
  double round(double place);
  double weigh(double distance) const;
  /// For each of `count` taps, the words at `firsts` plus its number. Those
  /// outside repeat the edge.
  SmallVector<Tensor> takeTaps(const Tensor &image, int64_t axis, Shape firsts,
                               int64_t count);

  Node &node;
  StringRef mode;
  StringRef placement;
  StringRef rounding;
  double sharpness;
  bool smooths;
  bool staysInside;
};
} // namespace

Resizer::Resizer(Node &node)
    : node(node), mode(node.getString("mode", "nearest")),
      placement(node.getString("coordinate_transformation_mode",
                               node.opset < 11 ? "asymmetric" : "half_pixel")),
      rounding(node.getString(
          "nearest_mode", node.opset < 11 ? "floor" : "round_prefer_floor")),
      sharpness(node.getFloat("cubic_coeff_a", -0.75)),
      smooths(node.getInt("antialias", 0) != 0),
      staysInside(node.getInt("exclude_outside", 0) != 0) {
  // It bears only on tf_crop_and_resize, which is not supported.
  node.has("extrapolation_value");
  node.require(mode == "nearest" || ((mode == "linear" || mode == "cubic") &&
                                     isa<FloatType>(node[0].element)),
               "expected the mode nearest, or linear or cubic on floats");
}

double Resizer::locate(const Scaling &scaling, int64_t extent, int64_t index) {
  auto at = static_cast<double>(index);
  auto old = static_cast<double>(extent);
  auto count = static_cast<double>(scaling.count);
  double centre = (at + 0.5) * scaling.before / scaling.after;
  double spare = old - (count * scaling.before / scaling.after);
  double place =
      llvm::StringSwitch<double>(placement)
          .Case("half_pixel", centre - 0.5)
          .Case("half_pixel_symmetric", centre - 0.5 + (spare / 2))
          .Case("pytorch_half_pixel", count > 1 ? centre - 0.5 : 0)
          .Case("tf_half_pixel_for_nn", centre)
          .Case("asymmetric", at * scaling.before / scaling.after)
          .Case("align_corners", at * (old - 1) / std::max(count - 1, 1.0))
          .Default(NAN);
  return node.require(!std::isnan(place), "the coordinate transformation '" +
                                              placement + "' is not supported")
             ? place
             : 0;
}

double Resizer::round(double place) {
  double whole = llvm::StringSwitch<double>(rounding)
                     .Case("round_prefer_floor", std::ceil(place - 0.5))
                     .Case("round_prefer_ceil", std::floor(place + 0.5))
                     .Case("floor", std::floor(place))
                     .Case("ceil", std::ceil(place))
                     .Default(NAN);
  return node.require(!std::isnan(whole),
                      "there is no 'nearest_mode' of '" + rounding + "'")
             ? whole
             : 0;
}

/// The cubic is Keys's.
double Resizer::weigh(double distance) const {
  double d = std::abs(distance);
  if (mode == "linear")
    return std::max(1 - d, 0.0);
  if (d <= 1)
    return (((sharpness + 2) * d - sharpness - 3) * d * d) + 1;
  return d < 2 ? sharpness * (d - 1) * (d - 2) * (d - 2) : 0;
}

SmallVector<Tensor> Resizer::takeTaps(const Tensor &image, int64_t axis,
                                      Shape firsts, int64_t count) {
  int64_t before = std::max<int64_t>(-firsts.front(), 0);
  int64_t after =
      std::max<int64_t>(firsts.back() + count - image.shape[axis], 0);
  Tensor padded = extend(node, image, axis, before, after, "edge");
  SmallVector<Tensor> taps;
  for (int64_t tap : llvm::seq(count)) {
    for (int64_t &first : firsts)
      first += tap == 0 ? before : 1;
    taps.push_back(node.take(padded, axis, firsts));
  }
  return taps;
}

Tensor Resizer::resize(const Tensor &image, const Scaling &scaling) {
  int64_t axis = scaling.axis;
  int64_t extent = image.shape[axis];
  auto places =
      llvm::map_to_vector(llvm::seq(scaling.count), [&](int64_t index) {
        return locate(scaling, extent, index);
      });
  if (mode == "nearest")
    return takeTaps(image, axis,
                    llvm::map_to_vector(places,
                                        [&](double place) {
                                          return static_cast<int64_t>(
                                              round(place));
                                        }),
                    1)
        .front();

  double stretch = smooths ? std::max(scaling.before / scaling.after, 1.0) : 1;
  auto reach =
      static_cast<int64_t>(std::ceil(stretch * (mode == "cubic" ? 2 : 1)));
  if (!node.require(reach <= kMaxReach,
                    "expected at most " + Twine(2 * kMaxReach) +
                        " taps; shrink the image in two steps"))
    return image;
  Shape firsts;
  SmallVector<SmallVector<double>> weights(2 * reach);
  for (double place : places) {
    int64_t at = firsts.emplace_back(static_cast<int64_t>(std::floor(place)) -
                                     reach + 1);
    double total = 0;
    for (SmallVector<double> &tap : weights) {
      bool counts = !staysInside || (at >= 0 && at < extent);
      total += tap.emplace_back(
          counts ? weigh((static_cast<double>(at) - place) / stretch) : 0);
      ++at;
    }
    for (SmallVector<double> &tap : weights)
      tap.back() /= total;
  }
  SmallVector<Tensor> inputs = takeTaps(image, axis, firsts, 2 * reach);
  for (ArrayRef<double> tap : weights)
    inputs.push_back(
        node.along(node.getVector(image.element, tap), axis, image.getRank()));
  return node.map(inputs, [&](Words x) {
    Word sum = x[0] * x[weights.size()];
    for (size_t tap : llvm::seq<size_t>(1, weights.size()))
      sum = sum + x[tap] * x[weights.size() + tap];
    return sum;
  });
}

static SmallVector<Scaling> getScalings(Node &node) {
  Tensor image = node[0];
  Shape axes = node.has("axes") ? node.getInts("axes") : getAxesFrom(0, image);
  SmallVector<double> scales =
      node.getFloats("scales", node.opset < 11 ? 1 : 2);
  SmallVector<double> sizes = node.getFloats("", 3);
  StringRef policy = node.getString("keep_aspect_ratio_policy", "stretch");
  if (!node.resolve(axes, image.getRank()) ||
      !node.require((sizes.empty() ? scales : sizes).size() == axes.size(),
                    "expected a scale or a size for each axis"))
    return {};
  SmallVector<Scaling> all;
  for (auto [index, axis] : llvm::enumerate(axes))
    all.push_back(sizes.empty()
                      ? Scaling{axis, 0, scales[index], 1}
                      : Scaling{axis, 0, sizes[index],
                                static_cast<double>(image.shape[axis])});
  bool keepsRatio = !sizes.empty() && policy != "stretch";
  if (keepsRatio) {
    auto [least, most] = std::ranges::minmax(
        all, {}, [](const Scaling &each) { return each.after / each.before; });
    const Scaling &common = policy == "not_larger" ? least : most;
    for (Scaling &each : all)
      each = {each.axis, 0, common.after, common.before};
  }
  llvm::erase_if(all,
                 [](const Scaling &each) { return each.after == each.before; });
  for (Scaling &each : all) {
    double count = (static_cast<double>(image.shape[each.axis]) * each.after /
                    each.before) +
                   (keepsRatio ? 0.5 : 0);
    // ONNX multiplies by a scale in `float`, where 10 times 0.7 is 7.
    if (sizes.empty())
      count = static_cast<float>(count);
    if (!node.require(count >= 1 && count < kMaxSide + 1,
                      "expected sides from 1 to " + Twine(kMaxSide)))
      return {};
    each.count = static_cast<int64_t>(count);
  }
  return all;
}

static Results importResize(Node &node) {
  Resizer resizer(node);
  Tensor image = node[0];
  for (const Scaling &scaling : getScalings(node))
    if (node.getRefusal().empty())
      image = resizer.resize(image, scaling);
  return {image};
}

ArrayRef<Operator> getResizings() {
  static constexpr auto kAll = std::to_array<Operator>({
      {"Resize", 1, importResize},
      {"Upsample", 1, importResize},
  });
  return kAll;
}

} // namespace mlir::grid::importer
