"""Makes a case smaller for as long as it keeps a property."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator

from cases import Case
from graphs import Graph
from program import Fold, Node, ParallelReduce, Program, mentions

# A list in the tree, a position in it, and what to put there instead.
Edit = tuple[list, int, list]


def edits(node: Node) -> Iterator[Edit]:
    """The prunings that `Node` allows below `node`, the larger ones first."""
    bodies = [getattr(node, name, []) for name in ("body", "otherwise")]
    operands = getattr(node, "operands", [])
    for body in bodies:
        for position in range(len(body)):
            yield body, position, []
    for position, operand in enumerate(operands):
        inner = getattr(operand, "operands", [])
        # What a loop computes may name its variable, which ends with the loop.
        if isinstance(operand, (Fold, ParallelReduce)):
            inner = inner[:-1]
        for part in inner:
            if part.element == operand.element:
                yield operands, position, [part]
    for child in [*bodies[0], *bodies[1], *operands]:
        yield from edits(child)


def program_edits(program: Program) -> Iterator[Edit]:
    for position in range(len(program.operands)):
        yield program.operands, position, []
    yield from edits(program)
    code = [*program.body, *program.operands]
    for position, temporary in enumerate(program.returned):
        if not mentions(code, temporary.array.name):
            yield program.returned, position, []
    for position, argument in enumerate(program.arguments):
        if not mentions([*code, *program.returned], argument.name):
            yield program.arguments, position, []


def graph_edits(graph: Graph) -> Iterator[Edit]:
    """Drops a result, returns an operand in its place, or makes an op's value an argument."""
    for position, result in enumerate(graph.results):
        if len(graph.results) > 1:
            yield graph.results, position, []
        for name in graph.get_operands(result.name):
            if is_computed(graph, name):
                yield graph.results, position, [graph.tensors[name]]
    live = graph.get_live_values()
    for name in reversed(graph.ops):
        if name in live and is_computed(graph, name) and graph.tensors[name] not in graph.results:
            yield graph.arguments, len(graph.arguments), [graph.tensors[name]]


def is_computed(graph: Graph, name: str) -> bool:
    return name in graph.tensors and bool(graph.get_operands(name))


def case_edits(case: Case) -> Iterator[Edit]:
    for position, option in enumerate(case.options):
        # Without its budget, a search can take far longer.
        if not option.startswith(("grid=", "budget=")):
            yield case.options, position, []
    is_graph = isinstance(case.program, Graph)
    yield from (graph_edits if is_graph else program_edits)(case.program)


def shrink(case: Case, holds: Callable[[Case], bool]) -> Case:
    """A case for which `holds` is still true, but not after any one edit."""
    case = copy.deepcopy(case)
    next_edit, in_vain = 0, 0
    while in_vain < len(candidates := list(case_edits(case))):
        next_edit %= len(candidates)
        members, position, replacement = candidates[next_edit]
        before = list(members)
        members[position : position + 1] = replacement
        if holds(case):
            in_vain = 0
        else:
            members[:] = before
            next_edit, in_vain = next_edit + 1, in_vain + 1
    return case
