//===- Variants.cpp - Rewritten copies of a function to map ---------------===//

#include "Variants.h"

#include "gridloom/Dialect/Combining.h"
#include "gridloom/Lowering/Rewrites.h"

#include "llvm/ADT/TypeSwitch.h"

namespace mlir::grid {

FailureOr<SmallVector<NestOp>> profile(Subject &subject) {
  SmallVector<NestOp> tooIntricate;
  for (NestOp nest : subject.function.getOps<NestOp>()) {
    WorkBudget budget(getWorkLimit(nest) / 8);
    FailureOr<Model> model = Model::get(nest);
    if (failed(model))
      return failure();
    subject.nests.emplace_back(std::move(*model));
    if (WorkBudget::isSpent())
      tooIntricate.push_back(nest);
  }
  return tooIntricate;
}

/// A copy that is not profiled yet.
static std::shared_ptr<Subject> copy(const Subject &subject) {
  auto variant = std::make_shared<Subject>();
  variant->function = variant->draft.emplace(subject.function).function;
  for (auto [original, nest] :
       llvm::zip_equal(subject.nests, variant->function.getOps<NestOp>()))
    if (subject.confined.contains(original.getModel().nest))
      variant->confined.insert(nest);
  return variant;
}

/// Null unless all the nests of `variant` can be analysed.
static std::shared_ptr<Subject> finish(std::shared_ptr<Subject> variant) {
  FailureOr<SmallVector<NestOp>> tooIntricate = profile(*variant);
  return succeeded(tooIntricate) && tooIntricate->empty() ? std::move(variant)
                                                          : nullptr;
}

static bool hasTreeSites(const Model &model, Problem problem,
                         bool reassociate) {
  WorkBudget budget(getWorkLimit(model.nest) / 8);
  auto isWanted = [&](const Recurrence &recurrence) {
    return problem == (recurrence.isScan ? Problem::Scan : Problem::Tree);
  };
  return isFree(model) &&
         (llvm::any_of(findRecurrences(model, reassociate), isWanted) ||
          (problem == Problem::Tree && !findBroadcasts(model).empty())) &&
         !WorkBudget::isSpent();
}

bool hasTreeSites(func::FuncOp function, Problem problem, bool reassociate) {
  return (problem == Problem::Tree || problem == Problem::Scan) &&
         getStage(function) == Stage::Normal &&
         llvm::any_of(function.getOps<NestOp>(), [&](NestOp nest) {
           WorkBudget budget(getWorkLimit(nest) / 8);
           FailureOr<Model> model = Model::get(nest);
           return succeeded(model) && !WorkBudget::isSpent() &&
                  hasTreeSites(*model, problem, reassociate);
         });
}

TreeSplitter::TreeSplitter(const Subject &subject, ArrayRef<Algorithm> named,
                           bool reassociate)
    : subject(subject), reassociate(reassociate) {
  for (Algorithm algorithm : named)
    if (llvm::any_of(subject.nests, [&](const NestProfile &nest) {
          return hasTreeSites(nest.getModel(), getProblem(algorithm),
                              reassociate);
        }))
      required.push_back(algorithm);
  bool hasRecurrences = false;
  bool hasBroadcasts = false;
  for (auto [index, nest] : llvm::enumerate(subject.nests)) {
    const Model &model = nest.getModel();
    WorkBudget budget(getWorkLimit(model.nest) / 8);
    bool recurs = !findRecurrences(model, reassociate).empty();
    bool broadcasts = !findBroadcasts(model).empty();
    if (!isFree(model) || (!recurs && !broadcasts) || WorkBudget::isSpent())
      continue;
    nests.push_back(index);
    hasRecurrences |= recurs;
    hasBroadcasts |= broadcasts;
  }
  bool needsBroadcasts =
      hasBroadcasts && llvm::any_of(required, [](Algorithm algorithm) {
        return getProblem(algorithm) == Problem::Tree;
      });
  if (hasRecurrences && !needsBroadcasts)
    scopes.push_back(Scope::Recurrences);
  if (hasBroadcasts)
    scopes.push_back(Scope::BroadcastsToo);
}

/// Gives `algorithm` to the trees that it is for. False if there is none.
static bool assign(ArrayRef<Operation *> trees, Algorithm algorithm) {
  bool isUsed = false;
  for (Operation *tree : trees) {
    Combining combining(tree, getLayout(tree->getOperand(0)));
    combining.algorithm = algorithm;
    if (getProblem(tree) != getProblem(algorithm) ||
        (combining.followsCurve() && combining.curve == Curve::None))
      continue;
    TypeSwitch<Operation *>(tree).Case<ReduceOp, ScanOp, ReplicateOp>(
        [&](auto op) { op.setAlgorithm(algorithm); });
    isUsed = true;
  }
  return isUsed;
}

std::shared_ptr<Subject> TreeSplitter::split(const Placement &placement,
                                             Scope scope) const {
  Curve curve = placement.topology.curve;
  std::shared_ptr<Subject> variant = copy(subject);
  for (auto [original, array] : llvm::zip_equal(getArrays(subject.function),
                                                getArrays(variant->function)))
    setLayout(array, LayoutAttr::get(array.getContext(), curve,
                                     placement.layouts.at(original)));
  auto copies = llvm::to_vector(variant->function.getOps<NestOp>());
  SmallVector<Operation *> trees;
  for (size_t index : nests) {
    WorkBudget budget(getWorkLimit(copies[index]));
    FailureOr<Model> model =
        Model::getForCopy(copies[index], subject.nests[index].getModel());
    if (failed(model))
      return nullptr;
    ArrayRef<AffineMap> places = placement.places[index];
    if (scope == Scope::BroadcastsToo)
      for (Reference read : findBroadcasts(*model))
        trees.push_back(
            splitBroadcast(*model, read, curve, places[read.statement]));
    for (const Recurrence &recurrence : findRecurrences(*model, reassociate))
      trees.push_back(splitRecurrence(*model, recurrence, curve,
                                      places[recurrence.statement]));
    if (WorkBudget::isSpent())
      return nullptr;
  }
  llvm::erase(trees, nullptr);
  if (trees.empty() || !llvm::all_of(required, [&](Algorithm algorithm) {
        return assign(trees, algorithm);
      }))
    return nullptr;
  return finish(std::move(variant));
}

std::shared_ptr<Subject> withMatmuls(const Subject &subject,
                                     Algorithm algorithm, bool reassociate) {
  std::shared_ptr<Subject> variant = copy(subject);
  if (extractMatmuls(variant->function, algorithm, reassociate).empty())
    return nullptr;
  return finish(std::move(variant));
}

std::string formPrams(func::FuncOp function, bool reassociate) {
  std::string obstacle;
  for (NestOp nest : llvm::to_vector(function.getOps<NestOp>()))
    if (llvm::any_of(nest.getOps<StmtOp>(), isOpaque))
      if (llvm::Expected<PramOp> pram = formPram(nest, reassociate); !pram)
        obstacle = llvm::toString(pram.takeError());
  return obstacle;
}

} // namespace mlir::grid
