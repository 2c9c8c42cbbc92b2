/* Every function reduces its argument, sums a Taylor series in pairs of doubles and rounds once. */
#include "format/host_math.h"

#include "base/arena.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

_Static_assert(FLT_EVAL_METHOD == 0 || FLT_EVAL_METHOD == 16, "each operation rounds to its type");

/* The number high + low, where high is that sum rounded. */
typedef struct {
    double high, low;
} Pair;

static const Pair half_pi = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
static const Pair log_two = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

static Pair single(double x) {
    return (Pair){x, 0};
}

/* Exact for a factor that is a power of two or its negative. */
static Pair scaled(Pair a, double factor) {
    return (Pair){a.high * factor, a.low * factor};
}

static Pair exact_sum(double a, double b) {
    const double sum = a + b;
    const double from_b = sum - a;
    return (Pair){sum, (a - (sum - from_b)) + (b - from_b)};
}

/* Two halves of 26 bits, so that a product of halves is exact. */
static Pair halves(double x) {
    const double spread = x * (0x1p27 + 1);
    const double high = spread - (spread - x);
    return (Pair){high, x - high};
}

static Pair exact_product(double a, double b) {
    const Pair x = halves(a);
    const Pair y = halves(b);
    const double product = a * b;
    return (Pair){product,
                  x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

static Pair add(Pair a, Pair b) {
    const Pair sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

static Pair subtract(Pair a, Pair b) {
    return add(a, scaled(b, -1));
}

static Pair multiply(Pair a, Pair b) {
    const Pair product = exact_product(a.high, b.high);
    return exact_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static Pair divide(Pair a, Pair b) {
    const double quotient = a.high / b.high;
    const Pair left = subtract(a, multiply(b, single(quotient)));
    return exact_sum(quotient, left.high / b.high);
}

static const double factorials[] = {1.,
                                    1.,
                                    2.,
                                    6.,
                                    24.,
                                    120.,
                                    720.,
                                    5040.,
                                    40320.,
                                    362880.,
                                    3628800.,
                                    39916800.,
                                    479001600.,
                                    6227020800.,
                                    87178291200.,
                                    1307674368000.,
                                    20922789888000.,
                                    355687428096000.,
                                    6402373705728000.,
                                    121645100408832000.};
static const double odd_numbers[] = {1,  3,  5,  7,  9,  11, 13, 15, 17, 19, 21, 23, 25,
                                     27, 29, 31, 33, 35, 37, 39, 41, 43, 45, 47, 49};

/* The sum of x^k / divisors[k * stride] for k under `terms`. Late terms are small enough to be
 * summed in plain doubles. */
static Pair series(Pair x, const double *divisors, size_t stride, size_t terms) {
    const size_t precise_terms = 4;
    double tail = 0;
    for (size_t k = terms; k-- > precise_terms;)
        tail = tail * x.high + 1 / divisors[k * stride];
    Pair sum = single(tail);
    for (size_t k = precise_terms; k-- > 0;)
        sum = add(multiply(sum, x), divide(single(1), single(divisors[k * stride])));
    return sum;
}

/* For an exponent from -1022 to 1023. */
static double power_of_two(int exponent) {
    const uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* A positive finite x as a whole number of 53 bits times 2^exponent. */
static uint64_t decompose(double x, int *exponent) {
    const int lift = x < DBL_MIN ? 64 : 0;
    const double normal = x * power_of_two(lift);
    const uint64_t unit = UINT64_C(1) << 52;
    uint64_t bits;
    memcpy(&bits, &normal, sizeof bits);
    *exponent = (int)(bits >> 52) - 1075 - lift;
    return (bits & (unit - 1)) | unit;
}

/* The bits of 2/pi, with the binary point after the second word. */
static const uint32_t two_over_pi[] = {
    0x00000000, 0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041,
    0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e,
    0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b,
    0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d,
    0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};

enum {
    LIMBS = 6
};

static uint32_t two_over_pi_word(int first_bit) {
    const uint32_t *at = &two_over_pi[first_bit / 32];
    return (uint32_t)(((uint64_t)at[0] << 32 | at[1]) >> (32 - first_bit % 32));
}

/* x * 2/pi modulo 4, in fixed point with two whole bits, least limb first. Earlier bits of 2/pi
 * only add whole turns, and later ones are too small to matter. x is at least 1/2. */
static void quarter_turns(double x, uint32_t limbs[LIMBS]) {
    int exponent;
    const uint64_t mantissa = decompose(x, &exponent);
    memset(limbs, 0, LIMBS * sizeof *limbs);
    for (int half = 0; half < 2; half++) {
        const uint64_t factor = (uint32_t)(mantissa >> (32 * half));
        uint64_t carry = 0;
        for (int i = 0; i + half < LIMBS; i++) {
            carry += factor * two_over_pi_word(exponent + 62 + 32 * (LIMBS - 1 - i));
            carry += limbs[i + half];
            limbs[i + half] = (uint32_t)carry;
            carry >>= 32;
        }
    }
}

/* What is left of a positive x after the nearest multiple of pi/2, and that multiple modulo 4. */
static Pair reduce_angle(double x, uint32_t *quadrant) {
    *quadrant = 0;
    if (x <= half_pi.high / 2)
        return single(x);
    uint32_t limbs[LIMBS];
    quarter_turns(x, limbs);
    *quadrant = (limbs[LIMBS - 1] + (1U << 29)) >> 30;
    Pair fraction = single((int32_t)(limbs[LIMBS - 1] - (*quadrant << 30)) * 0x1p-30);
    for (int i = 1; i < LIMBS; i++)
        fraction = add(fraction, single(limbs[LIMBS - 1 - i] * power_of_two(-30 - 32 * i)));
    return multiply(fraction, half_pi);
}

/* sin(x + quarters * pi/2) for a positive finite x. */
static double shifted_sine(double x, uint32_t quarters) {
    uint32_t quadrant;
    const Pair angle = reduce_angle(x, &quadrant);
    const Pair square = scaled(multiply(angle, angle), -1);
    const size_t terms = FX_COUNT_OF(factorials) / 2;
    quadrant += quarters;
    const Pair value = quadrant & 1 ? series(square, factorials, 2, terms)
                                    : multiply(angle, series(square, factorials + 1, 2, terms));
    return quadrant & 2 ? -value.high : value.high;
}

double fx_host_sin(double x) {
    if (!isfinite(x))
        return NAN;
    return fabs(x) < 0x1p-30 ? x : shifted_sine(fabs(x), x < 0 ? 2 : 0);
}

double fx_host_cos(double x) {
    return isfinite(x) ? shifted_sine(fabs(x), 1) : NAN;
}

/* Past this size an exponent gives infinity or zero. */
static const double exponent_limit = 750;

static double exponential(Pair x) {
    if (fabs(x.high) > exponent_limit)
        return x.high > 0 ? INFINITY : 0;
    const double doublings = floor(x.high / log_two.high + 0.5);
    const Pair rest = subtract(x, multiply(log_two, single(doublings)));
    const double value = series(rest, factorials, 1, 17).high;
    const int half = (int)doublings / 2;
    return value * power_of_two(half) * power_of_two((int)doublings - half);
}

double fx_host_exp(double x) {
    return isnan(x) ? NAN : exponential(single(x));
}

/* For a positive finite x, by log m = 2 atanh((m - 1) / (m + 1)) with m near 1. */
static Pair logarithm(double x) {
    int exponent;
    const double whole = (double)decompose(x, &exponent);
    const int shift = whole > 0x1.6ap52 ? 53 : 52;
    const double mantissa = whole * power_of_two(-shift);
    const Pair ratio = divide(single(mantissa - 1), exact_sum(mantissa, 1));
    const Pair half = multiply(ratio, series(multiply(ratio, ratio), odd_numbers, 1, 15));
    return add(multiply(log_two, single(exponent + shift)), scaled(half, 2));
}

double fx_host_log(double x) {
    if (x == 0)
        return -INFINITY;
    if (!(x > 0))
        return NAN;
    return isinf(x) ? x : logarithm(x).high;
}

/* atan(rise / run), where 0 <= rise <= run. */
static Pair octant_angle(double rise, double run) {
    if (rise == 0)
        return single(0);
    if (rise == run)
        return scaled(half_pi, 0.5);
    if (rise / run < 0x1p-60)
        return single(rise / run);
    /* Keeps the low halves of products clear of overflow and underflow. */
    const double scale = run > 1 ? 0x1p-400 : 0x1p400;
    rise *= scale;
    run *= scale;
    const bool is_steep = rise > run * 0.4142;
    const Pair slope = is_steep ? divide(exact_sum(rise, -run), exact_sum(rise, run))
                                : divide(single(rise), single(run));
    const Pair square = scaled(multiply(slope, slope), -1);
    const Pair angle = multiply(slope, series(square, odd_numbers, 1, FX_COUNT_OF(odd_numbers)));
    return is_steep ? add(angle, scaled(half_pi, 0.5)) : angle;
}

double fx_host_atan2(double y, double x) {
    if (isnan(x) || isnan(y))
        return NAN;
    Pair angle = fabs(y) > fabs(x) ? subtract(half_pi, octant_angle(fabs(x), fabs(y)))
                                   : octant_angle(fabs(y), fabs(x));
    if (signbit(x))
        angle = subtract(scaled(half_pi, 2), angle);
    return signbit(y) ? -angle.high : angle.high;
}

/* x is not negative and y is not zero. */
static double positive_power(double x, double y) {
    if (x == 1)
        return 1;
    if (x == 0 || isinf(x) || fabs(y) > 0x1p70)
        return (x > 1) == (y > 0) ? INFINITY : 0;
    /* These are rounded correctly even in a tie. */
    if (y == 2)
        return x * x;
    if (y == 0.5)
        return sqrt(x);
    return exponential(multiply(logarithm(x), single(y)));
}

double fx_host_pow(double x, double y) {
    if (y == 0 || x == 1)
        return 1;
    if (isnan(x) || isnan(y))
        return NAN;
    const bool is_whole = floor(y) == y;
    if (x < 0 && isfinite(x) && !is_whole)
        return NAN;
    const bool is_odd = is_whole && floor(y / 2) != y / 2;
    const double size = positive_power(fabs(x), y);
    return signbit(x) && is_odd ? -size : size;
}

double fx_srgb_light(double level) {
    return level <= 0.04045 ? level / 12.92 : fx_host_pow((level + 0.055) / 1.055, 2.4);
}
