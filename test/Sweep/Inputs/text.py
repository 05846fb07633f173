"""Sweeps over copies of a kernel that have awkward names: text.py FILE"""

import csv
import json
import shutil
import subprocess
import sys

FORMULAS = ["=1+1", "@SUM(1,2)", "+a", "-a"]
NAMES = FORMULAS + ["-1.5", 'a "b"; c', "$(touch x)", "two\nlines", "{n}", "é"]

for name in NAMES:
    shutil.copy(sys.argv[1], name)
command = ["grid-sweep", "{file}", "--for=file=" + ",".join(NAMES), "--arg=0=4", "--grid=1x1"]
output = subprocess.check_output(command + ["--no-simulate", "--json", "--csv=out.csv"])

with open("out.csv", newline="", encoding="utf-8") as file:
    rows = [(row["file"], row["status"], row["ops"]) for row in csv.DictReader(file)]
assert rows == [("'" * (name in FORMULAS) + name, "ok", "4") for name in NAMES], rows

sweep = json.loads(output)
assert sweep["axis"] is None
points = [point for series in sweep["series"] for point in series["points"]]
assert [point["values"] for point in points] == [{"file": name} for name in NAMES]
assert [point["arguments"][0] for point in points] == NAMES
for point in points:
    point["report"]["analysis"].pop("peak_bytes")
    assert point["figures"] == point["report"]["analysis"]
