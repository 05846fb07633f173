"""Runs each kind of transfer on each route, and prints what that costs.

Usage: transfers.py SCRATCH. On a 4x6 grid, each processor of a box adds up some
words of A into its word of B. One transfer must bring it those words.
"""

import json
import subprocess
import sys
from pathlib import Path

# The op, its constraints, the rows and columns that add, and their words for k < 4.
CASES = [
    ("broadcast", "r == 1, c == 2, r2 <= 2, 1 <= c2 <= 4", (0, 3, 1, 5), "1, 2"),
    ("all_gather", "r2 == r, c <= 3, c2 <= 3", (0, 4, 0, 4), "%r, %k"),
    ("gather", "c2 == c, r2 == 3", (3, 4, 0, 6), "%k, %c"),
    ("transpose", "r2 == c, c2 == r", (0, 4, 0, 4), "%c, %r"),
    ("redistribute", "r2 == 3 - r, c2 == 5 - c", (0, 4, 0, 6), "3 - %r, 5 - %c"),
    ("scatter", "r2 == r, c == 0, j == c2", (0, 4, 0, 6), "%r, %c"),
]
ARRAY = "memref<4x6xi32>"


def body(word):
    return f"""affine.for %k = 0 to 4 {{
      %a = affine.load %A[{word}] : {ARRAY}
      %b = affine.load %B[%r, %c] : {ARRAY}
      %sum = arith.addi %a, %b : i32
      affine.store %sum, %B[%r, %c] : {ARRAY}
    }}"""


def source(box, word):
    return f"""func.func @f(%A: {ARRAY}, %B: {ARRAY}) {{
      affine.for %r = {box[0]} to {box[1]} {{
        affine.for %c = {box[2]} to {box[3]} {{ {body(word)} }}
      }}
      return
    }}"""


def distributed(op, where, box, word, route):
    home, own = ("0", "i == r") if op == "scatter" else ("j", "i == r, j == c")
    return f"""grid.machine @chip {{version = 2, rows = 4, cols = 6}}
    func.func @f(%A: {ARRAY} {{grid.layout = #grid.layout<(i, j) -> (i, {home})>}},
                 %B: {ARRAY} {{grid.layout = #grid.layout<(i, j) -> (i, j)>}})
        attributes {{grid.machine = @chip}} {{
      grid.nest {{
        grid.exchange {{
          grid.{op} %A[i, j] from (r, c) to (r2, c2) {route} where ({own}, {where}) : {ARRAY}
        }}
        grid.parallel (%r, %c) = ({box[0]}, {box[2]}) to ({box[1]}, {box[3]}) {{ {body(word)} }}
      }}
      return
    }}"""


def run(text, *flags):
    command = ["grid-run", "-", "--json", f"--output-dir={sys.argv[1]}", *flags]
    done = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout)["simulation"], Path(sys.argv[1], "arg1.npy").read_bytes()


for op, where, box, word in CASES:
    expected = run(source(box, word), "--grid=1x1")[1]
    for route in "direct", "pipeline", "tree":
        figures, found = run(distributed(op, where, box, word, f"via {route}"))
        assert found == expected, f"{op} via {route} gives other values"
        print(f"{op} via {route}: energy {figures['energy']}, depth {figures['depth']}")
    _, found = run(distributed(op, where, box, word, ""), "--machine=systolic")
    assert found == expected, f"{op} gives other values on a systolic machine"
