/* The normals of the built-in bodies, at their vertices and in the normal pass. */
#include "tests/stdlib/passes.h"

#include <float.h>
#include <math.h>

/* The shots of the scene. */
enum {
    MESH,
    BODIES,
    SMOOTH_SWIMMER,
    FACETED_SWIMMER
};

static void a_balls_normals_point_from_its_centre_at_every_level(void **state) {
    const Table vertices = stage_read(*state, "ball_vertices", 0);
    for (uint32_t i = 0; i < vertices.rows; i++)
        assert_vec_near(cell_vec(vertices, i, "normal."),
                        vec_scale(cell_vec(vertices, i, "position."), 2), 1e-3);
}

/* The first tube of a body, which lies in the plane X = 0. */
typedef struct {
    const char *node;
    Vec from, via, to, width, height;
    double blunt;
    uint32_t rings, sides;
} Tube;

static double through(Vec values, double t) {
    return values.x + t * (4 * values.y - 3 * values.x - values.z) +
           2 * t * t * (values.x - 2 * values.y + values.z);
}

static Vec tube_point(const Tube *tube, double t, double angle) {
    const Vec first = vec_sub(tube->via, tube->from);
    const Vec bend = vec_sub(vec_sub(tube->to, tube->via), first);
    const Vec tangent = vec_unit(vec_add(first, vec_scale(bend, t)));
    const Vec center =
        vec_add(tube->from, vec_add(vec_scale(first, 2 * t), vec_scale(bend, t * t)));
    const double across = cos(angle) * through(tube->width, t);
    const double up = sin(angle) * through(tube->height, t);
    const Vec spoke = {across, tangent.z * up, -tangent.y * up};
    return vec_add(center, vec_scale(spoke, sqrt(fmin(4 * t * (1 - t) * tube->blunt, 1))));
}

static void a_tubes_normals_are_those_of_its_formula(void **state) {
    static const Tube tubes[] = {
        {"fish_vertices",
         {0, 0, 0.5},
         {0, 0, 0.07},
         {0, 0, -0.36},
         {0.055, 0.056, 0.006},
         {0.1, 0.125, 0.016},
         1.3,
         28,
         20},
        {"krill_vertices",
         {0, 0.025, 0.42},
         {0, 0.055, 0.2},
         {0, 0.045, -0.01},
         {0.034, 0.056, 0.05},
         {0.036, 0.072, 0.062},
         2.2,
         22,
         20},
    };
    for (const Tube *tube = tubes; tube < tubes + FX_COUNT_OF(tubes); tube++) {
        const Table vertices = stage_read(*state, tube->node, 0);
        for (uint32_t i = 0; i < (tube->rings + 1) * tube->sides; i++) {
            const uint32_t ring = i / tube->sides;
            const double u = (double)ring / tube->rings;
            const double spaced = u + (0.5 - 0.5 * cos(M_PI * u) - u) * fmax(1 / tube->blunt, 0.6);
            const double t = fmin(fmax(spaced, 1e-10), 1 - 1e-10);
            const double angle = 2 * M_PI * (i % tube->sides) / tube->sides;
            const Vec here = tube_point(tube, t, angle);
            const Vec normal = vec_cross(vec_sub(tube_point(tube, t, angle + 1e-5), here),
                                         vec_sub(tube_point(tube, t + 1e-11, angle), here));
            assert_vec_near(cell_vec(vertices, i, "position."), here, 1e-5);
            assert_near(degrees_between(cell_vec(vertices, i, "normal."), normal), 0, 0.2);
        }
    }
}

/* In every tube of every level, the vertices of a tip agree, and each normal is on the side that
 * the faces about it show. */
static void check_against_faces(Stage *stage, const char *body) {
    const Table vertices = stage_read(stage, fx_format(&stage->arena, "%s_vertices", body), 0);
    const Table triangles = stage_read(stage, fx_format(&stage->arena, "%s_triangles", body), 0);
    Vec *around = FX_NEW(&stage->arena, Vec, vertices.rows);
    for (uint32_t i = 0; i < triangles.rows; i++) {
        Vec corners[3];
        for (uint32_t k = 0; k < 3; k++)
            corners[k] = cell_vec(vertices, (uint32_t)cell_at(triangles, i, k), "position.");
        const Vec area =
            vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
        for (uint32_t k = 0; k < 3; k++) {
            Vec *sum = &around[(uint32_t)cell_at(triangles, i, k)];
            *sum = vec_add(*sum, area);
        }
    }
    uint32_t tips = 0;
    for (uint32_t first = 0, end = 0; first < vertices.rows; first = end) {
        const Vec position = cell_vec(vertices, first, "position.");
        const Vec normal = cell_vec(vertices, first, "normal.");
        Vec area = {0};
        for (; end < vertices.rows &&
               vec_length(vec_sub(cell_vec(vertices, end, "position."), position)) < 1e-7;
             end++) {
            assert_vec_near(cell_vec(vertices, end, "normal."), normal, 1e-4);
            area = vec_add(area, around[end]);
        }
        tips += end > first + 1;
        assert_near(vec_length(normal), 1, 1e-5);
        assert_true(vec_dot(area, normal) > 0);
    }
    assert_true(tips >= 40);
}

static void tips_have_one_normal_and_all_face_outward(void **state) {
    check_against_faces(*state, "krill");
    check_against_faces(*state, "fish");
}

/* The widest angle from the normal of an ellipsoid, over the rays that pass within `share` of its
 * radii from its centre. A pixel tells of one of its samples, so the turn to those is allowed. */
static double ellipsoid_error(Passes passes, Vec radii, double distance, double share) {
    static const Vec samples[] = {{-1, 3, 0}, {3, 1, 0}, {-3, -1, 0}, {1, -3, 0}};
    const double eighth = (ray_at(passes, 1).x - ray_at(passes, 0).x) / 8;
    const Vec eye = divided((Vec){0, 0, distance}, radii);
    double worst = -1;
    for (uint32_t i = 0; i < passes.side * passes.side; i++) {
        double apart;
        const Vec normal = divided(ball_hit(eye, divided(ray_at(passes, i), radii), &apart), radii);
        if (apart > share)
            continue;
        double allowed = 0;
        for (uint32_t k = 0; k < FX_COUNT_OF(samples); k++) {
            const Vec ray = vec_add(ray_at(passes, i), vec_scale(samples[k], eighth));
            const Vec there = divided(ball_hit(eye, divided(ray, radii), &apart), radii);
            allowed = fmax(allowed, degrees_between(normal, there));
        }
        assert_near(vec_length(normal_at(passes, i)), 1, 1e-5);
        worst = fmax(worst, fmax(degrees_between(normal_at(passes, i), normal) - allowed, 0));
    }
    return worst;
}

static void a_ball_has_no_pimple(void **state) {
    const Passes passes = draw_passes(*state, 300, MESH);
    assert_between(degrees_between(normal_at(passes, 150 * 300 + 151), (Vec){0, 0, 1}), 0, 1.5);
    assert_between(ellipsoid_error(passes, (Vec){0.5, 0.5, 0.5}, 1.6, 0.9), 0, 1);
}

static void normals_follow_any_scale(void **state) {
    static const Vec scales[] = {{1.2, 0.6, 0.8}, {-1, 0.7, 1}, {0.7, -1, -0.6}, {-1, -1, -1}};
    for (uint32_t i = 0; i < FX_COUNT_OF(scales); i++) {
        const double whole = i == 2 ? 1e12 : 1;
        const double size = i == 3 ? 1e21 : 1;
        const Vec scale = vec_scale(scales[i], whole);
        SET(*state, "scale", scale.x, scale.y, scale.z);
        SET(*state, "size", size);
        SET(*state, "distance", 1.6 * whole * size);
        assert_between(ellipsoid_error(draw_passes(*state, 48, MESH), vec_scale(scale, size / 2),
                                       1.6 * whole * size, 0.9),
                       0, 1);
    }
}

/* A facet lies inside the ball, by a share that bounds how far its normal turns. */
static void bodies_have_true_normals_at_each_level(void **state) {
    static const struct {
        uint32_t side;
        double degrees;
    } levels[] = {{180, 1}, {80, 5}, {32, 15}};
    SET(*state, "scale", -1, 0.8, 0.9);
    for (uint32_t i = 0; i < FX_COUNT_OF(levels); i++) {
        const Passes passes = draw_passes(*state, levels[i].side, BODIES);
        assert_between(ellipsoid_error(passes, (Vec){0.5, 0.4, 0.45}, 1.6, 0.5), 0,
                       levels[i].degrees);
    }
}

/* The share of the normals that are within some degrees of what the depth pass implies. Edges and
 * creases are left out, as far as the normals show them. */
static double share_in_step(Passes passes, double degrees) {
    double total = 0;
    uint32_t count = 0;
    for (uint32_t i = passes.side; i < passes.side * (passes.side - 1); i++) {
        const uint32_t about[4] = {i - 1, i + 1, i + passes.side, i - passes.side};
        Vec points[4];
        bool is_smooth = passes.depths[i] < FLT_MAX && normal_at(passes, i).z > 0.5;
        for (uint32_t k = 0; k < 4; k++) {
            is_smooth &= vec_dot(normal_at(passes, i), normal_at(passes, about[k])) > 0.99;
            points[k] = vec_scale(ray_at(passes, about[k]), passes.depths[about[k]]);
        }
        if (!is_smooth)
            continue;
        const Vec implied = vec_cross(vec_sub(points[1], points[0]), vec_sub(points[3], points[2]));
        total += degrees_between(normal_at(passes, i), implied) < degrees;
        count++;
    }
    assert_true(count > 300);
    return total / count;
}

static void normals_bend_with_a_swimming_body(void **state) {
    for (int moment = 0; moment < 3; moment++) {
        const double time = 0.1 * moment;
        assert_between(share_in_step(draw_passes(*state, 96, SMOOTH_SWIMMER + time), 4), 0.9, 1);
        assert_between(share_in_step(draw_passes(*state, 96, FACETED_SWIMMER + time), 0.2), 0.9, 1);
    }
}

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/normals.fx", NULL);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_balls_normals_point_from_its_centre_at_every_level),
        STAGE_TEST(a_tubes_normals_are_those_of_its_formula),
        STAGE_TEST(tips_have_one_normal_and_all_face_outward),
        STAGE_TEST(a_ball_has_no_pimple),
        STAGE_TEST(normals_follow_any_scale),
        STAGE_TEST(bodies_have_true_normals_at_each_level),
        STAGE_TEST(normals_bend_with_a_swimming_body),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
