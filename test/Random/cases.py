"""Draws what a seed stands for: a program, a machine, and how to search."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from dice import Dice
from generate import generate
from graphs import Graph, generate_graph
from program import Program

MACHINES = {
    "spatial": 18,
    "systolic": 3,
    "eyeriss": 4,
    "scratchpad": 2,
    "gemmini": 2,
    "simba": 1,
    "nvdla": 1,
    "ai-engine": 1,
    "small-buffer.yaml": 3,
    "three-stores.yaml": 2,
    "torus.yaml": 3,
    "copies.yaml": 3,
    "wse-2": 2,
    "cgra": 1,
}
SEARCHES = "pruned", "random", "annealing", "genetic", "ilp", "exhaustive"
OBJECTIVES = "energy", "steps", "depth", "wire-depth"
# The search seldom chooses these by itself.
CLAUSES = {"": 17, "via homes": 1, "via tree": 2}


@dataclass
class Case:
    program: Program | Graph
    # As --grid-map takes them. Each is also a flag of grid-run.
    options: list[str]
    compares_threads: bool
    # What each `grid.nest` says once the program is normalised, such as `via tree`.
    clause: str = ""

    @property
    def flags(self) -> list[str]:
        return [f"--{option}" for option in self.options]

    def __str__(self) -> str:
        edit = f"// Normalise this, and write `grid.nest {self.clause}`.\n" if self.clause else ""
        return f"// {' '.join(self.flags)}\n{edit}{self.program}"


def draw_options(dice: Dice) -> list[str]:
    machine = dice.weighted(MACHINES)
    if machine.endswith(".yaml"):
        machine = os.path.relpath(Path(__file__).with_name("Inputs") / machine)
    options = [f"machine={machine}"]
    if dice.chance(0.25):
        options += [f"search={dice.pick(SEARCHES)}", f"seed={dice.between(0, 999)}"]
        # The default budget of the exhaustive search is for minutes.
        if "search=exhaustive" in options or dice.chance(0.6):
            options.append(f"budget={dice.pick((1, 7, 60, 500))}")
    if dice.chance(0.1):
        options.append(f"objective={dice.pick(OBJECTIVES)}")
    if dice.chance(0.04):
        options.append("pareto")
    # Most programs are so small that they would otherwise run on the processors.
    if dice.chance(0.5):
        options.append(f"keep={dice.weighted({'stores': 4, 'nowhere': 1})}")
    return options


def draw_case(seed: int, size: int, kind: str | None, options: list[str] | None) -> Case:
    """The kind of program and the options are drawn too, unless they are given."""
    dice = Dice(f"case {seed}")
    drawn_kind = dice.weighted({"affine": 3, "graph": 2})
    compares_threads = dice.chance(0.1)
    grid = f"{dice.between(1, 6)}x{dice.between(1, 6)}"
    if (kind or drawn_kind) == "graph":
        program = generate_graph(seed, size)
    else:
        program = generate(seed, size)
        grid = program.grid
    if options is None:
        options = draw_options(dice)
    if "machine=single-core" not in options:
        options = [f"grid={grid}", *options]
    clause = Dice(f"clause {seed}").weighted(CLAUSES)
    return Case(program, options, compares_threads, clause)
