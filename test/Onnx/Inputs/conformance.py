"""Runs ONNX's own test cases: conformance.py FOLDER [PATTERN]

Fails if a result is wrong, or if more than one case in twenty is refused. Cases with an
operator, an opset or a type that the manual excludes do not count.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import onnx
from onnx import numpy_helper

MANUAL = (Path(__file__).parents[3] / "docs/front-ends.md").read_text()
OPERATORS = set(re.findall(r"\w+", re.search(r"\| Family \|.*?\n\n", MANUAL, re.S)[0]))
EXCLUDED = re.compile("expected opset|element type (has the )?number|training")
# ONNX Runtime computes other values than the first hold, and NumPy lacks the type of the others.
DISPUTED = re.compile("downsample_scales_.*align_corners|BFLOAT16")
UNKNOWN = re.compile(r"expected '(.*)' to be known before the model runs")


def load(folder, role):
    files = sorted(folder.glob(f"*_0/{role}_*.pb"), key=lambda file: int(file.stem.split("_")[1]))
    return [numpy_helper.to_array(onnx.load_tensor(str(file))) for file in files]


def agrees(found, expected):
    if (found.shape, found.dtype) != (expected.shape, expected.dtype):
        return False
    if expected.dtype.kind != "f":
        return numpy.array_equal(found, expected)
    scale = numpy.abs(expected[numpy.isfinite(expected)]).max(initial=0)
    share = 2e-3 if expected.dtype == numpy.float16 else 1e-4
    return numpy.allclose(found, expected, rtol=1e-3, atol=share * scale, equal_nan=True)


def run(model, inputs, work):
    """An input that decides a shape becomes a constant, as it is in an exported model."""
    onnx.save(model, str(work / "model.onnx"))
    flags = ["--output-dir=out"]
    for number, array in enumerate(inputs.values()):
        numpy.save(work / f"{number}.npy", array)
        flags.append(f"--arg={number}={number}.npy")
    command = ["grid-run", "model.onnx", "--grid=2x2", "--effort=0", "--threads=1", *flags]
    done = subprocess.run(command, cwd=work, capture_output=True, text=True)
    unknown = UNKNOWN.search(done.stderr)
    if not unknown or unknown[1] not in inputs:
        return done
    model.graph.initializer.append(numpy_helper.from_array(inputs.pop(unknown[1]), unknown[1]))
    return run(model, inputs, work)


def judge(folder):
    model = onnx.load(str(folder / "model.onnx"))
    ends = *model.graph.input, *model.graph.output
    if (
        DISPUTED.search(folder.name)
        or not all(node.op_type in OPERATORS for node in model.graph.node)
        or not all(each.type.HasField("tensor_type") for each in ends)
    ):
        return "excluded", ""
    weights = {tensor.name for tensor in model.graph.initializer}
    names = [each.name for each in model.graph.input if each.name not in weights]
    with tempfile.TemporaryDirectory() as work:
        inputs = dict(zip(names, load(folder, "input")))
        if any(array.dtype == object for array in inputs.values()):
            return "excluded", ""
        done = run(model, inputs, Path(work))
        if EXCLUDED.search(done.stderr):
            return "excluded", ""
        if done.returncode != 0:
            is_clean = done.returncode == 1 and not done.stdout
            return "refused" if is_clean else "wrong", done.stderr[:300].strip()
        for number, expected in enumerate(load(folder, "output")):
            if not agrees(numpy.load(f"{work}/out/result{number}.npy"), expected):
                return "wrong", f"result {number} differs"
    return "right", ""


def main(root, pattern=""):
    folders = sorted(file.parent for file in Path(root).glob("*/*/model.onnx"))
    folders = [folder for folder in folders if re.search(pattern, folder.name)]
    counts = Counter()
    with ThreadPoolExecutor(2) as pool:
        for folder, (verdict, detail) in zip(folders, pool.map(judge, folders)):
            counts[verdict] += 1
            if detail:
                print(f"{folder.name}: {verdict}: {detail}", flush=True)
    print(", ".join(f"{counts[key]} {key}" for key in ("right", "refused", "wrong", "excluded")))
    return counts["wrong"] > 0 or counts["right"] <= 19 * counts["refused"]


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
