//===- Arithmetic.h - The ops that C lacks or leaves undefined ----*- C -*-===//
//
// An integer of any width is passed with its sign extended, and a result may
// have other bits above its width. A float of 16 bits is held as its bits.
//
//===----------------------------------------------------------------------===//

#define GRID_WRAPPING(name, operator)                                          \
  GRID_HELPER int32_t name##32(int32_t a, int32_t b) {                         \
    return (int32_t)((uint32_t)a operator(uint32_t) b);                        \
  }                                                                            \
  GRID_HELPER int64_t name##64(int64_t a, int64_t b) {                         \
    return (int64_t)((uint64_t)a operator(uint64_t) b);                        \
  }

GRID_WRAPPING(gridAdd, +)
GRID_WRAPPING(gridSub, -)
GRID_WRAPPING(gridMul, *)

GRID_HELPER int64_t gridSignExtend(int64_t a, int width) {
  return (int64_t)((uint64_t)a << (64 - width)) >> (64 - width);
}
GRID_HELPER uint64_t gridUnsigned(int64_t a, int width) {
  return (uint64_t)a << (64 - width) >> (64 - width);
}

GRID_HELPER int64_t gridMin(int64_t a, int64_t b) { return a < b ? a : b; }
GRID_HELPER int64_t gridMax(int64_t a, int64_t b) { return a > b ? a : b; }
/// Compares without signs.
GRID_HELPER bool gridBelow(int64_t a, int64_t b) {
  return (uint64_t)a < (uint64_t)b;
}
GRID_HELPER int64_t gridMinUnsigned(int64_t a, int64_t b) {
  return gridBelow(a, b) ? a : b;
}
GRID_HELPER int64_t gridMaxUnsigned(int64_t a, int64_t b) {
  return gridBelow(a, b) ? b : a;
}
GRID_HELPER int64_t gridAbs(int64_t a) { return a < 0 ? gridSub64(0, a) : a; }

/// A subscript that comes from data.
GRID_HELPER int64_t gridWithin(int64_t subscript, int64_t extent) {
  gridRequire(gridBelow(subscript, extent), "a subscript is out of bounds");
  return subscript;
}

// Division. That of affine expressions needs a positive divisor.

GRID_HELPER int64_t gridMod(int64_t a, int64_t b) {
  gridRequire(b > 0, "an affine expression divides by less than 1");
  return a % b < 0 ? a % b + b : a % b;
}
GRID_HELPER int64_t gridFloorDiv(int64_t a, int64_t b) {
  return gridMod(a, b) == a % b ? a / b : a / b - 1;
}
GRID_HELPER int64_t gridCeilDiv(int64_t a, int64_t b) {
  return gridFloorDiv(a, b) + (a % b != 0);
}

GRID_HELPER int64_t gridQuotient(int64_t a, int64_t b, int width) {
  gridRequire(b != 0, "an integer is divided by zero");
  gridRequire(b != -1 || a != INT64_MIN >> (64 - width),
              "the least signed integer is divided by -1");
  return a / b;
}
GRID_HELPER int64_t gridRemainder(int64_t a, int64_t b, int width) {
  return a - gridQuotient(a, b, width) * b;
}
GRID_HELPER int64_t gridQuotientDown(int64_t a, int64_t b, int width) {
  int64_t quotient = gridQuotient(a, b, width);
  return quotient - (quotient * b != a && (a < 0) != (b < 0));
}
GRID_HELPER int64_t gridQuotientUp(int64_t a, int64_t b, int width) {
  int64_t quotient = gridQuotient(a, b, width);
  return quotient + (quotient * b != a && (a < 0) == (b < 0));
}
GRID_HELPER int64_t gridQuotientUnsigned(int64_t a, int64_t b, int width) {
  gridRequire(b != 0, "an integer is divided by zero");
  return (int64_t)(gridUnsigned(a, width) / gridUnsigned(b, width));
}
GRID_HELPER int64_t gridRemainderUnsigned(int64_t a, int64_t b, int width) {
  return gridSub64(a, gridMul64(gridQuotientUnsigned(a, b, width), b));
}
GRID_HELPER int64_t gridQuotientUpUnsigned(int64_t a, int64_t b, int width) {
  return a == 0 && b != 0
             ? 0
             : gridAdd64(gridQuotientUnsigned(gridSub64(a, 1), b, width), 1);
}

// Bits. A count of the width or more shifts every bit out.

GRID_HELPER int64_t gridShiftLeft(int64_t a, int64_t count, int width) {
  uint64_t by = gridUnsigned(count, width);
  return by < 64 ? (int64_t)((uint64_t)a << by) : 0;
}
GRID_HELPER int64_t gridShiftRight(int64_t a, int64_t count, int width) {
  uint64_t by = gridUnsigned(count, width);
  return a >> (by < 64 ? by : 63);
}
GRID_HELPER int64_t gridShiftRightUnsigned(int64_t a, int64_t count,
                                           int width) {
  uint64_t by = gridUnsigned(count, width);
  return by < 64 ? (int64_t)(gridUnsigned(a, width) >> by) : 0;
}
GRID_HELPER int64_t gridCountOnes(int64_t a, int width) {
  int count = 0;
  for (uint64_t bits = gridUnsigned(a, width); bits != 0; bits &= bits - 1)
    ++count;
  return count;
}
GRID_HELPER int64_t gridTrailingZeros(int64_t a, int width) {
  return gridCountOnes(~a & gridSub64(a, 1), width);
}
GRID_HELPER int64_t gridLeadingZeros(int64_t a, int width) {
  int count = width;
  for (uint64_t bits = gridUnsigned(a, width); bits != 0; bits >>= 1)
    --count;
  return count;
}

/// The upper half of a product of twice the width.
GRID_HELPER int64_t gridMulHighUnsigned(int64_t a, int64_t b, int width) {
  uint64_t x = (uint64_t)a << (64 - width);
  uint64_t y = gridUnsigned(b, width);
  uint64_t low = (x & UINT32_MAX) * (y & UINT32_MAX);
  uint64_t first = (x >> 32) * (y & UINT32_MAX) + (low >> 32);
  uint64_t second = (x & UINT32_MAX) * (y >> 32) + (first & UINT32_MAX);
  return (int64_t)((x >> 32) * (y >> 32) + (first >> 32) + (second >> 32));
}
GRID_HELPER int64_t gridMulHigh(int64_t a, int64_t b, int width) {
  return gridSub64(gridMulHighUnsigned(a, b, width),
                   gridAdd64(a < 0 ? b : 0, b < 0 ? a : 0));
}

/// A negative exponent gives 0, except for the bases 1 and -1.
GRID_HELPER int64_t gridIntegerPower(int64_t base, int64_t exponent) {
  int64_t power = exponent >= 0 || base == 1 || base == -1;
  for (uint64_t bits = (uint64_t)gridAbs(exponent); bits != 0; bits >>= 1) {
    power = bits & 1 ? gridMul64(power, base) : power;
    base = gridMul64(base, base);
  }
  return power;
}

// Floats. As in <math.h>, a function on `float` has the suffix `f`. A maximum
// counts -0 as less than +0. It is a NaN if either operand is, unless it takes
// the maximum number. `gridMath` hides a function from the compiler, which
// would evaluate it on constants with another rounding than the library's.

#define GRID_FLOATS(Real, Bits, f)                                             \
  GRID_HELPER Bits gridBits##f(Real a) {                                       \
    return (union {                                                            \
             Real real;                                                        \
             Bits bits;                                                        \
           }){.real = a}                                                       \
        .bits;                                                                 \
  }                                                                            \
  GRID_HELPER Real gridFromBits##f(Bits a) {                                   \
    return (union {                                                            \
             Real real;                                                        \
             Bits bits;                                                        \
           }){.bits = a}                                                       \
        .real;                                                                 \
  }                                                                            \
  GRID_HELPER Real gridMaximum##f(Real a, Real b) {                            \
    Real tie = gridFromBits##f(gridBits##f(a) & gridBits##f(b));               \
    Real other = a == b ? tie : b;                                             \
    return a > b || isnan(a) ? a : other;                                      \
  }                                                                            \
  GRID_HELPER Real gridMinimum##f(Real a, Real b) {                            \
    return -gridMaximum##f(-a, -b);                                            \
  }                                                                            \
  GRID_HELPER Real gridMaximumNumber##f(Real a, Real b) {                      \
    return gridMaximum##f(isnan(a) ? b : a, isnan(b) ? a : b);                 \
  }                                                                            \
  GRID_HELPER Real gridMinimumNumber##f(Real a, Real b) {                      \
    return -gridMaximumNumber##f(-a, -b);                                      \
  }                                                                            \
  GRID_HELPER Real gridMath##f(Real (*volatile function)(Real), Real a) {      \
    return function(a);                                                        \
  }                                                                            \
  GRID_HELPER Real gridMath2##f(Real (*volatile function)(Real, Real), Real a, \
                                Real b) {                                      \
    return function(a, b);                                                     \
  }                                                                            \
  GRID_HELPER Real gridPower##f(Real base, int64_t exponent) {                 \
    Real power = 1;                                                            \
    for (uint64_t bits = (uint64_t)gridAbs(exponent); bits != 0; bits >>= 1) { \
      power = bits & 1 ? power * base : power;                                 \
      base *= base;                                                            \
    }                                                                          \
    return exponent < 0 ? 1 / power : power;                                   \
  }

GRID_FLOATS(float, int32_t, f)
GRID_FLOATS(double, int64_t, )

/// A value out of range gives the nearest integer, and a NaN gives 0.
GRID_HELPER int64_t gridToSigned(double a, int width) {
  int64_t least = INT64_MIN >> (64 - width);
  if (a <= (double)least || a >= -(double)least)
    return a < 0 ? least : ~least;
  return isnan(a) ? 0 : (int64_t)a;
}
GRID_HELPER int64_t gridToUnsigned(double a, int width) {
  if (a >= -2 * (double)(INT64_MIN >> (64 - width)))
    return -1;
  return a > 0 ? (int64_t)(uint64_t)a : 0;
}

typedef enum {
  GRID_NEAREST_EVEN,
  GRID_DOWNWARD,
  GRID_UPWARD,
  GRID_TOWARD_ZERO,
  GRID_NEAREST_AWAY
} GridRounding;

/// The bits of `a` in a narrower format of IEEE 754's kind.
GRID_HELPER int64_t gridRound(double a, int width, int precision,
                              GridRounding mode) {
  int64_t one = 1;
  int64_t sign = signbit(a) ? one << (width - 1) : 0;
  int64_t bias = (one << (width - precision - 1)) - 1;
  int64_t infinity = (2 * bias + 1) << (precision - 1);
  if (!isfinite(a))
    return sign | infinity | (isnan(a) ? one << (precision - 2) : 0);
  int64_t exponent = (gridBits(fabs(a)) >> 52) - 1023;
  int64_t significand =
      (gridBits(a) & ((one << 52) - 1)) | (exponent > -1023 ? one << 52 : 0);
  int64_t kept = gridMax(exponent, 1 - bias);
  int64_t dropped = gridMin(53 - precision + kept - exponent, 62);
  int64_t half = one << (dropped - 1);
  int64_t rest = significand & (2 * half - 1);
  int64_t inward =
      ((kept + bias - 1) << (precision - 1)) + (significand >> dropped);
  if (inward >= infinity) {
    inward = infinity - 1;
    rest = half + 1;
  }
  bool goesOut = rest != 0 && mode == (sign ? GRID_DOWNWARD : GRID_UPWARD);
  if (mode == GRID_NEAREST_EVEN || mode == GRID_NEAREST_AWAY)
    goesOut = rest + (mode == GRID_NEAREST_AWAY ? 1 : inward & 1) > half;
  return sign | (inward + goesOut);
}

GRID_HELPER uint16_t gridToHalf(double a) {
  return (uint16_t)gridRound(a, 16, 11, GRID_NEAREST_EVEN);
}
GRID_HELPER uint16_t gridToBfloat(double a) {
  return (uint16_t)gridRound(a, 16, 8, GRID_NEAREST_EVEN);
}
GRID_HELPER float gridFromHalf(uint16_t a) {
  int32_t bits = (a & 0x7fff) << 13;
  float magnitude = (a & 0x7c00) == 0x7c00 ? gridFromBitsf(bits | 0x7f800000)
                                           : gridFromBitsf(bits) * 0x1p112F;
  return a & 0x8000 ? -magnitude : magnitude;
}
GRID_HELPER float gridFromBfloat(uint16_t a) {
  return gridFromBitsf((int32_t)((uint32_t)a << 16));
}

// These give a `double` whose last bit is set if any were lost. Rounding that
// to 16 bits gives what one rounding of the exact result would.

GRID_HELPER double gridOddOfUnsigned(uint64_t a) {
  return (double)(a >> 52 == 0 || (a & 0xfff) == 0 ? a
                                                   : (a & ~0xfffULL) | 0x800);
}
GRID_HELPER double gridOddOfSigned(int64_t a) {
  double magnitude = gridOddOfUnsigned((uint64_t)gridAbs(a));
  return a < 0 ? -magnitude : magnitude;
}
/// The product is exact, and Knuth's two-sum finds what the sum has lost.
GRID_HELPER double gridOddFma(double a, double b, double c) {
  double sum = a * b + c;
  double share = sum - a * b;
  double lost = (a * b - (sum - share)) + (c - share);
  if (!islessgreater(lost, 0.0))
    return sum;
  return gridFromBits((gridBits(sum) - ((lost < 0) != (sum < 0))) | 1);
}

// The program follows. Its source may well hold a comparison that is always
// true, and gcc takes some loops that never run for accesses out of bounds.
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wtautological-compare"
#elif defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wtype-limits"
#endif
