/* The rotation, scale and facing of instances, against rays traced to the same bodies. */
#include "tests/stdlib/float_frames.h"
#include "tests/stdlib/passes.h"

#include <float.h>
#include <math.h>

/* The shots of the scene. */
enum {
    BALL,
    QUAD
};

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/orientation.fx", NULL);
    return 0;
}

static Vec rotated(Vec v, Vec by) {
    v = (Vec){v.x, cos(by.x) * v.y - sin(by.x) * v.z, sin(by.x) * v.y + cos(by.x) * v.z};
    v = (Vec){cos(by.y) * v.x + sin(by.y) * v.z, v.y, cos(by.y) * v.z - sin(by.y) * v.x};
    return (Vec){cos(by.z) * v.x - sin(by.z) * v.y, sin(by.z) * v.x + cos(by.z) * v.y, v.z};
}

static Vec combined(const Vec axes[3], Vec v) {
    return vec_add(vec_scale(axes[0], v.x),
                   vec_add(vec_scale(axes[1], v.y), vec_scale(axes[2], v.z)));
}

static Vec resolved(const Vec axes[3], Vec v) {
    return (Vec){vec_dot(axes[0], v), vec_dot(axes[1], v), vec_dot(axes[2], v)};
}

typedef struct {
    Vec rotation, scale, forward, up, center;
    double mirror;
} Pose;

#define SET_VEC(stage, name, v) SET(stage, name, (v).x, (v).y, (v).z)

static void check_ellipsoid(Stage *stage, Pose pose) {
    SET_VEC(stage, "rotation", pose.rotation);
    SET_VEC(stage, "scale", pose.scale);
    SET_VEC(stage, "forward", pose.forward);
    SET_VEC(stage, "up", pose.up);
    SET_VEC(stage, "center", pose.center);
    SET(stage, "mirror", pose.mirror);
    const Vec ahead = vec_unit(pose.forward);
    const Vec side = vec_unit(vec_cross(pose.up, ahead));
    const Vec turn[3] = {side, vec_cross(ahead, side), ahead};
    Vec axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (uint32_t k = 0; k < 3; k++) {
        axes[k] = combined(turn, rotated(axes[k], pose.rotation));
        axes[k].x *= pose.mirror;
    }
    const Vec radii = vec_scale(pose.scale, 0.5);
    const Vec eye = divided(resolved(axes, vec_sub((Vec){0, 0, 2}, pose.center)), radii);
    const Passes passes = draw_passes(stage, 240, BALL);
    uint32_t hits = 0;
    for (uint32_t i = 0; i < passes.side * passes.side; i++) {
        double apart;
        const Vec ray = divided(resolved(axes, ray_at(passes, i)), radii);
        const Vec hit = ball_hit(eye, ray, &apart);
        assert_true(apart < 1.05 || passes.depths[i] == FLT_MAX);
        if (apart > 0.7)
            continue;
        /* The facets lie up to 2% inside the ball, and these rays meet them at up to 45 degrees. */
        assert_near(passes.depths[i] * vec_length(ray), vec_length(vec_sub(hit, eye)), 0.04);
        assert_near(degrees_between(normal_at(passes, i), combined(axes, divided(hit, radii))), 0,
                    4);
        hits++;
    }
    assert_true(hits > 100);
}

static void a_body_is_scaled_then_rotated_then_turned(void **state) {
    static const Pose poses[] = {
        {{0.3, 0.8, -0.5}, {1.4, 0.5, 0.8}, {0, 0, 1}, {0, 1, 0}, {0, 0, 0}, 1},
        {{2, -1, 4}, {-1.2, 0.6, 0.9}, {3, 1, -2}, {0, 1, 0}, {0, 0.2, 0}, 1},
        {{0, 0, 0}, {-0.6, -1.3, 0.8}, {1, 1, 0}, {0, -1, 5}, {0, 0, 0}, -1},
        {{1, 2, 3}, {-0.7, -1.2, -0.5}, {0, -1, 0}, {1, 0, 0}, {0, 0, 0}, -1},
        /* Only its tip is in sight. */
        {{0, 0, 0}, {24, 1, 1}, {0, 0, 1}, {0, 1, 0}, {7, 0, 0}, 1},
    };
    for (size_t i = 0; i < FX_COUNT_OF(poses); i++)
        check_ellipsoid(*state, poses[i]);
}

static void a_scale_of_zero_flattens_or_hides(void **state) {
    SET(*state, "scale", 1, 1, 0);
    assert_near(frame_light(stage_render(*state, 32, 32, BALL), 18, 14, 0), 0.6, 0.004);
    static const Vec nothing[] = {{0, 0, 0}, {1, 0, 0}, {1e-38, 1e-38, -1e-38}};
    SET(*state, "forward", 0, 0, 0);
    SET(*state, "up", 0, 0, 0);
    for (size_t i = 0; i < FX_COUNT_OF(nothing); i++) {
        SET_VEC(*state, "scale", nothing[i]);
        assert_near(frame_total(stage_render(*state, 32, 32, BALL), 0), 0, 0);
    }
}

/* A small one is shaded once a triangle, and a large one once a pixel. */
static void a_quad_is_lit_on_the_side_that_is_seen(void **state) {
    static const double degrees[] = {0, 80, 100, 180, 260, 280};
    const Vec sun = {-0.6, 0, -0.8};
    SET_VEC(*state, "sun", sun);
    for (uint32_t i = 0; i < 2 * FX_COUNT_OF(degrees); i++) {
        const double angle = degrees[i / 2] * M_PI / 180;
        const Vec normal = {sin(angle), 0, cos(angle)};
        const double facing = -vec_dot(normal, sun) * (normal.z > 0 ? 1 : -1);
        SET_VEC(*state, "forward", normal);
        SET(*state, "scale", i % 2 ? -2 : 0.7, 0.7, 1);
        assert_near(frame_light(stage_render(*state, 65, 65, QUAD), 32, 32, 0),
                    0.1 + 0.5 * fmax(facing, 0), 0.004);
    }
}

static void a_quad_lies_on_a_floor_and_ignores_noise_in_its_normal(void **state) {
    SET(*state, "center", 0, -0.5, 0);
    SET(*state, "scale", 1, 0.2, 1);
    SET(*state, "forward", 0, 1, 0);
    const Passes passes = draw_passes(*state, 64, QUAD);
    assert_vec_near(normal_at(passes, 51 * 64 + 15), ((Vec){0, 1, 0}), 1e-6);
    SET(*state, "forward", 2e-4, 1, 0);
    assert_vec_near(normal_at(draw_passes(*state, 64, QUAD), 51 * 64 + 15), ((Vec){0, 1, 0}), 1e-3);
}

/* Half a turn within the shutter sweeps a thin bar over a disc. */
static void a_spinning_body_is_blurred(void **state) {
    SET(*state, "scale", 1.5, 0.2, 1);
    SET(*state, "spin", M_PI * 30);
    const FloatFrame frame =
        draw_floats(*state, (FloatRequest){.width = 49, .height = 49, .frame = 30, .samples = 32});
    const double radius = 15 * 2 * tan(M_PI / 8) / 24.5;
    const double share = 2 * asin(0.1 / radius) / M_PI;
    assert_near(pixel_light(frame, 24, 9).parts[3], share, 0.03);
    assert_near(pixel_light(frame, 39, 24).parts[3], share, 0.03);
}

/* Over all rotations, each entry of the matrix is uniform from -1 to 1, and the trace has a mean
 * square of 1. */
static void a_tumble_favours_no_orientation(void **state) {
    static const double times[] = {0, 2.5, 1e6};
    static const Vec units[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (size_t t = 0; t < FX_COUNT_OF(times); t++) {
        const Table now = stage_read(*state, "tumbled", times[t]);
        const Table next = stage_read(*state, "tumbled", times[t] + 0.01);
        double means[9] = {0};
        double squares[9] = {0};
        double traces = 0;
        for (uint32_t i = 0; i < now.rows; i++) {
            const Vec angles = cell_vec(now, i, "");
            double trace = 0;
            for (uint32_t k = 0; k < 9; k++) {
                const double entry = vec_dot(rotated(units[k / 3], angles), units[k % 3]);
                means[k] += entry / now.rows;
                squares[k] += entry * entry / now.rows;
                trace += k % 4 == 0 ? entry : 0;
            }
            traces += trace * trace / now.rows;
            assert_between(remainder(cell(next, i, "x") - angles.x, 2 * M_PI), 0.0049, 0.0151);
            assert_between(fmax(fabs(angles.x), fabs(angles.z)), 0, M_PI + 1e-6);
        }
        for (uint32_t k = 0; k < 9; k++) {
            assert_near(means[k], 0, 0.02);
            assert_near(squares[k], 1.0 / 3, 0.01);
        }
        assert_near(traces, 1, 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_body_is_scaled_then_rotated_then_turned),
        STAGE_TEST(a_scale_of_zero_flattens_or_hides),
        STAGE_TEST(a_quad_is_lit_on_the_side_that_is_seen),
        STAGE_TEST(a_quad_lies_on_a_floor_and_ignores_noise_in_its_normal),
        STAGE_TEST(a_spinning_body_is_blurred),
        STAGE_TEST(a_tumble_favours_no_orientation),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
