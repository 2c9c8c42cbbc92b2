/* The neighbour search and `flock`, against brute force over every pair. */
#include "tests/stdlib/stage.h"

#include <math.h>

static const char scene[] =
    "param size = 30.0\n"
    "param center = (0.0, 0.0, 0.0)\n"
    "param radius = 7.0\n"
    "param fov = 300deg\n"
    "fn cloud(count: int) => emitter(count: count, shape: .box, size: size, center: center, speed: "
    "9)\n"
    /* With dt = 1 and no speed at first, a step's velocity is what the force summed. */
    "fn tally() -> Force {\n"
    "    var sums = vec3(0)\n"
    "    for other in neighbors(radius) {\n"
    "        sums += (1, other.id, sums.x * (other.id % 7))\n"
    "    }\n"
    "    return force(sums - particle.velocity)\n"
    "}\n"
    "fn tallied(limit: int, budget: int, plane: enum) {\n"
    "    return simulate(cloud(700), tally(), rate: 1, neighbor_limit: limit,\n"
    "        candidate_budget: budget, plane: plane)\n"
    "}\n"
    "whole = tallied(4096, 8192, .none)\n"
    "flat = tallied(4096, 8192, .xz)\n"
    "limited = tallied(5, 8192, .none)\n"
    "counting = simulate(cloud(700), [flock(radius: radius / 2, weight: 0), flock(radius: radius,\n"
    "    weight: 0), force((particle.neighbors, 0, 0) - particle.velocity)], rate: 1,\n"
    "    neighbor_limit: 4096, candidate_budget: 8192)\n"
    "counts = map(700, fn(id) => counting.shown[id].neighbors)\n"
    "sampled = tallied(4096, 64, .none)\n"
    "sparse = tallied(4096, 4, .none)\n"
    "flocking = simulate(cloud(700), flock(radius: radius, separation_radius: 3, fov: fov,\n"
    "    weight: 0.5), neighbor_limit: 4096, candidate_budget: 8192)\n" EMPTY_MAIN;

static int open_scene(void **state) {
    *state = stage_open(scene);
    return 0;
}

typedef struct {
    double count, id_sum;
    bool is_close_call; /* some pair is so near the radius that rounding decides */
} Truth;

static Truth brute_force(Table before, uint32_t self, double radius) {
    Truth truth = {0};
    for (uint32_t other = 0; other < before.rows; other++) {
        const double distance =
            vec_length(vec_sub(cell_vec(before, other, ""), cell_vec(before, self, "")));
        truth.is_close_call |= other != self && fabs(distance - radius) < radius * 1e-6;
        if (other != self && distance < radius) {
            truth.count++;
            truth.id_sum += other;
        }
    }
    return truth;
}

static double check_all_found(Stage *stage, const char *node, double radius, bool has_ids) {
    SET(stage, "radius", radius);
    const Table before = stage_read(stage, node, 0);
    const Table after = stage_read(stage, node, 1);
    double total = 0;
    for (uint32_t i = 0; i < before.rows; i++) {
        const Truth truth = brute_force(before, i, radius);
        if (truth.is_close_call)
            continue;
        assert_near(cell(after, i, "vx"), truth.count, 1e-3);
        if (has_ids)
            assert_near(cell(after, i, "vy"), truth.id_sum, 0.1);
        total += truth.count;
    }
    return total / before.rows;
}

static void finds_just_the_particles_within_the_radius(void **state) {
    Stage *stage = *state;
    stage_reset(stage);
    assert_between(check_all_found(stage, "whole", 7, true), 15, 40);
    assert_between(check_all_found(stage, "whole", 100, true), 699, 699);
    assert_between(check_all_found(stage, "whole", 0, true), 0, 0);
    /* Far more cells than the table has, so that many share a bin. */
    assert_between(check_all_found(stage, "whole", 1.2, true), 0.05, 0.5);
    assert_between(check_all_found(stage, "flat", 2, false), 5, 15);
}

/* Forces see the count as their step begins, and layers as it is at the step that they show. */
static void particles_know_their_count_in_the_widest_radius(void **state) {
    Stage *stage = *state;
    stage_reset(stage);
    assert_between(check_all_found(stage, "counting", 7, false), 15, 40);
    const Table places = stage_read(stage, "counting", 1);
    const Table counts = stage_read(stage, "counts", 1);
    for (uint32_t i = 0; i < places.rows; i++) {
        const Truth truth = brute_force(places, i, 7);
        if (!truth.is_close_call)
            assert_near(cell_at(counts, i, 0), truth.count, 0);
    }
}

static void searches_anywhere_in_space(void **state) {
    Stage *stage = *state;
    const double centers[][3] = {{-431, 77, -9}, {5000, -5000, 12345}, {-20000, 3, 20000}};
    for (size_t i = 0; i < FX_COUNT_OF(centers); i++) {
        stage_reset(stage);
        stage_set(stage, "center", centers[i], 3);
        assert_between(check_all_found(stage, "whole", 4, true), 2, 12);
    }
}

static void stops_at_the_limit(void **state) {
    Stage *stage = *state;
    stage_reset(stage);
    SET(stage, "radius", 4);
    const Table before = stage_read(stage, "limited", 0);
    const Table after = stage_read(stage, "limited", 1);
    uint32_t limited = 0;
    for (uint32_t i = 0; i < before.rows; i++) {
        const Truth truth = brute_force(before, i, 4);
        assert_near(cell(after, i, "vx"), fmin(truth.count, 5), 1e-3);
        limited += truth.count > 5;
    }
    assert_in_range(limited, 100, 600);
}

/* All on one spot are one cell, in order of id, so an even sample has the mean id of them all. */
static void samples_a_dense_cell_evenly_and_says_so(void **state) {
    Stage *stage = *state;
    stage_reset(stage);
    SET(stage, "size", 0);
    const uint64_t reported = stage_counter(stage, "sampled");
    const Table after = stage_read(stage, "sampled", 1);
    for (uint32_t i = 0; i < after.rows; i++) {
        assert_between(cell(after, i, "vx"), 32, 64);
        assert_near(cell(after, i, "vy") / cell(after, i, "vx"), 349.5, 20);
    }
    assert_int_equal(stage_counter(stage, "sampled") - reported, 700);
}

/* The radius is so wide that they stay in one cell. These samples are read from copies, the second
 * at a stride. */
static void a_sample_moves_on_every_second_step(void **state) {
    Stage *stage = *state;
    stage_reset(stage);
    SET(stage, "size", 0);
    SET(stage, "radius", 1e10);
    const struct {
        const char *node;
        uint32_t stride;
    } cases[] = {{"sampled", 16}, {"sparse", 256}};
    for (size_t k = 0; k < FX_COUNT_OF(cases); k++) {
        const Table after = stage_read(stage, cases[k].node, 5);
        for (uint32_t i = 0; i < after.rows; i++) {
            double id_sum = 0;
            for (uint32_t other = 5 / 2; other < after.rows; other += cases[k].stride)
                id_sum += other == i ? 0 : other;
            assert_near(cell(after, i, "vy"), id_sum, 0.1);
        }
    }
}

static void visits_a_cell_in_order_of_id(void **state) {
    Stage *stage = *state;
    stage_reset(stage);
    SET(stage, "size", 0);
    const Table after = stage_read(stage, "limited", 1);
    for (uint32_t i = 0; i < after.rows; i++) {
        double weighted = 0;
        for (uint32_t other = 0, seen = 0; seen < 5; other++)
            if (other != i)
                weighted += (double)(seen++ * (other % 7));
        assert_near(cell(after, i, "vz"), weighted, 1e-3);
    }
}

static Vec flock_formula(Table before, uint32_t self, double fov) {
    const Vec velocity = cell_vec(before, self, "v");
    Vec offsets = {0};
    Vec velocities = {0};
    Vec crowding = {0};
    double seen = 0;
    for (uint32_t other = 0; other < before.rows; other++) {
        const Vec d = vec_sub(cell_vec(before, other, ""), cell_vec(before, self, ""));
        if (other == self || vec_length(d) >= 7 ||
            acos(vec_dot(vec_unit(d), vec_unit(velocity))) > fov / 2)
            continue;
        offsets = vec_add(offsets, d);
        velocities = vec_add(velocities, cell_vec(before, other, "v"));
        crowding = vec_add(crowding, vec_scale(vec_unit(d), fmax(0, 1 - vec_length(d) / 3)));
        seen++;
    }
    if (seen == 0)
        return (Vec){0};
    /* A group that all see each other agrees as e^-h, whatever the step. */
    const double h = 0.5 * 1.1 * (1 + 1 / seen) / 60;
    const Vec steering = vec_add(
        vec_scale(offsets, 0.6 / seen),
        vec_scale(vec_sub(vec_scale(velocities, 1 / seen), velocity), -1.1 * expm1(-h) / h));
    return vec_scale(vec_sub(steering, vec_scale(crowding, 72)), 0.5);
}

/* At a later step too, when the particles are stored in the order of their cells. */
static void flock_follows_its_formula(void **state) {
    Stage *stage = *state;
    const double angles[] = {2 * M_PI, 5 * M_PI / 3, M_PI / 2};
    for (size_t k = 0; k < FX_COUNT_OF(angles); k++) {
        stage_reset(stage);
        SET(stage, "fov", angles[k]);
        const Table before = stage_read(stage, "flocking", (double)(5 * k) / 60);
        const Table after = stage_read(stage, "flocking", (double)(5 * k + 1) / 60);
        for (uint32_t i = 0; i < before.rows; i++) {
            const Vec velocity = vec_add(cell_vec(before, i, "v"),
                                         vec_scale(flock_formula(before, i, angles[k]), 1.0 / 60));
            assert_vec_near(cell_vec(after, i, "v"), velocity, 1e-4);
            assert_vec_near(cell_vec(after, i, ""),
                            vec_add(cell_vec(before, i, ""), vec_scale(velocity, 1.0 / 60)), 1e-4);
        }
    }
}

/* Two pairs, each on a spot, a unit apart along X, with only cohesion. */
static void flock_heeds_groups(void **state) {
    (void)state;
    Stage *stage = stage_open(
        "pairs = [for g in 0..2: emitter(count: 2, shape: .point, center: (g, 0, 0), group: g, "
        "speed: 0)]\n"
        "fn rule(groups: enum, gain: float) => flock(gain, 0, 0, fov: 360deg, groups: groups)\n"
        "swarm = simulate(pairs, [rule(.all, 3), rule(.same, 100), rule(.other, 10)], rate: "
        "1)\n" EMPTY_MAIN);
    const Table after = stage_read(stage, "swarm", 1);
    for (uint32_t i = 0; i < 4; i++)
        assert_vec_near(cell_vec(after, i, "v"), ((Vec){i < 2 ? 12 : -12, 0, 0}), 1e-5);
    stage_close(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_just_the_particles_within_the_radius),
        cmocka_unit_test(particles_know_their_count_in_the_widest_radius),
        cmocka_unit_test(searches_anywhere_in_space),
        cmocka_unit_test(stops_at_the_limit),
        cmocka_unit_test(samples_a_dense_cell_evenly_and_says_so),
        cmocka_unit_test(a_sample_moves_on_every_second_step),
        cmocka_unit_test(visits_a_cell_in_order_of_id),
        cmocka_unit_test(flock_follows_its_formula),
        cmocka_unit_test(flock_heeds_groups),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
