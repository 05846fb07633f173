"""The operators that are newer than Debian's cases, against their formulas in NumPy."""

import subprocess

import numpy
import onnx
from onnx import helper, mapping

random = numpy.random.default_rng(1)


def draw(*shape):
    return random.standard_normal(shape).astype("float32")


def check(operator, inputs, expected, **attributes):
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
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 24)]), "case.onnx")
    for name, array in given.items():
        numpy.save(name, array)
    flags = [f"--arg={name}={name}.npy" for name in given]
    subprocess.run(["grid-run", "case.onnx", "--grid=2x2", "--output-dir=out", *flags], check=True)
    numpy.testing.assert_allclose(numpy.load("out/result0.npy"), expected, rtol=1e-4, atol=1e-5)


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
