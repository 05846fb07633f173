"""Reads a kernel of plain affine loops, an op on each line, and steps through its statements."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

# A function of the variables of the loops around an op.
Index = Callable[..., int]


@dataclass(frozen=True, eq=False)
class Access:
    array: str
    rank: int
    # The sum of the depths of the loops in its subscripts.
    depth: int
    # Gives the word's row-major number.
    locate: Index


@dataclass(frozen=True, eq=False)
class Statement:
    """A store, and all that its value is computed from."""

    write: Access
    # Each with the most operations between it and the store.
    reads: list[tuple[Access, int]]
    operations: int

    def list_words(self) -> list[Access]:
        return [self.write, *(read for read, _ in self.reads)]


@dataclass
class Loop:
    """A condition is a loop of one iteration or none."""

    lower: Index
    upper: Index
    body: list[Loop | Statement] = field(default_factory=list)


@dataclass
class Kernel:
    shapes: dict[str, list[int]] = field(default_factory=dict)
    arguments: list[str] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    body: list[Loop | Statement] = field(default_factory=list)

    def run(self, visit: Callable[[Statement, Sequence[int]], None]) -> None:
        def enter(body: list[Loop | Statement], loops: tuple[int, ...]) -> None:
            for item in body:
                if isinstance(item, Statement):
                    visit(item, loops)
                    continue
                for value in range(item.lower(*loops), item.upper(*loops)):
                    enter(item.body, (*loops, value))

        enter(self.body, ())


@dataclass
class Expression:
    latencies: dict[Access, int] = field(default_factory=dict)
    operations: set[str] = field(default_factory=set)


def get_shape(memref: str) -> list[int]:
    return [int(extent) for extent in memref.split("x")[:-1]]


def substitute(text: str) -> str:
    """The results of a map, or the constraints of a set, in terms of its operands."""
    match = re.fullmatch(r"affine_\w+<\((.*?)\) (?:->|:) \((.*)\)>\((.*)\)", text)
    if not match:
        return text
    operands = dict(zip(match[1].split(", "), match[3].split(", ")))
    return re.sub(r"[a-z]\w*", lambda name: operands.get(name[0], name[0]), match[2])


class Reader:
    def __init__(self) -> None:
        self.kernel = Kernel()
        self.bodies = [self.kernel.body]
        self.variables: list[str] = []
        self.expressions: dict[str, Expression] = {}

    def compile(self, text: str) -> Index:
        text = re.sub(r"%\w+", lambda name: f"_{self.variables.index(name[0])}", text)
        if not re.fullmatch(r"[-+*()_\d >=&]+", text):
            raise ValueError("expected sums of multiples of loop variables")
        parameters = ", ".join(f"_{depth}" for depth in range(len(self.variables)))
        index: Index = eval(f"lambda {parameters}: {text}")
        return index

    def read_access(self, array: str, subscripts: str) -> Access:
        shape, word = self.kernel.shapes[array], "0"
        for extent, subscript in zip(shape, subscripts.split(", ")):
            word = f"({word}) * {extent} + {subscript}"
        depth = sum(map(self.variables.index, re.findall(r"%\w+", subscripts)))
        return Access(array, len(shape), depth, self.compile(word))

    def open(self, variable: str, lower: str, upper: str) -> None:
        loop = Loop(self.compile(lower), self.compile(upper))
        self.bodies[-1].append(loop)
        self.bodies.append(loop.body)
        self.variables.append(variable)

    def add_operation(self, result: str, operands: str) -> None:
        whole = self.expressions[result] = Expression()
        for name in re.findall(r"%\w+", operands):
            part = self.expressions.get(name, Expression())
            for read, latency in part.latencies.items():
                whole.latencies[read] = max(whole.latencies.get(read, 0), latency + 1)
                whole.operations |= part.operations | {result}

    def add_statement(self, value: str, write: Access) -> None:
        stored = self.expressions.get(value, Expression())
        statement = Statement(write, list(stored.latencies.items()), len(stored.operations))
        self.kernel.statements.append(statement)
        self.bodies[-1].append(statement)

    def read(self, line: str) -> None:
        if line.startswith("func.func"):
            for name, memref in re.findall(r"(%\w+): memref<(\w+)>", line):
                self.kernel.shapes[name] = get_shape(memref)
                self.kernel.arguments.append(name)
        elif match := re.fullmatch(r"(%\w+) = memref\.alloca?\(\) : memref<(\w+)>", line):
            self.kernel.shapes[match[1]] = get_shape(match[2])
        elif match := re.fullmatch(r"affine\.for (%\w+) = (.*) to (.*) \{", line):
            self.open(match[1], substitute(match[2]), substitute(match[3]))
        elif match := re.fullmatch(r"affine\.if (.*) \{", line):
            constraints = substitute(match[1]).split(", ")
            self.open("", "0", " & ".join(f"({each})" for each in constraints))
        elif match := re.match(r"(%\w+) = affine\.load (%\w+)\[(.*)\]", line):
            self.expressions[match[1]] = Expression({self.read_access(match[2], match[3]): 0})
        elif match := re.match(r"affine\.store (%\w+), (%\w+)\[(.*)\]", line):
            self.add_statement(match[1], self.read_access(match[2], match[3]))
        elif match := re.match(r"(%\w+) = (?:arith|math)\.(.*)", line):
            self.add_operation(match[1], match[2])
        elif line == "}" and self.variables:
            self.bodies.pop()
            self.variables.pop()
        elif line not in ("", "}", "return"):
            raise ValueError("expected a loop, a condition, a load, a store or arithmetic")


def read_kernel(source: str) -> Kernel:
    """Raises ValueError at the first line that is not of this form."""
    reader = Reader()
    for number, line in enumerate(source.splitlines(), 1):
        try:
            reader.read(line.partition("//")[0].strip())
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from error
    return reader.kernel
