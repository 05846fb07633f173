"""Operators and corners that Debian's cases lack, against their formulas in NumPy."""

import subprocess

import numpy
import onnx
from onnx import helper, mapping, numpy_helper

random = numpy.random.default_rng(1)


def draw(*shape):
    return random.standard_normal(shape).astype("float32")


def check(operator, inputs, expected, known=(), **attributes):
    names = [f"x{number}" * (each is not None) for number, each in enumerate(inputs)]
    given = {name: array for name, array in zip(names, inputs) if name}
    graph = helper.make_graph(
        [helper.make_node(operator, names, ["y"], **attributes)],
        "case",
        [
            helper.make_tensor_value_info(name, mapping.NP_TYPE_TO_TENSOR_TYPE[x.dtype], x.shape)
            for name, x in given.items()
        ],
        [helper.make_empty_tensor_value_info("y")],
        [numpy_helper.from_array(given.pop(names[each]), names[each]) for each in known],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 24)]), "case.onnx")
    for name, array in given.items():
        numpy.save(name, array)
    flags = [f"--arg={name}={name}.npy" for name in given]
    subprocess.run(["grid-run", "case.onnx", "--grid=2x2", "--output-dir=out", *flags], check=True)
    found = numpy.load("out/result0.npy")
    assert found.shape == expected.shape, found.shape
    tolerance = 2e-3 if found.dtype == "float16" else 1e-4
    numpy.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance / 10)


def attend(scores, values):
    weights = numpy.exp(scores)
    return weights / weights.sum(-1, keepdims=True) @ values


# Four heads share two, and three queries follow two keys of a cache.
q, k, v, mask = draw(2, 4, 3, 8), draw(2, 2, 5, 8), draw(2, 2, 5, 6), draw(3, 5)
scores = q @ k.repeat(2, 1).swapaxes(2, 3) / 8**0.5
check(
    "Attention",
    [q, k[:, :, 2:], v[:, :, 2:], None, k[:, :, :2], v[:, :, :2]],
    attend(numpy.where(numpy.tri(3, 5, 2), scores, -numpy.inf), v.repeat(2, 1)),
    is_causal=1,
)
capped = 2 * numpy.tanh(scores / 2)
check("Attention", [q, k, v, mask], attend(capped + mask, v.repeat(2, 1)), softcap=2.0)

# A mask of one column is broadcast. A query without keys gives zeros, and a NaN stays one.
expected = attend(scores, v.repeat(2, 1))
spoilt = q.copy()
spoilt[0, 0, 0, 0] = expected[0, 0, 0] = numpy.nan
expected[:, :, 1] = 0
check("Attention", [spoilt, k, v, numpy.array([[True], [False], [True]])], expected)

# Sums of 16-bit floats pass 65,504, and count beyond 2,048.
large, ones = numpy.full((1, 1, 2, 16), 100, "float16"), numpy.ones(4096, "float16")
check("Attention", [large, large, large], large)
check("Gemm", [large[0, 0], large[0, 0].T.copy()], numpy.full((2, 2), 160), alpha=1e-3)
check("CumSum", [ones, numpy.array(0)], numpy.arange(1, 4097), known=[1])
check("LRN", [large * 3], large * 3 / 10**0.75, size=1)

gaps = numpy.array([[1, numpy.nan, 3, numpy.nan], [4, 0, 4, 0]], "float32")
check("ArgMax", [gaps], gaps.argmax(1), axis=1, keepdims=0)
check("ArgMin", [gaps], numpy.array([[3], [3]]), axis=1, select_last_index=1)

line = draw(10)
check(
    "Resize",
    [line, None, numpy.array([0.7], "float32")],
    line[[0, 1, 2, 4, 5, 7, 8]],
    known=[2],
    coordinate_transformation_mode="asymmetric",
    nearest_mode="floor",
)

pairs = numpy.array([[1, -1], [0, 2], [1, 0]])
for known in [], [1]:
    check("GatherND", [q, pairs], q[pairs[:, 0], pairs[:, 1]], known)
expected, updates = q.copy(), draw(3, 3, 8)
expected[pairs[:, 0], pairs[:, 1]] = updates
check("ScatterND", [q, pairs, updates], expected, known=[1])

angles, positions = draw(7, 4), random.integers(0, 7, (2, 3))
turned = (q[..., :4] + 1j * q[..., 4:]) * numpy.exp(1j * angles[positions])[:, None]
check(
    "RotaryEmbedding",
    [q, numpy.cos(angles), numpy.sin(angles), positions],
    numpy.concatenate([turned.real, turned.imag], -1),
)

scale = draw(8)
check("RMSNormalization", [q, scale], q / numpy.sqrt((q * q).mean(-1)[..., None] + 1e-5) * scale)

groups, scale, offset = q.reshape(2, 2, -1), draw(4), draw(4)
plain = (groups - groups.mean(2)[..., None]) / numpy.sqrt(groups.var(2)[..., None] + 1e-5)
expected = plain.reshape(q.shape) * scale[:, None, None] + offset[:, None, None]
check("GroupNormalization", [q, scale, offset], expected, num_groups=2)
