#!/usr/bin/env python3
"""Prints the least energy and steps of a kernel's plain block placement on 8x8.

Another placement may do better, so these floors are a yardstick and no lower bound.
"""

from __future__ import annotations

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

from nests import Access, Kernel, Statement, read_kernel

SIDE = 8

# Where a statement may run: at the home of the first of its words that scores highest.
HOST_SCORES: tuple[Callable[[Access], tuple[int, ...]], ...] = (
    lambda word: (word.rank > 0,),
    lambda word: (word.rank,),
    lambda word: (word.rank, word.depth),
)


@dataclass(frozen=True, order=True)
class Floors:
    energy: int
    steps: int


@dataclass(slots=True)
class Value:
    """What a word holds. Processors go by their row-major numbers."""

    producer: int
    # A bit for the producer and for each user.
    processors: int
    ready: int


@cache
def get_tree_floor(processors: int) -> int:
    """A tree spans the box around its processors, and has a link for each but one."""
    points = [divmod(number, SIDE) for number in range(SIDE**2) if processors >> number & 1]
    half_perimeter: int = sum(max(axis) - min(axis) for axis in zip(*points))
    return max(half_perimeter, len(points) - 1)


def list_homes(shape: Sequence[int], on_snake: bool) -> list[int]:
    """For each word in row-major order. The two longest dimensions are cut into blocks."""
    if not shape:
        return []
    if on_snake:
        points = (divmod(word * SIDE**2 // shape[0], SIDE) for word in range(shape[0]))
        return [row * SIDE + (SIDE - 1 - col if row % 2 else col) for row, col in points]
    longest = sorted(range(len(shape)), key=lambda dimension: shape[dimension])[-2:]
    down, across = min(longest), max(longest)
    return [
        word[down] * SIDE // shape[down] * SIDE + word[across] * SIDE // shape[across]
        for word in product(*map(range, shape))
    ]


class Placement:
    """Follows each value from its producer to its users."""

    def __init__(self, kernel: Kernel, hosts: dict[Statement, Access]) -> None:
        self.kernel, self.hosts = kernel, hosts
        on_snake = all(len(kernel.shapes[name]) == 1 for name in kernel.arguments)
        self.homes = {name: list_homes(shape, on_snake) for name, shape in kernel.shapes.items()}
        # A word that holds a literal has no entry.
        self.values: dict[str, dict[int, Value]] = defaultdict(dict)
        for name in kernel.arguments:
            self.values[name] = {
                word: Value(home, 1 << home, 0) for word, home in enumerate(self.homes[name])
            }
        self.loads: Counter[int] = Counter()
        self.energy = self.critical_path = 0

    def execute(self, statement: Statement, loops: Sequence[int]) -> None:
        host, target = self.hosts[statement], statement.write
        processor = self.homes[host.array][host.locate(*loops)] if host.rank else None
        ready = 0
        for read, latency in statement.reads:
            value = self.values[read.array].get(read.locate(*loops))
            if value is not None:
                processor = value.producer if processor is None else processor
                value.processors |= 1 << processor
            ready = max(ready, latency + (value.ready if value else 0))
        words, word = self.values[target.array], target.locate(*loops)
        if old := words.pop(word, None):
            self.energy += get_tree_floor(old.processors)
        if statement.reads and processor is not None:
            words[word] = Value(processor, 1 << processor, ready)
            self.loads[processor] += statement.operations
            self.critical_path = max(self.critical_path, ready)

    def measure(self) -> Floors:
        self.kernel.run(self.execute)
        for name, words in self.values.items():
            for word, value in words.items():
                home = 1 << self.homes[name][word] if name in self.kernel.arguments else 0
                self.energy += get_tree_floor(value.processors | home)
        return Floors(self.energy, max(1, self.critical_path, *self.loads.values()))


def get_floors(source: str) -> Floors:
    """Those of the choice of hosts that needs least energy."""
    kernel = read_kernel(source)
    choices = dict.fromkeys(
        tuple(max(statement.list_words(), key=score) for statement in kernel.statements)
        for score in HOST_SCORES
    )
    floors = (Placement(kernel, dict(zip(kernel.statements, hosts))).measure() for hosts in choices)
    return min(floors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", type=Path, nargs="+", help="files of plain affine loops")
    print("kernel,energy,steps")
    for path in parser.parse_args().kernels:
        try:
            floors = get_floors(path.read_text())
        except (OSError, ValueError) as error:
            parser.exit(1, f"{path}: error: {error}\n")
        print(path.stem, floors.energy, floors.steps, sep=",", flush=True)


if __name__ == "__main__":
    main()
