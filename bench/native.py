"""Mapped programs as C on two ranks, against their nests on one core."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator

import baselines
import kernels
from harness import Bench, Result
from speed import compare


def time_on_two_ranks(bench: Bench, source: str, grid: str) -> float:
    text, program, inputs, outputs = (bench.scratch / name for name in ("c.c", "c", "in", "out"))
    files = f"--emit-c={text}", f"--output-dir={inputs}"
    tool = bench.binaries / "grid-run"
    bench.run(tool, "-", f"--grid={grid}", "--no-check", *files, given=source)
    flags = "-std=c11", "-O3", "-march=native", "-ffp-contract=off"
    bench.run("env", f"OMPI_CC={bench.clang}", "mpicc", *flags, text, "-lm", "-o", program)
    launcher = ["mpirun", "--oversubscribe", "-n", "2"]
    if os.geteuid() == 0:
        launcher.append("--allow-run-as-root")
    runs = (bench.run(*launcher, program, inputs, outputs) for _ in range(bench.repeats))
    return min(float(json.loads(run.output.splitlines()[-1])["seconds"]) for run in runs)


def c_on_mpi(bench: Bench) -> Iterator[Result]:
    """The C of --emit-c on two ranks, against the same nest on one core. Both use clang -O3."""
    cases = [
        ("matmul 1536", kernels.matmul(1536, 1536, 1536), baselines.matmul(1536), "8x8", 0.6),
        ("stencil 2048", kernels.stencil(2048, 200), baselines.stencil(2048, 200), "2x1", 0.8),
    ]
    for name, source, baseline, grid, target in cases:
        seconds = time_on_two_ranks(bench, source, grid)
        yield compare(name, seconds, float(bench.native(baseline)[0]), target, "x native")
