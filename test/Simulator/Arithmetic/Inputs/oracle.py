"""What each op of arith and math gives, from Python's integers and fractions.

A word is its bits. An op is a `Case`, whose `expect` gives the bits of the result,
or None where MLIR defines none and Gridloom stops.
"""

import itertools
import math
import operator
from collections import namedtuple
from fractions import Fraction

# `text` defines %r from %x0, %x1 and %x2. A float may be off by `ulps`.
Case = namedtuple("Case", "text inputs output expect ulps", defaults=[0])


class Integer:
    def __init__(self, name):
        self.name, self.width = name, 64 if name == "index" else int(name[1:])

    def wrap(self, number):
        return int(number) % (1 << self.width)

    def signed(self, bits):
        return bits - (bits >> (self.width - 1) << self.width)


class Float:
    def __init__(self, name, width, precision):
        self.name, self.width, self.precision = name, width, precision
        self.bias = (1 << (width - precision - 1)) - 1
        self.sign = 1 << (width - 1)
        self.infinity = (2 * self.bias + 1) << (precision - 1)

    def value(self, bits):
        exponent, fraction = divmod(bits % self.sign, 1 << (self.precision - 1))
        if bits % self.sign >= self.infinity:
            magnitude = math.nan if fraction else math.inf
        else:
            fraction += (exponent > 0) << (self.precision - 1)
            magnitude = math.ldexp(fraction, max(exponent, 1) - self.bias - self.precision + 1)
        return -magnitude if bits >= self.sign else magnitude

    def round(self, number, mode="to_nearest_even"):
        """A fraction or a float, rounded once."""
        if number != number:
            return self.infinity + 1
        negative = number < 0 or number == 0 and math.copysign(1, number) < 0
        if abs(number) == math.inf or number == 0:
            return negative * self.sign + (self.infinity if number else 0)
        magnitude = abs(Fraction(number))
        exponent = magnitude.numerator.bit_length() - magnitude.denominator.bit_length()
        exponent = max(exponent - (magnitude < Fraction(2) ** exponent), 1 - self.bias)
        whole, rest = divmod(magnitude / Fraction(2) ** (exponent - self.precision + 1), 1)
        bits = ((exponent + self.bias - 1) << (self.precision - 1)) + whole
        if bits >= self.infinity:
            bits, rest = self.infinity - 1, 0.75
        outward = {
            "to_nearest_even": rest > 0.5 or rest == 0.5 and bits % 2,
            "to_nearest_away": rest >= 0.5,
            "upward": rest and not negative,
            "downward": rest and negative,
            "toward_zero": False,
        }[mode]
        return negative * self.sign + bits + bool(outward)


INTEGERS = [Integer(name) for name in ("i1", "i5", "i8", "i32", "i64", "index")]
FLOATS = [Float("f16", 16, 11), Float("bf16", 16, 8), Float("f32", 32, 24), Float("f64", 64, 53)]
BOOLEAN = INTEGERS[0]
RELATIONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def plain(op, type_, arity, suffix=""):
    return f"%r = {op} {', '.join(f'%x{k}' for k in range(arity))} {suffix} : {type_.name}"


def integer_cases(t):
    def case(op, function, signed=False, suffix="", output=t):
        def expect(*words):
            result = function(*map(t.signed if signed else int, words))
            return None if result is None else output.wrap(result)

        arity = 1 if op.split(".")[1] in ("absi", "ctlz", "cttz", "ctpop") else 2
        return Case(plain(op, t, arity, suffix), [t] * arity, output, expect)

    def divide(rounded, remainder=False):
        def function(a, b):
            if b == 0 or (a, b) == (-(1 << (t.width - 1)), -1):
                return None
            return a - b * rounded(Fraction(a, b)) if remainder else rounded(Fraction(a, b))

        return function

    def power(a, b):
        return pow(a, abs(b), 1 << t.width) if b >= 0 or abs(a) == 1 else 0

    for name in "add", "sub", "mul":
        for suffix in "", "overflow<nsw, nuw>":
            yield case(f"arith.{name}i", getattr(operator, name), suffix=suffix)
    for name in "and_", "or_", "xor":
        yield case(f"arith.{name.rstrip('_')}i", getattr(operator, name))
    for s, signed in ("s", True), ("u", False):
        yield case(f"arith.max{s}i", max, signed)
        yield case(f"arith.min{s}i", min, signed)
        yield case(f"arith.rem{s}i", divide(math.trunc, remainder=True), signed)
        yield case(f"arith.ceildiv{s}i", divide(math.ceil), signed)
        for suffix in "", "exact":
            yield case(f"arith.div{s}i", divide(math.trunc), signed, suffix)
            yield case(f"arith.shr{s}i", lambda a, b: a >> min(t.wrap(b), 64), signed, suffix)
        for name, relation in RELATIONS.items():
            if signed or name not in ("eq", "ne"):
                predicate = name if name in ("eq", "ne") else s + name
                yield case(f"arith.cmpi {predicate},", relation, signed, output=BOOLEAN)
        for half, results in enumerate(("%r, %other", "%other, %r")):
            part = case(f"arith.mul{s}i_extended",
                        lambda a, b, h=half: a * b >> h * t.width, signed)
            yield part._replace(text=part.text.replace("%r", results))
    yield case("arith.floordivsi", divide(math.floor), signed=True)
    yield case("arith.shli", lambda a, b: a << min(b, 64), suffix="overflow<nsw>")
    carry = case("arith.addui_extended", lambda a, b: a + b >> t.width, output=BOOLEAN)
    yield carry._replace(text=carry.text.replace("%r", "%sum, %r") + ", i1")
    yield case("math.absi", abs, signed=True)
    yield case("math.ctlz", lambda a: t.width - a.bit_length())
    yield case("math.cttz", lambda a: (a & -a).bit_length() - 1 if a else t.width)
    yield case("math.ctpop", int.bit_count)
    yield case("math.ipowi", power, signed=True)
    yield Case(plain("arith.select", t, 3), [BOOLEAN, t, t], t, lambda c, a, b: a if c else b)

    for u in INTEGERS:
        ops = {"extsi": t.signed, "extui": int} if u.width > t.width else {"trunci": int}
        if "index" in (t.name, u.name):
            ops = {"index_cast": t.signed, "index_castui": int}
        for op, read in ops.items() if u is not t else ():
            text = f"%r = arith.{op} %x0 : {t.name} to {u.name}"
            yield Case(text, [t], u, lambda a, u=u, read=read: u.wrap(read(a)))


def exactly(function, native=None):
    """`function` of fractions. Python's floats decide zeros, infinities and NaNs."""

    def apply(*numbers):
        if all(map(math.isfinite, numbers)):
            if result := function(*map(Fraction, numbers)):
                return result
        return (native or function)(*numbers)

    return apply


def quotient(a, b):
    return a / b if b else a * math.copysign(math.inf, b)


def fused(a, b, c):
    # Only the sign of a product of finite numbers can matter here.
    finite = math.isfinite(a) and math.isfinite(b)
    return (math.copysign(bool(a and b), a * b) * (abs(c) if math.isfinite(c) else 1)
            if finite else a * b) + c


def extremum(choose, skips_nan):
    def function(*numbers):
        kept = [x for x in numbers if x == x]
        if not kept or len(kept) < len(numbers) and not skips_nan:
            return math.nan
        return choose(kept, key=lambda x: (x, math.copysign(1, x)))

    return function


def integral(rounded):
    return lambda x: math.copysign(rounded(Fraction(x)), x) if math.isfinite(x) else x


def library(function):
    """Python raises at poles and outside the domain, where nothing is then expected."""

    def apply(*numbers):
        try:
            return function(*numbers)
        except (ValueError, OverflowError, ZeroDivisionError):
            return None

    return apply


def float_cases(t):
    def case(op, arity, function, ulps=0, suffix=""):
        def expect(*words):
            result = function(*map(t.value, words))
            return None if result is None else t.round(result)

        return Case(plain(op, t, arity, suffix), [t] * arity, t, expect, ulps)

    def test(op, arity, function):
        return Case(plain(op, t, arity), [t] * arity, BOOLEAN,
                    lambda *words: int(function(*map(t.value, words))))

    for suffix in "", "fastmath<fast>":
        for name in "add", "sub", "mul":
            yield case(f"arith.{name}f", 2, exactly(getattr(operator, name)), suffix=suffix)
        divide = exactly(lambda a, b: b and a / b, quotient)
        yield case("arith.divf", 2, divide, suffix=suffix)
    yield case("arith.remf", 2, library(math.fmod))
    yield case("arith.negf", 1, operator.neg)
    for name, choose in ("max", max), ("min", min):
        yield case(f"arith.{name}imumf", 2, extremum(choose, skips_nan=False))
        yield case(f"arith.{name}numf", 2, extremum(choose, skips_nan=True))
    for prefix, unordered in ("o", False), ("u", True):
        for name, relation in RELATIONS.items():
            yield test(f"arith.cmpf {prefix}{name},", 2, lambda a, b, f=relation, u=unordered:
                       u if a != a or b != b else f(a, b))
    yield test("arith.cmpf ord,", 2, lambda a, b: a == a and b == b)
    yield test("arith.cmpf uno,", 2, lambda a, b: a != a or b != b)
    yield test("arith.cmpf true,", 2, lambda a, b: True)
    yield test("arith.cmpf false,", 2, lambda a, b: False)
    for name in "isfinite", "isinf", "isnan":
        yield test("math." + name, 1, getattr(math, name))
    yield test("math.isnormal", 1, lambda a: 2.0 ** (1 - t.bias) <= abs(a) < math.inf)

    yield case("math.absf", 1, abs)
    yield case("math.copysign", 2, math.copysign)
    yield case("math.fma", 3, exactly(lambda a, b, c: a * b + c, fused))
    clamp = case("math.clampf", 3, lambda x, least, most:
                 extremum(max, False)(extremum(min, False)(x, most), least))
    yield clamp._replace(text=f"%r = math.clampf %x0 to [%x1, %x2] : {t.name}")
    for name, rounded in {
        "ceil": math.ceil, "floor": math.floor, "trunc": math.trunc, "roundeven": round,
        "round": lambda x: math.floor(abs(x) + Fraction(1, 2)),
    }.items():
        yield case("math." + name, 1, integral(rounded))
    yield case("math.sqrt", 1, library(math.sqrt))
    yield case("math.rsqrt", 1, library(lambda x: 1 / math.sqrt(x)), ulps=2)
    for name in ("acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 log "
                 "log10 log1p log2 sin sinh tan tanh").split():
        yield case("math." + name, 1, library(getattr(math, name)), ulps=4)
    yield case("math.atan2", 2, math.atan2, ulps=4)
    # LLVM may or may not quiet a signalling NaN, and pow(x, 0) is 1 only for a quiet one.
    power = case("math.powf", 2, library(math.pow), ulps=4)
    yield power._replace(expect=lambda *words: None if t.infinity + 1 in words
                         else power.expect(*words))
    for results, function in ("%r, %other", math.sin), ("%other, %r", math.cos):
        part = case("math.sincos", 1, library(function), ulps=4)
        yield part._replace(text=part.text.replace("%r", results))


def cast_cases(t):
    for u, mode in itertools.product(FLOATS, (
            "", "to_nearest_even", "to_nearest_away", "upward", "downward", "toward_zero")):
        if u.width < t.width or u.width > t.width and not mode:
            op = "truncf" if u.width < t.width else "extf"
            yield Case(f"%r = arith.{op} %x0 {mode} : {t.name} to {u.name}", [t], u,
                       lambda a, u=u, m=mode: u.round(t.value(a), m or "to_nearest_even"))

    def power(base, count):
        # Each squaring doubles the error, so a long power is right only for some bases.
        if abs(count) > 8 and abs(base) not in (0, 1, 2, 0.5, math.inf):
            return None
        magnitude = library(math.pow)(abs(base), count)
        # A reciprocal is taken last, of a power that must itself be in range.
        if magnitude is None or count < 0 and not 2.0**-t.bias < magnitude < 2.0 ** (t.bias - 1):
            return None
        return t.round(math.copysign(magnitude, base) if count % 2 else magnitude)

    for i in INTEGERS:
        yield Case(f"%r = math.fpowi %x0, %x1 : {t.name}, {i.name}", [t, i], t,
                   lambda a, n, i=i: power(t.value(a), i.signed(n)), 8)
    for i, (s, signed) in itertools.product(INTEGERS[:-1], (("s", True), ("u", False))):
        def saturate(a, i=i, least=-signed << (i.width - 1)):
            a = t.value(a)
            return i.wrap(min(max(a, least), least + (1 << i.width) - 1)) if a == a else 0

        yield Case(f"%r = arith.fpto{s}i %x0 : {t.name} to {i.name}", [t], i, saturate)
        yield Case(f"%r = arith.{s}itofp %x0 : {i.name} to {t.name}", [i], t,
                   lambda a, read=i.signed if signed else int: t.round(read(a)))
