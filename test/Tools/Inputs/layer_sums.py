"""Checks that the layers of the report on standard input add up to its figures."""

import json
import math
import sys

report = json.load(sys.stdin)
wholes = {**report, **report["analysis"]}
for name in "energy", "depth", "wire_depth", "steps", "words", "ops", "traffic", "seconds":
    if wholes.get(name) is not None:
        parts = [layer[name] for layer in report["layers"]]
        assert min(parts) >= 0 and math.isclose(sum(parts), wholes[name]), (name, parts)
