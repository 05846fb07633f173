"""Ends tools while their solver runs: solver.py SOURCE

A stand-in for the solver holds a named pipe open for as long as it lives.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

from terminal import set_signals

COMMANDS = [
    ["grid-run", sys.argv[1], "--machine=eyeriss", "--search=ilp", "--emit=scratch/out"],
    ["grid-opt", sys.argv[1], "--grid-map=machine=eyeriss search=ilp", "-o", "scratch/out"],
    ["grid-sweep", sys.argv[1], "--machine=eyeriss", "--vary=search=ilp", "--csv=scratch/out"],
]


def check_end(command, number):
    run = subprocess.Popen(command, preexec_fn=set_signals)
    with open("alive", "rb") as alive:
        run.send_signal(number)
        assert run.wait() == -number
        alive.read()
    assert not os.listdir("scratch"), os.listdir("scratch")


signal.alarm(300)
os.mkfifo("alive")
os.mkdir("scratch")
Path("cbc").write_text("#!/bin/sh\nexec sleep 600 > alive\n")
Path("cbc").chmod(0o755)
os.environ["PATH"] = os.getcwd() + os.pathsep + os.environ["PATH"]
os.environ["TMPDIR"] = os.path.abspath("scratch")
for each in COMMANDS:
    check_end(each, signal.SIGTERM)
check_end(COMMANDS[0][:-1], signal.SIGKILL)
