"""Draws an affine program and a grid from a seed.

Every subscript carries bounds on its value and is fitted to its extent, so no
access is out of bounds. A temporary comes into scope only once it is written
whole. No operation has undefined behaviour on any data.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from dice import Dice
from program import (
    Access,
    Array,
    Fold,
    Guard,
    Index,
    Let,
    Loop,
    Node,
    Op,
    ParallelReduce,
    Program,
    Range,
    Scalar,
    Store,
    Temporary,
    View,
    as_map,
    is_float,
)

SIZES = (1, 2, 3, 4, 5, 5, 6, 7, 7, 8, 9, 11, 12, 13, 17)
LONG_SIZES = (23, 32, 37, 61)
ELEMENTS = dict(f64=8, f32=4, f16=1, bf16=1, i32=8, i64=3, i16=1, i8=1)
FLOAT_OPS = {"addf": 6, "subf": 4, "mulf": 3, "maximumf": 1, "minimumf": 1}
INTEGER_OPS = {"addi": 6, "subi": 4, "muli": 3, "xori": 2, "maxsi": 1, "minsi": 1}
FLOAT_FOLDS = {"addf": 5, "maximumf": 1, "minimumf": 1, "subf": 1}
INTEGER_FOLDS = {"addi": 6, "maxsi": 1, "minsi": 1, "xori": 1, "muli": 1, "subi": 1}
MAX_DEPTH = 4


@dataclass(frozen=True)
class Scope:
    """What a statement may use. Time loops add to `depth` but give no index."""

    arrays: tuple[Array, ...]
    scalars: tuple[Scalar, ...]
    indices: tuple[Index, ...] = ()
    depth: int = 0

    def within(self, *indices: Index) -> Scope:
        return replace(self, indices=self.indices + indices, depth=self.depth + 1)

    def with_array(self, array: Array) -> Scope:
        # Twice, so that the newest array is the likeliest to be used.
        return replace(self, arrays=(*self.arrays, array, array))


def load(access: Access) -> Op:
    return Op(f"affine.load {access}", access.array.element)


def binary(name: str, left: Node, right: Node) -> Op:
    element = left.element
    return Op(f"arith.{name} {{}}, {{}} : {element}", element, [left, right])


def cast(value: Node, element: str) -> Node:
    """Any conversion but that of a float to an integer."""
    source = value.element
    if source == element:
        return value
    if {source, element} == {"f16", "bf16"}:
        return cast(cast(value, "f32"), element)
    wider = int(element.lstrip("bfi")) > int(source.lstrip("bfi"))
    if is_float(source):
        name = "extf" if wider else "truncf"
    else:
        name = "sitofp" if is_float(element) else "extsi" if wider else "trunci"
    return Op(f"arith.{name} {{}} : {source} to {element}", element, [value])


class Generator(Dice):
    def __init__(self, seed: int, size: int) -> None:
        super().__init__(seed)
        self.names, self.size = 0, size
        self.sizes = [self.pick(SIZES) for _ in range(self.between(1, 3))]
        self.max_rank = self.weighted({1: 2, 2: 6, 3: 2})
        self.max_depth = MAX_DEPTH
        if self.max_rank == 1 and self.chance(0.6):
            self.sizes[0], self.max_depth = self.pick(LONG_SIZES), 2
        self.elements = [self.weighted(ELEMENTS) for _ in range(1 + self.chance(0.25))]
        # Plain programs are those that the mapper can spread furthest.
        self.oddness = self.pick((0.0, 0.0, 0.05, 0.15, 0.4))

    def odd(self) -> bool:
        return self.chance(self.oddness)

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"%{prefix}{self.names}"

    def array(self, prefix: str, rank: int) -> Array:
        shape = [self.pick(self.sizes) + self.pick((0, 0, 1, 2)) for _ in range(rank)]
        return Array(self.name(prefix), tuple(shape), self.pick(self.elements))

    def view(self, source: Array) -> View:
        dims = []
        for extent in source.shape:
            offset, step = self.between(0, min(2, extent - 1)), 1 + self.chance(0.2)
            most = (extent - 1 - offset) // step + 1
            dims.append([offset, max(1, most - self.between(0, 1)), step])
        if len(dims) > 1 and min(size for _, size, _ in dims) > 1 and self.chance(0.3):
            self.pick(dims)[1] = 0
        return View(self.name("view"), source, *zip(*dims))

    def subscript(self, index: Index, extent: int, scope: Scope) -> Index:
        """Varies `index`, and then makes it fit."""
        if self.odd():
            other, k = self.pick(scope.indices), self.between(2, 4)
            forms = [index + other, index - other, -index, index * 2, index // k]
            index = self.pick([*forms, index % k, (index + k) % extent])
        if index.span > extent:
            if self.chance(0.5):
                return (index + self.between(0, 2)) % extent
            index = (index + -index.low) // -(-index.span // extent)
        shift = self.pick((0, 0, 0, -1, 1, -2, 2))
        return index + min(max(shift, -index.low), extent - 1 - index.high)

    def access(self, scope: Scope, array: Array | None = None) -> Access:
        if array is None:
            # Of two arrays, the one whose rank is nearer the depth of the nest.
            pair = self.pick(scope.arrays), self.pick(scope.arrays)
            array = min(pair, key=lambda a: abs(len(a.shape) - len(scope.indices)))
        unused, subscripts = list(scope.indices), []
        for extent in array.shape:
            fitting = [index for index in unused if index.span <= extent]
            if not fitting and scope.indices and self.chance(1.5 * self.oddness):
                fitting = scope.indices
            if not fitting or self.chance(0.04):
                subscripts.append(Index.constant(self.between(0, extent - 1)))
                continue
            index = fitting[0] if self.chance(0.6) else self.pick(fitting)
            unused = [other for other in unused if other != index]
            subscripts.append(self.subscript(index, extent, scope))
        return Access(array, tuple(subscripts))

    def neighbour(self, access: Access) -> Access:
        """The same array a step or two away, as in a stencil or a recurrence."""
        subscripts = []
        for index, extent in zip(access.subscripts, access.array.shape):
            shift = self.pick((-1, -1, 0, 1, -2))
            shift = min(max(shift, -index.low), extent - 1 - index.high)
            subscripts.append(index + shift)
        return Access(access.array, tuple(subscripts))

    def constant(self, element: str) -> Op:
        values = (0.25, 0.5, -0.75, 1.0, 1.5) if is_float(element) else (1, 2, 3, -5)
        return Op(f"arith.constant {self.pick(values)} : {element}", element)

    def leaf(self, element: str, scope: Scope) -> Node:
        kind = self.weighted({"load": 14, "constant": 2, "scalar": 3, "index": 1})
        if kind == "constant":
            return self.constant(element)
        if kind == "scalar" and scope.scalars:
            return self.convert(self.pick(scope.scalars), element)
        if kind == "index" and scope.indices:
            index = Op(f"affine.apply {as_map([self.pick(scope.indices)])}", "index")
            value = Op("arith.index_cast {} : index to i32", "i32", [index])
            return cast(value, element)
        return self.convert(load(self.access(scope)), element)

    def convert(self, value: Node, element: str) -> Node:
        if is_float(value.element) and not is_float(element):
            # A cast of a float that is out of range would be poison.
            return self.select(value, self.constant(value.element), element, None)
        return cast(value, element)

    def select(self, a: Node, b: Node, element: str, scope: Scope | None) -> Op:
        compare = "cmpf olt" if is_float(a.element) else "cmpi slt"
        condition = Op(f"arith.{compare}, {{}}, {{}} : {a.element}", "i1", [a, b])
        values = [
            self.leaf(element, scope) if scope else self.constant(element)
            for _ in range(2)
        ]
        template = f"arith.select {{}}, {{}}, {{}} : {element}"
        return Op(template, element, [condition, *values])

    def expression(self, element: str, scope: Scope, size: int = 2) -> Node:
        if size == 0 or self.chance(0.25):
            return self.leaf(element, scope)
        left, right = (self.expression(element, scope, size - 1) for _ in range(2))
        if self.chance(0.06):
            return self.select(left, right, element, scope)
        if is_float(element) and self.chance(0.06):
            magnitude = Op(f"math.absf {{}} : {element}", element, [right])
            return binary(
                "addf", left, Op(f"math.sqrt {{}} : {element}", element, [magnitude])
            )
        name = self.weighted(FLOAT_OPS if is_float(element) else INTEGER_OPS)
        return binary(name, left, right)

    def accumulate(self, so_far: Node, scope: Scope) -> Op:
        element = so_far.element
        name = self.weighted(FLOAT_FOLDS if is_float(element) else INTEGER_FOLDS)
        operands = [so_far, self.expression(element, scope, 1)]
        return binary(name, *(operands[::-1] if self.chance(0.3) else operands))

    def range(self, scope: Scope) -> tuple[Range, Scope]:
        size = self.pick(self.sizes)
        margin = size > 2 and self.chance(0.35)
        first, end = Index.constant(int(margin)), Index.constant(size)
        loop = Range(self.name("i"), [first], [end])
        if scope.indices and self.chance(0.1 + self.oddness):
            outer, width = self.pick(scope.indices), self.between(1, 3)
            shapes = [
                ([first], [outer + self.between(0, 1)]),
                ([outer + self.between(0, 1)], [end]),
                ([first, outer + -width], [end, outer + width]),
                ([first], [end, outer * 2 + 1]),
                ([outer // 2], [end]),
            ]
            shaped = Range(loop.variable, *self.pick(shapes))
            loop = shaped if 0 < shaped.index.span <= max(self.sizes) else loop
        if self.odd() and self.chance(0.5):
            loop.step = self.between(2, 3)
        index = loop.index
        if self.chance(0.05 + self.oddness / 3):
            # Front ends count downward by negating the subscript.
            index = -index + (index.low + index.high)
        return loop, scope.within(index)

    def fold(self, element: str, scope: Scope) -> Node:
        if self.chance(0.15):
            variable, extent = self.name("i"), self.pick(self.sizes)
            term = self.expression(
                element, scope.within(Index(variable, 0, extent - 1)), 1
            )
            kinds = ("addf", "maximumf") if is_float(element) else ("addi", "muli")
            return ParallelReduce(variable, extent, self.pick(kinds), element, [term])
        loop, inner = self.range(scope)
        carried = Scalar(self.name("carried"), element)
        first = self.leaf(element, scope)
        fold = Fold(loop, carried, [first, self.accumulate(carried, inner)])
        arrays = [array for array in scope.arrays if array.element == element]
        if arrays and self.chance(0.3):
            fold.record = self.access(inner, self.pick(arrays))
        return fold

    def store(self, scope: Scope) -> Store:
        target = self.access(scope)
        element = target.array.element
        kind = self.weighted({"plain": 5, "update": 3, "recurrence": 2, "fold": 1})
        if kind == "update":
            value = self.accumulate(load(target), scope)
        elif kind == "recurrence":
            value = self.accumulate(load(self.neighbour(target)), scope)
            if self.chance(0.4):
                other = load(self.neighbour(target))
                value = binary("subf" if is_float(element) else "subi", value, other)
        elif kind == "fold" and scope.depth < self.max_depth:
            value = self.fold(element, scope)
        else:
            value = self.expression(element, scope)
        return Store(target, [value])

    def scan(self, scope: Scope) -> Node:
        """A first-order recurrence along the last dimension of an array."""
        row = self.access(scope)
        if not row.subscripts or row.array.shape[-1] < 2:
            return self.store(scope)
        extent = Index.constant(row.array.shape[-1])
        loop = Range(self.name("i"), [Index.constant(1)], [extent])
        before, target = (
            Access(row.array, (*row.subscripts[:-1], loop.index + shift))
            for shift in (-1, 0)
        )
        value = self.accumulate(load(before), scope.within(loop.index))
        return Loop(loop, [Store(target, [value])])

    def guard(self, scope: Scope) -> Guard:
        index, other = self.pick(scope.indices), self.pick(scope.indices)
        cut = self.between(index.low, index.high)
        inner = scope
        if self.chance(0.4):
            # Accesses under this guard are in bounds only because of it.
            constraints = [f"{(index + -cut).text} >= 0"]
            narrowed = [replace(i, low=cut) if i == index else i for i in scope.indices]
            inner = replace(scope, indices=tuple(narrowed))
        else:
            forms = [
                f"{(index + -cut).text} == 0",
                f"{(-index + cut).text} >= 0",
                f"{(index - other + self.between(-1, 1)).text} >= 0",
                f"{(index - other).text} == 0",
                f"{((index + other) % self.between(2, 3)).text} == 0",
            ]
            constraints = [self.pick(forms) for _ in range(1 + self.chance(0.25))]
        body = self.body(inner)
        return Guard(constraints, body, self.body(scope) if self.chance(0.5) else [])

    def temporary(self, scope: Scope, rank: int) -> Temporary:
        array = self.array("tmp", rank)
        zero = Index.constant(0)
        loops = [
            Range(self.name("i"), [zero], [Index.constant(n)]) for n in array.shape
        ]
        indices = tuple(loop.index for loop in loops)
        value = self.expression(array.element, scope.within(*indices), 1)
        fill = Store(Access(array, indices), [value])
        for loop in reversed(loops):
            fill = Loop(loop, [fill])
        allocation = self.pick(("memref.alloc", "memref.alloca"))
        return Temporary(array, allocation, self.chance(0.6), fill, [])

    def scratch(self, scope: Scope) -> Temporary:
        room = min(self.max_depth - scope.depth, self.max_rank)
        temporary = self.temporary(
            scope, self.between(0, min(room, 2 - bool(scope.depth)))
        )
        inner = scope.with_array(temporary.array)
        target = self.access(scope)
        result = self.convert(
            load(self.access(scope, temporary.array)), target.array.element
        )
        temporary.body = [self.statement(inner), Store(target, [result])]
        return temporary

    def let(self, scope: Scope) -> Let:
        scalar = Scalar(self.name("shared"), self.pick(self.elements))
        deeper = scope.depth < self.max_depth and self.chance(0.4)
        value = (self.fold if deeper else self.expression)(scalar.element, scope)
        inner = replace(scope, scalars=(scalar,))
        target = self.access(scope)
        last = self.accumulate(self.convert(scalar, target.array.element), scope)
        return Let(scalar, [value], [self.statement(inner), Store(target, [last])])

    def loop(self, scope: Scope) -> Loop:
        loop, inner = self.range(scope)
        return Loop(loop, self.body(inner))

    def time_loop(self, scope: Scope) -> Loop:
        steps = Index.constant(self.between(2, 4))
        loop = Range(self.name("t"), [Index.constant(0)], [steps])
        nests = [self.loop(scope.within()) for _ in range(self.between(1, 2))]
        return Loop(loop, nests)

    def statement(self, scope: Scope) -> Node:
        room = scope.depth < self.max_depth
        shallow = len(scope.indices) < self.max_rank
        weights = {
            self.store: 2 if shallow else 24,
            self.loop: room * (20 if shallow else 3),
            self.time_loop: 5 * (scope.depth == 0),
            self.scan: 2 * (room and shallow),
            self.guard: round(10 * self.oddness + 1) * bool(scope.indices),
            self.scratch: 2,
            self.let: 1,
        }
        # The count of names doubles as a bound on the program's size.
        if self.names > self.size or self.chance(0.02):
            return self.store(scope)
        self.names += 1
        return self.weighted(weights)(scope)

    def body(self, scope: Scope) -> list[Node]:
        count = self.weighted({1: 7, 2: 2, 3: 1})
        return [self.statement(scope) for _ in range(count)]

    def program(self) -> Program:
        grid = f"{self.between(1, 6)}x{self.between(1, 6)}"
        arrays = [self.array("A", self.max_rank)]
        for _ in range(self.between(1, 3)):
            rank = self.max_rank if self.chance(0.5) else self.between(0, self.max_rank)
            arrays.append(self.array("A", rank))
        scalars = [Scalar(self.name("s"), self.pick(self.elements))] * self.chance(0.4)
        scope = Scope(tuple(arrays), tuple(scalars))
        program = Program(grid, [*scalars, *arrays], [], [], [])

        if self.chance(0.15):
            returned = self.temporary(scope, self.between(1, self.max_rank))
            program.returned.append(replace(returned, allocation="memref.alloc"))
            scope = scope.with_array(returned.array)
        if self.chance(0.2):
            program.operands.append(self.fold(self.pick(self.elements), scope))
        body = program.body
        while self.chance(0.2):
            view = self.view(self.pick([array for array in arrays if array.shape]))
            body.append(view)
            body, scope = view.body, scope.with_array(view.array)
        body += [
            self.statement(scope)
            for _ in range(self.weighted({1: 3, 2: 4, 3: 2, 4: 1}))
        ]
        return program


def generate(seed: int, size: int) -> Program:
    return Generator(seed, size).program()
