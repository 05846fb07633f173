"""Whole runs of grid-run against native code, and how they grow."""

from __future__ import annotations

import json
from collections.abc import Iterator

import baselines
import kernels
from harness import MIB, Bench, Result, Usage


def simulate(bench: Bench, source: str, *flags: str) -> Usage:
    return bench.tool("grid-run", "--no-check", "--json", *flags, given=source)


def analyse(bench: Bench, source: str, *flags: str) -> Usage:
    return bench.tool("grid-run", "--no-simulate", "--json", *flags, given=source)


def compare(name: str, seconds: float, other: float, target: float, unit: str) -> Result:
    return Result(name, seconds / other, target, unit, f"{seconds:.2f} s against {other:.2f} s")


def simulation(bench: Bench) -> Iterator[Result]:
    """A whole grid-run process against the same nest under clang -O3 -march=native."""
    cases = [
        ("matmul 1536", kernels.matmul(1536, 1536, 1536), baselines.matmul(1536), 32, 2),
        ("stencil 2048", kernels.stencil(2048, 200), baselines.stencil(2048, 200), 32, 2),
        ("LU 2048", kernels.lu(2048), baselines.lu(2048), 16, 4),
        ("matmul 512", kernels.matmul(512, 512, 512), baselines.matmul(512), 16, 10),
    ]
    for name, source, baseline, side, target in cases:
        whole = simulate(bench, source, f"--grid={side}x{side}").seconds
        native = bench.native(baseline)
        yield compare(name, whole, float(native[0]), target, "x native")


def check(bench: Bench) -> Iterator[Result]:
    """A whole grid-run process with its default check, against one with --no-check."""
    cannon = "--grid=32x32", "--reassociate", "--algorithm=cannon"
    cases = [
        ("matmul 1536", kernels.matmul(1536, 1536, 1536), ("--grid=32x32",), 2),
        ("stencil 2048", kernels.stencil(2048, 200), ("--grid=32x32",), 2),
        ("LU 2048", kernels.lu(2048), ("--grid=16x16",), 3),
        ("matmul 1536 by Cannon, reordered", kernels.matmul(1536, 1536, 1536), cannon, 3),
    ]
    for name, source, flags, target in cases:
        checked = bench.tool("grid-run", *flags, given=source).seconds
        yield compare(name, checked, simulate(bench, source, *flags).seconds, target, "x")


def threads(bench: Bench) -> Iterator[Result]:
    """The time of a whole run on two threads, over that on one."""
    cases = {"matmul": kernels.matmul(1536, 1536, 1536), "stencil": kernels.stencil(2048, 200)}
    for name, source in cases.items():
        one, two = (simulate(bench, source, "--grid=32x32", f"--threads={n}") for n in (1, 2))
        yield compare(name, two.seconds, one.seconds, 1 / 1.6, "x")


def get_allowance(usage: Usage, processors: int) -> float:
    """1.5 times the words of f64 that the processors hold, and 100 bytes for each."""
    words: int = json.loads(usage.output)["simulation"]["peak_memory"]
    return (1.5 * 8 * words + 100) * processors


def measure_memory(name: str, usage: Usage, side: int, own: Usage) -> Result:
    share = (usage.peak_bytes - own.peak_bytes) / get_allowance(usage, side * side)
    detail = f"{usage.peak_bytes / MIB:.0f} MiB, of which the tool's are {own.peak_bytes / MIB:.0f}"
    return Result(f"{name}, memory", share, 1, "x allowed", detail)


def get_own_usage(bench: Bench) -> Usage:
    """A run with next to no data, but large enough to page in LLVM's optimiser."""
    return simulate(bench, kernels.matmul(128, 128, 128), "--grid=4x4")


def messages(bench: Bench) -> Iterator[Result]:
    """Cannon with a word on each of 512x512 processors, against a loop with the same clocks."""
    side = 512
    flags = f"--grid={side}x{side}", "--algorithm=cannon", "--reassociate"
    usage = simulate(bench, kernels.matmul(side, side, side), *flags)
    seconds, *clocks = bench.native(baselines.cannon(side))
    figures = json.loads(usage.output)["simulation"]
    if [figures[name] for name in ("depth", "wire_depth", "steps")] != list(map(int, clocks)):
        raise OSError(f"the plain loop ends with the clocks {clocks}, and the simulator {figures}")
    yield compare("Cannon", usage.seconds, float(seconds), 3, "x native")
    yield measure_memory("Cannon", usage, side, get_own_usage(bench))


def analysis(bench: Bench) -> Iterator[Result]:
    """grid-run --no-simulate, with 4,096 times the arithmetic on the same 32x32 grid."""
    cases = {
        "matmul": (kernels.matmul(512, 512, 512), kernels.matmul(8192, 8192, 8192)),
        "conv2d": (kernels.conv2d(512, 512, 3), kernels.conv2d(32768, 32768, 3)),
    }
    for name, sources in cases.items():
        small, large = (analyse(bench, source, "--grid=32x32") for source in sources)
        yield compare(name, large.seconds, small.seconds, 3, "x")


def wafer(bench: Bench) -> Iterator[Result]:
    """grid-run --no-simulate --machine=wse-2, at extents of 16,384."""
    n = 16384
    for name, source in ("stencil", kernels.stencil(n, 200)), ("matmul", kernels.matmul(n, n, n)):
        usage = analyse(bench, source, "--machine=wse-2")
        yield Result(f"{name}, time", usage.seconds, 10, "s")
        yield Result(f"{name}, memory", usage.peak_bytes / 10**6, 1000, "MB")


def growth(bench: Bench) -> Iterator[Result]:
    """A stencil on 32x32 with ten times the words, or ten times the sweeps."""
    own = get_own_usage(bench)
    usual, wider, longer = (
        simulate(bench, kernels.stencil(n, sweeps), "--grid=32x32")
        for n, sweeps in ((2048, 200), (6476, 200), (2048, 2000))
    )
    for name, usage, memory in ("words", wider, 11), ("sweeps", longer, 1.1):
        yield compare(f"{name}, time", usage.seconds, usual.seconds, 12, "x")
        ratio = (usage.peak_bytes - own.peak_bytes) / (usual.peak_bytes - own.peak_bytes)
        yield Result(f"{name}, memory", ratio, memory, "x")
    yield measure_memory("2048", usual, 32, own)
    yield measure_memory("6476", wider, 32, own)
