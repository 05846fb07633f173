//===- Explicit.cpp - Mappings that the user gives as text ----------------===//

#include "gridloom/Mapping/Explicit.h"

#include "DerivedMappings.h"

#include "gridloom/Analysis/Legality.h"
#include "gridloom/Dialect/Mappings.h"
#include "gridloom/Dialect/Program.h"
#include "gridloom/Mapping/Shorthand.h"

#include "mlir/AsmParser/AsmParser.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace mlir::grid {

namespace {
/// A mapping, a tiling or a dataflow.
using Request = Attribute;
/// The statements of one nest that the text speaks of.
using Requests = llvm::MapVector<Operation *, Request>;
using RequestsByNest = llvm::MapVector<Operation *, Requests>;
} // namespace

/// MLIR's parser recurses on each bracket and operator.
static constexpr size_t kMaxLength = 2000;

static InFlightDiagnostic refuse(Operation *op) {
  return emitError(op->getLoc(), "in the mapping given: ");
}

static InFlightDiagnostic refuse(StmtOp statement) {
  return emitError(statement.getLoc(), "in the mapping given for ")
         << statement.getLabel() << ": ";
}

static FailureOr<Request> parseAttributeSyntax(func::FuncOp function,
                                               StringRef text) {
  std::string full = text.str();
  if (text.starts_with("("))
    full = "<" + full + ">";
  if (!text.starts_with("#"))
    full = "#grid.mapping" + full;

  // The parser's own locations lie in no file.
  std::string reason;
  Attribute parsed;
  {
    ScopedDiagnosticHandler keepFirst(function.getContext(),
                                      [&](Diagnostic &diagnostic) {
                                        if (reason.empty())
                                          reason = diagnostic.str();
                                      });
    parsed = parseAttribute(full, function.getContext());
  }
  if (auto mapping = dyn_cast_if_present<MappingAttr>(parsed))
    return Request(mapping);
  return refuse(function)
         << (reason.empty() ? "expected a #grid.mapping" : reason) << ", in '"
         << text
         << "'; write (d0, d1) -> place (ROW, COL) time (...), "
            "and optionally order (d1, d0)";
}

static FailureOr<Request> parseRequest(StmtOp statement, StringRef text) {
  auto function = statement->getParentOfType<func::FuncOp>();
  if (text.size() > kMaxLength)
    return refuse(function) << "expected at most " << kMaxLength
                            << " characters for a statement, but found "
                            << text.size() << "; simplify it";
  if (text.find_first_of("(<#") == 0)
    return parseAttributeSyntax(function, text);
  Request shorthand;
  if (llvm::Error error =
          readShorthand(function.getContext(), text, getLoopNames(statement))
              .moveInto(shorthand))
    return refuse(function) << llvm::toString(std::move(error));
  if (isa<DataflowAttr>(shorthand) && !hasStores(function))
    return refuse(function) << "'" << text
                            << "' says what stays while tiles come from a "
                               "store; use a machine with stores, such as "
                               "--machine=scratchpad";
  return shorthand;
}

/// Takes a label and its colon off `text`. A factor such as `d0:8` is none.
static StringRef takeLabel(StringRef &text) {
  auto [label, rest] = text.split(':');
  if (!llvm::Regex("^[[:alpha:]][[:alnum:]_.]* *: *[^-0-9 ]").match(text) ||
      llvm::Regex("^d[0-9]+ *$").match(label))
    return "";
  text = rest.trim();
  return label.trim();
}

static StmtOp findLabelled(func::FuncOp function, ArrayRef<StmtOp> statements,
                           StringRef label) {
  for (StmtOp statement : statements)
    if (statement.getLabel() == label)
      return statement;
  InFlightDiagnostic error = refuse(function);
  error << "found no statement '" << label
        << "'; use a label that grid-opt --grid-normalize shows";
  constexpr size_t kMaxListed = 8;
  for (StmtOp statement : statements.take_front(kMaxListed))
    error.attachNote(statement.getLoc()) << "this is " << statement.getLabel();
  return {};
}

/// Gives the mapping to the first statement of the greatest depth in the
/// function that each nest has.
static LogicalResult addForDeepest(ArrayRef<StmtOp> statements, StringRef text,
                                   RequestsByNest &requests) {
  unsigned depth = 0;
  for (StmtOp statement : statements)
    depth = std::max(depth, statement.getNumOperands());
  for (StmtOp statement : statements) {
    auto nest = statement->getParentOfType<NestOp>();
    if (statement.getNumOperands() != depth || requests.contains(nest))
      continue;
    FailureOr<Request> request = parseRequest(statement, text);
    if (failed(request))
      return failure();
    requests[nest][statement] = *request;
  }
  return success();
}

static FailureOr<RequestsByNest> parseRequests(func::FuncOp function,
                                               StringRef text) {
  SmallVector<StmtOp> statements;
  function.walk([&](StmtOp statement) { statements.push_back(statement); });
  if (statements.empty())
    return refuse(function) << "this function has no statements to map; leave "
                               "the mapping out";

  SmallVector<StringRef> entries;
  text.trim("; \t\r\n").split(entries, ';');
  RequestsByNest requests;
  for (StringRef entry : entries) {
    entry = entry.trim();
    StringRef label = takeLabel(entry);
    if (label.empty() && entries.size() > 1)
      return refuse(function)
             << "expected a label on each of several mappings, but found '"
             << entry << "'; write 'S0: ...; S1: ...'";
    if (label.empty()) {
      if (failed(addForDeepest(statements, entry, requests)))
        return failure();
      continue;
    }
    StmtOp statement = findLabelled(function, statements, label);
    if (!statement)
      return failure();
    FailureOr<Request> request = parseRequest(statement, entry);
    if (failed(request))
      return failure();
    if (!requests[statement->getParentOfType<NestOp>()]
             .insert({statement, *request})
             .second)
      return refuse(statement) << "found two for this statement; keep one";
  }
  return requests;
}

static LogicalResult checkRequest(StmtOp statement, Request request) {
  if (statement.getMapping() || statement.getTiling())
    return refuse(statement) << "this statement has a mapping already; edit "
                                "or remove that one";
  if (isOpaque(statement))
    return refuse(statement) << "this code is not affine, so it runs on one "
                                "processor; leave the mapping out";
  auto mapping = dyn_cast<MappingAttr>(request);
  if (mapping && mapping.getPlace().getNumDims() != statement.getNumOperands())
    return refuse(statement)
           << "expected " << statement.getNumOperands()
           << " coordinates, one for each loop around it, but found "
           << mapping.getPlace().getNumDims()
           << "; name them all, or put another statement's label first";
  return success();
}

/// Gives partial results to the sum of `leader` that `mappings` spread, unless
/// they pass it from processor to processor in a pipeline.
static SmallVector<AddedStatement, 0>
splitIfSpread(const Model &model, unsigned leader, MappingAttr given,
              ArrayRef<MappingAttr> mappings, Splitting splitting) {
  if (splitting == Splitting::None ||
      (!given.getTime().isConstant() && countViolations(model, mappings) == 0))
    return {};
  auto places = llvm::map_to_vector(
      mappings, [](MappingAttr each) { return each.getPlace(); });
  bool hasPayload =
      !model.statements[leader].writes.empty() &&
      !model.statements[leader].writes.front().subscripts.isConstant();
  for (const Accumulation &each :
       findAccumulations(model, splitting == Splitting::Reassociated))
    if (each.statement == leader && each.isSpreadBy(given.getPlace()) &&
        !each.isScan)
      return splitAccumulation(model, each, places,
                               hasPayload ? Route::Pipeline : Route::Tree);
  return {};
}

/// Maps a nest in which only `op` was given a mapping.
static LogicalResult follow(const Model &model, StmtOp op, Request request,
                            Splitting splitting) {
  const Statement *leader =
      std::ranges::find(model.statements, op, &Statement::op);
  if (leader == model.statements.end())
    return refuse(op) << "this statement never runs; put the label of another "
                         "before the mapping";
  DerivedMappings derived(model, *leader);
  auto shorthand = dyn_cast<TilingAttr>(request);
  llvm::Expected<MappingAttr> mapping =
      shorthand ? getMapping(op.getContext(), shorthand.getValue(),
                             derived.getRanges(), getMachine(op).getGeometry(),
                             getLoopNames(op))
                : cast<MappingAttr>(request);
  if (!mapping)
    return refuse(op) << llvm::toString(mapping.takeError());
  auto set = [](const Model &own, ArrayRef<MappingAttr> mappings) {
    for (auto [statement, each] : llvm::zip_equal(own.statements, mappings))
      StmtOp(statement.op).setMappingAttr(each);
    return success();
  };
  bool maySkew = shorthand != nullptr;
  SmallVector<MappingAttr> mappings = derived.extend(*mapping, maySkew);
  SmallVector<AddedStatement, 0> added = splitIfSpread(
      model, leader - model.statements.begin(), *mapping, mappings, splitting);
  if (added.empty())
    return set(model, mappings);
  FailureOr<Model> split = Model::get(model.nest);
  if (failed(split) || WorkBudget::isSpent())
    return split;
  leader = std::ranges::find(split->statements, op, &Statement::op);
  return set(*split,
             DerivedMappings(*split, *leader, added).extend(*mapping, maySkew));
}

/// Maps a nest in which several statements were given one.
static LogicalResult setEach(const Model &model, const Requests &requests) {
  for (const Statement &statement : model.statements) {
    const auto *request = requests.find(statement.op);
    if (request == requests.end() || !isa<MappingAttr>(request->second))
      return refuse(statement.op)
             << "found "
             << (request == requests.end() ? "none" : "the shorthand")
             << ", in a nest with several mappings; give each of its "
                "statements "
                "a place and a time, or map only one for the others to follow";
    StmtOp(statement.op).setMappingAttr(cast<MappingAttr>(request->second));
  }
  return success();
}

static LogicalResult mapNest(NestOp nest, const Requests &requests,
                             Splitting splitting) {
  for (const auto &[statement, request] : requests)
    if (failed(checkRequest(cast<StmtOp>(statement), request)))
      return failure();
  // Behind stores each statement has loops of its own, so none follows another.
  if (!isOnProcessors(nest)) {
    for (const auto &[op, request] : requests) {
      if (auto mapping = dyn_cast<MappingAttr>(request))
        cast<StmtOp>(op).setMappingAttr(mapping);
      else
        cast<StmtOp>(op).setTilingAttr(request);
    }
    return success();
  }

  WorkBudget budget(getWorkLimit(nest));
  FailureOr<Model> model = Model::get(nest);
  if (failed(model))
    return failure();
  const auto &[first, request] = requests.front();
  if (!WorkBudget::isSpent() &&
      failed(requests.size() == 1
                 ? follow(*model, cast<StmtOp>(first), request, splitting)
                 : setEach(*model, requests)))
    return failure();
  if (WorkBudget::isSpent())
    return refuse(nest) << "it makes this nest too intricate to analyse; use "
                           "fewer factors, or leave the mapping out";
  // The statements that the model lacks have no instances.
  nest.walk([](StmtOp statement) {
    if (!statement.getMapping())
      statement.erase();
  });
  return success();
}

LogicalResult applyExplicitMapping(func::FuncOp function, StringRef text,
                                   Splitting splitting) {
  if (Stage stage = getStage(function); stage != Stage::Normal)
    return emitError(function.getLoc(), "a mapping was given, but this "
                                        "function is in the ")
           << getStageName(stage)
           << " stage and has its own; leave the mapping out, or start from "
              "the source";
  FailureOr<RequestsByNest> requests = parseRequests(function, text);
  if (failed(requests))
    return failure();
  for (const auto &[nest, own] : *requests)
    if (failed(mapNest(cast<NestOp>(nest), own, splitting)))
      return failure();
  return success();
}

} // namespace mlir::grid
