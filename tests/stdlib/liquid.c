/* The liquid, against conservation laws and a published experiment. */
#include "tests/stdlib/stage.h"

#include <math.h>

enum {
    WIDTH = 33,
    HEIGHT = 17,
    DEPTH = 5
};

static const double rate = 20, gravity = 20;
static const char *const too_long =
    "warning: a step is too long for the liquid: raise `rate` or `cell`";
static const char *const unsolved = "liquid steps short of the tolerance";

typedef struct {
    Vec position, velocity;
} Drop;

typedef struct {
    Drop *items;
    uint32_t count;
} Drops;

static int open_scene(void **state) {
    *state = stage_open_apart("tests/stdlib/scenes/liquid.fx");
    return 0;
}

/* The living particles, in the order of their ids. */
static Drops drops_at(Stage *stage, int step) {
    const Table table = stage_read(stage, "water", step / rate);
    Drops drops = {FX_NEW(&stage->arena, Drop, table.rows), 0};
    for (uint32_t id = 0; id < table.rows; id++)
        if (cell(table, id, "live") != 0)
            drops.items[drops.count++] = (Drop){cell_vec(table, id, ""), cell_vec(table, id, "v")};
    return drops;
}

static double top_speed(Drops drops) {
    double top = 0;
    for (uint32_t i = 0; i < drops.count; i++)
        top = fmax(top, vec_length(drops.items[i].velocity));
    return top;
}

static void assert_in_tank(Drops drops) {
    for (uint32_t i = 0; i < drops.count; i++) {
        assert_between(drops.items[i].position.x, 0, WIDTH);
        assert_between(drops.items[i].position.y, 0, HEIGHT);
        assert_between(drops.items[i].position.z, 0, DEPTH);
    }
}

/* That each particle is where it began also shows that sorting keeps identities. */
static void a_pool_stays_at_rest(void **state) {
    Stage *stage = *state;
    SET(stage, "jitter", 0);
    const Drops before = drops_at(stage, 0);
    const Drops after = drops_at(stage, 20);
    assert_int_equal(after.count, WIDTH * 6 * DEPTH * 8);
    assert_between(top_speed(after), 0, 1e-4 * gravity);
    for (uint32_t i = 0; i < after.count; i++)
        assert_vec_near(after.items[i].position, before.items[i].position, 2e-3);
}

/* The size of the divergence over the cells that have a particle on all six faces. A particle on a
 * face has that face's velocity. */
static double divergence(Drops drops, int width, int height, int depth) {
    double squares = 0;
    for (int i = 0; i < width * height * depth; i++) {
        if (i % width == width - 1 || i / width % height == height - 1 ||
            i / (width * height) == depth - 1)
            continue;
        const Drop *own = drops.items + 3 * (ptrdiff_t)i;
        const double net = own[3].velocity.x - own[0].velocity.x + own[3 * width + 1].velocity.y -
                           own[1].velocity.y + own[3 * width * height + 2].velocity.z -
                           own[2].velocity.z;
        squares += net * net;
    }
    return sqrt(squares);
}

static void divergence_falls_to_the_tolerance(void **state) {
    static const int blocks[][3] = {{WIDTH, 15, DEPTH}, {31, 2, DEPTH}, {2, 13, 3}};
    Stage *stage = *state;
    SET(stage, "on_faces", 1);
    SET(stage, "gravity", 0);
    for (size_t i = 0; i < FX_COUNT_OF(blocks); i++) {
        const int *size = blocks[i];
        SET(stage, "block", size[0], size[1], size[2]);
        SET(stage, "corner", WIDTH - size[0], 0, 0);
        const uint64_t misses = stage_counter(stage, unsolved);
        const double before = divergence(drops_at(stage, 0), size[0], size[1], size[2]);
        const Drops after = drops_at(stage, 1);
        assert_between(before, 3, 100);
        assert_between(divergence(after, size[0], size[1], size[2]), 0, 1e-5 * before);
        assert_between(top_speed(after), 0.2, 3);
        assert_int_equal(stage_counter(stage, unsolved), misses);
    }
}

/* The liquid is twice as deep as its mean height, column by column. */
static double volume(Drops drops, double *tilt) {
    double heights[WIDTH] = {0};
    double counts[WIDTH] = {0};
    for (uint32_t i = 0; i < drops.count; i++) {
        heights[(int)drops.items[i].position.x] += 2 * drops.items[i].position.y;
        counts[(int)drops.items[i].position.x] += 1;
    }
    double total = 0;
    for (int x = 0; x < WIDTH; x++) {
        heights[x] /= fmax(counts[x], 1);
        total += heights[x] * DEPTH;
    }
    *tilt = heights[WIDTH - 1] - heights[0];
    return total;
}

static void sloshing_keeps_the_volume(void **state) {
    Stage *stage = *state;
    SET(stage, "rocking", 2);
    double least = 0;
    double most = 0;
    for (int step = 0; step <= 5 * rate; step += 10) {
        double tilt;
        const double ratio = volume(drops_at(stage, step), &tilt) / (WIDTH * 6 * DEPTH);
        assert_near(ratio, 1, 0.01);
        least = fmin(least, tilt);
        most = fmax(most, tilt);
    }
    assert_between(most, 3, HEIGHT);
    assert_between(least, -HEIGHT, -3);
}

static double angular_momentum(Drops drops) {
    double total = 0;
    for (uint32_t i = 0; i < drops.count; i++)
        total +=
            vec_cross(vec_sub(drops.items[i].position, (Vec){16, 8, 0}), drops.items[i].velocity).z;
    return total;
}

static void affine_keeps_spin(void **state) {
    Stage *stage = *state;
    SET(stage, "block", 10, 10, DEPTH);
    SET(stage, "corner", 11, 3, 0);
    SET(stage, "roundness", 5);
    SET(stage, "spin", 0.5);
    SET(stage, "gravity", 0);
    const double first = angular_momentum(drops_at(stage, 0));
    const double affine = angular_momentum(drops_at(stage, 30)) / first;
    SET(stage, "affine", 0);
    const double plain = angular_momentum(drops_at(stage, 30)) / first;
    assert_between(affine, 0.97, 1);
    assert_between(plain, 0.5, 0.56);
}

/* J. C. Martin and W. J. Moyce, Phil. Trans. R. Soc. A 244 (1952), 312-324, figure 3, as read off
 * in PySPH's pysph/examples/db_exp_data.py: a column of width a = 1.125 in, twice as high. The time
 * is t sqrt(2 g / a), and the front is in widths. A liquid with no friction, let go in an instant,
 * runs a little ahead of theirs. */
static void a_dam_breaks_as_measured(void **state) {
    static const double measured[][2] = {{0.849, 1.245}, {1.212, 1.443}, {1.602, 1.884},
                                         {2.283, 2.689}, {2.950, 3.728}, {3.598, 4.528}};
    const double width = 6;
    const double tick = 0.1;
    Stage *stage = *state;
    SET(stage, "block", width, 2 * width, DEPTH);
    SET(stage, "pace", tick * rate / sqrt(2 * gravity / width));
    for (size_t i = 0; i < FX_COUNT_OF(measured); i++) {
        const Table table = stage_read(stage, "water", measured[i][0] / tick / rate);
        double front = 0;
        for (uint32_t id = 0; id < table.rows; id++)
            front = fmax(front, cell(table, id, "live") * cell(table, id, "x") / width);
        assert_between(front / measured[i][1], 1, 1.11);
    }
}

static void assert_outside_ball(Drops drops, double x) {
    for (uint32_t i = 0; i < drops.count; i++)
        assert_between(vec_length(vec_sub(drops.items[i].position, (Vec){x, 2, 2.5})), 3.495, 100);
}

/* The ball all but fills the channel. The liquid must climb over it, and not pile up on it. */
static void an_obstacle_is_solid(void **state) {
    Stage *stage = *state;
    SET(stage, "block", 12, 14, DEPTH);
    SET(stage, "has_ball", 1);
    Drops drops = {0};
    for (int step = 10; step <= 40; step += 10) {
        drops = drops_at(stage, step);
        assert_in_tank(drops);
        assert_outside_ball(drops, 18);
    }
    uint32_t touching = 0;
    uint32_t over = 0;
    for (uint32_t i = 0; i < drops.count; i++) {
        const Vec offset = vec_sub(drops.items[i].position, (Vec){18, 2, 2.5});
        touching += vec_length(offset) < 3.6;
        over += offset.x > 0 && offset.y > 3.5;
    }
    assert_between(touching, 1, 0.03 * drops.count);
    assert_between(over, 0.03 * drops.count, drops.count);
}

/* No particle touches the ball yet, so only the pressure can have moved those at the far wall. */
static void a_moving_obstacle_pushes(void **state) {
    Stage *stage = *state;
    SET(stage, "block", 11, 6, DEPTH);
    SET(stage, "corner", 22, 0, 0);
    SET(stage, "gravity", 0);
    SET(stage, "has_ball", 1);
    SET(stage, "ball_speed", 4);
    const Drops drops = drops_at(stage, 10);
    assert_outside_ball(drops, 20);
    double rise = 0;
    for (uint32_t i = 0; i < drops.count; i++)
        if (drops.items[i].position.x > 28)
            rise = fmax(rise, drops.items[i].velocity.y);
    assert_between(rise, 0.05, 4);
}

static double mean_height(Drops drops) {
    double total = 0;
    for (uint32_t i = 0; i < drops.count; i++)
        total += drops.items[i].position.y;
    return total / drops.count;
}

/* A layer that spans the tank. Under a solid, it is let go a step late. */
static void a_layer_falls_from_a_lid(void **state) {
    Stage *stage = *state;
    SET(stage, "block", WIDTH, 4, DEPTH);
    SET(stage, "corner", 0, HEIGHT - 4, 0);
    const double fall = gravity / 2 * pow(16 / rate, 2);
    assert_near(HEIGHT - 2 - mean_height(drops_at(stage, 16)), fall, 0.01 * fall);
    SET(stage, "corner", 0, 10.4, 0);
    SET(stage, "roof", 14.4);
    assert_near(12.4 - mean_height(drops_at(stage, 16)), fall * 15 / 16, 0.01 * fall);
}

static void a_block_leaves_a_wall(void **state) {
    Stage *stage = *state;
    SET(stage, "block", 4, HEIGHT, DEPTH);
    SET(stage, "gravity", 0);
    SET(stage, "drift", 10, 0, 0);
    const Drops drops = drops_at(stage, 6);
    for (uint32_t i = 0; i < drops.count; i++)
        assert_vec_near(drops.items[i].velocity, ((Vec){10, 0, 0}), 0.01);
}

/* The others are not even pulled by its gravity. With none chosen, the tank is empty. A liquid's
 * velocity is that of the middle of its last step. */
static void where_chooses_the_liquid(void **state) {
    Stage *stage = *state;
    SET(stage, "block", 4, 4, 4);
    SET(stage, "corner", 10, 10, 0);
    for (uint32_t chosen = 0; chosen <= 256; chosen += 256) {
        SET(stage, "chosen", chosen);
        const Drops drops = drops_at(stage, 4);
        for (uint32_t i = 0; i < drops.count; i++)
            assert_vec_near(drops.items[i].velocity,
                            ((Vec){0, i < chosen ? -gravity * 3.5 / rate : 0, 0}), 0.01);
    }
}

/* All 8,000 particles share a cell, and would overflow any plain sum. */
static void a_pile_keeps_its_speed(void **state) {
    Stage *stage = *state;
    SET(stage, "block", 10, 10, 10);
    SET(stage, "corner", 5.5, 8.5, 2.5);
    SET(stage, "squeeze", 0);
    SET(stage, "gravity", 0);
    SET(stage, "drift", 60, -20, 0);
    const uint64_t warnings = stage_counter(stage, too_long);
    const Drops drops = drops_at(stage, 1);
    for (uint32_t i = 0; i < drops.count; i++)
        assert_vec_near(drops.items[i].velocity, ((Vec){60, -20, 0}), 0.01);
    assert_int_equal(stage_counter(stage, too_long), warnings);
}

static double spread_of(Drops drops) {
    double total = 0;
    for (uint32_t i = 1; i < drops.count; i++)
        total += vec_length(vec_sub(drops.items[i].position, drops.items[i - 1].position));
    return total / (drops.count - 1);
}

/* Two particles across the edge of a cell, 0.02 apart: each 1/60 s closes 0.15 of the gap to 0.1.
 */
static void separation_and_jitter_move_without_speed(void **state) {
    Stage *stage = *state;
    SET(stage, "block", 2, 1, 1);
    SET(stage, "across", 1);
    SET(stage, "squeeze", 0.02);
    SET(stage, "corner", 4.98, 5.5, 2.5);
    SET(stage, "gravity", 0);
    SET(stage, "jitter", 0);
    const double gap = 0.1 - spread_of(drops_at(stage, 0));
    const Drops parted = drops_at(stage, 3);
    assert_near(0.1 - spread_of(parted), gap * pow(0.85, 3 * 60 / rate), 1e-5);
    assert_near(top_speed(parted), 0, 1e-6);

    /* The mean distance between two points of a cube is 0.6617 of its side. */
    SET(stage, "block", 10, 10, 10);
    SET(stage, "squeeze", 0);
    SET(stage, "separation", 0);
    SET(stage, "jitter", 0.05 / sqrt(60 / rate));
    const Drops shaken = drops_at(stage, 1);
    assert_near(spread_of(shaken), 0.06617, 0.003);
    assert_near(top_speed(shaken), 0, 1e-6);
}

static void absurd_speeds_warn_and_stay_inside(void **state) {
    Stage *stage = *state;
    SET(stage, "drift", 1e15, 3e14, -1e9);
    SET(stage, "gravity", 1e12);
    const uint64_t warnings = stage_counter(stage, too_long);
    assert_in_tank(drops_at(stage, 4));
    assert_true(stage_counter(stage, too_long) > warnings);
}

static void strays_are_put_inside(void **state) {
    Stage *stage = *state;
    SET(stage, "corner", -20, 14, -1e6);
    assert_in_tank(drops_at(stage, 1));
    assert_in_tank(drops_at(stage, 4));
}

/* With no air the pressure has no level of its own, and a ball that moves in has no room. */
static void a_full_tank_holds_still(void **state) {
    Stage *stage = *state;
    SET(stage, "block", WIDTH, HEIGHT, DEPTH);
    SET(stage, "across", 1);
    SET(stage, "per_cell", 1);
    assert_between(top_speed(drops_at(stage, 4)), 0, 1e-3 * gravity);
    SET(stage, "has_ball", 1);
    SET(stage, "ball_speed", 4);
    const Drops stirred = drops_at(stage, 6);
    assert_in_tank(stirred);
    assert_between(top_speed(stirred), 1, 40);
}

static void senseless_tanks_are_refused(void **state) {
    (void)state;
    assert_refused(".", "a = simulate(emitter(), liquid(cell: 0.5))\n" EMPTY_MAIN,
                   "at most 256 cells along an axis, but this has 400");
    assert_refused(".", "a = simulate(emitter(), liquid(size: (1, 0, 1)))\n" EMPTY_MAIN,
                   "must be above 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_pool_stays_at_rest),
        STAGE_TEST(divergence_falls_to_the_tolerance),
        STAGE_TEST(sloshing_keeps_the_volume),
        STAGE_TEST(affine_keeps_spin),
        STAGE_TEST(a_dam_breaks_as_measured),
        STAGE_TEST(an_obstacle_is_solid),
        STAGE_TEST(a_moving_obstacle_pushes),
        STAGE_TEST(a_layer_falls_from_a_lid),
        STAGE_TEST(a_block_leaves_a_wall),
        STAGE_TEST(where_chooses_the_liquid),
        STAGE_TEST(a_pile_keeps_its_speed),
        STAGE_TEST(separation_and_jitter_move_without_speed),
        STAGE_TEST(absurd_speeds_warn_and_stay_inside),
        STAGE_TEST(strays_are_put_inside),
        STAGE_TEST(a_full_tank_holds_still),
        STAGE_TEST(senseless_tanks_are_refused),
    };
    stages_run_long();
    return RUN_STAGE_TESTS(tests, open_scene);
}
