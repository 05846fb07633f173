//===- RunPage.h - One run as a page ----------------------------*- C++ -*-===//

#ifndef GRIDLOOM_REPORT_RUNPAGE_H
#define GRIDLOOM_REPORT_RUNPAGE_H

#include "gridloom/Report/Report.h"
#include "gridloom/Simulator/Observer.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::grid {

class LayerGraph;

/// Gathers what the page of docs/page.md shows, as a run goes through its
/// steps. Neither its memory nor the page grows with the length of the run.
class RunPage {
public:
  /// `input` is the file of `function`, as UTF-8 text or bytecode. The function
  /// is at the Distributed stage, unless it came as a message program.
  RunPage(llvm::MemoryBufferRef input, func::FuncOp function);
  RunPage(const RunPage &) = delete;
  RunPage &operator=(const RunPage &) = delete;
  ~RunPage();

  /// The observers for a simulation of the function, which is now a message
  /// program with the given analysis. They live as long as the page.
  SmallVector<Observer *> record(const Breakdown &breakdown);

  void print(raw_ostream &os, const Report &report);

private:
  struct Recording;

  func::FuncOp function;
  std::string fileName;
  llvm::json::Object listings;
  /// Null for a message program, whose arrays are no longer whole.
  std::unique_ptr<LayerGraph> dataflow;
  std::unique_ptr<Recording> recording;
};

} // namespace mlir::grid

#endif // GRIDLOOM_REPORT_RUNPAGE_H
