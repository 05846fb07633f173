"""The benchmarks of machines with stores."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator

import kernels
from harness import Bench, Result, get_energy_steps

ANALYSE = "--no-simulate", "--json"
WORKLOADS = {
    "128x64x256": kernels.dense(128, 64, 256),
    "1024^3": kernels.dense(1024, 1024, 1024),
    "conv 64x64x56^2x3x3": kernels.convolution(64, 64, 56, 3),
}


def accelerators(bench: Bench) -> Iterator[Result]:
    """The whole of grid-run --no-simulate on the 16x16 scratchpad machine."""
    flags = "--machine=scratchpad", *ANALYSE
    for name, source in WORKLOADS.items():
        yield Result(name, bench.tool("grid-run", *flags, given=source).seconds, 0.5, "s")
    usage = bench.tool("grid-run", *flags, given=kernels.dense(6144, 6144, 6144))
    yield Result("6144^3, memory", usage.peak_bytes / 1e6, 200, "MB", f"{usage.seconds:.2f} s")
    usage = bench.tool("grid-run", *flags, "--objective=steps", given=kernels.dense(127, 61, 251))
    used = json.loads(usage.output)["utilisation"]
    yield Result("127x61x251, idle", 100 * (1 - used), 7, "%", f"{used:.1%} of the array is used")


def searches(bench: Bench) -> Iterator[Result]:
    """Energy x steps on eyeriss: of each search at equal time, and against the optimum."""
    machine = "--machine=eyeriss"

    def search(source: str, *flags: str) -> float:
        """The seconds that choosing a tiling takes."""
        choose = "--grid-choose-mapping=" + " ".join(flag[2:] for flag in (machine, *flags))
        return bench.tool("grid-opt", "--grid-normalize", choose, given=source).seconds

    def score(source: str, *flags: str) -> float:
        usage = bench.tool("grid-run", machine, *ANALYSE, *flags, given=source)
        return get_energy_steps(usage.output)

    trial = 20000
    for name, source in WORKLOADS.items():
        idle = search(source, "--budget=1")
        allowed = search(source) - idle
        default = score(source)
        for other in "random", "annealing", "genetic", "ilp":
            flag = f"--search={other}"
            taken = search(source, flag, f"--budget={trial}") - idle
            budget = f"--budget={max(1, round(trial * allowed / taken))}"
            spent = search(source, flag, budget) - idle
            detail = f"{spent:.2f} s with {budget}; pruned takes {allowed:.2f} s"
            ratio = score(source, flag, budget) / default
            yield Result(f"{name}, {other}", ratio, math.inf, "x pruned", detail)
        ratio = score(source, "--search=ilp") / default
        yield Result(f"{name}, ilp, default budget", ratio, math.inf, "x pruned")

    for name, source in {
        "8x6x12": kernels.dense(8, 6, 12),
        "13x7x5": kernels.dense(13, 7, 5),
        "conv 2x2x4^2x2x2": kernels.convolution(2, 2, 4, 2),
    }.items():
        small = "--grid=3x4", "--memory=24"
        ratio = score(source, *small) / score(source, *small, "--search=exhaustive")
        yield Result(f"{name} on 3x4, pruned", ratio, 1.01, "x best")
