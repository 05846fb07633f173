"""Whole programs: how long they take to map and analyse, and how that grows."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path

import baselines
import kernels
import networks
import release
import speed
from harness import Bench, Result, Usage

TO_LLVM = (
    "--symbol-dce",
    "--convert-elementwise-to-linalg",
    "--convert-tensor-to-linalg",
    "--one-shot-bufferize=bufferize-function-boundaries"
    " function-boundary-type-conversion=identity-layout-map",
    "--convert-bufferization-to-memref",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--llvm-request-c-wrappers",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
)


def compile_with_stock_tools(bench: Bench, source: str, library: Path) -> float:
    """Returns the seconds that mlir-opt, mlir-translate and clang take to make a shared library."""
    flags = "-O3", "-march=native", "-ffp-contract=off", "-w", "-shared", "-fPIC", "-x", "ir", "-"
    lowered = bench.run(bench.find_llvm_tool("mlir-opt"), *TO_LLVM, given=source)
    ir = bench.run(bench.find_llvm_tool("mlir-translate"), "--mlir-to-llvmir", given=lowered.output)
    linked = bench.run(bench.clang, *flags, "-o", library, given=ir.output)
    return lowered.seconds + ir.seconds + linked.seconds


def time_stock_run(bench: Bench, source: str) -> float:
    """The seconds of one call of a network, as the stock tools compile it."""
    library = bench.scratch / "stock.so"
    compile_with_stock_tools(bench, source, library)
    name, _, rest = source.removeprefix("func.func @").partition("(")
    shapes = [
        [int(extent) for extent in shape.split("x")]
        for shape in re.findall(r"tensor<([\dx]+)xf32>", rest.partition(")")[0])
    ]
    # The library copies a strided array by calling MLIR's runtime.
    folder = Path(bench.find_llvm_tool("mlir-opt")).resolve().parents[1] / "lib"
    runtime = f"-L{folder}", f"-Wl,-rpath,{folder}", "-lmlir_c_runner_utils"
    return float(bench.native(baselines.network(name, shapes), str(library), *runtime)[0])


def analyse(bench: Bench, source: str, *flags: str) -> Usage:
    """A run that warns of a fallback, or has no figures, may be quick but does not count."""
    usage = speed.analyse(bench, source, *flags)
    if not usage.output.startswith("{") or not json.loads(usage.output)["analysis"]:
        raise OSError(f"grid-run {' '.join(flags)} has no clean result:\n{usage.output[:1000]}")
    return usage


def against_stock(bench: Bench) -> Iterator[Result]:
    cases = ("ResNet-18", networks.resnet18(), 4), ("BERT-base", networks.bert_base(), 0.4)
    for network, source, target in cases:
        library = bench.scratch / "stock.so"
        stock = min(compile_with_stock_tools(bench, source, library) for _ in range(bench.repeats))
        for machine in "--grid=16x16", "--machine=eyeriss":
            name = f"{network} on {machine.partition('=')[2]}"
            usage = analyse(bench, source, machine)
            yield speed.compare(name, usage.seconds, stock, target, "x stock")
            yield Result(f"{name}, memory", usage.peak_bytes / 1e6, 500, "MB")


def growth(bench: Bench) -> Iterator[Result]:
    matmuls = [kernels.matmul(n, n, n, "f32") for n in (96, 16384)]
    cases = [
        ("10 encoder layers over 1", [networks.encoder(n) for n in (1, 10)], "--grid=8x8", 4),
        ("200 statements over 20", [kernels.statements(n) for n in (20, 200)], "--grid=8x8", 12),
        ("matmul 16384 over 96, on wse-2", matmuls, "--machine=wse-2", 30),
    ]
    for name, sources, machine, target in cases:
        small, large = (analyse(bench, source, machine) for source in sources)
        yield speed.compare(name, large.seconds, small.seconds, target, "x")


def threads(bench: Bench) -> Iterator[Result]:
    source = networks.resnet18()
    one, two = (analyse(bench, source, "--grid=16x16", f"--threads={n}") for n in (1, 2))
    if one.output != two.output:
        raise OSError("the report of ResNet-18 on two threads differs from that on one")
    yield speed.compare("ResNet-18, 2 threads over 1", two.seconds, one.seconds, 1 / 1.6, "x")


def programs(bench: Bench) -> Iterator[Result]:
    """grid-run --no-simulate on networks and long programs, and its mappings over the release's."""
    yield from against_stock(bench)
    yield from growth(bench)
    yield from threads(bench)
    figures = release.read_figures()
    yield from release.compare(bench, figures, figures)


def inference(bench: Bench) -> Iterator[Result]:
    """grid-run on ResNet-18 once it is mapped, against its loops under clang -O3 -march=native."""
    source = networks.resnet18()
    native = time_stock_run(bench, source)
    mapped = bench.scratch / "mapped.mlir"
    tool = bench.binaries / "grid-run"
    for machine, target in ("--grid=16x16", 2), ("--machine=eyeriss", 4):
        bench.run(tool, "-", machine, "--no-simulate", f"--emit={mapped}", given=source)
        seconds = speed.simulate(bench, mapped.read_text()).seconds
        name = f"ResNet-18 on {machine.partition('=')[2]}"
        yield speed.compare(name, seconds, native, target, "x native")
