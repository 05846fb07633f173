"""Whole programs behind a buffer: their traffic with DRAM, over the least possible."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

import kernels
import networks
from harness import Bench, Result
from programs import analyse

MACHINE = f"--machine={Path(__file__).with_name('buffered.yaml')}"


def traffic(bench: Bench) -> Iterator[Result]:
    """The search's traffic with DRAM, beside that of each statement tiled alone."""
    cases = [
        ("perceptron", networks.perceptron(256, 128, 4), 1.05),
        ("encoder block", networks.encoder(1), 1.25),
        ("residual block", networks.residual(16, 56), 1.6),
        ("ResNet-18", networks.resnet18(), 1.6),
        ("BERT-base", networks.bert_base(), 1.5),
        ("LU 96", kernels.lu(96), 1.1),
        ("stencil 1024, 16 sweeps", kernels.stencil(1024, 16), 4),
    ]
    for name, source, target in cases:
        kept, alone = (
            json.loads(analyse(bench, source, MACHINE, f"--keep={place}").output)
            for place in ("anywhere", "nowhere")
        )
        least = kept["least_traffic"]
        before, after = (
            report["analysis"]["energy"] * report["analysis"]["steps"] for report in (alone, kept)
        )
        detail = f"{alone['traffic'] / least:.1f} alone, at {before / after:.1f}x energy x steps"
        yield Result(name, kept["traffic"] / least, target, "x least", detail)
