"""check.py [--literals] [--in-c] TYPE... -- FLAG...: runs their ops against oracle.py.

With --literals an op's last operand is a constant, which folders can see. With --in-c the words
come from the program as C, and not from the simulator.
"""

import itertools
import math
import random
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import oracle
from oracle import Float

sys.path.append(str(Path(__file__).parents[3] / "Target/Inputs"))
import in_c  # noqa: E402

WORDS = 128
random.seed(1)


def get_edges(t):
    if not isinstance(t, Float):
        half = 1 << (t.width - 1)
        return sorted({t.wrap(n) for n in (0, 1, -1, 2, -3, 7, t.width, half, half - 1)})
    return [t.round(x) for x in (0.0, -0.0, math.inf, -math.inf, math.nan, 1, -2.5)] + [
        1, t.infinity - 1, t.infinity + (1 << (t.precision - 2))]


def draw(t):
    """Mostly a few scattered bits, which make ties and near ties in a narrower type."""
    def scatter(width):
        places = [0, 8, 11, 24, random.randrange(64), random.randrange(64)]
        return sum({1 << width >> k for k in [0, *random.sample(places, 3)]})

    if not isinstance(t, Float):
        bits = random.choice([scatter(random.randrange(t.width)), random.getrandbits(t.width),
                              random.randrange(9)])
        return t.wrap(random.choice([1, -1]) * bits)
    significand = random.choice([scatter(52), scatter(52), random.getrandbits(53)])
    exponent = random.choice([0, random.randint(-4, 4), random.randint(-70, 70)])
    return t.round(random.choice([1, -1]) * math.ldexp(significand, exponent - 52))


def choose_operands(case, literal):
    edges = [get_edges(t) for t in case.inputs]
    rows = list(itertools.product(*edges))
    rows = random.sample(rows, min(len(rows), 100))
    rows += [tuple(map(draw, case.inputs)) for _ in range(2 * WORDS)]
    if literal is not None:
        rows = [(*row[:-1], literal) for row in rows]
    rows = [row for row in rows if case.expect(*row) is not None]
    return (rows * WORDS)[:WORDS]


def convert(name, t, source, to_bits):
    """Between an i64 and a word of type `t`."""
    chain = [("i64", "")]
    if t.name == "index":
        chain.append(("index", "index_cast"))
    elif t.width < 64:
        chain.append((f"i{t.width}", "extui" if to_bits else "trunci"))
    chain.append((t.name, "bitcast" if t.name != "index" else ""))
    steps = [(a, b, op) for (a, _), (b, op) in zip(chain, chain[1:]) if op]
    lines = []
    for k, (a, b, op) in enumerate(steps[::-1] if to_bits else steps):
        result = name if k == len(steps) - 1 else f"{name}_{k}"
        lines.append(f"{result} = arith.{op} {source} : {b if to_bits else a} to "
                     f"{a if to_bits else b}")
        source = result
    return lines


def emit(trials):
    inputs, outputs = f"memref<{len(trials)}x3x{WORDS}xi64>", f"memref<{len(trials)}x{WORDS}xi64>"
    lines = [f"func.func @main(%in: {inputs}, %out: {outputs}) {{"]
    for number, (case, literal, _) in enumerate(trials):
        lines.append(f"affine.for %i = 0 to {WORDS} {{")
        for k, t in enumerate(case.inputs):
            if literal is not None and k == len(case.inputs) - 1:
                text = hex(literal) if isinstance(t, Float) else t.signed(literal)
                lines.append(f"%x{k} = arith.constant {text} : {t.name}")
            else:
                lines.append(f"%b{k} = affine.load %in[{number}, {k}, %i] : {inputs}")
                lines += convert(f"%x{k}", t, f"%b{k}", to_bits=False)
        lines += [case.text, *convert("%bits", case.output, "%r", to_bits=True)]
        if isinstance(case.output, Float):
            # Which NaN an op gives is open.
            lines += [f"%nan = arith.cmpf uno, %r, %r : {case.output.name}",
                      f"%one = arith.constant {case.output.infinity + 1} : i64",
                      "%kept = arith.select %nan, %one, %bits : i64"]
        kept = "%kept" if isinstance(case.output, Float) else "%bits"
        lines += [f"affine.store {kept}, %out[{number}, %i] : {outputs}", "}"]
    return "\n".join([*lines, "return", "}"])


def save(path, shape, words):
    header = f"{dict(descr='<u8', fortran_order=False, shape=shape)}\n".encode()
    path.write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header
                     + struct.pack(f"<{len(words)}Q", *words))


def run(trials, flags, is_in_c):
    words = [(*row, 0, 0)[k] for _, _, rows in trials for k in range(3) for row in rows]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "in").mkdir()
        save(Path(folder, "in/arg0.npy"), (len(trials), 3, WORDS), words)
        save(Path(folder, "in/arg1.npy"), (len(trials), WORDS), [0] * len(trials) * WORDS)
        outputs = ["--no-simulate", "--emit-c=program.c"] if is_in_c else ["--output-dir=found"]
        report = subprocess.run(["grid-run", "-", "--arg=0=in/arg0.npy", *outputs, *flags],
                                cwd=folder, input=emit(trials), text=True,
                                stdout=subprocess.PIPE).stdout
        if is_in_c:
            in_c.build(folder)
            in_c.run(folder, 1)
        data = Path(folder, "found/arg1.npy").read_bytes()[-8 * WORDS * len(trials):]
    return is_in_c or "bit for bit" in report, struct.unpack(f"<{len(data) // 8}Q", data)


def main():
    names, flags = sys.argv[1:sys.argv.index("--")], sys.argv[sys.argv.index("--") + 1:]
    trials = []
    for t in oracle.INTEGERS + oracle.FLOATS:
        if t.name not in names:
            continue
        cases = ([*oracle.float_cases(t), *oracle.cast_cases(t)] if isinstance(t, Float)
                 else oracle.integer_cases(t))
        for case in cases:
            literals = get_edges(case.inputs[-1])[:6] if "--literals" in names else [None]
            trials += [(case, each, rows) for each in literals
                       if (rows := choose_operands(case, each))]

    faults = 0
    for first in range(0, len(trials), 100):
        batch = trials[first:first + 100]
        agrees, words = run(batch, flags, "--in-c" in names)
        faults += not agrees
        for number, (case, _, rows) in enumerate(batch):
            for row, found in zip(rows, words[number * WORDS:]):
                if abs(found - case.expect(*row)) > case.ulps:
                    print(case.text, "of", *map(hex, row), "is", hex(found), "and not",
                          hex(case.expect(*row)))
                    faults += 1
                    break
    print(f"{len(trials)} ops, {faults} faults")
    return 1 if faults or not trials else 0


sys.exit(main())
