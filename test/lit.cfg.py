import os
import shlex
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

# lit does not quote the paths that it substitutes.
if " " in config.test_source_root + config.test_exec_root:
    config.substitutions += [(rf"%{name}\b", f'"%{name}"') for name in "sSt"]
