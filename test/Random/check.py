"""Holds one program to account, through grid-run and grid-opt."""

from __future__ import annotations

import json
import re
import struct
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

PASSES = (
    "normalize",
    "choose-mapping=grid={grid}",
    "tile",
    "parallelize",
    "distribute",
    "uniformize",
    "lower-collectives",
)


class Fault(Exception):
    """`kind` is the same for programs that fail in the same way."""

    def __init__(self, kind: str, detail: str = "") -> None:
        super().__init__(kind)
        self.kind, self.detail = kind, detail


@dataclass
class Outcome:
    fault: Fault | None = None
    fell_back: bool = False


def generalise(message: str) -> str:
    """An error message without what is particular to one program."""
    if " on the grid but " in message:
        return "values differ from the sequential run"
    if "the analysis and the simulation disagree" in message:
        return "analysis differs from simulation"
    brackets = r"\[[^]]*\]|\([^)]*\)|<[^>]*>"
    names_and_numbers = r"\b(?:arg|result|tmp|S)\d+[\w.]*|-?\b\d\w*"
    return re.sub(f"(?:{brackets}|{names_and_numbers})+", "_", message)[:120]


def read_words(path: Path) -> bytes | list:
    """The contents of a .npy file, in a form in which all NaNs are equal."""
    header, data = path.read_bytes()[10:].split(b"\n", 1)
    code = {b"<f2": "e", b"<f4": "f", b"<f8": "d"}.get(header.split(b"'")[3])
    if not code:
        return header + data
    return [header, *(word.hex() for (word,) in struct.iter_unpack("<" + code, data))]


class Checker:
    """The runs of one program, which share a time limit."""

    def __init__(self, binaries: Path, grid: str, seconds: float) -> None:
        self.binaries, self.grid = binaries, grid
        self.deadline = time.monotonic() + seconds
        self.outcome = Outcome()

    def invoke(self, text: str, tool: str, *flags: str) -> str:
        try:
            done = subprocess.run(
                [self.binaries / tool, "-", *flags],
                input=text,
                capture_output=True,
                text=True,
                errors="replace",
                check=False,
                timeout=max(0, self.deadline - time.monotonic()),
            )
        except subprocess.TimeoutExpired:
            raise Fault(f"{tool} runs out of time") from None
        if re.search(r"warning: .*\bone processor", done.stderr):
            self.outcome.fell_back = True
        if done.returncode == 0:
            return done.stdout
        error = re.search(r"error: (.*)", done.stderr)
        if done.returncode != 1 or not error:
            raise Fault(f"{tool} crashes with status {done.returncode}", done.stderr)
        raise Fault(generalise(error[1]), done.stderr[error.start() :])

    def run(self, text: str) -> tuple[dict, dict]:
        """The report, and the arrays at the end."""
        with tempfile.TemporaryDirectory() as folder:
            flags = f"--grid={self.grid}", "--json", f"--output-dir={folder}"
            report = json.loads(self.invoke(text, "grid-run", *flags))
            arrays = {path.name: read_words(path) for path in Path(folder).iterdir()}
        if report["analysis"] != report["simulation"]:
            raise Fault(
                "the analysis has no answer", report.get("analysis_unknown", "")
            )
        return report, arrays

    def check_stage(self, text: str, figures: dict, arrays: dict) -> None:
        if self.invoke(text, "grid-opt") != text:
            raise Fault("the text changes when it is parsed")
        report, found = self.run(text)
        if found != arrays:
            raise Fault("values differ from the pipeline's")
        if report["simulation"] != figures:
            detail = f"{report['simulation']} but {figures}"
            raise Fault("figures differ from the pipeline's", detail)

    def check(self, text: str, stages: bool) -> None:
        report, arrays = self.run(text)
        if report["check"]["verdict"] != "identical":
            raise Fault("the values are not checked", report["check"]["verdict"])
        for name in PASSES if stages else ():
            flag = "--grid-" + name.format(grid=self.grid)
            try:
                text = self.invoke(text, "grid-opt", flag)
                self.check_stage(text, report["simulation"], arrays)
            except Fault as fault:
                kind = f"{flag.split('=')[0]}: {fault.kind}"
                raise Fault(kind, fault.detail) from None


def check(
    text: str, grid: str, binaries: Path, seconds: float, stages: bool
) -> Outcome:
    checker = Checker(binaries, grid, seconds)
    try:
        checker.check(text, stages)
    except Fault as fault:
        checker.outcome.fault = fault
    return checker.outcome
