"""The programs that the benchmarks compile, at any extents."""

from __future__ import annotations


def matmul(m: int, k: int, n: int) -> str:
    a, b, c = f"memref<{m}x{k}xf64>", f"memref<{k}x{n}xf64>", f"memref<{m}x{n}xf64>"
    return f"""
func.func @matmul(%A: {a}, %B: {b}, %C: {c}) {{
  affine.for %i = 0 to {m} {{
    affine.for %j = 0 to {n} {{
      affine.for %p = 0 to {k} {{
        %a = affine.load %A[%i, %p] : {a}
        %b = affine.load %B[%p, %j] : {b}
        %c = affine.load %C[%i, %j] : {c}
        %product = arith.mulf %a, %b : f64
        %sum = arith.addf %c, %product : f64
        affine.store %sum, %C[%i, %j] : {c}
      }}
    }}
  }}
  return
}}
"""


def matmul_in_c(n: int, order: str) -> str:
    """A program that prints the seconds of the nest, with loops i, j and p in `order`."""
    loops = " ".join(f"for (int {v} = 0; {v} < {n}; ++{v})" for v in order)
    return f"""
#include <stdio.h>
#include <time.h>

double A[{n}][{n}], B[{n}][{n}], C[{n}][{n}];

static double now(void) {{
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}}

int main(void) {{
  for (int i = 0; i < {n}; ++i)
    for (int j = 0; j < {n}; ++j)
      A[i][j] = B[j][i] = C[i][j] = 1.0 / (i + j + 1);
  double start = now();
  {loops}
    C[i][j] += A[i][p] * B[p][j];
  printf("%f\\n", now() - start);
}}
"""


def conv2d(height: int, width: int, side: int) -> str:
    image = f"memref<{height + side - 1}x{width + side - 1}xf64>"
    taps, out = f"memref<{side}x{side}xf64>", f"memref<{height}x{width}xf64>"
    return f"""
func.func @conv2d(%image: {image}, %taps: {taps}, %out: {out}) {{
  affine.for %y = 0 to {height} {{
    affine.for %x = 0 to {width} {{
      affine.for %dy = 0 to {side} {{
        affine.for %dx = 0 to {side} {{
          %pixel = affine.load %image[%y + %dy, %x + %dx] : {image}
          %tap = affine.load %taps[%dy, %dx] : {taps}
          %old = affine.load %out[%y, %x] : {out}
          %product = arith.mulf %pixel, %tap : f64
          %sum = arith.addf %old, %product : f64
          affine.store %sum, %out[%y, %x] : {out}
        }}
      }}
    }}
  }}
  return
}}
"""


def scan(n: int) -> str:
    x = f"memref<{n}xi32>"
    return f"""
func.func @scan(%x: {x}) {{
  affine.for %i = 1 to {n} {{
    %before = affine.load %x[%i - 1] : {x}
    %here = affine.load %x[%i] : {x}
    %sum = arith.addi %before, %here : i32
    affine.store %sum, %x[%i] : {x}
  }}
  return
}}
"""


def chain(nests: int) -> str:
    """Stencils that take turns to update two arrays."""
    plane = "memref<96x96xf64>"
    body = "".join(
        f"""
  affine.for %i = 1 to 96 {{
    affine.for %j = 0 to 95 {{
      %north = affine.load {source}[%i - 1, %j] : {plane}
      %east = affine.load {source}[%i, %j + 1] : {plane}
      %sum = arith.addf %north, %east : f64
      affine.store %sum, {target}[%i, %j] : {plane}
    }}
  }}"""
        for source, target in [("%u", "%v"), ("%v", "%u")] * (nests // 2)
    )
    return f"func.func @chain(%u: {plane}, %v: {plane}) {{{body}\n  return\n}}\n"
