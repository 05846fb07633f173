"""Plain C++ for the simulator to be measured against. Each program first prints its seconds."""

from __future__ import annotations

import math


def program(declarations: str, setup: str, timed: str, results: str = "") -> str:
    return f"""
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

{declarations}

int main() {{
  {setup}
  auto start = std::chrono::steady_clock::now();
  {timed}
  std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  printf("%f\\n", time.count());
  {results}
}}
"""


def loops(names: str, end: int, first: int | str = 0) -> str:
    return " ".join(f"for (int {v} = {first}; {v} < {end}; ++{v})" for v in names)


def on_squares(n: int, timed: str, declarations: str = "", results: str = "") -> str:
    """With three arrays, whose heavy diagonals keep a factorisation finite."""
    fill = f"A[i][j] = B[j][i] = C[i][j] = 1 + 1.0 / (i + j + 1) + (i == j) * {n};"
    arrays = f"double A[{n}][{n}], B[{n}][{n}], C[{n}][{n}];\n"
    return program(arrays + declarations, f"{loops('ij', n)} {fill}", timed, results)


def matmul(n: int) -> str:
    """In the best order of the loops, which clang does not find by itself."""
    return on_squares(n, f"{loops('ikj', n)} C[i][j] += A[i][k] * B[k][j];")


def stencil(n: int, sweeps: int) -> str:
    body = "".join(
        f"{loops('ij', n - 1, 1)} {new}[i][j] = "
        f"({old}[i - 1][j] + {old}[i + 1][j] + {old}[i][j - 1] + {old}[i][j + 1]) * 0.25;"
        for old, new in (("A", "B"), ("B", "A"))
    )
    return on_squares(n, f"{loops('t', sweeps // 2)} {{ {body} }}")


def lu(n: int) -> str:
    update = f"{loops('j', n, 'k + 1')} A[i][j] -= A[i][k] * A[k][j];"
    rows = f"{loops('i', n, 'k + 1')} {{ A[i][k] /= A[k][k]; {update} }}"
    return on_squares(n, f"{loops('k', n)} {rows}")


def cannon(n: int) -> str:
    """Also prints the depth, the wire-depth and the steps."""
    rounds = f"""
constexpr int N = {n};
struct State {{ double a, b; int64_t depth, wire, time; }} states[2][N][N];
int now = 0;

// A of (i, j) goes `west(i)` columns to the west, and B `north(j)` rows to the north.
template <typename West, typename North>
void shift(West west, North north) {{
  auto &from = states[now];
  auto &to = states[now ^= 1];
  auto words = [&](int i, int j) {{ return (west(i) != 0) + (north(j) != 0); }};
  {loops('ij', n)} {{
    State next = from[i][j];
    auto meet = [&](int r, int c) {{
      int64_t start = std::max(from[r][c].time, from[i][j].time);
      next.time = std::max(next.time, start + std::max(words(r, c), words(i, j)));
    }};
    auto receive = [&](int r, int c) {{
      next.depth = std::max(next.depth, from[r][c].depth + 1);
      next.wire = std::max(next.wire, from[r][c].wire + abs(r - i) + abs(c - j));
      meet(r, c);
      return from[r][c];
    }};
    if (west(i)) {{
      next.a = receive(i, (j + west(i)) % N).a;
      meet(i, (j + N - west(i)) % N);
    }}
    if (north(j)) {{
      next.b = receive((i + north(j)) % N, j).b;
      meet((i + N - north(j)) % N, j);
    }}
    to[i][j] = next;
  }}
}}
"""
    timed = f"""
  {loops('ij', n)} states[0][i][j] = {{A[i][j], B[i][j]}};
  shift([](int i) {{ return i; }}, [](int j) {{ return j; }});
  {loops('t', n)} {{
    {loops('ij', n)} {{
      C[i][j] += states[now][i][j].a * states[now][i][j].b;
      states[now][i][j].time += 2;
    }}
    if (t + 1 < N)
      shift([](int) {{ return 1; }}, [](int) {{ return 1; }});
  }}"""
    results = f"""
  for (auto clock : {{&State::depth, &State::wire, &State::time}}) {{
    long most = 0;
    {loops('ij', n)} most = std::max<long>(most, states[now][i][j].*clock);
    printf("%ld\\n", most);
  }}"""
    return on_squares(n, timed, rounds, results)


def network(name: str, shapes: list[list[int]]) -> str:
    """Calls a function of f32 tensors with one result, through MLIR's C interface."""
    declarations = f"""
extern "C" void _mlir_ciface_{name}({", ".join(["intptr_t *"] * (len(shapes) + 1))});

// Weights are scaled by their fan-in, so that values stay normal numbers.
intptr_t fill(long words, long fanIn) {{
  float *data = new float[words];
  for (long k = 0; k < words; ++k)
    data[k] = (0.5 + drand48()) / fanIn;
  return reinterpret_cast<intptr_t>(data);
}}
"""
    setup = "intptr_t result[32];\n"
    for k, shape in enumerate(shapes):
        strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
        numbers = ", ".join(map(str, [0, *shape, *strides]))
        setup += f"intptr_t data{k} = fill({math.prod(shape)}, {strides[0]});\n"
        setup += f"intptr_t array{k}[] = {{data{k}, data{k}, {numbers}}};\n"
    arrays = ", ".join(f"array{k}" for k in range(len(shapes)))
    return program(declarations, setup, f"_mlir_ciface_{name}(result, {arrays});")
