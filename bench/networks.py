"""Layers and whole networks, in f32 and with their weights as arguments."""

from __future__ import annotations

import math

from tensors import Graph, Tensor


def scale(net: Graph, x: Tensor, factor: float) -> Tensor:
    return net.elementwise(x, f"arith.mulf %a, {net.constant(factor)}")


def relu(net: Graph, x: Tensor) -> Tensor:
    zero = net.constant(0)
    return net.elementwise(x, f"arith.cmpf ugt, %a, {zero}", f"arith.select %s0, %a, {zero}")


def silu(net: Graph, x: Tensor) -> Tensor:
    add_one = f"arith.addf %s1, {net.constant(1)}"
    return net.elementwise(x, "arith.negf %a", "math.exp %s0", add_one, "arith.divf %a, %s2")


def softmax(net: Graph, x: Tensor) -> Tensor:
    rows = range(x.rank - 1)
    peaks = net.reduce("maximumf", x, rows, -3e38)
    powers = net.elementwise(net.binary("subf", x, peaks), "math.exp %a")
    return net.binary("divf", powers, net.reduce("addf", powers, rows))


def mean(net: Graph, x: Tensor, kept: int) -> Tensor:
    """Over all but the first `kept` dimensions."""
    return scale(net, net.reduce("addf", x, range(kept)), 1 / math.prod(x.shape[kept:]))


def layer_norm(net: Graph, x: Tensor) -> Tensor:
    last = x.rank - 1
    centred = net.binary("subf", x, mean(net, x, last))
    variance = mean(net, net.elementwise(centred, "arith.mulf %a, %a"), last)
    spread = net.elementwise(variance, f"arith.addf %a, {net.constant(1e-5)}", "math.sqrt %s0")
    return net.binary("mulf", net.binary("divf", centred, spread), net.input(x.shape[last]), [last])


def linear(net: Graph, x: Tensor, width: int) -> Tensor:
    weights = net.transpose(net.input(width, x.shape[1]), 1, 0)
    return net.binary("addf", net.matmul(x, weights), net.input(width), [1])


def normalised_convolution(net: Graph, x: Tensor, width: int, side: int, stride: int) -> Tensor:
    y = net.convolve(x, net.input(width, x.shape[1], side, side), stride)
    gain_and_bias = [(net.input(width), [1]) for _ in range(2)]
    return net.elementwise(y, "arith.mulf %a, %b", "arith.addf %s0, %c", others=gain_and_bias)


def residual_block(net: Graph, x: Tensor, width: int, stride: int) -> Tensor:
    y = relu(net, normalised_convolution(net, x, width, 3, stride))
    y = normalised_convolution(net, y, width, 3, 1)
    if x.shape != y.shape:
        x = normalised_convolution(net, x, width, 1, stride)
    return relu(net, net.binary("addf", x, y))


def attention(net: Graph, x: Tensor, heads: int) -> Tensor:
    width = x.shape[1]
    q, k, v = (
        net.transpose(net.expand(linear(net, x, width), 1, heads), 1, 0, 2) for _ in range(3)
    )
    scores = scale(net, net.matmul(q, net.transpose(k, 0, 2, 1)), q.shape[-1] ** -0.5)
    mixed = net.matmul(softmax(net, scores), v)
    return linear(net, net.collapse(net.transpose(mixed, 1, 0, 2), 1), width)


def finish(net: Graph, result: Tensor) -> str:
    net.results.append(result)
    return str(net)


def perceptron(batch: int, width: int, layers: int) -> str:
    net = Graph("perceptron")
    x = net.input(batch, width)
    for _ in range(layers):
        x = relu(net, linear(net, x, width))
    return finish(net, x)


def residual(width: int, side: int) -> str:
    net = Graph("residual")
    return finish(net, residual_block(net, net.input(1, width, side, side), width, 1))


def encoder(layers: int, tokens: int = 128, width: int = 128, heads: int = 4) -> str:
    net = Graph("encoder")
    x = net.input(tokens, width)
    for _ in range(layers):
        x = layer_norm(net, net.binary("addf", x, attention(net, x, heads)))
        hidden = silu(net, linear(net, x, 4 * width))
        x = layer_norm(net, net.binary("addf", x, linear(net, hidden, width)))
    return finish(net, x)


def bert_base() -> str:
    return encoder(layers=12, width=768, heads=12)


def resnet18() -> str:
    net = Graph("resnet18")
    x = relu(net, normalised_convolution(net, net.input(1, 3, 224, 224), 64, 7, 2))
    x = net.max_pool(x, 3, 2)
    for width, stride in (64, 1), (128, 2), (256, 2), (512, 2):
        x = residual_block(net, residual_block(net, x, width, stride), width, 1)
    return finish(net, linear(net, mean(net, x, 2), 1000))
