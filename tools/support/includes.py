"""Follows the project's own #include lines."""

import re
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@cache
def find_includes(file: Path) -> list[tuple[int, str]]:
    """The line and the name of each include."""
    matches = (
        re.match(r'\s*#\s*include\s*["<](.*?)[">]', line)
        for line in file.read_text(encoding="utf-8").splitlines()
    )
    return [(line, match[1]) for line, match in enumerate(matches, 1) if match]


def find_closure(file: Path, folders: list[Path]) -> set[Path]:
    """The file, and all that it includes from beside it or from the folders."""
    found = {file}
    pending = [file]
    while pending:
        current = pending.pop()
        for _, name in find_includes(current):
            for folder in [current.parent, *folders]:
                header = (folder / name).resolve()
                if header.is_file() and header not in found:
                    found.add(header)
                    pending.append(header)
    return found
