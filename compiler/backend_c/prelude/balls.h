/* A sieve's test of a distance, in half the operations. It rounds otherwise than the kernel does,
 * so it passes a few candidates more, which the kernel's own test then fails.
 *
 * About the first lane's centre, |q - p|^2 = |q|^2 - 2 p.q + |p|^2. The roundings of this
 * and of the kernel's sum come to under 2^-18 of |q|^2 + |p|^2, so both are shrunk by twice that.
 * Where something might overflow, every candidate passes. */
#ifndef FX_NO_QUEUES

typedef struct {
    Floats origin[3], limit;
    Floats terms[FX_LANES][4]; /* -2 p and |p|^2 */
} Balls;

#if FX_LANES > 1 && (FX_AVX512 || (FX_AVX2 && __FMA__))
FX_INLINE Floats v_rough_mul_add(Floats a, Floats b, Floats sum) {
    __asm__("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(a), FX_OPERAND(b));
    return sum;
}
#else
#define v_rough_mul_add(a, b, sum) ((a) * (b) + (sum))
#endif

#define FX_SHRINK (1 - 0x1p-17f)
#define FX_VAST 0x1p100f
#define v_each(a, lane) v_as_float(v_words(v_lane(v_as_word(a), lane)))
#define v_square(x, y, z) v_rough_mul_add(z, z, v_rough_mul_add(y, y, (x) * (x)))

FX_INLINE void v_place_balls(Balls *balls, Mask able, Floats x, Floats y, Floats z, float limit) {
    x -= balls->origin[0] = v_each(x, 0);
    y -= balls->origin[1] = v_each(y, 0);
    z -= balls->origin[2] = v_each(z, 0);
    const Floats square = v_square(x, y, z);
    const bool is_safe =
        limit < FX_VAST && !v_any(v_unless(able, v_flt(square, v_floats(FX_VAST))));
    balls->limit = v_floats(is_safe ? limit + 0x1p-100f : __builtin_nanf(""));
    Floats terms[4] = {-2 * x, -2 * y, -2 * z,
                       v_select_floats(able, square * FX_SHRINK, v_floats(__builtin_inff()))};
    __asm__("" : "+m"(terms));
    for (int lane = 1; lane < FX_LANES; lane++) {
        balls->terms[lane][0] = v_each(terms[0], lane);
        balls->terms[lane][1] = v_each(terms[1], lane);
        balls->terms[lane][2] = v_each(terms[2], lane);
        balls->terms[lane][3] = v_each(terms[3], lane);
    }
    __asm__("" : "+m"(*balls));
}

FX_INLINE Floats v_ball_side(const Floats *terms, Floats x, Floats y, Floats z) {
    return v_rough_mul_add(z, terms[2],
                           v_rough_mul_add(y, terms[1], v_rough_mul_add(x, terms[0], terms[3])));
}

FX_INLINE Mask v_near_balls(const Balls *balls, Floats x, Floats y, Floats z) {
    x -= balls->origin[0];
    y -= balls->origin[1];
    z -= balls->origin[2];
    Floats even = v_floats(0.0f), odd = even; /* the first lane's terms are 0 */
    FX_FOR_LANES {
        if (lane % 2)
            odd = v_fmin(v_ball_side(balls->terms[lane], x, y, z), odd);
        else if (lane > 0)
            even = v_fmin(v_ball_side(balls->terms[lane], x, y, z), even);
    }
    const Floats least = v_rough_mul_add(v_square(x, y, z), v_floats(FX_SHRINK), v_fmin(even, odd));
    return v_not(v_fle(balls->limit, least));
}

#endif
