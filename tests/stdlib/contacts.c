/* Bounce, friction and sticking, against the mechanics of a point on a surface. */
#include "tests/stdlib/stage.h"

#include <math.h>

/* As in the scene. */
static const double gravity = 100, friction = 0.5;
static const double degree = M_PI / 180;
static const char *const balls[] = {"ball", "dragged"};

static int open_scene(void **state) {
    *state = stage_open_apart("tests/stdlib/scenes/contacts.fx");
    return 0;
}

static Vec position_of(Stage *stage, const char *node, double time) {
    return cell_vec(stage_read(stage, node, time), 0, "");
}

static Vec velocity_of(Stage *stage, const char *node, double time) {
    return cell_vec(stage_read(stage, node, time), 0, "v");
}

/* No particle has a speed, and none moves by a bit in a third of a second. */
static void assert_at_rest(Stage *stage, const char *node, double time) {
    const Table before = stage_read(stage, node, time);
    const Table after = stage_read(stage, node, time + 0.35);
    for (uint32_t i = 0; i < after.rows; i++) {
        assert_vec_near(cell_vec(after, i, ""), cell_vec(before, i, ""), 0);
        assert_near(vec_length(cell_vec(after, i, "v")), 0, 0);
    }
}

static void each_bounce_rises_by_the_square_of_the_restitution_until_they_end(void **state) {
    Stage *stage = *state;
    const double restitution = 0.7, first = 50;
    SET(stage, "bounce", restitution);
    SET(stage, "height", first);
    for (size_t i = 0; i < FX_COUNT_OF(balls); i++) {
        double height = first, top = 0;
        for (int bounce = 0; bounce < 4; bounce++) {
            top += sqrt(2 * height / gravity) * (1 + restitution);
            height *= restitution * restitution;
            assert_near(position_of(stage, balls[i], top).y / height, 1, 0.01);
        }
        /* The sum of all their times. */
        assert_at_rest(stage, balls[i],
                       sqrt(2 * first / gravity) * (1 + restitution) / (1 - restitution));
    }
}

static void sliding_starts_at_the_angle_of_friction_at_any_rate(void **state) {
    Stage *stage = *state;
    const double paces[] = {0.1, 1, 4}, excesses[] = {0.25 * degree, 20 * degree};
    for (size_t k = 0; k < FX_COUNT_OF(paces) * FX_COUNT_OF(balls); k++) {
        const double pace = paces[k / 2];
        const char *ball = balls[k % 2];
        SET(stage, "pace", pace);
        SET(stage, "slope", atan(friction) - 0.25 * degree);
        assert_at_rest(stage, ball, 0.1);
        for (size_t i = 0; i < FX_COUNT_OF(excesses); i++) {
            const double slope = atan(friction) + excesses[i];
            SET(stage, "slope", slope);
            const double before = vec_length(velocity_of(stage, ball, 0.1));
            const double gained = vec_length(velocity_of(stage, ball, 0.6)) - before;
            const double expected = gravity * (sin(slope) - friction * cos(slope)) * 0.5 * pace;
            assert_near(gained / expected, 1, 0.01);
        }
    }
}

static void a_slide_stops_in_the_distance_that_its_energy_allows(void **state) {
    Stage *stage = *state;
    const double speed = 100, air = 2;
    SET(stage, "speed", speed);
    const double braking = friction * gravity;
    assert_near(position_of(stage, "ball", 2.1).z / (speed * speed / (2 * braking)), 1, 0.01);
    assert_at_rest(stage, "ball", 2.1);
    SET(stage, "air", air);
    const double dragged = (speed - braking / air * log(1 + air * speed / braking)) / air;
    assert_near(position_of(stage, "dragged", 1).z / dragged, 1, 0.01);
    assert_at_rest(stage, "dragged", 1);
}

static void a_ball_rests_on_its_radius_and_knows_the_surface(void **state) {
    Stage *stage = *state;
    const double slope = 15 * degree;
    const Vec up = {sin(slope), cos(slope), 0};
    SET(stage, "slope", slope);
    SET(stage, "radius", 3);
    SET(stage, "height", 10);
    assert_near(cell(stage_read(stage, "ball_touches", 0.2), 0, "touching"), 0, 0);
    const Table landed = stage_read(stage, "ball_touches", 1);
    assert_near(cell(landed, 0, "touching"), 1, 0);
    assert_near(cell(landed, 0, "stuck"), 0, 0);
    assert_vec_near(cell_vec(landed, 0, "normal."), up, 1e-6);
    assert_near(vec_dot(position_of(stage, "ball", 1), up), 3, 1e-3);
    /* One that is born in the hill is put on it, and not thrown. */
    SET(stage, "height", -5);
    assert_vec_near(position_of(stage, "ball", 0.2), vec_scale(up, 3), 0.05);
    assert_at_rest(stage, "ball", 0.2);
}

/* A groove's walls bear 1 / cos(lean) of the weight, and so hold on a steeper slope. */
static void a_groove_holds_up_to_the_angle_of_a_wedge(void **state) {
    Stage *stage = *state;
    const double steepest = atan(friction / cos(45 * degree));
    SET(stage, "height", -10);
    SET(stage, "slope", steepest - degree);
    assert_at_rest(stage, "litter", 4);
    SET(stage, "slope", steepest + degree);
    const double gained = velocity_of(stage, "litter", 3).z - velocity_of(stage, "litter", 2).z;
    assert_near(gained / (gravity * sin(degree) / cos(steepest)), 1, 0.02);
}

static void litter_comes_to_rest_on_curves_and_in_corners(void **state) {
    Stage *stage = *state;
    const double cases[][3] = {{10, 0.3, 30}, {45, 0.5, 0}, {75, 0.1, 30}};
    SET(stage, "boulder", 20);
    SET(stage, "end", 15);
    SET(stage, "height", 30);
    SET(stage, "speed", 5);
    SET(stage, "bounce", 0.3);
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        SET(stage, "lean", cases[i][0] * degree);
        SET(stage, "friction", cases[i][1]);
        SET(stage, "slope", cases[i][2] * degree);
        assert_at_rest(stage, "litter", 7);
    }
}

/* At 0.75 radians a second, friction holds out to a radius of 89. */
static void a_turntable_carries_what_its_friction_can_hold(void **state) {
    Stage *stage = *state;
    const double spin = 0.75, time = 5;
    SET(stage, "spin", spin);
    const Table riders = stage_read(stage, "riders", time);
    for (uint32_t i = 0; i < riders.rows; i++) {
        const double out = 20 + 20 * i;
        const Vec at = cell_vec(riders, i, "");
        if (spin * spin * out < friction * gravity)
            assert_vec_near(at, ((Vec){out * cos(spin * time), 0, -out * sin(spin * time)}), 1e-3);
        else
            assert_true(vec_length(at) > out + 10);
    }
}

static void a_belt_brings_what_lands_on_it_up_to_its_speed(void **state) {
    Stage *stage = *state;
    const double slide = 30;
    SET(stage, "slide", slide);
    assert_near(velocity_of(stage, "riders", 0.3).x, friction * gravity * 0.3, 0.01);
    assert_near(velocity_of(stage, "riders", 2).x, slide, 1e-3);
    const double lag = slide * slide / (2 * friction * gravity);
    assert_near(position_of(stage, "riders", 2).x, 20 + 2 * slide - lag, 0.3);
}

static void a_thin_fast_solid_sweeps_or_kills_what_rests(void **state) {
    Stage *stage = *state;
    SET(stage, "sweep", 2000);
    assert_at_rest(stage, "riders", 0.5);
    const Table swept = stage_read(stage, "riders", 1.5);
    SET(stage, "deadly_from", 0);
    const Table killed = stage_read(stage, "riders", 1.5);
    for (uint32_t i = 0; i < swept.rows; i++) {
        assert_between(cell(swept, i, "x"), 500, 501);
        assert_near(cell(swept, i, "live"), 1, 0);
        assert_near(cell(killed, i, "live"), 0, 0);
    }
}

/* Where the lump has taken a place by a time. */
static Vec carried(Vec place, double time) {
    const double moment = time - 1, yaw = 2 * moment, roll = 0.7 * moment;
    const Vec p = vec_scale(place, 1 + 0.5 * sin(moment));
    const Vec q = {p.x * cos(yaw) + p.z * sin(yaw), p.y, p.z * cos(yaw) - p.x * sin(yaw)};
    return (Vec){q.x * cos(roll) - q.y * sin(roll) + 40 * sin(3 * moment),
                 q.x * sin(roll) + q.y * cos(roll), q.z};
}

static void what_sticks_rides_its_solid_until_it_lets_go(void **state) {
    Stage *stage = *state;
    SET(stage, "sticks_until", 10);
    const Table first = stage_read(stage, "burrs", 1);
    /* The last is a seek. */
    const double times[] = {10, 3};
    for (size_t k = 0; k < FX_COUNT_OF(times); k++) {
        const Table now = stage_read(stage, "burrs", times[k]);
        const Table touches = stage_read(stage, "burr_touches", times[k]);
        for (uint32_t i = 0; i < now.rows; i++) {
            assert_near(cell(touches, i, "stuck"), 1, 0);
            assert_vec_near(cell_vec(now, i, ""), carried(cell_vec(first, i, ""), times[k]), 0.01);
        }
    }
    const Table freed = stage_read(stage, "burr_touches", 10.1);
    for (uint32_t i = 0; i < freed.rows; i++)
        assert_near(cell(freed, i, "stuck"), 0, 0);
}

static void a_boundary_that_wraps_has_no_friction(void **state) {
    (void)state;
    assert_refused(".", "a = boundary(box(9), .wrap, friction: 1)\n" EMPTY_MAIN,
                   "contains or reflects");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(each_bounce_rises_by_the_square_of_the_restitution_until_they_end),
        STAGE_TEST(sliding_starts_at_the_angle_of_friction_at_any_rate),
        STAGE_TEST(a_slide_stops_in_the_distance_that_its_energy_allows),
        STAGE_TEST(a_ball_rests_on_its_radius_and_knows_the_surface),
        STAGE_TEST(a_groove_holds_up_to_the_angle_of_a_wedge),
        STAGE_TEST(litter_comes_to_rest_on_curves_and_in_corners),
        STAGE_TEST(a_turntable_carries_what_its_friction_can_hold),
        STAGE_TEST(a_belt_brings_what_lands_on_it_up_to_its_speed),
        STAGE_TEST(a_thin_fast_solid_sweeps_or_kills_what_rests),
        STAGE_TEST(what_sticks_rides_its_solid_until_it_lets_go),
        cmocka_unit_test(a_boundary_that_wraps_has_no_friction),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
