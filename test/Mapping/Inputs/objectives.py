"""Runs grid-run with the given arguments under each objective, and compares the figures."""

import json
import math
import subprocess
import sys

VALUES = {
    "energy-steps": lambda f, processors: (f["energy"] + processors) * f["steps"],
    "energy": lambda f, _: f["energy"],
    "steps": lambda f, _: f["steps"],
    "depth": lambda f, _: (f["depth"] + 1) * f["steps"],
}

reports = {}
for objective in VALUES:
    command = ["grid-run", *sys.argv[1:], "--no-simulate", "--json", f"--objective={objective}"]
    reports[objective] = json.loads(subprocess.check_output(command))

for objective, value in VALUES.items():
    values = {name: value(r["analysis"], math.prod(r["grid"])) for name, r in reports.items()}
    assert values[objective] == min(values.values()), (objective, values)

least = min(report["analysis"]["energy"] for report in reports.values())
for report in reports.values():
    for bound in report["lower_bounds"]:
        assert bound["ratio"] is None or bound["ratio"] >= 1, bound
        assert bound["name"] != "reuse bound" or bound["value"] <= least, bound
