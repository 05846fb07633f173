"""Draws a graph of tensor ops from a seed, with the builder of the benchmarks' networks.

Each layer takes a tensor that exists, most often the newest. Its other operands are tensors
of the right shape that exist too, or else new arguments.
"""

from __future__ import annotations

import math
import sys
from pathlib import Path

from dice import Dice

sys.path.append(str(Path(__file__).resolve().parents[2] / "bench"))
import networks  # noqa: E402
from tensors import Graph, Tensor  # noqa: E402

SIZES = (1, 2, 3, 4, 4, 5, 6, 7, 8, 8, 9, 12, 13, 16)
ELEMENTS = dict(f32=6, f64=1, i32=3, i8=1)
FLOAT_OPS = {"addf": 5, "subf": 2, "mulf": 2, "maximumf": 1}
INTEGER_OPS = {"addi": 5, "subi": 2, "muli": 2, "maxsi": 1, "xori": 1}
MAX_RANK = 4
# Only layers that keep or reduce the size apply to a tensor with more words.
MAX_WORDS = 600


class GraphGenerator(Dice):
    def __init__(self, seed: int) -> None:
        super().__init__(f"graph {seed}")
        self.net = Graph("random", self.weighted(ELEMENTS))
        self.is_float = "f" in self.net.element
        self.sizes = [self.pick(SIZES) for _ in range(self.between(1, 3))]
        self.values: list[Tensor] = []

    def extent(self) -> int:
        return self.pick(self.sizes)

    def dimension(self, x: Tensor) -> int:
        return self.between(0, x.rank - 1)

    def some_dimensions(self, x: Tensor) -> list[int]:
        """Fewer than all."""
        return sorted(self.shuffled(range(x.rank))[: self.between(0, x.rank - 1)])

    def arithmetic(self) -> str:
        return self.weighted(FLOAT_OPS if self.is_float else INTEGER_OPS)

    def operand(self, *shape: int) -> Tensor:
        fitting = [value for value in self.values if value.shape == shape]
        if fitting and self.chance(0.6):
            return self.pick(fitting)
        self.values.append(self.net.input(*shape))
        return self.values[-1]

    def box(self, x: Tensor) -> list[range]:
        def side(extent: int) -> range:
            if self.chance(0.4):
                return range(extent)
            first = self.between(0, extent // 2)
            return range(first, self.between(first + 1, extent), 1 + self.chance(0.25))

        return [side(extent) for extent in x.shape]

    def unary(self, x: Tensor) -> Tensor:
        if self.is_float and self.chance(0.6):
            return self.pick((networks.relu, networks.silu))(self.net, x)
        constant = self.net.constant(self.pick((2, 3, -1)))
        return self.net.elementwise(x, f"arith.{self.arithmetic()} %a, {constant}")

    def binary(self, x: Tensor) -> Tensor:
        dims = list(range(x.rank))
        if x.rank and self.chance(0.5):
            dims = self.some_dimensions(x) if self.chance(0.7) else self.shuffled(dims)
        return self.net.binary(
            self.arithmetic(), x, self.operand(*(x.shape[d] for d in dims)), dims
        )

    def broadcast(self, x: Tensor) -> Tensor:
        return self.net.broadcast(x, self.between(0, x.rank), self.extent())

    def reduce(self, x: Tensor) -> Tensor:
        ops = ("addf", "addf", "maximumf") if self.is_float else ("addi", "addi", "maxsi")
        op, kept = self.pick(ops), self.some_dimensions(x)
        reduced = self.net.reduce(op, x, kept)
        return self.net.binary(self.arithmetic(), x, reduced, kept) if self.chance(0.4) else reduced

    def normalise(self, x: Tensor) -> Tensor:
        return self.pick((networks.softmax, networks.layer_norm))(self.net, x)

    def matmul(self, x: Tensor) -> Tensor:
        *batch, rows, terms = x.shape
        if self.chance(0.25):
            return self.net.matmul(self.operand(*batch, self.extent(), rows), x)
        w = self.operand(*batch, terms, self.extent())
        if batch or self.chance(0.7):
            return self.net.matmul(x, w)
        # The sum starts from a tensor that may have other readers.
        return self.net.contract("matmul", x, w, self.operand(rows, w.shape[1]))

    def window(self, x: Tensor) -> Tensor:
        channels, side, stride = x.shape[1], self.pick((1, 2, 3, 3)), 1 + self.chance(0.3)
        kind = self.weighted({"dense": 4, "depthwise": 1, "pool": 1})
        if kind == "pool":
            return self.net.max_pool(x, side, stride, least=-100)
        if kind == "depthwise":
            filters = self.operand(channels, side, side)
            return self.net.slide("depthwise_conv_2d_nchw_chw", x, filters, channels, stride)
        width = channels if self.chance(0.5) else self.between(1, 6)
        return self.net.convolve(x, self.operand(width, channels, side, side), stride)

    def pad(self, x: Tensor) -> Tensor:
        low, high = ([self.pick((0, 0, 1, 2)) for _ in x.shape] for _ in range(2))
        return self.net.pad(x, low, high, self.between(0, 1))

    def transpose(self, x: Tensor) -> Tensor:
        return self.net.transpose(x, *self.shuffled(range(x.rank)))

    def extract(self, x: Tensor) -> Tensor:
        return self.net.extract(x, self.box(x))

    def insert(self, x: Tensor) -> Tensor:
        box = self.box(x)
        return self.net.insert(self.operand(*map(len, box)), x, box)

    def concat(self, x: Tensor) -> Tensor:
        dim, shape = self.dimension(x), list(x.shape)
        if self.chance(0.5):
            shape[dim] = self.extent()
        return self.net.concat(*self.shuffled([x, self.operand(*shape)]), dim)

    def expand(self, x: Tensor) -> Tensor:
        dim = self.dimension(x)
        divisors = [n for n in range(2, x.shape[dim]) if x.shape[dim] % n == 0]
        return self.net.expand(x, dim, self.pick(divisors or [1, x.shape[dim]]))

    def collapse(self, x: Tensor) -> Tensor:
        return self.net.collapse(x, self.between(0, x.rank - 2))

    def repeat(self, x: Tensor) -> Tensor:
        """Equal layers in a row, whose weights may be shared."""
        op, has_skip = self.arithmetic(), self.chance(0.5)
        for _ in range(self.between(2, 3)):
            if x.rank == 4:
                y = self.net.convolve(x, self.operand(x.shape[1], x.shape[1], 3, 3), 1)
            else:
                y = self.net.matmul(x, self.operand(*x.shape[:-2], x.shape[-1], x.shape[-1]))
            x = self.net.binary(op, y, x if has_skip else y)
        return x

    def layer(self, x: Tensor) -> Tensor:
        may_grow = math.prod(x.shape) <= MAX_WORDS and max(x.shape, default=1) <= 4 * max(SIZES)
        has_dims, has_room = x.rank > 0, x.rank < MAX_RANK
        weights = {
            self.unary: 2,
            self.binary: 6,
            self.broadcast: (1 if x.rank > 1 else 4) * (has_room and may_grow),
            self.reduce: 3 * has_dims,
            self.normalise: has_dims and self.is_float,
            self.matmul: 7 * (x.rank in (2, 3) and may_grow),
            self.window: 10 * (x.rank == 4 and may_grow),
            self.pad: 2 * (has_dims and may_grow),
            self.transpose: 3 * (x.rank > 1),
            self.extract: 2 * has_dims,
            self.insert: has_dims,
            self.concat: 2 * (has_dims and may_grow),
            self.expand: 2 * (has_dims and has_room),
            self.collapse: 2 * (x.rank > 1),
            self.repeat: 2 * (x.rank > 1 and may_grow),
        }
        return self.weighted(weights)(x)

    def graph(self, size: int) -> Graph:
        rank = self.weighted({1: 1, 2: 5, 3: 2, 4: 3})
        leading = [self.between(1, 2), self.between(1, 4)][: max(0, rank - 2)]
        x = self.operand(*leading, *(self.extent() for _ in range(min(rank, 2))))
        made = []
        for _ in range(self.between(2, max(2, size // 7))):
            x = self.layer(x if self.chance(0.8) else self.pick(self.values))
            self.values.append(x)
            made.append(x)
        # Whatever nothing reads is a result, and now and then what something does read.
        for value in reversed(made):
            if value.name not in self.net.get_live_values() or self.chance(0.1):
                self.net.results.append(value)
        return self.net


def generate_graph(seed: int, size: int) -> Graph:
    return GraphGenerator(seed).graph(size)
