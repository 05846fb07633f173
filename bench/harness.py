"""Runs and times the built tools."""

from __future__ import annotations

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

MIB = 2**20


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

    def native(self, source: str) -> list[str]:
        """The words that a C++ program prints, in the run that prints the least number first."""
        program = self.scratch / "native"
        flags = ["--driver-mode=g++", "-O3", "-march=native", "-ffp-contract=off", "-x", "c++", "-"]
        self.run(self.clang, *flags, "-o", program, given=source)
        runs = (self.run(program).output.split() for _ in range(self.repeats))
        return min(runs, key=lambda words: float(words[0]))
