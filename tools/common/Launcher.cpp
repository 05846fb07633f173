//===- Launcher.cpp - Whether this process is one of several --------------===//

#include "Launcher.h"

#include "llvm/Support/Process.h"

namespace mlir::grid {

static constexpr StringLiteral kOwnSize = "GRIDLOOM_TASKS";
static constexpr StringLiteral kOpenMpiSize = "OMPI_COMM_WORLD_SIZE";

static std::optional<Launch> read(StringRef variable) {
  Launch launch{variable};
  std::optional<std::string> text = llvm::sys::Process::GetEnv(variable);
  if (!text || StringRef(*text).getAsInteger(10, launch.value))
    return std::nullopt;
  return launch;
}

std::optional<Launch> Launch::find() {
  // MPI's variables take precedence over Slurm's: MPI starts its daemons
  // through Slurm, and the ranks inherit the daemons' environment. PMI_SIZE is
  // set by Hydra (MPICH and Intel MPI), Flux, and srun --mpi=pmi2.
  for (StringRef name :
       {StringRef(kOwnSize), StringRef(kOpenMpiSize), StringRef("PMI_SIZE"),
        StringRef("MV2_COMM_WORLD_SIZE")})
    if (std::optional<Launch> size = read(name))
      return size->value > 1 ? size : std::nullopt;
  // SLURM_NTASKS would not do: sbatch sets it for a script that runs once. And
  // of the tasks of srun --pty, only the first gets the user's commands.
  if (std::optional<Launch> size = read("SLURM_STEP_NUM_TASKS");
      size && size->value > 1 && !read("SLURM_PTY_PORT"))
    return size;
  // Some launchers set only a rank. Rank 0 then looks like a lone process, so
  // it does the work.
  for (StringRef name : {"PMIX_RANK", "PMI_RANK", "PMI_ID", "SLURM_PROCID",
                         "FLUX_TASK_RANK", "PALS_RANKID", "ALPS_APP_PE"})
    if (std::optional<Launch> rank = read(name); rank && rank->value > 0)
      return rank;
  return std::nullopt;
}

bool Launch::isOpenMpi() const { return variable == kOpenMpiSize; }

llvm::Error Launch::refuse(const Twine &remedy) const {
  return llvm::createStringError(
      "a launcher has started several tasks (" + variable + "=" + Twine(value) +
      "), and each would do the whole job; " + remedy +
      ". If each task has its own outputs, set " + kOwnSize + "=1");
}

} // namespace mlir::grid
