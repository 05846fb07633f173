//===- LinearProgram.cpp - Mixed integer programs, solved by CBC ----------===//
//
// CBC runs as a program, so that only those who ask for it need it. It reads
// and writes files without names and dies with its parent, so that nothing is
// left behind however this process ends.
//
//===----------------------------------------------------------------------===//

#include "LinearProgram.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

#include <csignal>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace mlir::grid {

Form &Form::operator+=(const Form &other) {
  constant += other.constant;
  for (auto [variable, factor] : other.factors)
    factors[variable] += factor;
  return *this;
}

Form Form::operator*(double factor) const {
  Form product = *this;
  product.constant *= factor;
  for (auto &[variable, own] : product.factors)
    own *= factor;
  return product;
}

double Form::evaluate(ArrayRef<double> values) const {
  double sum = constant;
  for (auto [variable, factor] : factors)
    sum += factor * values[variable];
  return sum;
}

Form LinearProgram::addVariable(Domain domain) {
  Form variable;
  variable.factors[domains.size()] = 1;
  domains.push_back(domain);
  return variable;
}

/// In CPLEX's LP format.
void LinearProgram::print(raw_ostream &os, const Form &objective) const {
  auto printTerms = [&](const Form &form) {
    for (auto [variable, factor] : form.factors)
      os << llvm::format(" %+.9f x%u\n", factor, variable);
  };
  os << "Minimize\n";
  printTerms(objective);
  os << "Subject To\n";
  for (const auto &[form, isEquality] : constraints) {
    if (form.factors.empty())
      continue;
    printTerms(form);
    os << (isEquality ? " =" : " <=")
       << llvm::format(" %.9f\n", -form.constant);
  }
  auto printVariables = [&](Domain wanted, StringRef suffix) {
    for (auto [variable, domain] : llvm::enumerate(domains))
      if (domain == wanted)
        os << " x" << variable << suffix << '\n';
  };
  os << "Bounds\n";
  printVariables(Domain::Real, " free");
  os << "Binaries\n";
  printVariables(Domain::Binary, "");
  os << "End\n";
}

/// After a line with the verdict, each has a number, a name and its value.
static std::vector<double> readSolution(StringRef text, size_t count) {
  auto [verdict, lines] = text.split('\n');
  if (verdict.contains_insensitive("infeasible") ||
      verdict.contains("no integer solution"))
    return {};
  std::vector<double> values(count);
  for (StringRef line : llvm::split(lines, '\n')) {
    StringRef rest = line.split('x').second;
    size_t variable = 0;
    if (!rest.consumeInteger(10, variable) && variable < count)
      llvm::getToken(rest).first.getAsDouble(values[variable]);
  }
  return values;
}

/// Whether the solver, given the open file `problem`, has filled `solution`.
/// LLVM's way to start a program cannot tie its life to this one's.
static bool runSolver(const std::string &solver, int64_t nodes, int problem,
                      int solution) {
  std::string limit = std::to_string(nodes);
  std::string output = "/dev/fd/" + std::to_string(solution);
  pid_t parent = getpid();
  pid_t child = fork();
  if (child == 0) {
    int null = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
        dup2(problem, STDIN_FILENO) >= 0 && dup2(null, STDOUT_FILENO) >= 0 &&
        dup2(null, STDERR_FILENO) >= 0 && fcntl(solution, F_SETFD, 0) == 0)
      execl(solver.c_str(), "cbc", "-import", "stdin_lp", "-cuts", "off",
            "-maxNodes", limit.c_str(), "-solve", "-solution", output.c_str(),
            nullptr);
    _exit(EXIT_FAILURE);
  }
  int status = 0;
  return child > 0 &&
         llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0) == child &&
         status == 0;
}

llvm::Expected<std::vector<double>>
LinearProgram::minimize(const Form &objective, int64_t nodes) const {
  llvm::ErrorOr<std::string> solver = llvm::sys::findProgramByName("cbc");
  if (!solver)
    return llvm::createStringError(
        "--search=ilp needs the solver 'cbc' on PATH; install Debian's "
        "coinor-cbc, or choose another search");
  int problem = memfd_create("problem", MFD_CLOEXEC);
  int solution = memfd_create("solution", MFD_CLOEXEC);
  llvm::scope_exit closeFiles([&] {
    close(problem);
    close(solution);
  });
  if (problem < 0 || solution < 0)
    return llvm::createFileError(*solver, llvm::errnoAsErrorCode());
  llvm::raw_fd_ostream os(problem, /*shouldClose=*/false);
  print(os, objective);
  os.seek(0);
  if (std::error_code code = os.error()) {
    os.clear_error();
    return llvm::createFileError(*solver, code);
  }

  bool isSolved = runSolver(*solver, nodes, problem, solution);
  auto text = llvm::MemoryBuffer::getOpenFile(solution, "solution",
                                              /*FileSize=*/-1);
  if (!isSolved || !text || (*text)->getBufferSize() == 0)
    return llvm::createStringError("the solver " + *solver +
                                   " gave no answer; choose another search");
  return readSolution((*text)->getBuffer(), domains.size());
}

} // namespace mlir::grid
