#!/usr/bin/env python3
"""Runs each problem on the grid and on a single core, and writes docs/geometries.md."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from math import log2

import kernels
from tables import LAWS, claim, get_exponent, heading, row, run, write_page

WORDS = 1024, 4096, 16384, 65536
SIDES = 8, 16, 32, 64


@dataclass(frozen=True)
class Method:
    """An algorithm, with the law of its energy and the published constant, if there is one."""

    algorithm: str
    law: str
    constant: str = ""


@dataclass(frozen=True)
class Problem:
    name: str
    source: Callable[[int], str]
    grid: Method
    core: Method
    sizes: tuple[int, ...] = WORDS


def square(n: int) -> str:
    return kernels.dense(n, n, n, zeroed=True)


QUADRANT = Method("quadrant", "n", "2")
Z_ORDER = Method("z-order", "n")
PROBLEMS = [
    Problem("Broadcast", kernels.broadcast, QUADRANT, Method("fold", "n", "1")),
    Problem("Reduce", kernels.reduce, QUADRANT, Method("fold", "n^1.5", "0.667")),
    Problem("Reduce by a tree", kernels.reduce, QUADRANT, Method("tree", "n^1.5", "1.03")),
    Problem("Scan", kernels.scan, Z_ORDER, Method("running", "n^1.5", "0.667")),
    Problem("Scan by a tree", kernels.scan, Z_ORDER, Method("blelloch", "n^1.5")),
    Problem(
        "Selection",
        kernels.select,
        Method("sampling", "n"),
        Method("floyd-rivest", "n^1.5", "0.667"),
    ),
    Problem(
        "Sort", kernels.sort, Method("mergesort", "n^1.5"), Method("mergesort", "n^1.5", "1.89")
    ),
    Problem(
        "Bitonic sort",
        kernels.sort,
        Method("bitonic-z", "n^1.5"),
        Method("bitonic", "n^1.5 log² n"),
        (256, *WORDS[:-1]),
    ),
    Problem(
        "FFT",
        kernels.fft,
        Method("four-step", "n^1.5"),
        Method("four-step", "n^1.5", "5.66"),
        (256, *WORDS[:-1]),
    ),
    Problem("Matmul", square, Method("cannon", "n³"), Method("recursive", "n³ log n"), SIDES),
    Problem("Strassen", square, Method("s3mm", "n³ √log n"), Method("strassen", "n³"), SIDES),
]


@cache
def measure(problem: Problem) -> tuple[list[int], list[int]]:
    """The energies on the grid, and those on the core before it reads its outputs."""
    grid, core = [], []
    for source in map(problem.source, problem.sizes):
        grid.append(run(source, "--grid=auto", f"--algorithm={problem.grid.algorithm}")["energy"])
        figures = run(source, "--machine=single-core", f"--algorithm={problem.core.algorithm}")
        core.append(figures["energy"] - figures["output_energy"])
    return grid, core


def find(name: str) -> Problem:
    return next(problem for problem in PROBLEMS if problem.name == name)


def get_gap(name: str) -> float:
    """The exponent of the core's energy over the grid's."""
    grid, core = measure(find(name))
    return get_exponent(find(name).sizes, [own / other for own, other in zip(core, grid)])


def describe_turnover() -> str:
    cubic, strassen = (
        [energy / n**3 for n, energy in zip(SIDES, measure(find(name))[1])]
        for name in ("Matmul", "Strassen")
    )
    rise, step = cubic[-1] - cubic[-2], strassen[-1] - strassen[-2]
    own, other, level = strassen[-1], cubic[-1], round(log2(SIDES[-1]))
    text = (
        "**Strassen's algorithm wins on the core only in the limit.** At n = "
        f"{SIDES[-1]} it costs {own:.1f} n³, and the cubic algorithm {other:.1f} n³. The last "
        f"doubling added {step:.1f} and {rise:.1f} to those constants. Each further one adds the "
        "same to the cubic algorithm's, and 7/8 of the last to Strassen's. "
    )
    holds = own > other and rise > 0
    while holds and own > other:
        step *= 7 / 8
        own, other, level = own + step, other + rise, level + 1
    return claim(holds, text + f"By that extrapolation the ranking turns over at n = 2^{level}.")


def describe_claims() -> Iterator[str]:
    gaps = [get_gap(name) for name in ("Reduce", "Scan", "Selection")]
    yield claim(
        all(0.25 < gap < 0.6 for gap in gaps),
        "**Processors save a factor of √n on reductions, scans and selection.** The core's energy "
        "over the grid's grows as n^{:.2f}, n^{:.2f} and n^{:.2f}. The core must fetch every word, "
        "and the grid moves only what it has combined or sampled. Selection on the core still "
        "has large terms of lower order at these sizes.".format(*gaps),
    )
    yield claim(
        abs(get_gap("Sort")) < 0.15,
        f"**Sorting is a tie.** That ratio goes as n^{get_gap('Sort'):z.2f}, since nearly every "
        "word must cross the square on either machine.",
    )
    yield describe_turnover()


def describe_page() -> Iterator[str]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(measure, PROBLEMS))
    yield """# Two geometries

`tools/dev bounds` writes this page. It simulates each problem on the [grid](algorithms.md), with
`--grid=auto`, and on a [single core](single-core.md), and checks the values. The figures are
energies. Those of the core leave out the last read of the outputs, as the published constants of
the broadcast and the sort do. That of the scan is 2 S(n) with this read, and so S(n) here.

Constants and exponents are [measured as on the grid](bounds.md). The FFT's published constant of 2
is for n words, and is scaled to the 2n of a complex signal. The tree and the bitonic sort go
depth first, and so work near the core, which puts them below their published costs.

## What the runs show
"""
    yield from describe_claims()
    yield "\n## Growth\n"
    columns = "Bound", "Exponent", "Constant", "Published"
    yield heading("Problem", "Grid", *columns, "Single core", *columns)
    for problem in PROBLEMS:
        cells = [problem.name]
        for method, energies in zip((problem.grid, problem.core), measure(problem)):
            constant = energies[-1] / LAWS[method.law](problem.sizes[-1])
            exponent = get_exponent(problem.sizes, energies)
            cells += [f"`{method.algorithm}`", method.law, f"{exponent:.2f}", f"{constant:.3g}"]
            cells.append(method.constant)
        yield row(*cells)
    yield "\n## Energies\n"
    yield heading("Problem", "n", "Grid", "Single core", "Ratio")
    for problem in PROBLEMS:
        for n, grid, core in zip(problem.sizes, *measure(problem)):
            name = problem.name if n == problem.sizes[0] else ""
            yield row(name, n, grid, core, f"{core / grid:.2f}")


if __name__ == "__main__":
    write_page("geometries.md", describe_page)
