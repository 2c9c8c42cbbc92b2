/* Damped motion at several step rates, against the solutions of its equations. */
#include "tests/stdlib/stage.h"

#include <math.h>

typedef enum {
    DRAG,
    FALL,
    CRUISE,
    CRUISE_AND_DRAG,
    SPRING,
    BOUNCE,
} Kind;

static const int rates[] = {30, 60, 240};

static int open_scene(void **state) {
    *state = stage_open_apart("tests/stdlib/scenes/damping.fx");
    return 0;
}

static Table read_at(Stage *stage, const char *name, int rate, double time) {
    return stage_read(stage, fx_format(&stage->arena, "%s_%d", name, rate), time);
}

/* A speed that relaxes from `first` to `last`, along an axis that starts at `origin`. */
static void assert_relaxes(Table rows, Kind kind, const char *axis, double origin, double first,
                           double last, double damping, double time) {
    const double gap = first - last;
    const char speed[] = {'v', axis[0], 0};
    assert_near(cell(rows, kind, speed), last + gap * exp(-damping * time), 1e-3);
    assert_near(cell(rows, kind, axis),
                origin + last * time - gap * expm1(-damping * time) / damping, 1e-3);
}

static void drag_and_cruise_are_exact_at_any_rate(void **state) {
    static const double times[] = {0.1, 0.3, 2};
    for (size_t i = 0; i < FX_COUNT_OF(rates); i++)
        for (size_t k = 0; k < FX_COUNT_OF(times); k++) {
            const Table rows = read_at(*state, "damped", rates[i], times[k]);
            assert_relaxes(rows, DRAG, "z", 0, 100, 0, 10, times[k]);
            assert_relaxes(rows, FALL, "z", 0, 100, 0, 10, times[k]);
            assert_relaxes(rows, FALL, "y", 1, 0, -5, 10, times[k]);
            assert_relaxes(rows, CRUISE, "z", 0, 100, 25, 8, times[k]);
            assert_relaxes(rows, CRUISE_AND_DRAG, "z", 0, 100, 20, 10, times[k]);
        }
}

/* Within a hundredth of its first amplitude, after three swings. */
static void a_spring_dies_away_as_its_drag_says(void **state) {
    const double turning = sqrt(16 - 0.25 * 0.25);
    const double amplitude = 100 / turning;
    for (size_t i = 0; i < FX_COUNT_OF(rates); i++)
        for (int tenths = 44; tenths <= 48; tenths += 4) {
            const double time = tenths / 10.0;
            assert_near(cell(read_at(*state, "damped", rates[i], time), SPRING, "z"),
                        amplitude * exp(-0.25 * time) * sin(turning * time), 0.01 * amplitude);
        }
}

static void a_bounce_keeps_its_energy_among_damped_particles(void **state) {
    for (size_t i = 0; i < FX_COUNT_OF(rates); i++) {
        const Table rows = read_at(*state, "damped", rates[i], 5);
        const double speed = cell(rows, BOUNCE, "vy");
        assert_near(cell(rows, BOUNCE, "y") + speed * speed / 20, 1, 0.01);
    }
}

static void a_pair_agrees_on_a_velocity_at_any_rate(void **state) {
    for (size_t i = 0; i < FX_COUNT_OF(rates); i++)
        assert_near(cell(read_at(*state, "pair", rates[i], 0.3), 0, "vx"), exp(-6 * 0.3), 1e-4);
}

static void no_damped_move_passes_the_top_speed(void **state) {
    assert_near(cell(stage_read(*state, "limited", 1 / 60.0), 0, "z"), 10 / 60.0, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(drag_and_cruise_are_exact_at_any_rate),
        STAGE_TEST(a_spring_dies_away_as_its_drag_says),
        STAGE_TEST(a_bounce_keeps_its_energy_among_damped_particles),
        STAGE_TEST(a_pair_agrees_on_a_velocity_at_any_rate),
        STAGE_TEST(no_damped_move_passes_the_top_speed),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
