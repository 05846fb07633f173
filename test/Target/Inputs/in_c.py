"""Runs a program as C and in the simulator, on the same inputs.

in_c.py RANKS,... FILE [FLAG...] compares them, with the flags of grid-run.
"""

import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

FLOATS = {b"<f2": "e", b"<f4": "f", b"<f8": "d"}
FLAGS = "-std=c11", "-O3", "-march=native", "-ffp-contract=off", "-Wall", "-Wextra", "-Werror"


def split(path):
    """The header of a .npy file, its words, and their code if they are floats."""
    contents = path.read_bytes()
    end = contents.index(b"\n", 10) + 1
    return contents[:end], contents[end:], FLOATS.get(contents[10:].split(b"'")[3])


def read_words(path):
    """The contents of a .npy file, in a form in which all NaNs are equal."""
    header, data, code = split(path)
    if not code:
        return header + data
    return [header, *(word.hex() for (word,) in struct.iter_unpack("<" + code, data))]


def read_arrays(folder):
    return {path.name: read_words(path) for path in Path(folder).iterdir()}


def add_scalars(folder):
    """A run writes no scalars, so each one that program.c lists gets a file."""
    row = r'"(arg\d+)", .role = GRID_SCALAR, .kind = GRID_(\w+), .bits = (\d+)'
    for name, kind, bits in re.findall(row, Path(folder, "../program.c").read_text()):
        size = 4 if kind == "BFLOAT" else 1 << ((int(bits) - 1) // 8).bit_length()
        letter = {"BOOL": "b", "SIGNED": "i"}.get(kind, "f")
        header = f"{dict(descr=f'<{letter}{size}', fortran_order=False, shape=())}\n".encode()
        start = b"\x93NUMPY\1\0" + struct.pack("<H", len(header))
        Path(folder, f"{name}.npy").write_bytes(start + header + (1).to_bytes(size, "little"))


def reuse_as_inputs(folder):
    """Draws the floats of a run's outputs anew, and gives the flags that pass the arguments."""
    add_scalars(folder)
    draw = random.Random(1)
    paths = sorted(Path(folder).glob("arg*.npy"))
    for path in paths:
        header, data, code = split(path)
        if code:
            words = [draw.uniform(0.125, 1.125) for _ in struct.iter_unpack(code, data)]
            path.write_bytes(header + struct.pack(f"<{len(words)}{code}", *words))
    return [f"--arg={path.stem[3:]}={path}" for path in paths]


def build(folder, *more, compiler="cc"):
    """Compiles program.c, which must give no warning."""
    command = ["mpicc", *FLAGS, "program.c", *more, "-lm", "-o", "program"]
    subprocess.run(command, cwd=folder, env={**os.environ, "OMPI_CC": compiler}, check=True)


def run(folder, ranks):
    """From the folder `in` to `found`. Gives what it printed."""
    command = ["mpirun", "--oversubscribe", "-n", str(ranks), "./program", "in", "found"]
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


def prepare(folder, *command):
    """Leaves program.c, its inputs, and the simulator's outputs in `expected`."""
    def simulate(*flags):
        return subprocess.check_output(["grid-run", *flags], text=True)

    simulate(*command, "--no-check", f"--output-dir={folder}/in", f"--emit={folder}/messages.mlir",
             f"--emit-c={folder}/program.c")
    return simulate(f"{folder}/messages.mlir", *reuse_as_inputs(f"{folder}/in"), "--json",
                    f"--output-dir={folder}/expected", f"--trace={folder}/trace.csv")


def main(counts, *command):
    with tempfile.TemporaryDirectory() as folder:
        prepare(folder, *command)
        build(folder)
        # The same from a dump of the stage before the text, for the other compiler.
        staged = "grid-opt messages.mlir --grid-to-emitc | grid-translate --grid-to-c -o program.c"
        subprocess.run(staged, shell=True, cwd=folder, check=True)
        build(folder, "-fsyntax-only", "-Wno-unused-command-line-argument", compiler="clang")
        for ranks in counts.split(","):
            run(folder, ranks)
            if read_arrays(f"{folder}/found") != read_arrays(f"{folder}/expected"):
                sys.exit(f"the values differ on {ranks} ranks")


if __name__ == "__main__":
    main(*sys.argv[1:])
