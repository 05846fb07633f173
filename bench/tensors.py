"""Builds networks as linalg on tensors, op by op and unfused, as an exporter writes them."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Tensor:
    name: str
    shape: tuple[int, ...]
    element: str

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def type(self) -> str:
        return f"tensor<{''.join(f'{extent}x' for extent in self.shape)}{self.element}>"


# A tensor, and the loop that subscripts each of its dimensions.
Operand = tuple[Tensor, Sequence[int]]


def with_types(*tensors: Tensor) -> str:
    return f"{', '.join(t.name for t in tensors)} : {', '.join(t.type for t in tensors)}"


def get_map(loops: int, subscripts: Sequence[int]) -> str:
    dims, results = (", ".join(f"d{d}" for d in each) for each in (range(loops), subscripts))
    return f"affine_map<({dims}) -> ({results})>"


@dataclass
class Graph:
    """A function of tensor ops. Only what its results need is printed."""

    name: str
    element: str = "f32"
    arguments: list[Tensor] = field(default_factory=list)
    results: list[Tensor] = field(default_factory=list)
    # The op that defines each value, in order. An argument of the same name replaces the op.
    ops: dict[str, str] = field(default_factory=dict)
    tensors: dict[str, Tensor] = field(default_factory=dict)

    def get_operands(self, name: str) -> list[str]:
        if any(argument.name == name for argument in self.arguments):
            return []
        return re.findall(r"%(?:arg)?\d+", self.ops[name])

    def get_live_values(self) -> set[str]:
        live = {result.name for result in self.results}
        for name in reversed(self.ops):
            if name in live:
                live.update(self.get_operands(name))
        return live

    def __str__(self) -> str:
        live = self.get_live_values()
        arguments = {t.name: t.type for t in self.arguments if t.name in live}
        defined = live - arguments.keys()
        parameters = ", ".join(f"{name}: {type_}" for name, type_ in arguments.items())
        types = ", ".join(result.type for result in self.results)
        lines = [f"func.func @{self.name}({parameters}) -> ({types}) {{"]
        lines += [f"  {name} = {op}" for name, op in self.ops.items() if name in defined]
        return "\n".join([*lines, f"  return {with_types(*self.results)}", "}\n"])

    def input(self, *shape: int) -> Tensor:
        tensor = Tensor(f"%arg{len(self.arguments)}", shape, self.element)
        self.arguments.append(tensor)
        self.tensors[tensor.name] = tensor
        return tensor

    def define(self, op: str) -> str:
        name = f"%{len(self.ops)}"
        self.ops[name] = op
        return name

    def op(self, shape: Sequence[int], text: str) -> Tensor:
        """`text` is the op up to the type of its result."""
        tensor = Tensor(f"%{len(self.ops)}", tuple(shape), self.element)
        self.tensors[self.define(f"{text} {tensor.type}")] = tensor
        return tensor

    def constant(self, value: float) -> str:
        text = f"{value:.6e}" if "f" in self.element else str(int(value))
        return self.define(f"arith.constant {text} : {self.element}")

    def empty(self, shape: Sequence[int]) -> Tensor:
        return self.op(shape, "tensor.empty() :")

    def full(self, shape: Sequence[int], value: float) -> Tensor:
        out = with_types(self.empty(shape))
        word = f"{self.constant(value)} : {self.element}"
        return self.op(shape, f"linalg.fill ins({word}) outs({out}) ->")

    def generic(self, inputs: Sequence[Operand], out: Operand, steps: Sequence[str]) -> Tensor:
        """A step names the inputs %a, %b, ..., the output %out, and earlier steps %s0, %s1, ..."""
        loops = len({d for _, dims in [*inputs, out] for d in dims})
        maps = ", ".join(get_map(loops, dims) for _, dims in [*inputs, out])
        kinds = ", ".join('"parallel"' if d in out[1] else '"reduction"' for d in range(loops))
        words = ", ".join(f"%{name}: {self.element}" for name in [*"abcde"[: len(inputs)], "out"])
        lines = [
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
            f" ins({with_types(*(t for t, _ in inputs))}) outs({with_types(out[0])}) {{",
            f"  ^bb0({words}):",
            *(f"    %s{i} = {step} : {self.element}" for i, step in enumerate(steps)),
            f"    linalg.yield %s{len(steps) - 1} : {self.element}",
            "  } ->",
        ]
        return self.op(out[0].shape, "\n".join(lines))

    def elementwise(self, x: Tensor, *steps: str, others: Sequence[Operand] = ()) -> Tensor:
        every = range(x.rank)
        return self.generic([(x, every), *others], (self.empty(x.shape), every), steps)

    def binary(self, op: str, x: Tensor, y: Tensor, dims: Sequence[int] | None = None) -> Tensor:
        """`y` runs along `dims` of `x`, by default the first, and is broadcast over the rest."""
        along = range(y.rank) if dims is None else dims
        return self.elementwise(x, f"arith.{op} %a, %b", others=[(y, along)])

    def reduce(self, op: str, x: Tensor, kept: Sequence[int], start: float = 0) -> Tensor:
        out = self.full([x.shape[d] for d in kept], start)
        return self.generic([(x, range(x.rank))], (out, kept), [f"arith.{op} %out, %a"])

    def contract(self, op: str, x: Tensor, w: Tensor, out: Tensor) -> Tensor:
        operands = f"ins({with_types(x, w)}) outs({with_types(out)})"
        return self.op(out.shape, f"linalg.{op} {operands} ->")

    def matmul(self, x: Tensor, w: Tensor) -> Tensor:
        out = self.full((*x.shape[:-1], w.shape[-1]), 0)
        return self.contract("matmul" if x.rank == 2 else "batch_matmul", x, w, out)

    def rearrange(self, op: str, x: Tensor, shape: Sequence[int], attribute: str) -> Tensor:
        operands = f"ins({with_types(x)}) outs({with_types(self.empty(shape))})"
        name = self.define(f"linalg.{op} {operands} {attribute}")
        self.tensors[name] = Tensor(name, tuple(shape), self.element)
        return self.tensors[name]

    def transpose(self, x: Tensor, *order: int) -> Tensor:
        shape = [x.shape[d] for d in order]
        return self.rearrange("transpose", x, shape, f"permutation = {list(order)}")

    def broadcast(self, x: Tensor, dim: int, extent: int) -> Tensor:
        shape = *x.shape[:dim], extent, *x.shape[dim:]
        return self.rearrange("broadcast", x, shape, f"dimensions = [{dim}]")

    def expand(self, x: Tensor, dim: int, outer: int) -> Tensor:
        """Splits a dimension in two, of which the first has the extent `outer`."""
        shape = [*x.shape[:dim], outer, x.shape[dim] // outer, *x.shape[dim + 1 :]]
        split = f"{pair_dimensions(x.rank, dim)} output_shape {shape}"
        return self.op(shape, f"tensor.expand_shape {x.name} {split} : {x.type} into")

    def collapse(self, x: Tensor, dim: int) -> Tensor:
        """Joins a dimension with the next."""
        shape = *x.shape[:dim], math.prod(x.shape[dim : dim + 2]), *x.shape[dim + 2 :]
        groups = pair_dimensions(x.rank - 1, dim)
        return self.op(shape, f"tensor.collapse_shape {x.name} {groups} : {x.type} into")

    def pad(self, x: Tensor, low: list[int], high: list[int], value: float = 0) -> Tensor:
        indices = ", ".join(f"%i{d}: index" for d in range(x.rank))
        body = f"^bb0({indices}):\n    tensor.yield {self.constant(value)} : {self.element}"
        text = f"tensor.pad {x.name} low{low} high{high} {{\n  {body}\n  }} : {x.type} to"
        return self.op([sum(parts) for parts in zip(low, x.shape, high)], text)

    def extract(self, x: Tensor, box: Sequence[range]) -> Tensor:
        text = f"tensor.extract_slice {x.name}{spell_box(box)} : {x.type} to"
        return self.op([len(side) for side in box], text)

    def insert(self, part: Tensor, x: Tensor, box: Sequence[range]) -> Tensor:
        text = f"tensor.insert_slice {part.name} into {x.name}{spell_box(box)} : {part.type} into"
        return self.op(x.shape, text)

    def concat(self, x: Tensor, y: Tensor, dim: int) -> Tensor:
        shape = *x.shape[:dim], x.shape[dim] + y.shape[dim], *x.shape[dim + 1 :]
        operands = f"{x.name}, {y.name} : ({x.type}, {y.type})"
        return self.op(shape, f"tensor.concat dim({dim}) {operands} ->")

    def slide(
        self, op: str, x: Tensor, window: Tensor, channels: int, stride: int, start: float = 0
    ) -> Tensor:
        """A convolution or a pooling of NCHW images, padded by half of the square window."""
        side = window.shape[-1]
        if side > 1:
            border = [0, 0, side // 2, side // 2]
            x = self.pad(x, border, border, start)
        extents = ((extent - side) // stride + 1 for extent in x.shape[2:])
        pair = "vector<2xi64>"
        op += f" {{dilations = dense<1> : {pair}, strides = dense<{stride}> : {pair}}}"
        return self.contract(op, x, window, self.full((x.shape[0], channels, *extents), start))

    def convolve(self, x: Tensor, filters: Tensor, stride: int) -> Tensor:
        return self.slide("conv_2d_nchw_fchw", x, filters, filters.shape[0], stride)

    def max_pool(self, x: Tensor, side: int, stride: int, least: float = -3e38) -> Tensor:
        window = self.empty((side, side))
        return self.slide("pooling_nchw_max", x, window, x.shape[1], stride, least)


def pair_dimensions(rank: int, dim: int) -> list[list[int]]:
    """The groups of a reshape in which `dim` of `rank` dimensions stands for two."""
    return [[d, d + 1] if d == dim else [d + (d > dim)] for d in range(rank)]


def spell_box(box: Sequence[range]) -> str:
    return f"{[r.start for r in box]} {[len(r) for r in box]} {[r.step for r in box]}"
