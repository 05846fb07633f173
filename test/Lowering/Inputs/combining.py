"""Prints every reduction and scan on one shape: combining.py SHAPE PLACE ROUTE...

SHAPE is as in 3x5x2, and PLACE as in "(d0 + 1, d1)" or "zorder(d0)". Each op
has an array of its own.
"""

import itertools
import sys

SUM = "%c = arith.addi %a, %b : i32"
# b + a for an even b, and b - a for an odd one: associative, but the order of
# the operands matters.
REFLECT = """%odd = arith.trunci %b : i32 to i1
    %sum = arith.addi %b, %a : i32
    %difference = arith.subi %b, %a : i32
    %c = arith.select %odd, %difference, %sum : i32"""


def main(shape, place, *routes):
    array = f"memref<{shape}xi32>"
    dims = ", ".join(f"d{k}" for k in range(shape.count("x") + 1))
    layout = f"{{grid.layout = #grid.layout<({dims}) -> {place}>}}"
    lines = [""] if "zorder" in place else ["", "over row", "over col"]
    cases = list(
        itertools.product(
            ["reduce", "all_reduce", "scan"], lines, routes, [SUM, REFLECT]
        )
    )
    arguments = ", ".join(f"%x{k}: {array} {layout}" for k in range(len(cases)))
    print(f"func.func @all({arguments}) {{")
    for k, (op, line, route, combiner) in enumerate(cases):
        via = "" if route == "default" else f"via {route}"
        print(f"  grid.{op} %x{k} {line} {via} : {array} {{")
        print(f"  ^bb0(%a: i32, %b: i32):\n    {combiner}")
        print("    grid.yield %c : i32\n  }")
    print("  return\n}")


main(*sys.argv[1:])
