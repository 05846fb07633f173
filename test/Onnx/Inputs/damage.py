"""Imports damaged models: damage.py FOLDER COUNT [FIRST-SEED]"""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import onnx
from onnx import numpy_helper

NUMBERS = [-(2**63), -(2**31), -7, -2, -1, 0, 0, 1, 1, 2, 3, 5, 64, 2**20, 2**31, 2**40, 2**63 - 1]


def damage_list(numbers, rng):
    if not numbers or rng.random() < 0.2:
        numbers.append(rng.choice(NUMBERS))
    elif rng.random() < 0.3:
        numbers.pop()
    else:
        numbers[rng.randrange(len(numbers))] = rng.choice(NUMBERS)


def make_constants(model, folder, rng):
    for number, value in enumerate(model.graph.input):
        for file in folder.glob(f"*_0/input_{number}.pb"):
            if value.type.tensor_type.elem_type == onnx.TensorProto.INT64:
                array = numpy_helper.to_array(onnx.load_tensor(str(file))).copy()
                if array.size and rng.random() < 0.4:
                    array.flat[rng.randrange(array.size)] = rng.choice(NUMBERS)
                model.graph.initializer.append(numpy_helper.from_array(array, value.name))


def damage_graph(graph, rng):
    node = rng.choice(graph.node)
    kind = rng.randrange(5)
    if kind == 0 and node.attribute:
        attribute = rng.choice(node.attribute)
        attribute.i = rng.choice(NUMBERS)
        damage_list(attribute.ints, rng)
    elif kind == 1 and node.input:
        node.input[rng.randrange(len(node.input))] = rng.choice(["", *node.input])
    elif kind == 2 and graph.input:
        rng.choice(graph.input).type.tensor_type.elem_type = rng.randrange(18)
    elif graph.input:
        shape = rng.choice(graph.input).type.tensor_type.shape
        extents = [each.dim_value for each in shape.dim]
        damage_list(extents, rng)
        del shape.dim[:]
        for extent in extents:
            shape.dim.add(dim_value=extent)


def check(files, seed):
    rng = random.Random(seed)
    file = rng.choice(files)
    model = onnx.load(str(file))
    make_constants(model, file.parent, rng)
    for _ in range(rng.randrange(3)):
        damage_graph(model.graph, rng)
    data = bytearray(model.SerializeToString())
    if rng.random() < 0.15:
        data[rng.randrange(len(data))] = rng.randrange(256)
    if rng.random() < 0.05:
        del data[rng.randrange(len(data)):]
    done = subprocess.run(["grid-translate", "--import-onnx"], input=data, capture_output=True)
    if done.returncode == 0:
        done = subprocess.run(["grid-opt"], input=done.stdout, capture_output=True)
    elif done.returncode == 1 and done.stderr.startswith(b"grid-translate: error: "):
        return None
    return f"seed {seed}, {file.parent.name}: {done.stderr[:300]}" if done.returncode else None


def main(root, count, first=0):
    seeds = range(int(first), int(first) + int(count))
    files = sorted(Path(root).glob("*/*/model.onnx"))
    with ThreadPoolExecutor(2) as pool:
        faults = list(filter(None, pool.map(lambda seed: check(files, seed), seeds)))
    print(*faults, sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
