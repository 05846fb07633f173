"""Checks that a --memory which a refusal names is enough: memory_advice.py FIRST END

Each seed from FIRST up to but excluding END gives a random program, a machine, a unit, and
a stage from which the program starts with too little memory.
"""

import json
import random
import re
import subprocess
import sys
from collections import Counter

from generate import generate

MAPPED = "--grid-normalize", "--grid-choose-mapping=grid={grid} machine={machine}"
MESSAGES = ("--grid-map=grid={grid} machine={machine}",)
# For each part that refuses: the machine, and the passes that run beforehand.
REFUSERS = {
    "mapper": ("spatial", ()),
    "systolic mapper": ("systolic", ()),
    "lowering": ("spatial", MAPPED),
    "analysis": ("spatial", MESSAGES),
    "tiling search": ("scratchpad", ()),
}


def invoke(text, *command):
    return subprocess.run(
        [*command, "-"], input=text, capture_output=True, text=True, check=False
    )


def check(seed, refuser):
    """Whether there was a refusal to follow."""
    draw = random.Random(seed)
    program = generate(seed, 4)
    machine, passes = REFUSERS[refuser]
    text = str(program)
    if passes:
        flags = [each.format(grid=program.grid, machine=machine) for each in passes]
        compiled = invoke(text, "grid-opt", *flags)
        assert compiled.returncode == 0, (seed, compiled.stderr)
        text = compiled.stdout
    run = "grid-run", "--json", f"--grid={program.grid}", f"--machine={machine}"
    unit = draw.choice(["", "B"])
    first = invoke(text, *run, f"--memory={draw.randint(1, 8)}{unit}")
    if first.returncode == 0:
        return False
    advice = re.search(rf"--memory=(\d+){unit}\b", first.stderr)
    assert advice, (seed, first.stderr)
    second = invoke(text, *run, advice[0])
    assert second.returncode == 0, (seed, advice[0], second.stderr)
    report = json.loads(second.stdout)
    figures = report["simulation"]
    assert figures["peak_bytes" if unit else "peak_memory"] <= int(advice[1]), seed
    assert figures["peak_memory"] <= report["memory"], seed
    return True


followed = Counter()
for number in range(int(sys.argv[1]), int(sys.argv[2])):
    name = list(REFUSERS)[number % len(REFUSERS)]
    followed[name] += check(number, name)
for name in REFUSERS:
    print(f"{name}: {followed[name]} followed")
