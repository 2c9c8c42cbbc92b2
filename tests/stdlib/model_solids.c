/* `solid`: its distances against brute force and formulas, and the particles that meet it. */
#include "tests/stdlib/stage.h"

#include <math.h>

/* As shares of a mesh's longest side: how far its surface stands off, and the error of a distance.
 */
static const double standoff = 1e-5;
static const double tolerance = 4e-6;
/* The least share of a true distance that is given far from the surface. */
static const double least_share = 0.7;

static int open_scene(void **state) {
    *state = stage_open_apart("tests/stdlib/scenes/model_solids.fx");
    return 0;
}

static Vec off_segment(Vec p, Vec a, Vec b) {
    const Vec span = vec_sub(b, a);
    const double part = fmax(fmin(vec_dot(vec_sub(p, a), span) / vec_dot(span, span), 1), 0);
    return vec_sub(vec_sub(p, a), vec_scale(span, part));
}

static Vec off_triangle(Vec p, const Vec corners[3]) {
    const Vec normal =
        vec_unit(vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0])));
    Vec nearest = {INFINITY, 0, 0};
    bool is_over = true;
    for (int k = 0; k < 3; k++) {
        const Vec a = corners[k];
        const Vec b = corners[(k + 1) % 3];
        const Vec off = off_segment(p, a, b);
        nearest = vec_dot(off, off) < vec_dot(nearest, nearest) ? off : nearest;
        is_over &= vec_dot(vec_cross(vec_sub(b, a), vec_sub(p, a)), normal) > 0;
    }
    return is_over ? vec_scale(normal, vec_dot(normal, vec_sub(p, corners[0]))) : nearest;
}

/* Van Oosterom and Strackee's formula. */
static double solid_angle(Vec p, const Vec corners[3]) {
    const Vec a = vec_unit(vec_sub(corners[0], p));
    const Vec b = vec_unit(vec_sub(corners[1], p));
    const Vec c = vec_unit(vec_sub(corners[2], p));
    return 2 *
           atan2(vec_dot(a, vec_cross(b, c)), 1 + vec_dot(a, b) + vec_dot(b, c) + vec_dot(c, a));
}

typedef struct {
    Vec *corners;
    uint32_t count;
} Triangles;

static Triangles read_triangles(Stage *stage, const char *node) {
    static const char *const names[] = {"a.", "b.", "c."};
    const Table rows = stage_read(stage, node, 0);
    const Triangles triangles = {FX_NEW(&stage->arena, Vec, 3 * rows.rows), rows.rows};
    for (uint32_t i = 0; i < 3 * rows.rows; i++)
        triangles.corners[i] = cell_vec(rows, i / 3, names[i % 3]);
    return triangles;
}

static double brute_distance(Triangles triangles, Vec p) {
    double least = INFINITY;
    for (uint32_t i = 0; i < triangles.count; i++)
        least = fmin(least, vec_length(off_triangle(p, triangles.corners + 3 * i)));
    return least;
}

static bool is_wound_about(Triangles triangles, Vec p) {
    double angle = 0;
    for (uint32_t i = 0; i < triangles.count; i++)
        angle += solid_angle(p, triangles.corners + 3 * i);
    return fabs(angle) > 2 * M_PI;
}

/* Inside, only the sign is checked: the nearest triangle may be a buried one. Outside, a step back
 * along the normal must land on the surface. */
static void check_against_brute_force(Stage *stage, const char *name, double side, bool is_closed) {
    const Triangles triangles =
        read_triangles(stage, fx_format(&stage->arena, "%s_triangles", name));
    const Table rows = stage_read(stage, fx_format(&stage->arena, "about_%s", name), 0);
    uint32_t near = 0;
    uint32_t inside = 0;
    for (uint32_t i = 0; i < rows.rows; i++) {
        const Vec at = cell_vec(rows, i, "at.");
        const double got = cell(rows, i, "distance") + standoff * side;
        const double expected = brute_distance(triangles, at);
        const double slack = tolerance * fmax(side, expected);
        const Vec normal = cell_vec(rows, i, "normal.");
        assert_near(vec_length(normal), 1, 1e-5);
        if (is_closed && is_wound_about(triangles, at)) {
            assert_between(got, -side, slack - least_share * expected);
            inside++;
        } else if (expected < 0.001 * side) {
            assert_near(got, expected, slack);
            assert_near(brute_distance(triangles, vec_sub(at, vec_scale(normal, got))), 0, slack);
            near++;
        } else {
            assert_between(got, least_share * expected, expected + slack);
        }
    }
    assert_between(near, 50, rows.rows);
    assert_between(inside, is_closed ? 50 : 0, rows.rows);
}

static void a_file_of_overlapping_parts_matches_brute_force(void **state) {
    check_against_brute_force(*state, "trophy", 1, true);
}

static void a_built_in_body_matches_brute_force(void **state) {
    check_against_brute_force(*state, "fish", 1, true);
}

static void a_mesh_that_passes_make_matches_brute_force(void **state) {
    check_against_brute_force(*state, "ribbon", 2, false);
}

static double box_distance(Vec p, Vec center, Vec half) {
    const Vec past = {fabs(p.x - center.x) - half.x, fabs(p.y - center.y) - half.y,
                      fabs(p.z - center.z) - half.z};
    const Vec outside = {fmax(past.x, 0), fmax(past.y, 0), fmax(past.z, 0)};
    return vec_length(outside) + fmin(fmax(past.x, fmax(past.y, past.z)), 0);
}

static double cube(Vec p) {
    return box_distance(p, (Vec){0}, (Vec){0.5, 0.5, 0.5});
}

static double hollow_cube(Vec p) {
    return fmax(cube(p), -box_distance(p, (Vec){0}, (Vec){0.2, 0.2, 0.2}));
}

static double finned_cube(Vec p) {
    return fmin(cube(p), box_distance(p, (Vec){0.7, 0.5, 0}, (Vec){0.2, 0, 0.5}));
}

static double lidless_cube(Vec p) {
    const Vec folded = {fabs(p.x), p.y, fabs(p.z)};
    return fmin(box_distance(p, (Vec){0, -0.5, 0}, (Vec){0.5, 0, 0.5}),
                fmin(box_distance(folded, (Vec){0.5, 0, 0}, (Vec){0, 0.5, 0.5}),
                     box_distance(folded, (Vec){0, 0, 0.5}, (Vec){0.5, 0.5, 0})));
}

static void check_against_formula(Stage *stage, const char *node, double side,
                                  double (*formula)(Vec)) {
    print_message("%s\n", node);
    const Table rows = stage_read(stage, node, 0);
    for (uint32_t i = 0; i < rows.rows; i++) {
        const double got = cell(rows, i, "distance") + standoff * side;
        const double expected = formula(cell_vec(rows, i, "at."));
        if (fabs(expected) < 0.02)
            assert_near(got, expected, tolerance);
        else
            assert_between(got / expected, least_share, 1 + tolerance / 0.02);
    }
}

static void a_cube_is_a_cube_however_roughly_it_is_made(void **state) {
    static const char *const nodes[] = {"inside_out", "scrambled",   "doubled",  "with_junctions",
                                        "stacked",    "overlapping", "with_core"};
    for (size_t i = 0; i < FX_COUNT_OF(nodes); i++)
        check_against_formula(*state, nodes[i], 1, cube);
}

static void a_skin_that_faces_in_within_another_is_a_hollow(void **state) {
    check_against_formula(*state, "hollow", 1, hollow_cube);
}

static void open_parts_are_shells(void **state) {
    check_against_formula(*state, "finned", 1.4, finned_cube);
    check_against_formula(*state, "lidless", 1, lidless_cube);
}

/* The quad parts the ball. Each particle crosses that in a step or two, and the quad's edge turns
 * by as much as 0.4 of its width. */
static void nothing_passes_a_quad_from_either_side(void **state) {
    static const double spins[] = {0, 2, 24};
    SET(*state, "reach", 1.4);
    SET(*state, "speed", 60);
    SET(*state, "bounce", 0.9);
    for (size_t k = 0; k < FX_COUNT_OF(spins); k++) {
        SET(*state, "spin", spins[k]);
        const Table born = stage_read(*state, "at_quad", 0);
        const Table rows = stage_read(*state, "at_quad", 1);
        const Vec front = {sin(spins[k]), 0, cos(spins[k])};
        for (uint32_t id = 0; id < rows.rows; id++)
            assert_between(vec_dot(cell_vec(rows, id, ""), front) * cell(born, id, "z"), 0, 1);
    }
}

/* They land in the cup. The earlier time is reached by a seek back. */
static void particles_rest_on_the_triangles(void **state) {
    SET(*state, "start", 0, 1.6, 0);
    SET(*state, "spread", 0.9, 0.1, 0.9);
    SET(*state, "gravity", 10);
    SET(*state, "friction", 0.8);
    const Triangles triangles = read_triangles(*state, "trophy_triangles");
    const Table later = stage_read(*state, "at_trophy", 4);
    const Table rows = stage_read(*state, "at_trophy", 3);
    for (uint32_t id = 0; id < rows.rows; id++) {
        const Vec at = vec_scale(cell_vec(rows, id, ""), 1.0 / 3);
        assert_between(at.y, 0, 0.5);
        assert_between(brute_distance(triangles, at), 0, 1e-4);
        assert_vec_near(cell_vec(later, id, ""), cell_vec(rows, id, ""), 0);
    }
}

/* They start in one of two boxes that overlap. */
static void overlapping_parts_are_one_room(void **state) {
    SET(*state, "is_contained", 1);
    SET(*state, "start", -1.1, 0, 0);
    SET(*state, "spread", 0.5, 2, 2);
    SET(*state, "speed", 20);
    SET(*state, "bounce", 1);
    const Table rows = stage_read(*state, "at_boxes", 1);
    uint32_t beyond = 0;
    for (uint32_t id = 0; id < rows.rows; id++) {
        const Vec at = vec_scale(cell_vec(rows, id, ""), 1.0 / 3);
        assert_between(cube(at), -0.5, standoff + tolerance);
        beyond += at.x > 0.1;
    }
    assert_near((double)beyond / rows.rows, 0.4, 0.12);
}

static void a_mesh_that_cannot_be_indexed_is_refused(void **state) {
    static const char *const cases[][2] = {
        {"with(cube, vertices: map(36, fn(i) => record(position: vec3(i, time, 0))))",
         "its triangles change as the scene plays"},
        {"with(cube, triangles: table([(0, 1, 1)]))", "it has no faces with any area"},
        {"with(cube, triangles: table([0.5]))", "its triangles ivec3"},
        {"with(cube, levels: 5_000_001)", "the limit is 5000000"},
    };
    Stage *stage = *state;
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++)
        assert_refused(".", fx_format(&stage->arena, "shape = solid(%s)\n" EMPTY_MAIN, cases[i][0]),
                       cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_file_of_overlapping_parts_matches_brute_force),
        STAGE_TEST(a_built_in_body_matches_brute_force),
        STAGE_TEST(a_mesh_that_passes_make_matches_brute_force),
        STAGE_TEST(a_cube_is_a_cube_however_roughly_it_is_made),
        STAGE_TEST(a_skin_that_faces_in_within_another_is_a_hollow),
        STAGE_TEST(open_parts_are_shells),
        STAGE_TEST(nothing_passes_a_quad_from_either_side),
        STAGE_TEST(particles_rest_on_the_triangles),
        STAGE_TEST(overlapping_parts_are_one_room),
        STAGE_TEST(a_mesh_that_cannot_be_indexed_is_refused),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
