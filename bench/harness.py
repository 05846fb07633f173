"""Runs and times the built tools."""

from __future__ import annotations

import json
import math
import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

MIB = 2**20
ROOT = Path(__file__).resolve().parents[1]
KERNELS = ROOT / "test/EndToEnd/Kernels"


@dataclass(frozen=True)
class Usage:
    """What one process took and printed."""

    seconds: float
    peak_bytes: int
    output: str


@dataclass(frozen=True)
class Result:
    """A figure, which should not exceed its target."""

    name: str
    value: float
    target: float
    unit: str
    detail: str = ""

    @property
    def is_missed(self) -> bool:
        return not self.value <= self.target

    def __str__(self) -> str:
        verdict = "MISSED" if self.is_missed else "ok"
        figure = f"{self.value:6.2f} {self.unit:9} target {self.target:<2g}"
        return f"{verdict:6} {self.name:36} {figure} {self.detail}".rstrip()


def get_energy_steps(output: str) -> int:
    """The default objective, from a report in JSON that may follow warnings."""
    report = json.loads(output[f"\n{output}".index("\n{") :])
    figures = report["analysis"]
    return int((figures["energy"] + math.prod(report["grid"])) * figures["steps"])


@dataclass(frozen=True)
class Bench:
    binaries: Path
    clang: str
    repeats: int
    scratch: Path

    def run(self, *command: str | Path, given: str = "") -> Usage:
        source, log = self.scratch / "input", self.scratch / "output"
        source.write_text(given)
        with source.open() as stdin, log.open("w") as output:
            start = time.perf_counter()
            process = subprocess.Popen(command, stdin=stdin, stdout=output, stderr=output)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise OSError(f"{' '.join(map(str, command))} failed:\n{log.read_text()}")
        return Usage(seconds, usage.ru_maxrss * 1024, log.read_text())

    def tool(self, name: str, *flags: str, given: str) -> Usage:
        """The quickest of several runs of a tool on standard input."""
        program = self.binaries / name
        runs = (self.run(program, "-", *flags, given=given) for _ in range(self.repeats))
        return min(runs, key=lambda usage: usage.seconds)

    def find_llvm_tool(self, name: str) -> str:
        """The one beside clang, or else on the PATH."""
        folder = Path(shutil.which(self.clang) or self.clang).resolve().parent
        return shutil.which(name, path=folder) or name

    def native(self, source: str, *libraries: str) -> list[str]:
        """The words that a C++ program prints, in the run that prints the least number first."""
        program = self.scratch / "native"
        flags = ["--driver-mode=g++", "-O3", "-march=native", "-ffp-contract=off", "-x", "c++", "-"]
        self.run(self.clang, *flags, "-x", "none", *libraries, "-o", program, given=source)
        runs = (self.run(program).output.split() for _ in range(self.repeats))
        return min(runs, key=lambda words: float(words[0]))
