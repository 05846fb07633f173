"""Runs clang-tidy on what it has not yet passed: tidy.py BUILD CACHE FILE...

A pass is remembered by the contents of a translation unit, its flags and the
configuration, so it also holds for other checkouts.
"""

import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from includes import ROOT, find_closure


def select_units(files: list[Path], closures: dict[Path, set[Path]]) -> set[Path]:
    """The given units, and for each given header a unit that includes it."""
    units = {file for file in files if file in closures}
    for file in files:
        if any(file in closures[unit] for unit in units):
            continue
        users = [unit for unit, closure in closures.items() if file in closure]
        if not users:
            sys.exit(f"{file}:1: error: no target of the build compiles this file")
        units.add(min(users, key=lambda unit: (unit.stem != file.stem, unit)))
    return units


def get_key(version: str, command: str, closure: set[Path]) -> str:
    parts = [version, (ROOT / ".clang-tidy").read_text(), command]
    for file in sorted(closure):
        parts += [str(file), file.read_text(encoding="utf-8")]
    text = "\0".join(parts).replace(str(ROOT), "")
    return hashlib.sha256(text.encode()).hexdigest()


def main() -> int:
    build, cache, *files = map(Path, sys.argv[1:])
    entries = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"] for entry in entries}
    folders = [ROOT / "include", build / "include"]
    closures = {unit: find_closure(unit, folders) for unit in commands}
    version = subprocess.check_output(["clang-tidy", "--version"], text=True)
    cache.mkdir(parents=True, exist_ok=True)

    def check(unit: Path) -> bool:
        stamp = cache / get_key(version, commands[unit], closures[unit])
        if stamp.exists():
            return True
        result = subprocess.run(
            ["clang-tidy", "--quiet", f"-p={build}", str(unit)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if result.returncode != 0:
            print(result.stdout, end="", flush=True)
            return False
        stamp.touch()
        return True

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(check, sorted(select_units(files, closures))))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
