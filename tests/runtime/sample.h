/* A small plan, built by hand, with every kind of pass, and what it must compute. */
#ifndef FX_TESTS_RUNTIME_SAMPLE_H
#define FX_TESTS_RUNTIME_SAMPLE_H

#include "compiler/ir/lower/lower.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

/* These two expect an FxError named `error`. */
#define assert_ok(call)                    \
    do {                                   \
        if ((call) != FX_OK)               \
            fail_msg("%s", error.message); \
    } while (0)

#define assert_fails(call, status, part)                          \
    do {                                                          \
        assert_int_equal(call, status);                           \
        if (!strstr(error.message, part))                         \
            fail_msg("\"%s\" lacks \"%s\"", error.message, part); \
    } while (0)

enum {
    PARTICLES = 37,
    STEPS_A_SECOND = 10,
    GAIN = 3,
    SCENE_WIDTH = 12,
    SCENE_HEIGHT = 5,
    KEYS = 6,
    BINS = 3,
};

/* Registers. Those before R_VALUE_COUNT are in the value table. */
enum {
    R_ONE,
    R_FOUR,
    R_PARTICLES, /* the const param "count" */
    R_GAIN,      /* the param "gain", from 1 to 100 */
    R_TRAIL,     /* the param "trail", which reaches only derived state */
    R_SHOWN,     /* the param "shown", which guards the picture and the repeat */
    R_LIMIT,     /* the param "limit" of the repeat */
    R_GOAL,      /* the param "goal": the repeat counts up to it */
    R_TINT,      /* the param "tint", two floats */
    R_TIME = R_TINT + 2,
    R_WIDTH,
    R_HEIGHT,
    R_SCENE_WIDTH,
    R_SCENE_HEIGHT,
    R_FPS,
    R_DURATION,
    R_RATE,
    R_KEYS,
    R_KEYS_AND_ONE,
    R_VALUE_COUNT,
    R_COLUMNS = R_VALUE_COUNT,
    R_ROWS,
    R_PIXELS,
    R_STEP,
    R_SOUGHT,
    R_TABLE, /* gain, 2 gain, 3 gain, 4 gain */
    R_CLOCK = R_TABLE + 4,
    R_COUNT,
};

enum {
    B_FRONT,
    B_BACK,
    B_TRAIL_FRONT,
    B_TRAIL_BACK,
    B_TABLE,
    B_IMAGE,
    B_TALLY, /* a count and a stop flag */
    B_NEXT_TALLY,
    B_KEYS,
    B_ORDER,
    B_STARTS,
    B_SUMS,
    B_CLOCK,
};

enum {
    K_SEED,
    K_STEP,
    K_DRAW,
    K_TALLY,
};

enum {
    ROUTINE_NONE,
    ROUTINE_START,   /* "seed", "seed trail" */
    ROUTINE_ADVANCE, /* "table", "move", "trail" */
    ROUTINE_IMAGE,   /* "clear", "seek", "draw" */
    ROUTINE_TALLY,   /* "zero", "lower", "repeat", "count", "flag", "keep" */
    ROUTINE_BINS,    /* "sort", "scan" */
    ROUTINE_CLOCK,   /* "clock" */
};

enum {
    BLANK = 0x0badf00d /* every pixel, unless "shown" */
};

extern const uint32_t sample_keys[KEYS];

/* Its kernels have no code yet. */
FxProgram sample_program(FxArena *arena);
/* The kernel K_STEP, but with the lowest bit of one element wrong at one step; or at FX_NONE. */
FxKernel sample_step_kernel(FxArena *arena, uint32_t wrong_step, uint32_t wrong_element);
FxPass *sample_pass(const FxPlan *plan, const char *name);

uint32_t sample_particle(uint32_t gain, uint32_t step, uint32_t index);
uint32_t sample_pixel(uint32_t gain, uint32_t step, uint32_t x, uint32_t y);

#endif
