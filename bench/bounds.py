#!/usr/bin/env python3
"""Runs each named algorithm at several sizes, and writes docs/bounds.md."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from math import isqrt, log2

import kernels
from tables import LAWS, claim, get_exponent, heading, row, run, write_page

FIGURES = "energy", "depth", "wire_depth"
WORDS = 256, 1024, 4096, 16384, 65536
SORTED = *WORDS[1:], 262144
SIDES = 8, 16, 32, 64
SHARES = 1, 4, 16, 64


@dataclass(frozen=True)
class Subject:
    """An algorithm on a problem."""

    problem: str
    algorithm: str
    source: Callable[[int], str]
    # For each of FIGURES, a key of LAWS, or "" where none is published.
    bounds: tuple[str, str, str]
    sizes: tuple[int, ...] = WORDS
    on_line: bool = False

    @property
    def name(self) -> str:
        return f"`{self.algorithm}`" + " on a line" * self.on_line

    def get_grid(self, n: int) -> str:
        return f"1x{n}" if self.on_line else "auto"


def square_matmul(n: int) -> str:
    return kernels.matmul(n, n, n)


TREE = "n", "log n", "√n"
LINE = "n log n", "log n", ""
SUBJECTS = [
    Subject("Broadcast", "quadrant", kernels.broadcast, TREE),
    Subject("Broadcast", "binary-tree", kernels.broadcast, LINE),
    Subject("Broadcast", "binary-tree", kernels.broadcast, LINE, on_line=True),
    Subject("Reduce", "quadrant", kernels.reduce, TREE),
    Subject("Reduce", "binary-tree", kernels.reduce, LINE, on_line=True),
    Subject("Scan", "z-order", kernels.scan, TREE),
    Subject("Scan", "row-major", kernels.scan, LINE),
    Subject("Sort", "mergesort", kernels.sort, ("n^1.5", "log³ n", "√n"), SORTED),
    Subject("Sort", "bitonic", kernels.sort, ("n^1.5 log n", "log² n", ""), SORTED),
    Subject("Sort", "bitonic-z", kernels.sort, ("n^1.5", "log² n", "√n"), SORTED),
    Subject("Selection", "sampling", kernels.select, ("n", "log² n", "√n")),
    Subject("FFT", "four-step", kernels.fft, ("n^1.5", "", "")),
    Subject("Gather", "pram:exclusive", partial(kernels.gather, permutes=True), ("n^1.5", "1", "")),
    Subject("Gather", "pram", kernels.gather, ("n^1.5", "log³ n", "")),
    Subject("Matmul", "cannon", square_matmul, ("n³", "n", "n"), SIDES),
    Subject("Matmul", "s3mm", square_matmul, ("n³ √log n", "n^0.861", "n √log n"), SIDES),
    Subject("Matmul", "s3mm:batches=3", square_matmul, ("", "", ""), SIDES),
]


@cache
def simulate(subject: Subject, n: int, grid: str, *flags: str) -> dict[str, int]:
    return run(subject.source(n), f"--algorithm={subject.algorithm}", f"--grid={grid}", *flags)


def measure(subject: Subject, figure: str = "energy") -> list[int]:
    return [simulate(subject, n, subject.get_grid(n))[figure] for n in subject.sizes]


def fit(subject: Subject, figure: str = "energy") -> float:
    return get_exponent(subject.sizes, measure(subject, figure))


def get_savings(subject: Subject) -> list[float]:
    """By what factor the energy falls with each of SHARES words on a processor."""
    n = 64 if subject.sizes == SIDES else 16384
    side = n if subject.sizes == SIDES else isqrt(n)
    grids = ["{0}x{0}".format(side // isqrt(share)) for share in SHARES]
    energies = [simulate(subject, n, grid, "--memory=4096")["energy"] for grid in grids]
    return [energies[0] / energy for energy in energies[1:]]


def find(problem: str, name: str) -> Subject:
    return next(s for s in SUBJECTS if (s.problem, s.name.replace("`", "")) == (problem, name))


def describe_problem(problem: str) -> Iterator[str]:
    subjects = [subject for subject in SUBJECTS if subject.problem == problem]
    sizes = subjects[0].sizes
    yield f"### {problem}\n"
    yield heading("Algorithm", "Figure", "Bound", "Constant", "Exponent", *sizes)
    for subject in subjects:
        for figure, bound in zip(FIGURES, subject.bounds):
            values = measure(subject, figure)
            constant = f"{values[-1] / LAWS[bound](sizes[-1]):.3g}" if bound else ""
            name = subject.name if figure == FIGURES[0] else ""
            exponent = f"{fit(subject, figure):z.2f}"
            yield row(name, figure.replace("_", "-"), bound, constant, exponent, *values)
        yield row("", "memory", "", "", "", *measure(subject, "peak_memory"))
    if problem in ("Sort", "Matmul"):
        law = "n^1.5" if problem == "Sort" else "n³"
        floors = [round(LAWS[law](n)) for n in sizes]
        yield row("Permutation lower bound", "energy", law, 1, f"{log2(LAWS[law](2)):.2f}", *floors)
    yield ""


def find_crossover(slow: Subject, fast: Subject, figure: str) -> str:
    """Where the one that grows more slowly gets below the other."""
    ours, theirs = measure(slow, figure), measure(fast, figure)
    for n, own, other in zip(slow.sizes, ours, theirs):
        if own < other:
            since = "at every size run" if n == slow.sizes[0] else f"from n = {n:,} on"
            return f"The first is the lower {since}."
    ratio = ours[-1] / theirs[-1]
    return (
        f"At n = {slow.sizes[-1]:,} the first is still {ratio:.2f} times the other, so the "
        "crossover lies beyond the sizes run."
    )


def compare(title: str, slow: Subject, fast: Subject, figure: str = "energy") -> str:
    return claim(
        fit(slow, figure) < fit(fast, figure),
        f"**{title}.** The {figure} of {slow.name} grows as n^{fit(slow, figure):.2f}, against "
        f"n^{fit(fast, figure):.2f} for {fast.name}. {find_crossover(slow, fast, figure)}",
    )


def describe_claims() -> Iterator[str]:
    line = find("Broadcast", "binary-tree on a line")
    yield compare("A square beats a line", find("Broadcast", "quadrant"), line)
    yield compare("Z-order beats row-major", find("Scan", "z-order"), find("Scan", "row-major"))
    title = "Mergesort's energy grows more slowly than row-major bitonic sort's"
    yield compare(title, find("Sort", "mergesort"), find("Sort", "bitonic"))
    bitonic = find("Sort", "bitonic-z")
    constants = [energy / LAWS["n^1.5"](n) for n, energy in zip(SORTED, measure(bitonic))]
    yield claim(
        max(constants) < 7,
        "**Bitonic sort over Z-order stays below 7 n^1.5.** Its constants are "
        f"{', '.join(f'{each:.2f}' for each in constants)}. Partners at bit j are 2^⌊j/2⌋ apart, "
        "so the costs of the stages form a geometric series. The paper lists optimal energy at "
        "depth O(log² n) as open and does not have this algorithm; these runs are evidence, not a "
        "proof.",
    )
    selection = find("Selection", "sampling")
    yield claim(
        abs(fit(selection) - 1) < 0.15,
        f"**Selection is linear.** Its energy grows as n^{fit(selection):.2f}. The constant moves "
        "with the number of attempts, which the samples decide.",
    )
    cannon = find("Matmul", "cannon")
    title = "S3MM's depth grows more slowly than Cannon's"
    yield compare(title, find("Matmul", "s3mm"), cannon, "depth")
    title = "S3MM in three batches pays energy for still less depth"
    yield compare(title, find("Matmul", "s3mm:batches=3"), cannon, "depth")


def describe_page() -> Iterator[str]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(measure, SUBJECTS))
    yield """# Published bounds, measured

`tools/dev bounds` writes this page. It simulates each [algorithm](algorithms.md) on seeded data
with `--grid=auto`, and checks its values. The figures are counts, the same on every computer.

The bounds are those of Gianinazzi et al., "The spatial computer" (arXiv 2205.04934), but for
`bitonic-z` and `four-step`, which that paper does not have. n counts words, or for a matmul the
side of the matrices. A *constant* is the figure over its bound at the largest size, with logarithms
to base 2. An *exponent* is the least-squares slope of the logarithms over all sizes, so a
logarithmic factor shows as a small excess. *Memory* is the most words on a processor. The
*permutation lower bound* is the energy of reversing the words, or one matrix, on their square.

## What the runs show
"""
    yield from describe_claims()
    yield "\n## One word on each processor\n"
    for problem in dict.fromkeys(subject.problem for subject in SUBJECTS):
        yield from describe_problem(problem)
    yield """## S words on each processor

The factor by which energy falls, as 16,384 words, or matrices of side 64, move from a square with
one word on each processor to smaller squares. The FFT starts from S = 2 in effect, since a
butterfly needs two words on a processor, and so falls short of √S by a constant factor.
"""
    yield heading("Problem", "Algorithm", *(f"S = {share}" for share in SHARES[1:]))
    yield row("", "√S", *(isqrt(share) for share in SHARES[1:]))
    for subject in SUBJECTS:
        if subject.bounds[0] and not subject.on_line:
            yield row(subject.problem, subject.name, *(f"{x:.1f}" for x in get_savings(subject)))


if __name__ == "__main__":
    write_page("bounds.md", describe_page)
