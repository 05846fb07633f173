"""Runs clang-tidy on what it has not yet passed: tidy.py BUILD CACHE FILE...

Most of clang-tidy's time goes into loading MLIR's headers. So the sources of a folder are joined
into one file, which also finds the names that would clash in the build's batches. They are pasted
and not included, since some checks look only at the main file.

A pass is remembered by the contents of the sources, their flags and the configuration, so it also
holds for other checkouts.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from includes import ROOT, find_closure, find_includes

CONFIGURATION = ROOT / ".clang-tidy"


@dataclass(frozen=True)
class Unit:
    """The sources of one folder that have the same flags."""

    flags: tuple[str, ...]
    sources: tuple[Path, ...]
    closure: frozenset[Path]


def list_units(build: Path) -> list[Unit]:
    groups: dict[tuple[tuple[str, ...], Path], list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words, file = shlex.split(entry["command"]), Path(entry["file"])
        sources = [file]
        if file.is_relative_to(build):
            names = [name for _, name in find_includes(file)] if file.suffix == ".cpp" else []
            sources = [(file.parent / name).resolve() for name in names]
        for source in sources:
            groups[tuple(words[1 : words.index("-o")]), source.parent].append(source)
    folders = [ROOT / "include", build / "include", ROOT / "tools/common"]
    return [
        Unit(flags, tuple(sources), frozenset().union(*(find_closure(s, folders) for s in sources)))
        for (flags, _), sources in groups.items()
    ]


def select_units(files: list[Path], units: list[Unit]) -> list[Unit]:
    """Those of the given sources, and for each given header one that includes it."""
    selected = [unit for unit in units if not set(unit.sources).isdisjoint(files)]
    for file in files:
        if any(file in unit.closure for unit in selected):
            continue
        users = [unit for unit in units if file in unit.closure]
        if not users:
            sys.exit(f"{file}:1: error: no target of the build compiles this file")
        selected.append(min(users, key=lambda unit: len(unit.sources)))
    return sorted(selected, key=lambda unit: -len(unit.sources))


def get_key(version: str, unit: Unit) -> str:
    parts = [version, CONFIGURATION.read_text(), *unit.flags]
    for file in sorted(unit.closure):
        parts += [str(file), file.read_text(encoding="utf-8")]
    text = "\0".join(parts).replace(str(ROOT), "")
    return hashlib.sha256(text.encode()).hexdigest()


def join(sources: tuple[Path, ...]) -> list[tuple[str, str]]:
    """Each line with its place. A header that an earlier source includes is left out."""
    lines = []
    included: set[str] = set()
    for source in sources:
        own = source.read_text(encoding="utf-8").splitlines()
        for number, line in enumerate(own, 1):
            lines.append((f"{source}:{number}", "" if line in included else line))
        included.update(line for line in own if line.startswith("#include") and ".inc" not in line)
    return lines


def find_faults(unit: Unit, build: Path) -> str:
    lines = join(unit.sources)
    with tempfile.TemporaryDirectory() as folder:
        joined = Path(folder, unit.sources[0].name)
        joined.write_text("".join(f"{line}\n" for _, line in lines), encoding="utf-8")
        tidy = "clang-tidy", "--quiet", f"--config-file={CONFIGURATION}", str(joined)
        result = subprocess.run(
            [*tidy, "--", *unit.flags, f"-iquote{unit.sources[0].parent}"],
            cwd=build,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
    if result.returncode == 0:
        return ""
    place = re.escape(str(joined)) + r":(\d+)"
    findings = re.sub(place, lambda found: lines[int(found[1]) - 1][0], result.stdout)
    return findings or f"{unit.sources[0]}:1: error: clang-tidy failed on this folder\n"


def main() -> int:
    build, cache, *files = map(Path, sys.argv[1:])
    version = subprocess.check_output(["clang-tidy", "--version"], text=True)
    cache.mkdir(parents=True, exist_ok=True)

    def check(unit: Unit) -> bool:
        stamp = cache / get_key(version, unit)
        if stamp.exists():
            return True
        if faults := find_faults(unit, build):
            print(faults, end="", flush=True)
            return False
        stamp.touch()
        return True

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(check, select_units(files, list_units(build))))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
