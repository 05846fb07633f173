"""Has each witness miscount each figure of a run, and expects both tools to say so.

Usage: miscount.py PROGRAM
"""

import json
import os
import subprocess
import sys


def run(*command, **variables):
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def list_figures(report):
    """All that a report has of the analysis, by the names in an error."""
    figures = {name: value for name, value in report["analysis"].items() if name != "stores"}
    if "utilisation" in report:
        # The machine has one lane.
        figures["compute_steps"] = figures["peak_ops"]
    for level in report.get("levels", []):
        for kind in "reads", "writes":
            figures[f"{kind} of {level['name']} in {level['level']}"] = level[kind]
    return figures


def main(program):
    commands = (
        ("faulty-grid-run", program, "--json"),
        ("faulty-grid-opt", program, "--grid-cost=simulate"),
    )
    honest = [run(*command) for command in commands]
    assert all(each.returncode == 0 for each in honest), honest
    for name, value in list_figures(json.loads(honest[0].stdout)).items():
        for witness, pair in ("ANALYSIS", (value + 1, value)), ("SIMULATION", (value, value + 1)):
            for command in commands:
                done = run(*command, **{"FAULTY_" + witness: name})
                assert done.returncode == 1, (command, witness, name)
                assert "error: the analysis and the simulation disagree" in done.stderr, done
                assert f"; {name} is {pair[0]} and {pair[1]}" in done.stderr, done
        print("noticed:", name)


main(*sys.argv[1:])
