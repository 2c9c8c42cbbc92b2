/* Shapes against their distances, and as boundaries and obstacles. */
#include "tests/stdlib/stage.h"

#include <math.h>

typedef enum {
    BALL,
    CRATE,
    CAPSULE,
    PLANE,
    TORUS,
    UNION,
    MELTED,
    INTERSECTION,
    DIFFERENCE,
    PLACED,
    KIND_COUNT,
} Kind;

typedef enum {
    REFLECT_BOX,
    REFLECT_SLABS,
    WRAP_BOX,
    WRAP_ROD,
    WRAP_FIELD,
    WRAP_PLANE,
    KILL,
    CONTAIN,
    REFLECT_FIELD,
    OBSTACLE,
} Rule;

enum {
    SHARE = 64,
    STEPS = 30,
};

static const Vec room = {40, 30, 20};
static const Vec rock = {0, 31, 0};
static const double dt = 0.1;

static double box_distance(Vec p, Vec size) {
    const Vec past = {fabs(p.x) - size.x / 2, fabs(p.y) - size.y / 2, fabs(p.z) - size.z / 2};
    const double deepest = fmax(past.x, fmax(past.y, past.z));
    return deepest < 0 ? deepest
                       : vec_length((Vec){fmax(past.x, 0), fmax(past.y, 0), fmax(past.z, 0)});
}

static double segment_distance(Vec p, Vec from, Vec to) {
    const Vec way = vec_unit(vec_sub(to, from));
    if (vec_dot(vec_sub(p, from), way) < 0)
        return vec_length(vec_sub(p, from));
    if (vec_dot(vec_sub(p, to), way) > 0)
        return vec_length(vec_sub(p, to));
    return vec_length(vec_cross(vec_sub(p, from), way));
}

static double distance_to(Kind kind, Vec p) {
    const double ball = vec_length(vec_sub(p, (Vec){5, 0, 0})) - 30;
    const double crate = box_distance(vec_sub(p, (Vec){0, 10, 0}), (Vec){20, 40, 60});
    const double h = fmin(fmax(0.5 + (crate - ball) / 30, 0), 1);
    const double by_kind[KIND_COUNT] = {
        [BALL] = ball,
        [CRATE] = crate,
        [CAPSULE] = segment_distance(p, (Vec){-20, 0, 0}, (Vec){10, 40, 0}) - 12,
        [PLANE] = 0.6 * (p.y - 5) + 0.8 * p.z,
        [TORUS] = hypot(hypot(p.x, p.z) - 30, p.y) - 10,
        [UNION] = fmin(ball, crate),
        [MELTED] = crate + (ball - crate) * h - 15 * h * (1 - h),
        [INTERSECTION] = fmax(ball, crate),
        [DIFFERENCE] = fmax(ball, -crate),
        [PLACED] = box_distance(vec_sub(p, (Vec){-14, 2, 3}), (Vec){60, 30, 90}),
    };
    return by_kind[kind];
}

static double slope(Kind kind, Vec p, Vec nudge) {
    return distance_to(kind, vec_add(p, nudge)) - distance_to(kind, vec_sub(p, nudge));
}

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/shapes.fx", NULL);
    return 0;
}

static void shapes_have_their_distances_and_normals(void **state) {
    const Table rows = stage_read(*state, "probes", 0);
    assert_int_equal(rows.rows, 300 * KIND_COUNT);
    for (uint32_t row = 0; row < rows.rows; row++) {
        const Kind kind = row % KIND_COUNT;
        const Vec p = cell_vec(rows, row, "at.");
        const Vec normal = {slope(kind, p, (Vec){1e-6, 0, 0}), slope(kind, p, (Vec){0, 1e-6, 0}),
                            slope(kind, p, (Vec){0, 0, 1e-6})};
        assert_near(cell(rows, row, "distance"), distance_to(kind, p), 1e-4);
        assert_vec_near(cell_vec(rows, row, "normal."), vec_unit(normal), 1e-3);
        assert_near(cell(rows, row, "inside"), distance_to(kind, p) < 0, 0);
    }
}

/* One step of one particle. `free` is where it would have gone with no force. */
typedef struct {
    Vec from, velocity, free, to, new_velocity;
    bool was_alive, is_alive;
} Move;

/* Checks a move, and says whether the rule had anything to do in it. */
typedef bool Check(Move move);

static void check_rule(Stage *stage, Rule rule, Check *check) {
    uint32_t events = 0;
    Table before = stage_read(stage, "bounded", 0);
    for (int step = 1; step <= STEPS; step++) {
        const Table after = stage_read(stage, "bounded", step * dt);
        for (uint32_t id = rule * SHARE; id < (rule + 1) * SHARE; id++) {
            const Vec from = cell_vec(before, id, "");
            const Vec velocity = cell_vec(before, id, "v");
            events += check((Move){from, velocity, vec_add(from, vec_scale(velocity, dt)),
                                   cell_vec(after, id, ""), cell_vec(after, id, "v"),
                                   cell(before, id, "live") > 0, cell(after, id, "live") > 0});
        }
        before = after;
    }
    assert_between(events, 5, SHARE * STEPS);
}

static int mirror(double *place, double *speed, double size) {
    if (fabs(*place) <= size / 2)
        return 0;
    *place = copysign(size, *place) - *place;
    *speed = -*speed;
    return 1;
}

/* Only the moves that meet an edge or a corner count. */
static bool bounces_in(Move move, Vec size) {
    Vec p = move.free;
    Vec v = move.velocity;
    const int walls =
        mirror(&p.x, &v.x, size.x) + mirror(&p.y, &v.y, size.y) + mirror(&p.z, &v.z, size.z);
    assert_vec_near(move.to, p, 1e-4);
    assert_vec_near(move.new_velocity, v, 1e-4);
    return walls > 1;
}

static bool bounces_in_room(Move move) {
    return bounces_in(move, room);
}

static bool bounces_between_slabs(Move move) {
    return bounces_in(move, (Vec){30, 30, 30});
}

/* About the normal where its line meets the surface. */
static bool bounces_in_globe(Move move) {
    assert_near(vec_length(move.new_velocity), vec_length(move.velocity), 1e-3);
    assert_between(vec_length(move.to), 0, 20.001);
    const Vec way = vec_unit(move.velocity);
    const double along = vec_dot(move.from, way);
    const double chord = sqrt(along * along + 400 - vec_dot(move.from, move.from)) - along;
    const bool has_hit = vec_length(move.free) > 20;
    const Vec normal = vec_unit(vec_add(move.from, vec_scale(way, chord)));
    const Vec change = vec_scale(normal, has_hit * -2 * vec_dot(move.velocity, normal));
    assert_vec_near(move.new_velocity, vec_add(move.velocity, change), 0.05);
    return has_hit;
}

static void reflection_is_a_mirror_even_in_corners(void **state) {
    check_rule(*state, REFLECT_BOX, bounces_in_room);
    check_rule(*state, REFLECT_SLABS, bounces_between_slabs);
    check_rule(*state, REFLECT_FIELD, bounces_in_globe);
}

static bool wraps_to(Move move, bool has_left, Vec entry, double tolerance) {
    assert_vec_near(move.to, has_left ? entry : move.free, has_left ? tolerance : 1e-4);
    assert_vec_near(move.new_velocity, move.velocity, 0);
    return has_left;
}

static bool wraps_in_room(Move move) {
    const Vec p = move.free;
    const Vec entry = {remainder(p.x, room.x), remainder(p.y, room.y), remainder(p.z, room.z)};
    return wraps_to(move, box_distance(p, room) > 0, entry, 1e-4);
}

static bool wraps_in_rod(Move move) {
    const Vec out = vec_sub(move.free, (Vec){fmin(fmax(move.free.x, -10), 10), 0, 0});
    const double past = vec_length(out) - 15;
    return wraps_to(move, past > 0, vec_sub(vec_scale(vec_unit(out), 2 * past), move.free), 1e-4);
}

static bool wraps_along_its_line(Move move) {
    const Vec way = vec_unit(move.velocity);
    const Vec middle = vec_sub(move.free, vec_scale(way, vec_dot(move.free, way)));
    const Vec entry = vec_sub(middle, vec_scale(way, sqrt(400 - vec_dot(middle, middle))));
    return wraps_to(move, vec_length(move.free) > 20, entry, 0.05);
}

static bool wraps_to_the_height_of_home(Move move) {
    return wraps_to(move, move.free.y < -15, (Vec){move.free.x, 0, move.free.z}, 1e-4);
}

static void wrapping_comes_in_on_the_far_side(void **state) {
    check_rule(*state, WRAP_BOX, wraps_in_room);
    check_rule(*state, WRAP_ROD, wraps_in_rod);
    check_rule(*state, WRAP_FIELD, wraps_along_its_line);
    check_rule(*state, WRAP_PLANE, wraps_to_the_height_of_home);
}

static bool dies_outside(Move move) {
    assert_int_equal(move.is_alive, move.was_alive && box_distance(move.free, room) <= 0);
    return move.was_alive && !move.is_alive;
}

static void killing_takes_those_that_leave(void **state) {
    check_rule(*state, KILL, dies_outside);
}

static bool stays_in_room(Move move) {
    assert_between(box_distance(move.to, room), -10, 1e-4);
    if (box_distance(move.to, room) > -1e-3)
        return true;
    const double push = vec_length(vec_sub(move.new_velocity, move.velocity)) / dt;
    assert_near(push, 40 * (1 + box_distance(move.from, room) / 12), 1e-3);
    return false;
}

/* One that meets the rock keeps only its speed along the surface there. */
static bool avoids_the_rock(Move move) {
    const Vec out = vec_sub(move.from, rock);
    assert_between(vec_length(vec_sub(move.to, rock)), 20, INFINITY);
    const double push = 60 * fmax(1 - (vec_length(out) - 20) / 15, 0);
    const Vec steered = vec_add(move.velocity, vec_scale(vec_unit(out), push * dt));
    const Vec way = vec_unit(steered);
    const double along = -vec_dot(out, way);
    const double chord = along - sqrt(along * along + 400 - vec_dot(out, out));
    const bool has_hit = along > 0 && chord < vec_length(steered) * dt;
    const Vec normal = vec_unit(vec_add(out, vec_scale(way, has_hit ? chord : 0)));
    assert_vec_near(move.new_velocity,
                    vec_sub(steered, vec_scale(normal, has_hit * vec_dot(steered, normal))),
                    has_hit ? 1 : 1e-4);
    return has_hit;
}

static void soft_walls_steer_and_then_hold(void **state) {
    check_rule(*state, CONTAIN, stays_in_room);
    check_rule(*state, OBSTACLE, avoids_the_rock);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(shapes_have_their_distances_and_normals),
        STAGE_TEST(reflection_is_a_mirror_even_in_corners),
        STAGE_TEST(wrapping_comes_in_on_the_far_side),
        STAGE_TEST(killing_takes_those_that_leave),
        STAGE_TEST(soft_walls_steer_and_then_hold),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
