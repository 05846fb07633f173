"""An affine program as a tree that can be printed as MLIR, and pruned."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


def is_float(element: str) -> bool:
    return "f" in element


@dataclass(frozen=True)
class Index:
    """An affine expression of loop variables, and bounds on its value."""

    text: str
    low: int
    high: int

    @staticmethod
    def constant(value: int) -> Index:
        return Index(str(value), value, value)

    @property
    def span(self) -> int:
        return self.high - self.low + 1

    @property
    def factor(self) -> str:
        return f"({self.text})" if " " in self.text else self.text

    def __add__(self, other: Index | int) -> Index:
        if isinstance(other, Index):
            text = f"{self.text} + {other.text}"
            return Index(text, self.low + other.low, self.high + other.high)
        text = f"{self.text} {'+-'[other < 0]} {abs(other)}" if other else self.text
        return Index(text, self.low + other, self.high + other)

    def __sub__(self, other: Index) -> Index:
        text = f"{self.text} - {other.factor}"
        return Index(text, self.low - other.high, self.high - other.low)

    def __neg__(self) -> Index:
        return Index(f"-{self.factor}", -self.high, -self.low)

    def __mul__(self, k: int) -> Index:
        return Index(f"{self.factor} * {k}", self.low * k, self.high * k)

    def __floordiv__(self, k: int) -> Index:
        return Index(f"{self.factor} floordiv {k}", self.low // k, self.high // k)

    def __mod__(self, k: int) -> Index:
        return Index(f"{self.factor} mod {k}", 0, k - 1)


def applied(template: str, texts: list[str]) -> str:
    """A map or a set over the loop variables in `texts`, with its operands."""
    body = ", ".join(texts)
    variables = list(dict.fromkeys(re.findall(r"%\w+", body)))
    body = re.sub(r"%\w+", lambda name: f"d{variables.index(name[0])}", body)
    dims = ", ".join(f"d{k}" for k in range(len(variables)))
    return f"{template.format(dims, body)}({', '.join(variables)})"


def as_map(indices: list[Index]) -> str:
    return applied("affine_map<({}) -> ({})>", [index.text for index in indices])


@dataclass(frozen=True)
class Array:
    name: str
    shape: tuple[int, ...]
    element: str
    layout: str = ""

    @property
    def type(self) -> str:
        extents = "".join(f"{extent}x" for extent in self.shape)
        return f"memref<{extents}{self.element}{self.layout}>"


@dataclass(frozen=True)
class Access:
    array: Array
    subscripts: tuple[Index, ...]

    def __post_init__(self) -> None:
        for index, extent in zip(self.subscripts, self.array.shape, strict=True):
            assert 0 <= index.low and index.high < extent, self

    def __str__(self) -> str:
        subscripts = ", ".join(index.text for index in self.subscripts)
        return f"{self.array.name}[{subscripts}] : {self.array.type}"


class Printer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.hoisted: list[str] = []
        self.depth = 1
        self.values = 0

    def line(self, text: str) -> None:
        self.lines.append("  " * self.depth + text)

    def fresh(self) -> str:
        self.values += 1
        return f"%{self.values}"

    def define(self, text: str) -> str:
        name = self.fresh()
        self.line(f"{name} = {text}")
        return name

    @contextmanager
    def region(self, opening: str) -> Iterator[None]:
        self.line(opening + " {")
        self.depth += 1
        yield
        self.depth -= 1
        self.line("}")

    def emit(self, nodes: list[Node]) -> None:
        for node in nodes:
            node.emit(self)


class Node:
    """A statement or an expression. `emit` returns an expression's SSA value.

    The program stays valid when a member of a `body` or an `otherwise` is
    dropped, or when a member of `operands` gives way to one of its own
    operands of the same `element` type. Nothing else may be pruned.
    """

    def emit(self, out: Printer) -> str | None:
        raise NotImplementedError


def mentions(nodes: list[Node], name: str) -> bool:
    return re.search(re.escape(name) + r"\b", repr(nodes)) is not None


@dataclass
class Scalar(Node):
    name: str
    element: str

    def emit(self, out: Printer) -> str:
        return self.name


@dataclass
class Op(Node):
    """`template` has a place for each operand."""

    template: str
    element: str
    operands: list[Node] = field(default_factory=list)

    def emit(self, out: Printer) -> str:
        values = [operand.emit(out) for operand in self.operands]
        return out.define(self.template.format(*values))


@dataclass
class Range:
    variable: str
    lowers: list[Index]
    uppers: list[Index]
    step: int = 1

    @property
    def index(self) -> Index:
        low = max(bound.low for bound in self.lowers)
        return Index(self.variable, low, min(b.high for b in self.uppers) - 1)

    def __str__(self) -> str:
        def bound(keyword: str, indices: list[Index]) -> str:
            if len(indices) > 1:
                return f"{keyword} {as_map(indices)}"
            return as_map(indices) if "%" in indices[0].text else indices[0].text

        step = f" step {self.step}" if self.step > 1 else ""
        lower, upper = bound("max", self.lowers), bound("min", self.uppers)
        return f"affine.for {self.variable} = {lower} to {upper}{step}"


@dataclass
class Fold(Node):
    """A loop that carries a value from `operands[0]` through `operands[1]`.

    With `record`, each value is also stored, which makes it a scan.
    """

    range: Range
    carried: Scalar
    operands: list[Node]
    record: Access | None = None

    @property
    def element(self) -> str:
        return self.carried.element

    def emit(self, out: Printer) -> str:
        first, result = self.operands[0].emit(out), out.fresh()
        carried = f"iter_args({self.carried.name} = {first}) -> ({self.element})"
        with out.region(f"{result} = {self.range} {carried}"):
            value = self.operands[1].emit(out)
            if self.record:
                out.line(f"affine.store {value}, {self.record}")
            out.line(f"affine.yield {value} : {self.element}")
        return result


@dataclass
class ParallelReduce(Node):
    variable: str
    extent: int
    kind: str
    element: str
    operands: list[Node]

    def emit(self, out: Printer) -> str:
        result = out.fresh()
        loop = f"affine.parallel ({self.variable}) = (0) to ({self.extent})"
        with out.region(f'{result} = {loop} reduce ("{self.kind}") -> {self.element}'):
            out.line(f"affine.yield {self.operands[0].emit(out)} : {self.element}")
        return result


@dataclass
class Store(Node):
    access: Access
    operands: list[Node]

    def emit(self, out: Printer) -> None:
        out.line(f"affine.store {self.operands[0].emit(out)}, {self.access}")


@dataclass
class Loop(Node):
    range: Range
    body: list[Node]

    def emit(self, out: Printer) -> None:
        with out.region(str(self.range)):
            out.emit(self.body)


@dataclass
class Guard(Node):
    constraints: list[str]
    body: list[Node]
    otherwise: list[Node]

    def emit(self, out: Printer) -> None:
        condition = applied("affine_set<({}) : ({})>", self.constraints)
        with out.region(f"affine.if {condition}"):
            out.emit(self.body)
        if self.otherwise:
            out.lines.pop()
            with out.region("} else"):
                out.emit(self.otherwise)


@dataclass
class Let(Node):
    """An SSA value that later statements share."""

    scalar: Scalar
    operands: list[Node]
    body: list[Node]

    def emit(self, out: Printer) -> None:
        if not mentions(self.body, self.scalar.name):
            out.emit(self.body)
            return
        value, start = self.operands[0].emit(out), len(out.lines)
        out.emit(self.body)
        name = re.compile(re.escape(self.scalar.name) + r"\b")
        out.lines[start:] = [name.sub(value, line) for line in out.lines[start:]]


@dataclass
class Temporary(Node):
    """An array that `fill` writes whole before `body` uses it."""

    array: Array
    allocation: str
    hoisted: bool
    fill: Node
    body: list[Node]

    def declare(self, out: Printer) -> None:
        line = f"{self.array.name} = {self.allocation}() : {self.array.type}"
        if self.hoisted:
            out.hoisted.append("  " + line)
        else:
            out.line(line)
        self.fill.emit(out)

    def emit(self, out: Printer) -> None:
        if mentions(self.body, self.array.name):
            self.declare(out)
        out.emit(self.body)


@dataclass
class View(Node):
    """A subview of an argument. A size of 0 stands for a dimension dropped."""

    name: str
    source: Array
    offsets: tuple[int, ...]
    sizes: tuple[int, ...]
    steps: tuple[int, ...]
    body: list[Node] = field(default_factory=list)

    @property
    def array(self) -> Array:
        shape = self.source.shape
        strides = [math.prod(shape[k + 1 :]) for k in range(len(shape))]
        offset = sum(a * b for a, b in zip(self.offsets, strides))
        kept = [k for k, size in enumerate(self.sizes) if size]
        steps = [strides[k] * self.steps[k] for k in kept]
        layout = f", strided<{steps}, offset: {offset}>"
        sizes = tuple(self.sizes[k] for k in kept)
        return Array(self.name, sizes, self.source.element, layout)

    def emit(self, out: Printer) -> None:
        if mentions(self.body, self.name):
            sizes = [max(size, 1) for size in self.sizes]
            out.line(
                f"{self.name} = memref.subview {self.source.name}"
                f"{list(self.offsets)} {sizes} {list(self.steps)}"
                f" : {self.source.type} to {self.array.type}"
            )
        out.emit(self.body)


@dataclass
class Program(Node):
    """Returns its `operands`, and then the arrays of `returned`."""

    grid: str
    arguments: list[Array | Scalar]
    body: list[Node]
    operands: list[Node]
    returned: list[Temporary]

    def __str__(self) -> str:
        out = Printer()
        arrays = [temporary.array for temporary in self.returned]
        for temporary in self.returned:
            temporary.declare(out)
        out.emit(self.body)
        values = [value.emit(out) for value in self.operands]
        values += [array.name for array in arrays]
        types = [value.element for value in self.operands]
        types = ", ".join(types + [array.type for array in arrays])
        out.line(f"return {', '.join(values)} : {types}" if values else "return")
        arguments = ", ".join(
            f"{a.name}: {a.type if isinstance(a, Array) else a.element}"
            for a in self.arguments
        )
        results = f" -> ({types})" if values else ""
        head = f"func.func @random({arguments}){results} {{"
        return "\n".join([head, *out.hoisted, *out.lines, "}\n"])
