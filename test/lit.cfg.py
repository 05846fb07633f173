import os
import shlex
import shutil
import subprocess
import sys

import lit.formats

config.name = "Gridloom"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs", "unit"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.gridloom_binary_dir, "test")
config.environment["PATH"] = os.pathsep.join(
    [
        os.path.join(config.gridloom_binary_dir, "bin"),
        config.llvm_tools_dir,
        config.environment["PATH"],
    ]
)
config.substitutions.append(("%root", shlex.quote(config.gridloom_source_dir)))
config.substitutions.append(("%build", shlex.quote(config.gridloom_binary_dir)))
config.substitutions.append(("%python", shlex.quote(sys.executable) + " -B"))

if config.has_mpi and shutil.which("mpirun"):
    config.available_features.add("mpi")
    # Any user may start any number of ranks, which share memory and need no ssh.
    config.environment.update(
        OMPI_ALLOW_RUN_AS_ROOT="1",
        OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
        OMPI_MCA_btl="self,vader",
        OMPI_MCA_btl_vader_single_copy_mechanism="none",
        # Open MPI does not free all that it allocates.
        OMPI_MCA_mca_base_env_list="LSAN_OPTIONS=detect_leaks=0",
        OMPI_MCA_mpi_yield_when_idle="1",
        OMPI_MCA_plm="isolated",
        OMPI_MCA_pml="ob1",
        OMPI_MCA_rmaps_base_oversubscribe="1",
    )

cable = "unshare --map-root-user --net --uts ip link add near type veth peer name far"
if subprocess.run(cable, shell=True, capture_output=True).returncode == 0:
    config.available_features.add("namespaces")

if os.path.isdir(onnx_cases := os.path.join(sys.prefix, "share/libonnx-testdata/data")):
    config.available_features.add("onnx-cases")
    config.substitutions.append(("%onnx_cases", shlex.quote(onnx_cases)))

# Other programs cannot load a library that needs a sanitizer's runtime.
if config.sanitizer:
    config.available_features.add("sanitizer")
config.environment.update({k: v for k, v in os.environ.items() if k.endswith("SAN_OPTIONS")})

# lit does not quote the paths that it substitutes.
if " " in config.test_source_root + config.test_exec_root:
    config.substitutions += [(rf"%{name}\b", f'"%{name}"') for name in "sSt"]
