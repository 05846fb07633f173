"""Writes and prints small .npy files, without NumPy.

npy.py write FILE DESCR SHAPE ORDER WORD...   as in: a.npy '<f8' 2x3 C 1 2 3 4 5 6
npy.py print FILE...

The word 5:0 stands for five zeros.
"""

import ast
import struct
import sys
from pathlib import Path

CODES = dict(zip("b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8".split(), "?bhiqBHIQefd"))


def layout(descr):
    return (">" if descr[0] == ">" else "<") + CODES[descr[1:]]


def write(path, descr, shape, order, *words):
    extents = tuple(int(extent) for extent in shape.split("x") if extent != "scalar")
    fields = {"descr": descr, "fortran_order": order == "F", "shape": extents}
    header = f"{fields}\n".encode()
    data = b""
    for count, _, word in (word.rpartition(":") for word in words):
        number = float(word) if word == "nan" else ast.literal_eval(word)
        data += struct.pack(layout(descr), number) * int(count or 1)
    prefix = b"\x93NUMPY\1\0" + struct.pack("<H", len(header))
    Path(path).write_bytes(prefix + header + data)


def show(*paths):
    for path in map(Path, paths):
        header, data = path.read_bytes()[10:].split(b"\n", 1)
        fields = ast.literal_eval(header.decode())
        words = [word for (word,) in struct.iter_unpack(layout(fields["descr"]), data)]
        print(path.name, fields["descr"], fields["shape"], words)


{"write": write, "print": show}[sys.argv[1]](*sys.argv[2:])
