"""The benchmarks of the single core."""

from __future__ import annotations

import json
from collections.abc import Iterator

import kernels
from harness import MIB, Bench, Result, Usage


def multiply(bench: Bench, n: int, *flags: str) -> tuple[int, Usage]:
    usage = bench.run(bench.binaries / "grid-run", "-", "--machine=single-core", "--json", *flags,
                      given=kernels.dense(n, n, n, zeroed=True))
    return json.loads(usage.output)["simulation"]["energy"], usage


def single_core(bench: Bench) -> Iterator[Result]:
    """The whole of grid-run on square matmuls, at the default effort."""
    for n, target in (4, 690), (16, 64000):
        energy, usage = multiply(bench, n)
        yield Result(f"{n}x{n}, energy", energy, target, "")
        yield Result(f"{n}x{n}, time", usage.seconds, 10, "s")
    energy, usage = multiply(bench, 64)
    yield Result("64x64, time", usage.seconds, 60, "s", f"energy {energy}")
    yield Result("64x64, memory", usage.peak_bytes / MIB, 2048, "MiB")


def records(bench: Bench) -> Iterator[Result]:
    """The same at high effort, against the public records."""
    for n, record in (4, 667), (16, 63290):
        energy, usage = multiply(bench, n, "--effort=30")
        yield Result(f"{n}x{n}, energy", energy, record, "")
        yield Result(f"{n}x{n}, time", usage.seconds, 300, "s")
