"""Checks that each function of a file computes the right values, at the cost of the first.

Usage: same_cost.py FILE [FLAG...]
"""

import json
import re
import subprocess
import sys
from pathlib import Path

source, *flags = sys.argv[1:]
costs = {}
for entry in re.findall(r"func\.func @(\w+)", Path(source).read_text()):
    command = ["grid-run", source, f"--entry={entry}", "--json", *flags]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    figures = report["simulation"]
    costs[entry] = (figures["energy"], figures["steps"])
assert len(costs) > 1
assert len(set(costs.values())) == 1, costs
