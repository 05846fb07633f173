#!/usr/bin/env python3
"""Measures the built tools against their targets. Exits with 1 if one is missed."""

from __future__ import annotations

import argparse
import json
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import kernels
import speed
from accelerators import accelerators, searches
from floors import get_floors
from harness import KERNELS, MIB, ROOT, Bench, Result
from native import c_on_mpi
from programs import inference, programs
from single_core import records, single_core
from traffic import traffic

# These become trees, which the plain placement does not have.
COLLECTIVES = {"broadcast", "reduce", "scan"}


def mapping(bench: Bench) -> Iterator[Result]:
    """The whole of grid-opt --grid-map, at small, awkward and huge extents."""
    cases: list[tuple[Callable[..., str], tuple[int, ...], str]] = [
        (kernels.matmul, (96, 96, 96), "8x8"),
        (kernels.matmul, (37, 53, 29), "3x5"),
        (kernels.matmul, (65536, 65536, 65536), "32x32"),
        (kernels.conv2d, (96, 96, 3), "8x8"),
        (kernels.conv2d, (41, 59, 5), "3x5"),
        (kernels.conv2d, (65536, 65536, 3), "32x32"),
        (kernels.scan, (4096,), "8x8"),
        (kernels.scan, (1009,), "3x5"),
        (kernels.scan, (2**32,), "32x32"),
    ]
    for kernel, extents, grid in cases:
        usage = bench.tool("grid-opt", f"--grid-map=grid={grid}", given=kernel(*extents))
        name = f"{kernel.__name__} {'x'.join(map(str, extents))} on {grid}"
        yield Result(name, usage.seconds, 2, "s")


def compilation(bench: Bench) -> Iterator[Result]:
    """grid-opt --grid-map on each textbook kernel, and on long chains of nests."""
    usages = {
        path.stem: bench.tool("grid-opt", "--grid-map=grid=8x8", given=path.read_text())
        for path in sorted(KERNELS.glob("*.mlir"))
    }
    median = statistics.median(usage.seconds for usage in usages.values())
    yield Result(f"{len(usages)} kernels, median time", median, 2, "s")
    slowest = max(usages, key=lambda name: usages[name].seconds)
    yield Result("slowest", usages[slowest].seconds, 10, "s", slowest)
    largest = max(usages, key=lambda name: usages[name].peak_bytes)
    yield Result("most memory", usages[largest].peak_bytes / MIB, 500, "MiB", largest)

    short, long = (
        bench.tool("grid-opt", "--grid-map=grid=8x8", given=kernels.chain(nests)).seconds
        for nests in (20, 200)
    )
    yield Result("200 nests against 20", long / short, 12, "x", f"{long:.2f} s and {short:.2f} s")


def algorithms(bench: Bench) -> Iterator[Result]:
    """The whole of grid-run on a sort of 65,536 words, one on each processor."""
    for name in "mergesort", "bitonic", "bitonic-z":
        flags = "--grid=256x256", f"--algorithm={name}"
        usage = bench.tool("grid-run", *flags, given=kernels.sort(65536))
        yield Result(f"{name}, time", usage.seconds, 60, "s")
        yield Result(f"{name}, memory", usage.peak_bytes / MIB, 2048, "MiB")


def quality(bench: Bench) -> Iterator[Result]:
    """Each kernel on 8x8, over the floors of the plain block placement."""
    floors = {
        source: get_floors(source.read_text())
        for source in sorted(KERNELS.glob("*.mlir"))
        if source.stem not in COLLECTIVES
    }
    for objective, mean, worst in ("energy-steps", 1.45, 6.5), ("energy", 1.05, 2):
        ratios = []
        for source, floor in floors.items():
            flags = "--grid=8x8", f"--objective={objective}", "--no-simulate", "--json"
            report = json.loads(bench.run(bench.binaries / "grid-run", source, *flags).output)
            energy = report["analysis"]["energy"] / floor.energy
            steps = report["analysis"]["steps"] / floor.steps
            ratios.append(energy * steps if objective == "energy-steps" else energy)
            detail = f"energy {energy:.2f}, steps {steps:.2f}; {report['ranking'][0]['name']}"
            yield Result(f"{source.stem}, {objective}", ratios[-1], worst, "x floor", detail)
        value = statistics.geometric_mean(max(1.0, ratio) for ratio in ratios)
        yield Result(f"geometric mean, {objective}", value, mean, "x floor", "none counted below 1")


BENCHMARKS: dict[str, Callable[[Bench], Iterator[Result]]] = {
    "simulation": speed.simulation,
    "check": speed.check,
    "threads": speed.threads,
    "messages": speed.messages,
    "inference": inference,
    "analysis": speed.analysis,
    "wafer": speed.wafer,
    "growth": speed.growth,
    "c": c_on_mpi,
    "mapping": mapping,
    "compilation": compilation,
    "programs": programs,
    "traffic": traffic,
    "algorithms": algorithms,
    "quality": quality,
    "accelerators": accelerators,
    "searches": searches,
    "single-core": single_core,
    "records": records,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=BENCHMARKS, action="append", help="default: all")
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin", help="the built tools")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--repeats", type=int, default=3, help="runs, of which the best counts")
    options = parser.parse_args()
    if options.repeats < 1:
        parser.error("--repeats must be at least 1")

    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.bin, options.clang, options.repeats, Path(scratch))
        for name in options.only or BENCHMARKS:
            print(f"{name}: {BENCHMARKS[name].__doc__}")
            for result in BENCHMARKS[name](bench):
                missed |= result.is_missed
                print(f"  {result}", flush=True)
    return int(missed)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        sys.exit(f"error: {error}")
