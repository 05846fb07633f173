"""The outcomes of a run, which can be kept in a file, and their summary."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass
class Outcome:
    seed: int
    # What the summary counts it among, such as "graphs".
    groups: list[str]
    fault: str = ""
    detail: str = ""


class Log:
    """A line of JSON for each outcome. Those of runs with other settings are ignored."""

    def __init__(self, path: Path | None, settings: list) -> None:
        self.path, self.settings = path, settings
        self.outcomes: dict[int, Outcome] = {}
        for line in path.read_text().splitlines() if path and path.exists() else ():
            entry = json.loads(line)
            if entry.pop("settings") == settings:
                self.outcomes[entry["seed"]] = Outcome(**entry)

    def add(self, outcome: Outcome) -> None:
        self.outcomes[outcome.seed] = outcome
        if self.path:
            with self.path.open("a") as file:
                print(json.dumps(asdict(outcome) | {"settings": self.settings}), file=file)


def print_summary(outcomes: list[Outcome]) -> None:
    failing = defaultdict(list)
    for outcome in outcomes:
        if outcome.fault:
            failing[outcome.fault].append(outcome)
    for kind, alike in sorted(failing.items(), key=lambda item: -len(item[1])):
        seeds = " ".join(str(outcome.seed) for outcome in alike[:20]) + " ..." * (len(alike) > 20)
        print(f"{len(alike)} x {kind}\n  seeds: {seeds}")
        if alike[0].detail:
            print(f"  first: {alike[0].detail}")
    counts = Counter(group for outcome in outcomes for group in outcome.groups)
    stages = counts.pop("pass by pass", 0)
    for group, count in sorted(counts.items()):
        print(f"{group}: {count}")
    failed = sum(map(len, failing.values()))
    print(f"{len(outcomes)} programs, {stages} of them pass by pass: {failed} failed")
