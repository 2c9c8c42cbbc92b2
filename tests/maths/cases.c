#include "tests/maths/cases.h"

#include "base/arena.h"

#include <float.h>
#include <math.h>

static double held(double x, double low, double high) {
    return fmin(fmax(x, low), high);
}

static double smooth(double t) {
    return 3 * pow(held(t, 0, 1), 2) - 2 * pow(held(t, 0, 1), 3);
}

static double norm(double x, double y, double z) {
    return hypot(hypot(x, y), z);
}

static double mantissa(double x) {
    int exponent;
    return frexp(x, &exponent);
}

/* Next to a multiple of y, rounding may choose either end of the range. */
static double mod_scale(double x, double y) {
    return fabs(remainder(x, y)) < 1.2e-7 * x ? INFINITY : x + y;
}

static double power(double x, double y) {
    return x < 0 && floor(y) != y ? 0 : pow(x, y);
}

static double power_scale(double x, double y) {
    return x == 0 ? 0 : fabs(power(x, y)) * (1 + fabs(y * log2(fabs(x))));
}

/* By Snell's law, the upward part of a ray that comes down at an angle to the vertical. */
static double refracted(double angle, double ratio) {
    return fabs(ratio * sin(angle)) > 1 ? 0 : -cos(asin(ratio * sin(angle)));
}

#define ALL -FLT_MAX, FLT_MAX
#define TO(size) -(size), size
#define SPAN(low, high) low, high
#define RELATIVE fabs(answer)

/* X(name, function, bound, expression, range of x, range of the rest, answer, scale) */
// clang-format off
#define CASES(X) \
    X(min, min, "Exact", "min(x, y)", ALL, ALL, fmin(x, y), 0) \
    X(max, max, "Exact", "max((y, x), y).y", ALL, ALL, fmax(x, y), 0) \
    X(clamp, clamp, "Exact", "clamp(x, -1, 2.5)", TO(4), ALL, held(x, -1, 2.5), 0) \
    X(abs, abs, "Exact", "abs(x)", ALL, ALL, fabs(x), 0) \
    X(abs_int, abs, "Exact", "float(abs(int(x)))", TO(99), ALL, fabs(trunc(x)), 0) \
    X(sign, sign, "Exact", "sign(x) + 3 * sign(int(y))", ALL, TO(3), (x > 0) - (x < 0) + 3 * ((y >= 1) - (y <= -1)), 0) \
    X(floor, floor, "Exact", "floor(x)", TO(1e10), ALL, floor(x), 0) \
    X(ceil, ceil, "Exact", "ceil(x)", TO(1e10), ALL, ceil(x), 0) \
    X(trunc, trunc, "Exact", "trunc(x)", TO(1e10), ALL, trunc(x), 0) \
    X(round, round, "Exact", "round(x)", TO(2e7), ALL, floor(x + 0.5), 0) \
    X(even, roundEven, "Exact", "roundEven(x)", TO(2e7), ALL, rint(x), 0) \
    X(fract, fract, "6e-8", "fract(x)", TO(1e4), ALL, x - floor(x), 1) \
    X(fract_range, fract, "under 1", "float(fract(x) >= 0 && fract(x) < 1)", ALL, ALL, 1, 0) \
    X(modf, modf, "Exact", "modf(x).fraction", TO(1e4), ALL, fmod(x, 1), 0) \
    X(mod, mod, "1.2e-7", "mod(x, y)", SPAN(0, 50), SPAN(0.1, 9), fmod(x, y), mod_scale(x, y)) \
    X(mod_sign, mod, "1.2e-7", "mod(x, -4) + mod(y, 0)", SPAN(1, 50), TO(9), fmod(x, 4) - (fmod(x, 4) > 0 ? 4 : 0) + y, x + 13) \
    X(div, div, "Exact", "float(div(int(x), int(y)))", TO(1e6), TO(9), fabs(y) < 1 ? 0 : trunc(trunc(x) / trunc(y)), 0) \
    X(fma, fma, "rounded first", "float(fma(x, y, -(y * x)) == 0)", TO(9), TO(9), 1, 0) \
    X(mix, mix, "2e-7", "mix(y, z, x)", SPAN(0, 1), TO(1e3), y + (z - y) * x, fmax(fabs(y), fabs(z))) \
    X(mix_ends, mix, "exactly", "mix(y, z, float(x > 0))", TO(1), ALL, x > 0 ? z : y, 0) \
    X(step, step, "Exact", "step(x, y)", TO(2), TO(2), y >= x, 0) \
    X(smoothstep, smoothstep, "4e-7", "smoothstep(y, z, x)", TO(4), TO(4), y == z ? x > y : smooth((x - y) / (z - y)), 1) \
    X(remap, remap, "6e-7", "remap(x, -1, 2, y, z, clamped: true)", TO(3), TO(9), y + (z - y) * held((x + 1) / 3, 0, 1), fmax(fabs(y), fabs(z))) \
    X(isnan, isnan, "not a number", "float(isnan(x / y))", TO(2), TO(2), x == 0 && y == 0, 0) \
    X(isinf, isinf, "largest", "float(isinf(x / floor(y)))", TO(2), TO(2), x != 0 && floor(y) == 0, 0) \
    X(bits, floatBitsToUint, "bits", "intBitsToFloat(floatBitsToInt(x) + (1 << 23))", SPAN(1e-20, 1e20), ALL, 2 * x, 0) \
    \
    X(dot, dot, "2.4e-7", "dot((x, y, z, u), (v, w, x, y))", TO(9), TO(9), x * v + y * w + z * x + u * y, hypot(norm(x, y, z), u) * hypot(norm(v, w, x), y)) \
    X(cross, cross, "1.2e-7", "cross((x, y, z), (u, v, w)).y", TO(9), TO(9), z * u - x * w, norm(x, y, z) * norm(u, v, w)) \
    X(length, length, "1.8e-7", "length((x, y, z, u))", SPAN(1e-15, 1e17), TO(1e17), hypot(norm(x, y, z), u), RELATIVE) \
    X(distance, distance, "2.4e-7", "distance((x, y, z), (u, v, w))", SPAN(10, 11), TO(9), norm(x - u, y - v, z - w), RELATIVE) \
    X(normalize, normalize, "3e-7", "normalize((x, y, z)).z", SPAN(1e-15, 1e17), TO(1e3), z / norm(x, y, z), 1) \
    X(normalize_zero, normalize, "zero for zero", "normalize((x, 0, 0)).x", TO(0), ALL, 0, 0) \
    X(faceforward, faceforward, "Exact", "faceforward((x, y), (1, 0)).y", TO(9), TO(9), x < 0 ? y : -y, 0) \
    X(reflect, reflect, "7e-7", "reflect((x, y), (0.6, 0.8)).x", TO(9), TO(9), 0.28 * x - 0.96 * y, hypot(x, y)) \
    X(refract, refract, "1e-6", "refract((sin(x), -cos(x)), (0, 1), y).y", TO(1.5), SPAN(0.1, 0.9), refracted(x, y), 1) \
    X(refract_total, refract, "zero", "refract((sin(x), -cos(x)), (0, 1), y).y", SPAN(0.8, 1.5), SPAN(1.5, 3), refracted(x, y), 0) \
    \
    X(sqrt, sqrt, "Correctly rounded", "sqrt(x)", ALL, ALL, sqrt(fmax(x, 0)), 0) \
    X(inversesqrt, inversesqrt, "1.2e-7", "inversesqrt(x)", ALL, ALL, x > 0 ? 1 / sqrt(x) : 1e18, RELATIVE) \
    X(exp2, exp2, "3e-7", "exp2(x)", SPAN(-140, 127.999), ALL, exp2(x), RELATIVE) \
    X(exp2_whole, exp2, "exact", "exp2(floor(x))", SPAN(-99, 127), ALL, exp2(floor(x)), 0) \
    X(exp, exp, "1.5e-7", "exp(x)", SPAN(-110, 88.72), ALL, exp(x), RELATIVE) \
    X(log, log, "2.5e-7", "log(x)", SPAN(-1, FLT_MAX), ALL, log(fmax(x, 0x1p-100)), RELATIVE) \
    X(log_near, log, "2.5e-7", "log(x)", SPAN(0.25, 4), ALL, log(x), RELATIVE) \
    X(log2, log2, "2.5e-7", "log2(x)", SPAN(-1, FLT_MAX), ALL, log2(fmax(x, 0x1p-100)), RELATIVE) \
    X(log2_near, log2, "2.5e-7", "log2(x)", SPAN(0.25, 4), ALL, log2(x), RELATIVE) \
    X(log2_whole, log2, "exact", "log2(exp2(floor(x)))", SPAN(-99, 127), ALL, floor(x), 0) \
    X(pow, pow, "3e-7", "pow(x, y)", SPAN(1e-4, 1e4), TO(9), pow(x, y), power_scale(x, y)) \
    X(pow_signs, pow, "3e-7", "pow(x, y)", TO(4), SPAN(0, 40), power(x, y), power_scale(x, y)) \
    X(pow_uniform, pow, "3e-7", "pow(x, 1 / 2.4)", TO(1), ALL, power(x, 1 / 2.4), power_scale(x, 1 / 2.4)) \
    X(pow_whole, pow, "3e-7", "pow(x, 11)", TO(99), ALL, pow(x, 11), 3 * RELATIVE) \
    X(pow_root, pow, "a root", "pow(x, 0.5) * pow(y, 0)", ALL, ALL, sqrt(fmax(x, 0)), 0) \
    X(ldexp, ldexp, "Exact", "ldexp(x, int(y))", SPAN(0.5, 9), TO(98), ldexp(x, (int)y), 0) \
    X(mantissa, frexp, "Exact", "frexp(x).mantissa", ALL, ALL, mantissa(x), 0) \
    X(exponent, frexp, "Exact", "float(frexp(x).exponent)", ALL, ALL, x == 0 ? 0 : logb(x) + 1, 0) \
    X(sinh, sinh, "3e-7", "sinh(x)", TO(88), ALL, sinh(x), RELATIVE) \
    X(cosh, cosh, "2e-7", "cosh(x)", TO(88), ALL, cosh(x), RELATIVE) \
    X(tanh, tanh, "3e-7", "tanh(x)", ALL, ALL, tanh(x), RELATIVE) \
    X(asinh, asinh, "4e-7", "asinh(x)", TO(1e38), ALL, asinh(x), RELATIVE) \
    X(acosh, acosh, "4e-7", "acosh(x)", SPAN(-1, 1e38), ALL, acosh(fmax(x, 1)), RELATIVE) \
    X(atanh, atanh, "4e-7", "atanh(x)", TO(1.1), ALL, atanh(held(x, 0x1p-24 - 1, 1 - 0x1p-24)), RELATIVE) \
    \
    X(radians, radians, "1.2e-7", "radians(x)", TO(1e4), ALL, x * M_PI / 180, RELATIVE) \
    X(degrees, degrees, "1.2e-7", "degrees(x)", TO(1e4), ALL, x * 180 / M_PI, RELATIVE) \
    X(sin, sin, "2.5e-7", "sin(x)", TO(1e5), ALL, sin(x), 1) \
    X(sin_near, sin, "2.5e-7", "sin(x)", TO(1.5), ALL, sin(x), RELATIVE) \
    X(cos, cos, "3e-7", "cos(x)", TO(1e5), ALL, cos(x), 1) \
    X(wave_range, sin, "from -1 to 1", "float(all(abs((sin(x * y), cos(x * y))) <= 1))", ALL, ALL, 1, 0) \
    X(tan, tan, "2e-7", "tan(x)", TO(1e5), ALL, tan(x), 1 + answer * answer) \
    X(tan_near, tan, "4e-7", "tan(x)", TO(1.57), ALL, tan(x), RELATIVE) \
    X(atan, atan, "4e-7", "atan(x)", ALL, ALL, atan(x), RELATIVE) \
    X(atan2, atan, "4e-7", "atan(x, -y)", TO(1e6), TO(1e6), atan2(x, 0 - y), RELATIVE) \
    X(asin, asin, "4e-7", "asin(x)", TO(1.1), ALL, asin(held(x, -1, 1)), RELATIVE) \
    X(acos, acos, "3e-7", "acos(x)", TO(1.1), ALL, acos(held(x, -1, 1)), RELATIVE)
// clang-format on

#define X(name, function, bound, expression, first, others, formula, scale) \
    static Expected expect_##name(const double operands[OPERAND_COUNT]) {   \
        const double x = operands[0], y = operands[1], z = operands[2];     \
        const double u = operands[3], v = operands[4], w = operands[5];     \
        (void)x, (void)y, (void)z, (void)u, (void)v, (void)w;               \
        const double answer = (formula);                                    \
        return (Expected){answer, (scale)};                                 \
    }
CASES(X)
#undef X

const Case cases[] = {
#define X(name, function, bound, expression, first, others, formula, scale) \
    {#function, bound, expression, {first}, {others}, expect_##name},
    CASES(X)
#undef X
};

const size_t case_count = FX_COUNT_OF(cases);
