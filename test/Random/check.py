"""Holds one program to account, through grid-run and grid-opt."""

from __future__ import annotations

import json
import math
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from cases import Case
from graphs import Graph

sys.path.append(str(Path(__file__).parents[1] / "Target/Inputs"))
import in_c  # noqa: E402

PASSES = (
    "normalize",
    "choose-mapping",
    "tile",
    "parallelize",
    "distribute",
    "uniformize",
    "lower-collectives",
)
SPLIT = "\n// -----\n"
# A run that waits for ever uses no processor time. On a busy computer, neither does a good one.
WALL_CLOCK_FACTOR = 30


class Fault(Exception):
    """`kind` is the same for programs that fail in the same way."""

    def __init__(self, kind: str, detail: str = "") -> None:
        super().__init__(kind)
        self.kind, self.detail = kind, detail


def generalise(message: str) -> str:
    """An error message without what is particular to one program."""
    if " in the simulation but " in message:
        return "values differ from the sequential run"
    if "the analysis and the simulation disagree" in message:
        return "analysis differs from simulation"
    brackets = r"\[[^]]*\]|\([^)]*\)|<[^>]*>"
    names_and_numbers = r"\b(?:arg|result|tmp|S)\d+[\w.]*|-?\b\d\w*"
    return re.sub(f"(?:{brackets}|{names_and_numbers})+", "_", message)[:120]


class Checker:
    """The runs of one program."""

    def __init__(self, case: Case, binaries: Path, seconds: int) -> None:
        self.case, self.binaries, self.seconds = case, binaries, seconds
        self.grid = [flag for flag in case.flags if flag.startswith("--grid=")]
        self.has_stores = self.has_sequential_statement = self.is_inconclusive = False

    def check_warnings(self, warnings: str) -> None:
        """Every program here is affine, so no nest has a reason to fall back."""
        if found := re.search(r"warning: this nest runs on one processor, (.*)", warnings):
            raise Fault("a nest falls back to one processor", found[1])
        # Behind stores, a recurrence may run so. A graph has none.
        if found := re.search(r"warning: this statement runs on one processor, (.*)", warnings):
            if isinstance(self.case.program, Graph):
                raise Fault("a tensor op falls back to one processor", found[1])
            self.has_sequential_statement = True

    def invoke(self, text: str, tool: str, *flags: str) -> subprocess.CompletedProcess:
        limit = "prlimit", f"--cpu={self.seconds}:{self.seconds}"
        try:
            done = subprocess.run(
                [*limit, self.binaries / tool, "-", *flags],
                input=text,
                capture_output=True,
                text=True,
                errors="replace",
                check=False,
                timeout=WALL_CLOCK_FACTOR * self.seconds,
            )
        except subprocess.TimeoutExpired:
            raise Fault(f"{tool} hangs") from None
        if done.returncode == -signal.SIGKILL:
            raise Fault(f"{tool} runs out of time", " ".join(flags))
        if done.returncode == 0:
            self.check_warnings(done.stderr)
            return done
        error = re.search(r"error: (.*)", done.stderr)
        if done.returncode != 1 or not error:
            raise Fault(f"{tool} crashes with status {done.returncode}", done.stderr)
        raise Fault(generalise(error[1]), done.stderr[error.start() :])

    def run(self, text: str, *flags: str) -> tuple[dict, dict]:
        """The report, and the arrays at the end."""
        with tempfile.TemporaryDirectory() as folder:
            outputs = "--json", f"--output-dir={folder}"
            report = json.loads(self.invoke(text, "grid-run", *flags, *outputs).stdout)
            arrays = in_c.read_arrays(folder)
        if report["analysis"] != report["simulation"]:
            raise Fault(
                "the analysis has no answer", report.get("analysis_unknown", "")
            )
        self.has_stores |= "stores" in report["simulation"]
        # The suffixes of private temporaries may change in a dump.
        report["simulation"].pop("stores", None)
        return report, arrays

    def compile(self, text: str) -> list[str]:
        """The IR after each pass."""
        flags = f"--grid-map={' '.join(self.case.options)}", "--mlir-print-ir-after-all"
        dumps = self.invoke(text, "grid-opt", *flags).stderr
        return re.findall(r"^// -----// IR Dump .*?\n(module.*?^})$", dumps, re.M | re.S)

    def check_round_trips(self, dumps: list[str]) -> None:
        again = self.invoke(SPLIT.join(dumps), "grid-opt", "--split-input-file").stdout
        for name, dump, read in zip(PASSES, dumps, again.split(SPLIT), strict=True):
            if read.strip() != dump:
                raise Fault(f"--grid-{name}: the text changes when it is parsed")

    def check_threads(self, text: str) -> None:
        one, two = (self.run(text, *self.case.flags, f"--threads={n}") for n in (1, 2))
        if one != two:
            fields = [name for name in one[0] if one[0][name] != two[0].get(name)]
            raise Fault("two threads give another result than one", ", ".join(fields))

    def check_c(self, messages: str, processors: int) -> None:
        with tempfile.TemporaryDirectory() as folder:
            outputs = f"--output-dir={folder}/in", f"--emit-c={folder}/program.c"
            self.invoke(messages, "grid-run", *outputs)
            _, expected = self.run(messages, *in_c.reuse_as_inputs(f"{folder}/in"))
            try:
                in_c.build(folder)
                in_c.run(folder, min(processors, 4))
            except subprocess.CalledProcessError as error:
                raise Fault(f"{error.cmd[0]} fails on the program as C") from None
            if in_c.read_arrays(f"{folder}/found") != expected:
                raise Fault("values differ in C")

    def check(self, stages: bool) -> None:
        """Raises the first fault."""
        text = str(self.case.program)
        # Distributed IR has no sequential run, so the source runs beside it.
        report, arrays = self.run(text, "--grid=1x1", "--effort=0")
        # Zeros from x - x, or an overflow, say little about values. The other checks still apply.
        reason = report["check"].get("reason", "")
        self.is_inconclusive = "nothing but zeros" in reason or "NaN or infinite" in reason
        if report["check"]["verdict"] != "identical" and not self.is_inconclusive:
            raise Fault("the values are not checked", report["check"]["verdict"])
        if self.case.clause:
            text = self.invoke(text, "grid-opt", "--grid-normalize").stdout
            text = text.replace("grid.nest {", f"grid.nest {self.case.clause} {{")
        dumps = self.compile(text)
        self.check_round_trips(dumps)
        report, found = self.run(dumps[-1], *self.grid)
        if found != arrays:
            raise Fault("values differ from the sequential run")
        for name, dump in zip(PASSES[1:-1], dumps[1:]) if stages else ():
            again, found = self.run(dump, *self.grid)
            if found != arrays or again["simulation"] != report["simulation"]:
                raise Fault(f"--grid-{name}: its output runs to another result")
        if stages and report["machine"] != "single-core" and shutil.which("mpicc"):
            self.check_c(dumps[-1], math.prod(report["grid"]))
        if self.case.compares_threads:
            self.check_threads(text)
