"""Runs random layers by random tilings on random machines: random_tilings.py FIRST END

grid-run fails unless the values are the sequential ones, every capacity holds, and the analysis
agrees with the simulation. The seeds are from FIRST up to but excluding END. The odd ones have
trees in place of pipelines.
"""

import json
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path

# For each input and then the output, the loops that each subscript sums.
FORMS = (
    ("ab bc", "ac"),
    ("b a+b", "a"),
    ("cd a+c,b+d", "ab"),
    ("ac b+c", "ab"),
    ("acd c,b+d", "ab"),
    ("ab", "ba"),
    ("abc", ""),
    ("a+b+c", "a"),
    ("a+b,c b", "ca"),
)


def split(operand):
    return operand.split(",") if "+" in operand else list(operand)


def make_program(rng):
    inputs, output = rng.choice(FORMS)
    loops = sorted(set(inputs + output) - set("+, "))
    extents = {loop: rng.choice((1, 2, 3, 4, 5, 7, 8, 12, 13)) for loop in loops}
    order = rng.sample(loops, len(loops))
    arguments, words = [], []
    for number, operand in enumerate([*inputs.split(), output]):
        shape, subscripts = "", []
        for dimension in split(operand):
            scales = {loop: rng.choice((1, 1, 1, 1, 2, 3, -1)) for loop in dimension.split("+")}
            reaches = [scale * (extents[loop] - 1) for loop, scale in scales.items()]
            shape += f"{sum(map(abs, reaches)) + 1}x"
            terms = [f"%{loop} * {scale}" for loop, scale in scales.items()]
            subscripts.append(" + ".join([*terms, str(-sum(min(r, 0) for r in reaches))]))
        arguments.append(f"%x{number}: memref<{shape}i32>")
        words.append(f"%x{number}[{', '.join(subscripts)}] : memref<{shape}i32>")
    last = len(words) - 1
    lines = [f"func.func @layer({', '.join(arguments)}) {{"]
    lines += [f"affine.for %{loop} = 0 to {extents[loop]} {{" for loop in order]
    lines += [f"%v{number} = affine.load {word}" for number, word in enumerate(words)]
    lines += [
        f"%product = arith.muli %v0, %v{last - 1} : i32",
        f"%sum = arith.addi %v{last}, %product : i32",
        f"affine.store %sum, {words[last]}",
        "}" * len(order) + " return }",
    ]
    return "\n".join(lines), extents


def ask_for_trees(program):
    command = "grid-opt", "--grid-normalize"
    normal = subprocess.check_output(command, input=program, text=True)
    return normal.replace("grid.nest {", "grid.nest via tree {")


def make_machine(rng):
    def store(name, **more):
        edges = rng.sample(["west", "north", "east", "south"], rng.randint(1, 2))
        bandwidth = rng.choice(("unlimited", 1, 3))
        return dict(name=name, price=rng.randrange(9), bandwidth=bandwidth, edges=edges, **more)

    inner = rng.choice(
        (
            [],
            [store("buffer")],
            [store("in", holds="inputs"), store("out", holds="outputs")],
            [store("in", holds="inputs")],
        )
    )
    grid = rng.choice(((1, 1), (1, 6), (5, 1), (4, 4), (6, 5), (8, 9)))
    machine = {
        "version": 1,
        "grid": "{}x{}".format(*grid),
        "links": rng.choice(("any", "neighbours")),
        "memory": 100000,
        "lanes": rng.choice((1, 1, 4)),
        "prices": {"hop": 2, "operation": 1, "local": 1},
        "stores": [store("dram"), *inner],
        "tiers": rng.choice(([], [{"name": "tile", "size": "2x2", "price": 5, "latency": 3}])),
    }
    return json.dumps(machine), grid, 1 + bool(inner)


def make_tiling(rng, extents, grid, levels):
    rest = dict(extents)

    def take(loop, most):
        factor = rng.randint(1, min(most, rest[loop]))
        rest[loop] = math.ceil(rest[loop] / factor)
        return factor

    def shuffled():
        return rng.sample(list(extents), len(extents))

    local = [f"{loop}:{take(loop, 4)}" for loop in shuffled()]
    space = []
    for axis, room in zip(("row", "col"), grid):
        for loop in shuffled()[:2]:
            factor = take(loop, room)
            room //= factor
            space.append(f"{loop}:{factor}@{axis}")
    groups = [space, local]
    for _ in range(levels - 1):
        groups.insert(0, [f"{loop}:{take(loop, 3)}" for loop in shuffled()])
    groups.insert(0, [f"{loop}:{rest[loop]}" for loop in shuffled()])
    return " | ".join(map(" ".join, groups))


def main():
    seeds, failed = range(int(sys.argv[1]), int(sys.argv[2])), 0
    for seed in seeds:
        rng = random.Random(seed)
        program, extents = make_program(rng)
        if seed % 2 == 1:
            program = ask_for_trees(program)
        machine, grid, levels = make_machine(rng)
        tiling = make_tiling(rng, extents, grid, levels)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "machine.yaml")
            path.write_text(machine)
            done = subprocess.run(
                ["grid-run", "-", f"--machine={path}", f"--mapping={tiling}"],
                input=program,
                capture_output=True,
                text=True,
            )
        if done.returncode != 0 or "bit for bit" not in done.stdout:
            failed += 1
            print(f"seed {seed}: {tiling}", machine, program, done.stderr[:600], sep="\n")
    print(f"{len(seeds)} tilings, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
