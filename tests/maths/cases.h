/* What the maths library promises: each function's answer by libm, and how near it must come. */
#ifndef FX_TESTS_MATHS_CASES_H
#define FX_TESTS_MATHS_CASES_H

#include <stddef.h>

enum {
    OPERAND_COUNT = 6
};

typedef struct {
    double answer;
    double scale; /* the error is at most the bound times this */
} Expected;

typedef struct {
    const char *function;       /* whose doc comment must give the bound */
    const char *bound;          /* a number, or other words for no error beyond rounding */
    const char *expression;     /* of x, y, z, u, v and w */
    double first[2], others[2]; /* the range of x, and that of the rest */
    Expected (*expect)(const double operands[OPERAND_COUNT]);
} Case;

extern const Case cases[];
extern const size_t case_count;

#endif
