//===- DumpStream.h - Printed IR, respelled for people ----------*- C++ -*-===//

#ifndef GRIDLOOM_DIALECT_DUMPSTREAM_H
#define GRIDLOOM_DIALECT_DUMPSTREAM_H

#include "mlir/IR/MLIRContext.h"
#include "llvm/Support/raw_ostream.h"

namespace mlir::grid {

/// Passes printed IR on a line at a time. MLIR's parser reads the result as the
/// same program.
///
///     affine_set<(d0, d1) : (d0 * 3 - d1 + 2 >= 0)>(%hop, %k)
///     affine_set<(hop, k) : (hop * 3 + 2 >= k)>(%hop, %k)
///
/// A long signature gets a line for each argument. This works on the text,
/// since the printers of MLIR's own ops have no hooks.
class DumpStream : public raw_ostream {
public:
  explicit DumpStream(raw_ostream &target) : target(target) { SetUnbuffered(); }
  ~DumpStream() override { target << line; }

private:
  void write_impl(const char *start, size_t size) override;
  uint64_t current_pos() const override { return position; }
  void writeLine(StringRef text);

  raw_ostream &target;
  MLIRContext context{MLIRContext::Threading::DISABLED};
  /// What has been written since the last line break.
  std::string line;
  uint64_t position = 0;
};

} // namespace mlir::grid

#endif // GRIDLOOM_DIALECT_DUMPSTREAM_H
