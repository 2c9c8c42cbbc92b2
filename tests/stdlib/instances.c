/* The built-in bodies, and particles drawn as them. One unit at the origin is 5 pixels. */
#include "tests/stdlib/stage.h"

#include <math.h>

enum {
    SIDE = 100
};

static const char scene[] =
    "param heading = (1.0, 0.0, 0.0)\n"
    "param size = 8.0\n"
    "param swim = 0.0\n"
    "param shown = 0\n"
    "param block = 0.0\n"
    "param lit_ids = 2\n"
    "param crowd_size = 0.0\n"
    "one = simulate(emitter(count: 2, shape: .point, heading: heading, spread: 0, speed: 0))\n"
    "crowd = simulate(emitter(count: 400, shape: .grid, size: (19.9, 19.9, 0), jitter: 0, speed: "
    "0))\n"
    "fn faces(body: Mesh) => map(len(body.triangles), fn(i) {\n"
    "    let v = [for k in 0..3: body.vertices[body.triangles[i][k]]]\n"
    "    return record(a: v[0].position, b: v[1].position, c: v[2].position,\n"
    "        n: v[0].normal + v[1].normal + v[2].normal)\n"
    "})\n"
    "krill_faces = faces(krill)\n"
    "fish_faces = faces(fish)\n"
    "ball_faces = faces(ball)\n"
    "cube_faces = faces(cube)\n"
    "tetra_faces = faces(tetra)\n"
    "arrow_faces = faces(arrow)\n"
    "finest_ball = ball.levels[0]\n"
    "main = scene(shots: shot(1s, camera: orbit(10, fov: 90deg), layers: [\n"
    "    instances(one, tetra, size, particle.id == 0 ? (1, 0, 0) : (0, 1, 0), swim, 1, lit: "
    "false,\n"
    "        where: particle.id == shown),\n"
    "    instances(crowd, ball, crowd_size, (0, 0, 1), 0, lit: false),\n"
    "    instances(one, cube, block, 1, 0, lit: particle.id < lit_ids, gloss: 0,\n"
    "        where: particle.id == shown),\n"
    "    light((3, 0, -4), 0.5, ambient: 0.1, shadow: 0),\n"
    "]))\n";

static int open_scene(void **state) {
    *state = stage_open(scene);
    return 0;
}

/* A closed surface's faces sum to no area as vectors, and one that faces out has a volume. */
static double check_closed(Table faces, uint32_t count) {
    Vec area = {0};
    double volume = 0;
    double agreeing = 0;
    double surface = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Vec a = cell_vec(faces, i, "a.");
        const Vec normal =
            vec_cross(vec_sub(cell_vec(faces, i, "b."), a), vec_sub(cell_vec(faces, i, "c."), a));
        area = vec_add(area, normal);
        volume += vec_dot(a, normal) / 6;
        surface += vec_length(normal);
        agreeing += vec_dot(normal, cell_vec(faces, i, "n.")) > 0 ? vec_length(normal) : 0;
        assert_between(vec_length(a), 0, 0.9);
    }
    assert_vec_near(area, (Vec){0}, 1e-4);
    assert_between(agreeing / surface, 0.97, 1.0001);
    return volume;
}

static double volume_of(Stage *stage, const char *node) {
    const Table faces = stage_read(stage, node, 0);
    return check_closed(faces, faces.rows);
}

static void bodies_are_closed_and_face_outward(void **state) {
    Stage *stage = *state;
    assert_near(volume_of(stage, "cube_faces"), 1, 1e-6);
    assert_near(volume_of(stage, "tetra_faces"), 0.52 * 0.45 / 2 / 3, 1e-6);
    assert_near(volume_of(stage, "arrow_faces"), 0.6 * 0.72 / 2 * 0.2 / 3, 1e-6);
    assert_between(volume_of(stage, "krill_faces"), 0.01, 0.1);
    assert_between(volume_of(stage, "fish_faces"), 0.01, 0.1);
    const uint32_t finest = (uint32_t)stage_number(stage, "finest_ball", 0);
    assert_near(check_closed(stage_read(stage, "ball_faces", 0), finest), M_PI / 6, 0.004);
}

/* A pyramid's outline has its weight toward the base, which is behind. */
static void a_body_points_where_its_particle_does(void **state) {
    Stage *stage = *state;
    stage_reset(stage);
    const Vec headings[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0.6, 0.8, 0}};
    for (size_t i = 0; i < FX_COUNT_OF(headings); i++) {
        SET(stage, "heading", headings[i].x, headings[i].y, 0);
        const Vec middle = frame_centroid(stage_render(stage, SIDE, SIDE, 0), 0, 0);
        assert_between(vec_dot(middle, headings[i]), -12, -6);
        assert_between(middle.z, 350, 560);
    }
}

static void where_picks_the_particle_and_its_colour(void **state) {
    Stage *stage = *state;
    stage_reset(stage);
    const double area = frame_total(stage_render(stage, SIDE, SIDE, 0), 0);
    SET(stage, "shown", 1);
    const Frame second = stage_render(stage, SIDE, SIDE, 0);
    assert_near(frame_total(second, 0), 0, 0);
    assert_near(frame_total(second, 1), area, 0);
}

/* Heading up, it bends across the frame; half a stroke later it bends the other way. */
static void a_body_swims_at_its_rate(void **state) {
    Stage *stage = *state;
    stage_reset(stage);
    SET(stage, "heading", 0, 1, 0);
    const double rest = frame_centroid(stage_render(stage, SIDE, SIDE, 0), 0, 0).x;
    SET(stage, "swim", 0.3);
    double shifts[5];
    for (int i = 0; i < 5; i++)
        shifts[i] = frame_centroid(stage_render(stage, SIDE, SIDE, 0.25 * i), 0, 0).x - rest;
    assert_between(hypot(shifts[0], shifts[1]), 2.5, 6);
    assert_near(shifts[2], -shifts[0], 0.3);
    assert_near(shifts[4], shifts[0], 0.05);
}

/* Small ones get the coarsest level, and large ones overflow the lists of the smallest tiles. */
static void a_crowd_loses_no_body(void **state) {
    Stage *stage = *state;
    stage_reset(stage);
    SET(stage, "size", 0);
    SET(stage, "crowd_size", 0.8);
    const Frame small = stage_render(stage, SIDE, SIDE, 0);
    for (uint32_t y = 2; y < SIDE; y += 5)
        for (uint32_t x = 2; x < SIDE; x += 5)
            assert_int_equal(frame_byte(small, x, y, 2), 255);
    SET(stage, "crowd_size", 15);
    assert_near(frame_total(stage_render(stage, 40, 40, 0), 2), 40 * 40, 0);
}

/* A small one is shaded once a triangle, and a large one once a pixel. */
static void a_lit_body_follows_the_cosine_at_any_size(void **state) {
    Stage *stage = *state;
    stage_reset(stage);
    SET(stage, "size", 0);
    for (int large = 0; large < 2; large++) {
        SET(stage, "block", large ? 14 : 3);
        assert_near(frame_light(stage_render(stage, SIDE, SIDE, 0), 50, 50, 0), 0.1 + 0.5 * 0.8,
                    0.004);
    }
}

static void each_body_is_lit_or_not(void **state) {
    Stage *stage = *state;
    stage_reset(stage);
    SET(stage, "size", 0);
    SET(stage, "lit_ids", 1);
    for (int iteration = 0; iteration < 4; iteration++) {
        SET(stage, "block", iteration < 2 ? 14 : 3);
        SET(stage, "shown", iteration % 2);
        assert_near(frame_light(stage_render(stage, SIDE, SIDE, 0), 50, 50, 0),
                    iteration % 2 ? 1 : 0.5, 0.004);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_are_closed_and_face_outward),
        cmocka_unit_test(a_body_points_where_its_particle_does),
        cmocka_unit_test(where_picks_the_particle_and_its_colour),
        cmocka_unit_test(a_body_swims_at_its_rate),
        cmocka_unit_test(a_lit_body_follows_the_cosine_at_any_size),
        cmocka_unit_test(each_body_is_lit_or_not),
        cmocka_unit_test(a_crowd_loses_no_body),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
