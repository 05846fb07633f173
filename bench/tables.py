"""What the generated pages share: laws of growth, fits, and Markdown."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from math import exp, log, log2, sqrt
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

LAWS: dict[str, Callable[[int], float]] = {
    "1": lambda n: 1,
    "log n": log2,
    "log² n": lambda n: log2(n) ** 2,
    "log³ n": lambda n: log2(n) ** 3,
    "√n": sqrt,
    "n^0.861": lambda n: exp(0.861 * log(n)),
    "n": lambda n: n,
    "n √log n": lambda n: n * sqrt(log2(n)),
    "n log n": lambda n: n * log2(n),
    "n^1.5": lambda n: n * sqrt(n),
    "n^1.5 log n": lambda n: n * sqrt(n) * log2(n),
    "n^1.5 log² n": lambda n: n * sqrt(n) * log2(n) ** 2,
    "n³ log n": lambda n: n * n * n * log2(n),
    "n³": lambda n: n * n * n,
    "n³ √log n": lambda n: n * n * n * sqrt(log2(n)),
}


def run(source: str, *flags: str) -> dict[str, int]:
    """The simulated figures of a program, whose values are checked."""
    command = ["grid-run", "-", "--json", "--reassociate", *flags]
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    if done.returncode != 0:
        raise OSError(f"{' '.join(command)} failed:\n{done.stderr}")
    figures: dict[str, int] = json.loads(done.stdout)["simulation"]
    return figures


def get_exponent(sizes: Sequence[int], values: Sequence[float]) -> float:
    return statistics.linear_regression([log(n) for n in sizes], [log(v) for v in values]).slope


def row(*cells: object) -> str:
    return "| " + " | ".join(f"{c:,}" if isinstance(c, int) else str(c) for c in cells) + " |"


def heading(*cells: object) -> str:
    return row(*cells) + "\n" + "|---" * len(cells) + "|"


def claim(holds: bool, text: str) -> str:
    if not holds:
        raise OSError(f"this does not hold: {text}")
    return textwrap.fill(
        text, 100, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False
    )


def write_page(name: str, describe: Callable[[], Iterator[str]]) -> None:
    """Exits with 1, and writes nothing, if a run fails or a claim does not hold."""
    parser = argparse.ArgumentParser(description=f"Writes docs/{name}.")
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin", help="the built tools")
    os.environ["PATH"] = f"{parser.parse_args().bin}{os.pathsep}{os.environ['PATH']}"
    try:
        (ROOT / "docs" / name).write_text("\n".join(describe()) + "\n", encoding="utf-8")
    except OSError as error:
        sys.exit(f"error: {error}")
