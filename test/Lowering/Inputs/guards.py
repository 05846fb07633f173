"""Lists the dead guards of the message program on standard input.

It runs the loops, rounds and index computations, and nothing else. A guard is dead if it
always or never holds.
"""

import itertools
import re
import sys
from collections import defaultdict

APPLIED = re.compile(r"affine_(?:map|set)<\(([^)]*)\) (?:->|:) \((.*?)\)>\(([^)]*)\)")
OPERATORS = {"floordiv": "//", "mod": "%"}


def parse(lines):
    """The ops up to the end of a block, each as its line's number, its text and its body."""
    block = []
    for number, line in lines:
        if line == "} else {":
            block.append((number, "else", parse(lines)))
        if line.startswith("}"):
            break
        block.append((number, line, parse(lines) if line.endswith("{") else []))
    return block


def evaluate(text, values):
    """The results of a map or set on its operands, or of a list of numbers and names."""
    def look_up(words):
        return [values[w] if w[0] == "%" else int(w) for w in words.split(", ") if w]

    if not (applied := APPLIED.search(text)):
        return look_up(text)
    dims, results, operands = applied.groups()
    results = re.sub(r"(\([^()]*\)|\w+) ceildiv (\d+)", r"(-(-\1 // \2))", results)
    results = re.sub("|".join(OPERATORS), lambda word: OPERATORS[word[0]], results)
    return eval(f"[{results}]", dict(zip(dims.split(", "), look_up(operands))))


def run(block, values, outcomes):
    for number, line, body in block:
        if index := re.match(r"(%\w+) = affine\.(apply|min|max)", line):
            values[index[1]] = (max if index[2] == "max" else min)(evaluate(line, values))
        elif loop := re.match(r"affine.for (%\w+) = (.*) to (.*) {", line):
            lower, upper = (evaluate(bound, values) for bound in loop.groups()[1:])
            for values[loop[1]] in range(max(lower), min(upper)):
                run(body, values, outcomes)
        elif box := re.match(r"grid.round \((.*)\) = \((.*)\) to \((.*)\) label", line):
            axes = map(range, evaluate(box[2], values), evaluate(box[3], values))
            for processor in itertools.product(*axes):
                values.update(zip(box[1].split(", "), processor))
                run(body, values, outcomes)
        elif "affine.if" in line:
            holds = all(evaluate(line, values))
            outcomes[number].add(holds)
            branches = [op for op in body if (op[1] != "else") == holds]
            run(branches, values, outcomes)
        else:
            run(body, values, outcomes)


def main():
    lines = list(enumerate(map(str.strip, sys.stdin), 1))
    outcomes = defaultdict(set)
    run(parse(iter(lines)), {}, outcomes)
    guards = [(number, line) for number, line in lines if "affine.if" in line]
    dead = [(number, line) for number, line in guards if len(outcomes[number]) < 2]
    for number, line in dead:
        print(f"line {number} is dead: {line}")
    print(f"{len(dead)} of {len(guards)} guards are dead")


if __name__ == "__main__":
    main()
