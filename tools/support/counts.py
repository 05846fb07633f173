"""Prints the counts in JUnit reports: counts.py REPORT..."""

import sys
from pathlib import Path
from xml.etree import ElementTree


def count(report: Path) -> tuple[int, int]:
    """The tests that passed and failed. A runner that crashed left no report."""
    if not report.exists():
        return 0, 1
    cases = ElementTree.parse(report).findall(".//testcase")
    failed = sum(case.find("failure") is not None for case in cases)
    skipped = sum(case.find("skipped") is not None for case in cases)
    return len(cases) - failed - skipped, failed


def main() -> int:
    counts = {Path(name).stem: count(Path(name)) for name in sys.argv[1:]}
    print()
    for runner, (passed, failed) in counts.items():
        print(f"{runner} passed {passed} of {passed + failed} tests")
    passed, failed = map(sum, zip(*counts.values()))
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
