//===- ExtractMatmuls.cpp - Statements that are a matmul, as an op --------===//
//
// A matmul adds a product to a word in each point of a box of three loops. Two
// of them choose the word, and no factor depends on both. Whatever is not just
// a whole matrix, such as a transposed or scaled operand, is first computed
// into one.
//
//===----------------------------------------------------------------------===//

#include "Fission.h"
#include "LineReductions.h"

#include "gridloom/Dialect/Primitives.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Polyhedral/Accesses.h"
#include "gridloom/Rewrites/Rewrites.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

namespace mlir::grid {

namespace {
/// A matrix whose word is a product of values of a statement.
struct Operand {
  /// The loops that choose the row and the column.
  std::array<unsigned, 2> loops;
  SmallVector<Value> factors;
  bool isNegated = false;
};

struct Matmul {
  static std::optional<Matmul> match(const Statement &statement);

  const Access *running = nullptr;
  SmallVector<Interval> ranges;
  Operand left;
  Operand right;
  Operand sum;
};

class Extractor {
public:
  Extractor(const Statement &statement, const Matmul &matmul)
      : statement(statement), matmul(matmul),
        nest(statement.op->getParentOfType<NestOp>()),
        location(dropNames(statement.writes.front().op->getLoc())),
        builder(nest) {}

  /// Replaces the nest, which holds nothing but the statement.
  MatmulOp run(Algorithm algorithm);

private:
  Exprs getIteration(const Operand &operand);
  Value compute(Value value, const Operand &operand, ValueRange at,
                IRMapping &copies);
  Value getWholeArray(const Operand &operand) const;
  Value emitMatrix(const Operand &operand, StringRef role);

  const Statement &statement;
  const Matmul &matmul;
  NestOp nest;
  Location location;
  OpBuilder builder;
};
} // namespace

static const Access *findRead(const Statement &statement, Value value) {
  const auto *found = llvm::find_if(statement.reads, [&](const Access &read) {
    return read.op == value.getDefiningOp();
  });
  return found == statement.reads.end() ? nullptr : found;
}

static SetVector<Value> getInputs(Operation *op) {
  SetVector<Value> inputs(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), inputs);
  return inputs;
}

static bool dependsOn(const Statement &statement, Value value, unsigned loop) {
  Value coordinate = StmtOp(statement.op)
                         .getBody()
                         ->getArguments()
                         .take_back(statement.getDepth())[loop];
  SetVector<Value> reached;
  reached.insert(value);
  for (size_t next = 0; next < reached.size(); ++next) {
    Value each = reached[next];
    const Access *read = findRead(statement, each);
    if (read ? read->subscripts.isFunctionOfDim(loop) : each == coordinate)
      return true;
    if (Operation *op = each.getDefiningOp(); op && !read)
      reached.insert_range(getInputs(op));
  }
  return false;
}

/// Gives each factor of `term` to the operand that has its loops.
static bool dealFactors(const Statement &statement, Value term,
                        Matmul &matmul) {
  auto [i, j] = matmul.sum.loops;
  bool needsLeft = dependsOn(statement, term, i);
  bool needsRight = dependsOn(statement, term, j);
  if (!needsLeft || !needsRight) {
    (needsRight ? matmul.right : matmul.left).factors.push_back(term);
    return true;
  }
  Operation *product = term.getDefiningOp();
  return isa_and_present<arith::MulIOp, arith::MulFOp>(product) &&
         llvm::all_of(product->getOperands(), [&](Value factor) {
           return dealFactors(statement, factor, matmul);
         });
}

std::optional<Matmul> Matmul::match(const Statement &statement) {
  if (statement.getDepth() != 3 || statement.writes.size() != 1 ||
      statement.getMapping())
    return std::nullopt;
  const Access &write = statement.writes.front();
  const IntSet &domain = statement.domain;
  Exprs wordLoops = getWordLoops(statement);
  Operation *update = write.op->getOperand(0).getDefiningOp();
  bool subtracts = isa_and_present<arith::SubIOp, arith::SubFOp>(update);
  if (wordLoops.size() != 2 ||
      (!subtracts && !isa_and_present<arith::AddIOp, arith::AddFOp>(update)) ||
      !domain.image(join(write.subscripts.getResults(), wordLoops))
           .isFunction(write.subscripts.getNumResults()))
    return std::nullopt;

  Matmul matmul;
  IntSet box = IntSet::universe(domain.getContext(), 3);
  for (AffineExpr loop : domain.getDims()) {
    Interval range = matmul.ranges.emplace_back(domain.getRange(loop));
    box = box.where(loop - range.min).where(range.max - loop);
  }
  unsigned i = cast<AffineDimExpr>(wordLoops[0]).getPosition();
  unsigned j = cast<AffineDimExpr>(wordLoops[1]).getPosition();
  if (!write.subscripts.getResult(0).isFunctionOfDim(i))
    std::swap(i, j);
  unsigned k = 3 - i - j;
  auto isRunning = [&](Value operand) {
    matmul.running = findRead(statement, operand);
    return matmul.running && operand.hasOneUse() &&
           matmul.running->array == write.array &&
           !domain.hasUnequal(matmul.running->subscripts.getResults(),
                              write.subscripts.getResults());
  };
  bool isFirst = isRunning(update->getOperand(0));
  if (!box.isSubsetOf(domain) ||
      (!isFirst && (subtracts || !isRunning(update->getOperand(1)))))
    return std::nullopt;
  matmul.left = {{i, k}, {}, subtracts};
  matmul.right = {{k, j}};
  matmul.sum = {{i, j}, {matmul.running->op->getResult(0)}};
  if (!dealFactors(statement, update->getOperand(isFirst ? 1 : 0), matmul) ||
      matmul.left.factors.empty() || matmul.right.factors.empty())
    return std::nullopt;
  return matmul;
}

/// The statement's coordinates, from the row and the column of a word.
Exprs Extractor::getIteration(const Operand &operand) {
  Exprs iteration = llvm::map_to_vector(matmul.ranges, [&](Interval range) {
    return builder.getAffineConstantExpr(range.min);
  });
  for (auto [dim, loop] : llvm::enumerate(operand.loops))
    iteration[loop] = builder.getAffineDimExpr(dim) + iteration[loop];
  return iteration;
}

/// Computes `value` anew for the word of `operand` at the given subscripts.
Value Extractor::compute(Value value, const Operand &operand, ValueRange at,
                         IRMapping &copies) {
  if (copies.contains(value) ||
      !nest->isAncestor(value.getParentBlock()->getParentOp()))
    return copies.lookupOrDefault(value);
  Exprs iteration = getIteration(operand);
  if (auto coordinate = dyn_cast<BlockArgument>(value)) {
    copies.map(value,
               affine::AffineApplyOp::create(
                   builder, location,
                   AffineMap::get(2, 0, iteration[coordinate.getArgNumber()]),
                   at));
  } else if (const Access *read = findRead(statement, value)) {
    copies.map(value, emitLoad(builder, location, read->array,
                               applyMap(read->subscripts, iteration), at));
  } else {
    for (Value input : getInputs(value.getDefiningOp()))
      compute(input, operand, at, copies);
    builder.clone(*value.getDefiningOp(), copies);
  }
  return copies.lookup(value);
}

/// The array that `operand` is, or null.
Value Extractor::getWholeArray(const Operand &operand) const {
  const Access *read = findRead(statement, operand.factors.front());
  if (!read || operand.factors.size() > 1 || operand.isNegated ||
      read->subscripts.getNumResults() != 2)
    return {};
  for (auto [loop, subscript, extent] :
       llvm::zip_equal(operand.loops, read->subscripts.getResults(),
                       cast<MemRefType>(read->array.getType()).getShape()))
    if (subscript != getAffineDimExpr(loop, subscript.getContext()) ||
        matmul.ranges[loop].size() != extent)
      return {};
  return read->array;
}

Value Extractor::emitMatrix(const Operand &operand, StringRef role) {
  if (Value array = getWholeArray(operand))
    return array;
  Type word = operand.factors.front().getType();
  bool isFloat = isa<FloatType>(word);
  std::array<int64_t, 2> shape = {matmul.ranges[operand.loops[0]].size(),
                                  matmul.ranges[operand.loops[1]].size()};
  Value matrix = createTemporary(builder, location, matmul.running->array,
                                 ("_" + role).str(), shape, word);
  emitBoxNest(
      builder, location, StmtOp(statement.op).getLabel() + "." + role,
      toRanges(shape), [&](ValueRange at) {
        IRMapping copies;
        auto factors = llvm::map_to_vector(operand.factors, [&](Value factor) {
          return compute(factor, operand, at, copies);
        });
        if (operand.isNegated)
          factors.push_back(arith::ConstantOp::create(
              builder, location,
              isFloat ? TypedAttr(builder.getFloatAttr(word, -1))
                      : builder.getIntegerAttr(word, -1)));
        Value product = factors.front();
        for (Value factor : llvm::drop_begin(factors))
          product = isFloat
                        ? builder.createOrFold<arith::MulFOp>(location, product,
                                                              factor)
                        : builder.createOrFold<arith::MulIOp>(location, product,
                                                              factor);
        affine::AffineStoreOp::create(builder, location, product, matrix, at);
      });
  return matrix;
}

MatmulOp Extractor::run(Algorithm algorithm) {
  for (auto own : llvm::make_early_inc_range(nest.getOps<memref::AllocOp>()))
    own->moveBefore(nest);
  Value left = emitMatrix(matmul.left, "left");
  Value right = emitMatrix(matmul.right, "right");
  Value sum = emitMatrix(matmul.sum, "sum");
  auto op = MatmulOp::create(builder, location, left, right, sum, algorithm,
                             /*batches=*/nullptr);
  const Access &word = *matmul.running;
  if (sum != word.array)
    emitBoxNest(builder, location, StmtOp(statement.op).getLabel() + ".total",
                toRanges(op.getSum().getType().getShape()), [&](ValueRange at) {
                  emitStore(
                      builder, location,
                      affine::AffineLoadOp::create(builder, location, sum, at),
                      word.array,
                      applyMap(word.subscripts, getIteration(matmul.sum)), at);
                });
  nest.erase();
  return op;
}

/// Leaves a statement alone in a nest, between those that it needs and those
/// that need it. False if it cannot run all at once.
static bool isolate(const Model &model, unsigned index, const Access *running) {
  const Statement &statement = model.statements[index];
  auto isSum = [&](Reference end) {
    return end.access == running || end.access == &statement.writes.front();
  };
  SmallVector<StmtOp> dependents = findDependents(model, {index, nullptr});
  if (llvm::is_contained(dependents, statement.op) ||
      llvm::any_of(
          llvm::concat<const Dependence>(model.flows, model.overwrites),
          [&](const Dependence &own) {
            return own.source.statement == index &&
                   own.sink.statement == index &&
                   (!isSum(own.source) || !isSum(own.sink));
          }))
    return false;
  moveToNextNest(model.nest, dependents);
  if (dependents.size() + 1 < model.statements.size())
    moveToNextNest(model.nest, statement.op);
  return true;
}

/// Extracts one matmul of `nest`, if it has one.
static MatmulOp extractFirst(NestOp nest, Algorithm algorithm,
                             bool reassociate) {
  WorkBudget budget(getOptionalWorkLimit(nest));
  FailureOr<SmallVector<Statement, 0>> statements = getStatements(nest);
  if (failed(statements) || !hasMatmul(*statements))
    return {};
  FailureOr<Model> model = Model::get(nest);
  if (failed(model))
    return {};
  for (auto [index, statement] : llvm::enumerate(model->statements)) {
    std::optional<Matmul> matmul = Matmul::match(statement);
    if (matmul && !WorkBudget::isSpent() &&
        (reassociate ||
         !isa<FloatType>(matmul->sum.factors.front().getType())) &&
        isolate(*model, index, matmul->running))
      return Extractor(statement, *matmul).run(algorithm);
  }
  return {};
}

bool hasMatmul(ArrayRef<Statement> statements) {
  return llvm::any_of(statements, Matmul::match);
}

/// The three innermost loops of `statement`, in the last iteration of the rest.
static Statement getInnermost(Statement statement) {
  SmallVector<Interval> ranges = statement.getRanges();
  Exprs loops =
      llvm::map_to_vector(ArrayRef(ranges).drop_back(3), [&](Interval range) {
        return getAffineConstantExpr(range.max, statement.domain.getContext());
      });
  loops.append(statement.domain.getDims(0, 3));
  statement.domain = statement.domain.preimage(3, loops);
  for (Access &access : llvm::concat<Access>(statement.reads, statement.writes))
    access.subscripts = AffineMap::get(3, 0, applyMap(access.subscripts, loops),
                                       statement.domain.getContext());
  return statement;
}

bool hasMatmulInLoops(ArrayRef<Statement> statements) {
  return llvm::any_of(statements, [](const Statement &statement) {
    return statement.getDepth() > 3 && Matmul::match(getInnermost(statement));
  });
}

SmallVector<MatmulOp> extractMatmuls(NestOp whole, Algorithm algorithm,
                                     bool reassociate) {
  SmallVector<MatmulOp> extracted;
  Block &body = *whole->getBlock();
  for (auto next = whole->getIterator(), end = std::next(next); next != end;) {
    auto nest = dyn_cast<NestOp>(*next);
    Operation *previous = next++->getPrevNode();
    if (MatmulOp op =
            nest ? extractFirst(nest, algorithm, reassociate) : nullptr) {
      extracted.push_back(op);
      next = previous ? std::next(previous->getIterator()) : body.begin();
    }
  }
  return extracted;
}

SmallVector<MatmulOp> extractMatmuls(func::FuncOp function, Algorithm algorithm,
                                     bool reassociate) {
  SmallVector<MatmulOp> extracted;
  for (NestOp nest : llvm::to_vector(function.getOps<NestOp>()))
    extracted.append(extractMatmuls(nest, algorithm, reassociate));
  return extracted;
}

} // namespace mlir::grid
