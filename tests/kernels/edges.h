/* The operands at which ops are most likely to go wrong. */
#ifndef FX_TESTS_KERNELS_EDGES_H
#define FX_TESTS_KERNELS_EDGES_H

#include <float.h>
#include <stdint.h>

enum {
    EDGE_COUNT = 32,
    FACTOR_COUNT = 3,
};

/* A float edge is the product of its factors, which are canonical even where it is not. */
static const float edge_factors[EDGE_COUNT][FACTOR_COUNT] = {
    {0, 1, 1},
    {0, -1, 1},
    {FLT_MAX, 2, 1},
    {FLT_MAX, -2, 1},
    {FLT_MAX, 2, 0},         /* NaN */
    {0x1p-63F, 0x1p-63F, 1}, /* the least normal number */
    {-0x1.8p-63F, 0x1p-63F, 1},
    {0x1p-70F, -0x1p-70F, 1}, /* flushed */
    {0x1.fffffep-51F, 0x1p-50F, 1},
    {0x1p-100F, 1, 1},
    {0x1p-24F, 1, 1},
    {-0x1.8p-23F, 1, 1},
    {0.1F, 1, 1},
    {-0.3F, 1, 1},
    {0.5F, 1, 1},
    {1, 1, 1},
    {-1, 1, 1},
    {0x1.000002p0F, 1, 1},
    {-2.5F, 1, 1},
    {3, 1, 1},
    {7, 1, 1},
    {0x1.fffffep22F, 1, 1},
    {-0x1.fffffep22F, 1, 1},
    {0x1.000002p23F, 1, 1},
    {0x1.fffffep30F, 1, 1},
    {0x1p31F, 1, 1},
    {-0x1p31F, 1, 1},
    {-0x1.000002p31F, 1, 1},
    {0x1.fffffep31F, 1, 1},
    {0x1p32F, 1, 1},
    {FLT_MAX, 1, 1},
    {-0x1p127F, 1, 1},
};

static const uint32_t edge_words[EDGE_COUNT] = {
    0,          1,          2,          3,          7,          31,         32,         33,
    64,         0xffff,     0x10000,    0x7fffff,   0xffffff,   0x1000001,  0x1000003,  0xd7fffff,
    0xd800000,  0x3f800000, 0x7f7fffff, 0x7f800000, 0x7fffffbf, 0x7fffffc0, 0x7fffffff, 0x80000000,
    0x80000001, 0x80000080, 0x80000081, 0xfeffffff, 0xffffff7f, 0xffffff80, 0xfffffff9, 0xffffffff,
};

#endif
