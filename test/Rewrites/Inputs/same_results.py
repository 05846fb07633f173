"""Runs standard input and a source: same_results.py FOLDER SOURCE FLAG...

Prints the report of the first, and fails unless both leave the same bits in
their arguments.
"""

import shutil
import subprocess
import sys
from pathlib import Path


def run(folder, arguments, stdout=None):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    command = ["grid-run", *arguments, f"--output-dir={folder}"]
    subprocess.run(command, check=True, stdout=stdout)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


scratch = Path(sys.argv[1] + ".results")
found = run(scratch / "found", ["-"])
expected = run(scratch / "expected", [*sys.argv[2:], "--grid=1x1"], subprocess.DEVNULL)
if not expected or found != expected:
    sys.exit("error: the results differ from those of the source")
