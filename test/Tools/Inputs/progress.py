"""Watches and interrupts grid-run: progress.py EXAMPLES

Named pipes hold each run where it is wanted, so that nothing depends on its speed.
"""

import itertools
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

from terminal import INTERRUPTS, Terminal, set_signals

MATMUL = Path(sys.argv[1], "matmul.mlir")
WARNS = Path(sys.argv[1], "shuffle.mlir").read_text()
PIPE = Path("pipe")
# The trace is longer than a pipe holds.
STUCK = ["grid-run", str(MATMUL), "--grid=16x16", "--effort=0", "--trace=pipe",
         "--output-dir=out/a/b", "--emit=out/final.mlir", "--html=out/a/page.html"]


def run_late(source, *flags, **options):
    """Gives the run its input once the status line is up."""
    terminal = Terminal(["grid-run", "pipe", *flags], **options)
    terminal.wait_for("grid-run: reading pipe")
    if ignored := options.get("ignored"):
        terminal.send(ignored)
    PIPE.write_text(source)
    return terminal.finish(), terminal


def feed_slowly(source):
    """Keeps a run waiting for longer than the status line does."""
    with PIPE.open("w") as pipe:
        time.sleep(1.1)
        pipe.write(source)


def check_phases(threads, *run):
    status, terminal = run_late(MATMUL.read_text(), "--pareto", f"--threads={threads}")
    texts = [text.removeprefix("grid-run: ") for text in terminal.get_statuses()]
    phases = [name for name, _ in itertools.groupby(re.sub(r" \d+$", "", text) for text in texts)]
    assert status == 0 and "searching, in round 2" in texts, texts
    assert phases == ["reading pipe", "compiling", "searching, in round", "lowering",
                      *run, "checking"], phases


def check_erasure(source, expected, *flags):
    """In the end a terminal shows what a file would hold."""
    plain = subprocess.Popen(["grid-run", "pipe", *flags], text=True,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    feed_slowly(source)
    text = plain.communicate()[0]
    status, terminal = run_late(source, *flags)
    assert expected in text and "\033" not in text, text
    assert (status, terminal.get_screen()) == (plain.returncode, text), terminal.output


def check_dumb_terminal():
    terminal = Terminal(["grid-run", "pipe"], kind="dumb")
    feed_slowly(WARNS)
    assert terminal.finish() == 0 and b"\033" not in terminal.output, terminal.output


def check_nothing_left():
    assert os.listdir("out") == ["final.mlir"], os.listdir("out")
    assert Path("out/final.mlir").read_text() == "earlier"


def check_interrupt(number):
    terminal = Terminal(STUCK)
    with PIPE.open("rb"):
        terminal.wait_for(r"grid-run: simulating round [1-9]\d*")
        assert len(os.listdir("out")) == 3 and os.listdir("out/a/b")
        terminal.send(number)
        assert terminal.finish() == -number
    # The terminal may echo Ctrl-C at any time.
    assert terminal.get_screen().replace("^C", "") == "grid-run: interrupted\n", terminal.output
    check_nothing_left()


def check_interrupt_in_pipeline(has_reader):
    run = subprocess.Popen(STUCK, stderr=subprocess.PIPE, preexec_fn=set_signals)
    with PIPE.open("rb"):
        if not has_reader:
            run.stderr.close()
        run.send_signal(signal.SIGINT)
        assert run.wait() == -signal.SIGINT
    assert not has_reader or run.stderr.read() == b"grid-run: interrupted\n"
    check_nothing_left()


signal.alarm(300)
os.mkfifo(PIPE)
os.mkdir("out")
Path("out/final.mlir").write_text("earlier")
check_phases(1, "analysing", "simulating round", "writing")
check_phases(2, "simulating round", "writing", "analysing")
check_erasure(WARNS, "warning: ")
check_erasure(WARNS, "error: cannot write", "--emit=missing/a")
check_dumb_terminal()
for interrupt in INTERRUPTS:
    check_interrupt(interrupt)
for reader in True, False:
    check_interrupt_in_pipeline(reader)
assert run_late(WARNS, ignored=signal.SIGHUP)[0] == 0
# Output that goes to the terminal is not drawn over.
assert run_late(WARNS, "--trace=/dev/tty")[1].get_statuses()[-1] == "grid-run: reading pipe"
