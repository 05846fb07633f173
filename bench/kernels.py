"""The programs that the benchmarks compile, at any extents."""

from __future__ import annotations


def matmul(m: int, k: int, n: int, element: str = "f64") -> str:
    a, b, c = (f"memref<{rows}x{cols}x{element}>" for rows, cols in ((m, k), (k, n), (m, n)))
    return f"""
func.func @matmul(%A: {a}, %B: {b}, %C: {c}) {{
  affine.for %i = 0 to {m} {{
    affine.for %j = 0 to {n} {{
      affine.for %p = 0 to {k} {{
        %a = affine.load %A[%i, %p] : {a}
        %b = affine.load %B[%p, %j] : {b}
        %c = affine.load %C[%i, %j] : {c}
        %product = arith.mulf %a, %b : {element}
        %sum = arith.addf %c, %product : {element}
        affine.store %sum, %C[%i, %j] : {c}
      }}
    }}
  }}
  return
}}
"""


def stencil(n: int, sweeps: int) -> str:
    """Five-point sweeps, back and forth between two arrays."""
    plane = f"memref<{n}x{n}xf64>"
    body = "".join(
        f"""
    affine.for %i = 1 to {n - 1} {{
      affine.for %j = 1 to {n - 1} {{
        %north = affine.load {old}[%i - 1, %j] : {plane}
        %south = affine.load {old}[%i + 1, %j] : {plane}
        %west = affine.load {old}[%i, %j - 1] : {plane}
        %east = affine.load {old}[%i, %j + 1] : {plane}
        %two = arith.addf %north, %south : f64
        %three = arith.addf %two, %west : f64
        %four = arith.addf %three, %east : f64
        %mean = arith.mulf %four, %quarter : f64
        affine.store %mean, {new}[%i, %j] : {plane}
      }}
    }}"""
        for old, new in (("%A", "%B"), ("%B", "%A"))
    )
    return f"""
func.func @stencil(%A: {plane}, %B: {plane}) {{
  %quarter = arith.constant 0.25 : f64
  affine.for %t = 0 to {sweeps // 2} {{{body}
  }}
  return
}}
"""


def lu(n: int) -> str:
    a = f"memref<{n}x{n}xf64>"
    return f"""
#next = affine_map<(k) -> (k + 1)>
func.func @lu(%A: {a}) {{
  affine.for %k = 0 to {n} {{
    affine.for %i = #next(%k) to {n} {{
      %below = affine.load %A[%i, %k] : {a}
      %pivot = affine.load %A[%k, %k] : {a}
      %factor = arith.divf %below, %pivot : f64
      affine.store %factor, %A[%i, %k] : {a}
      affine.for %j = #next(%k) to {n} {{
        %left = affine.load %A[%i, %k] : {a}
        %above = affine.load %A[%k, %j] : {a}
        %old = affine.load %A[%i, %j] : {a}
        %product = arith.mulf %left, %above : f64
        %new = arith.subf %old, %product : f64
        affine.store %new, %A[%i, %j] : {a}
      }}
    }}
  }}
  return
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


def statements(count: int) -> str:
    """One nest of elementwise statements, each of which needs the one before."""
    plane = "memref<32x32xf32>"
    body = "".join(
        f"""
      %new{s} = affine.load {source}[%i, %j] : {plane}
      %old{s} = affine.load {target}[%i, %j] : {plane}
      %difference{s} = arith.subf %new{s}, %old{s} : f32
      affine.store %difference{s}, {target}[%i, %j] : {plane}"""
        for s, (source, target) in enumerate([("%A", "%B"), ("%B", "%A")] * (count // 2))
    )
    return f"""
func.func @statements(%A: {plane}, %B: {plane}) {{
  affine.for %i = 0 to 32 {{
    affine.for %j = 0 to 32 {{{body}
    }}
  }}
  return
}}
"""


def broadcast(n: int) -> str:
    return f"""
func.func @broadcast(%seed: memref<1xi32>, %x: memref<{n}xi32>) {{
  affine.for %i = 0 to {n} {{
    %word = affine.load %seed[0] : memref<1xi32>
    affine.store %word, %x[%i] : memref<{n}xi32>
  }}
  return
}}
"""


def reduce(n: int) -> str:
    return f"""
func.func @reduce(%x: memref<{n}xi32>, %total: memref<1xi32>) {{
  affine.for %i = 0 to {n} {{
    %word = affine.load %x[%i] : memref<{n}xi32>
    %old = affine.load %total[0] : memref<1xi32>
    %new = arith.addi %old, %word : i32
    affine.store %new, %total[0] : memref<1xi32>
  }}
  return
}}
"""


def sort(n: int) -> str:
    x = f"memref<{n}xf64>"
    return f"func.func @sort(%x: {x}) {{\n  grid.sort %x : {x}\n  return\n}}\n"


def select(n: int) -> str:
    return f"""
func.func @select(%x: memref<{n}xf64>, %out: memref<1xf64>) {{
  %median = arith.constant {n // 2} : index
  grid.select %x[%median] into %out : memref<{n}xf64>, index, memref<1xf64>
  return
}}
"""


def fft(n: int) -> str:
    x = f"memref<{n}xf64>"
    return f"func.func @fft(%re: {x}, %im: {x}) {{\n  grid.fft %re, %im : {x}, {x}\n  return\n}}\n"


def gather(n: int, *, permutes: bool = False) -> str:
    """Reads a table at scattered places: many of them repeatedly, or each just once."""
    x = f"memref<{n}xi32>"
    square = "" if permutes else "%square = arith.muli %own, %own : i32"
    return f"""
func.func @gather(%keys: {x}, %table: {x}, %out: {x}) {{
  %odd = arith.constant 1640531527 : i32
  %size = arith.constant {n} : i32
  affine.for %i = 0 to {n} {{
    %own = arith.index_cast %i : index to i32
    {square}
    %product = arith.muli {"%own" if permutes else "%square"}, %odd : i32
    %rest = arith.remui %product, %size : i32
    affine.store %rest, %keys[%i] : {x}
  }}
  affine.for %i = 0 to {n} {{
    %key = affine.load %keys[%i] : {x}
    %at = arith.index_cast %key : i32 to index
    %word = memref.load %table[%at] : {x}
    affine.store %word, %out[%i] : {x}
  }}
  return
}}
"""


def layer(op: str, *shapes: tuple[int, ...], zeroed: bool = False) -> str:
    """A named linalg op on integers, with two inputs and an output of these shapes."""
    a, b, out = (f"memref<{'x'.join(map(str, shape))}xi32>" for shape in shapes)
    fill = f"%zero = arith.constant 0 : i32\n  linalg.fill ins(%zero : i32) outs(%out : {out})"
    return f"""
func.func @layer(%in: {a}, %weights: {b}, %out: {out}) {{
  {fill * zeroed}
  linalg.{op} ins(%in, %weights : {a}, {b}) outs(%out : {out})
  return
}}
"""


def dense(m: int, k: int, n: int, *, zeroed: bool = False) -> str:
    return layer("matmul", (m, k), (k, n), (m, n), zeroed=zeroed)


def convolution(k: int, c: int, p: int, r: int) -> str:
    side = p + r - 1
    return layer("conv_2d_nchw_fchw", (1, c, side, side), (k, c, r, r), (1, k, p, p))
