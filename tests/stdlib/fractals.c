/* Each fractal's field, against its definition in double precision. */
#include "tests/stdlib/stage.h"

#include <math.h>

enum {
    FAR_ROW = 1
};

typedef struct {
    bool is_inside;
    double distance; /* the usual estimate; NAN where it is not to be compared */
    double trap;     /* likewise */
} Verdict;

typedef struct {
    double power;
    bool is_latitude, is_mirrored;
    double scale;
    int iterations;
    const double *julia; /* c, or null for a Mandelbrot set */
    double start[4], slice;
} Settings;

typedef Verdict Definition(Vec at, const Settings *settings);

/* An orbit that escapes late is so sensitive that floats follow it only roughly. */
static Verdict escaped(double radius, double growth, int iteration, int iterations) {
    const bool is_early = iteration < iterations - 3 && growth < 1e5;
    return (Verdict){false, is_early ? 0.5 * radius * log(radius) / growth : (double)NAN, NAN};
}

static const Verdict held = {true, NAN, NAN};

static Verdict bulb(Vec at, const Settings *settings) {
    const double n = settings->power;
    const Vec c = {at.x, -at.z, at.y};
    const double bailout = fmax(pow(2, 8 / n), settings->is_mirrored ? 2 : 0);
    Vec z = c;
    double growth = 1;
    double trap = INFINITY;
    for (int iteration = 0; iteration < 12; iteration++) {
        if (settings->is_mirrored)
            z = (Vec){fabs(z.x), fabs(z.y), fabs(z.z)};
        const double r = vec_length(z);
        const double up = n * (settings->is_latitude ? asin(z.z / r) : acos(z.z / r));
        const double around = n * atan2(z.y, z.x);
        const double across = settings->is_latitude ? cos(up) : sin(up);
        const Vec way = {across * cos(around), across * sin(around),
                         settings->is_latitude ? sin(up) : cos(up)};
        trap = fmin(trap, r);
        growth = n * pow(r, n - 1) * growth + 1;
        z = vec_add(vec_scale(way, pow(r, n)), c);
        if (vec_length(z) > bailout) {
            Verdict verdict = escaped(vec_length(z), growth, iteration, 12);
            verdict.trap = iteration < 3 ? trap : (double)NAN;
            return verdict;
        }
    }
    return held;
}

static double norm(const double z[4]) {
    return sqrt(z[0] * z[0] + z[1] * z[1] + z[2] * z[2] + z[3] * z[3]);
}

static void square_quaternion(double z[4], const double c[4]) {
    const double real = z[0];
    z[0] = real * real - z[1] * z[1] - z[2] * z[2] - z[3] * z[3] + c[0];
    for (int i = 1; i < 4; i++)
        z[i] = 2 * real * z[i] + c[i];
}

static Verdict quaternion(Vec at, const Settings *settings) {
    const double place[4] = {at.x, at.y, at.z, settings->slice};
    const double *c = settings->julia ? settings->julia : place;
    double z[4];
    for (int i = 0; i < 4; i++)
        z[i] = settings->julia ? place[i] : settings->start[i];
    if (!settings->julia)
        square_quaternion(z, c);
    double growth = 1;
    for (int iteration = 0; iteration < settings->iterations; iteration++) {
        growth = 2 * norm(z) * growth + !settings->julia;
        square_quaternion(z, c);
        if (norm(z) > 16)
            return escaped(norm(z), growth, iteration, settings->iterations);
    }
    return held;
}

/* By the table of products: i and j commute, and both square to -1. */
static Verdict bicomplex(Vec at, const Settings *settings) {
    const double place[4] = {at.x, at.y, at.z, settings->slice};
    const double *c = settings->julia ? settings->julia : place;
    double z[4] = {place[0], place[1], place[2], place[3]};
    for (int iteration = 0; iteration < 16; iteration++) {
        const double a = z[0], i = z[1], j = z[2], k = z[3];
        z[0] = a * a - i * i - j * j + k * k + c[0];
        z[1] = 2 * (a * i - j * k) + c[1];
        z[2] = 2 * (a * j - i * k) + c[2];
        z[3] = 2 * (a * k + i * j) + c[3];
        if (norm(z) > 13.5)
            return (Verdict){false, NAN, NAN};
    }
    return held;
}

static double reflected(double x, double wall) {
    return x > wall ? 2 * wall - x : x < -wall ? -2 * wall - x : x;
}

static double largest(Vec v) {
    return fmax(fabs(v.x), fmax(fabs(v.y), fabs(v.z)));
}

static Verdict mandelbox(Vec at, const Settings *settings) {
    const double scale = settings->scale;
    const double half = scale > 0 ? 2 * (scale + 1) / (scale - 1) : 2;
    Vec z = at;
    double growth = 1;
    for (int iteration = 0; iteration < settings->iterations; iteration++) {
        z = (Vec){reflected(z.x, 1), reflected(z.y, 1), reflected(z.z, 1)};
        const double r = vec_length(z);
        const double factor = r < 0.5 ? 4 : r < 1 ? 1 / (r * r) : 1;
        z = vec_add(vec_scale(z, factor * scale), at);
        growth = growth * factor * fabs(scale) + 1;
    }
    const double distance =
        fmax((vec_length(z) - half * sqrt(3)) / growth, largest(at) - 1.02 * half);
    return (Verdict){distance < 0, distance, NAN};
}

/* A place is in the sponge if no two of its coordinates have the digit 1 together, in base 3. */
static Verdict menger(Vec at, const Settings *settings) {
    bool is_inside = largest(at) < 1;
    for (int digit = 1; digit <= settings->iterations; digit++) {
        const double parts[] = {at.x, at.y, at.z};
        int ones = 0;
        for (int i = 0; i < 3; i++)
            ones += (int)floor((parts[i] + 1) / 2 * pow(3, digit)) % 3 == 1;
        is_inside &= ones < 2;
    }
    return (Verdict){is_inside, NAN, NAN};
}

/* In barycentric coordinates, each halving keeps the places with a weight over a half. */
static Verdict sierpinski(Vec at, const Settings *settings) {
    static const Vec corners[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    double weights[4];
    for (int i = 0; i < 4; i++)
        weights[i] = (1 + vec_dot(at, corners[i])) / 4;
    for (int iteration = 0; iteration < settings->iterations; iteration++) {
        int most = 0;
        for (int i = 0; i < 4; i++)
            most = weights[i] > weights[most] ? i : most;
        for (int i = 0; i < 4; i++)
            weights[i] = 2 * weights[i] - (i == most);
    }
    return (Verdict){fmin(fmin(weights[0], weights[1]), fmin(weights[2], weights[3])) > 0, NAN,
                     NAN};
}

static Verdict kleinian(Vec at, const Settings *settings) {
    Vec z = at;
    double growth = 1;
    for (int iteration = 0; iteration < settings->iterations; iteration++) {
        z = (Vec){reflected(z.x, 0.92436), reflected(z.y, 0.92436), reflected(z.z, 0.90756)};
        const double inversion = fmax(1 / vec_dot(z, z), 1);
        z = vec_scale(z, inversion);
        growth *= inversion;
    }
    const double gap = fmax(hypot(z.x, z.z) - 0.92784, fabs(z.y) / hypot(1, 2 * z.y));
    const double distance = 0.7 * gap / growth - 1e-4;
    return (Verdict){distance < 0, distance, NAN};
}

/* No place may be nearer to one that is inside than its distance says. */
static void assert_never_overstates(Table field) {
    Vec inner[400];
    uint32_t count = 0;
    for (uint32_t row = 0; row < field.rows && count < FX_COUNT_OF(inner); row++)
        if (cell(field, row, "distance") < 0)
            inner[count++] = cell_vec(field, row, "at.");
    for (uint32_t row = 0; row < field.rows; row++) {
        const Vec at = cell_vec(field, row, "at.");
        double nearest = INFINITY;
        for (uint32_t i = 0; i < count; i++)
            nearest = fmin(nearest, vec_length(vec_sub(at, inner[i])));
        assert_between(cell(field, row, "distance"), -1, nearest * 1.00001);
    }
}

/* Gives how many places are inside. Rounding may move a few across the surface. */
static uint32_t check(Stage *stage, const char *node, Definition *define, Settings settings) {
    const Table field = stage_read(stage, node, 0);
    uint32_t inside = 0;
    uint32_t wrong = 0;
    for (uint32_t row = 0; row < field.rows; row++) {
        const Vec at = cell_vec(field, row, "at.");
        const double distance = cell(field, row, "distance");
        const Verdict expected = define(at, &settings);
        inside += distance < 0;
        wrong += expected.is_inside != (distance < 0);
        if (distance < 0)
            assert_between(vec_length(at), 0, cell(field, row, "bound"));
        if (row == FAR_ROW || vec_length(at) > 1.6 * cell(field, row, "bound"))
            continue;
        if (!isnan(expected.distance))
            assert_near(distance, expected.distance, 0.02 * fabs(expected.distance) + 1e-5);
        if (!isnan(expected.trap))
            assert_near(cell(field, row, "trap"), expected.trap, 1e-3);
    }
    assert_in_range(wrong, 0, 6);
    const double far = vec_length(cell_vec(field, FAR_ROW, "at."));
    assert_between(cell(field, FAR_ROW, "distance"), far / 2, far * 1.00001);
    assert_never_overstates(field);
    return inside;
}

#define CHECK(node, define, ...) \
    assert_in_range(check(*state, node, define, (Settings){__VA_ARGS__}), 30, 2700)

static void whole_powers_match_the_trigonometric_form(void **state) {
    CHECK("polar_2", bulb, .power = 2);
    CHECK("polar_7", bulb, .power = 7);
    CHECK("polar_8", bulb, .power = 8);
    CHECK("latitude_5", bulb, .power = 5, .is_latitude = true);
    CHECK("latitude_6", bulb, .power = 6, .is_latitude = true);
}

static void a_bulb_takes_any_power(void **state) {
    const double powers[] = {3.3, 8, 14.5};
    for (size_t i = 0; i < FX_COUNT_OF(powers); i++) {
        SET(*state, "power", powers[i]);
        CHECK("polar_any", bulb, .power = powers[i]);
        CHECK("latitude_any", bulb, .power = powers[i], .is_latitude = true);
    }
}

static void a_users_formula_finds_its_own_gradient(void **state) {
    CHECK("mirrored", bulb, .power = 5, .is_mirrored = true);
    assert_refused(NULL, "s = user_bulb(fn(z, c) => z.x).bound.radius\n" EMPTY_MAIN,
                   "gives a vec3");
}

static void quaternion_sets_match(void **state) {
    static const double c[] = {-0.2, 0.6, 0.2, 0.2};
    CHECK("julia", quaternion, .julia = c, .slice = 0.1, .iterations = 11);
    CHECK("mandelbrot", quaternion, .start = {0.1, 0, 0.2, 0}, .slice = 0.1, .iterations = 16);
}

static void bicomplex_sets_match(void **state) {
    static const double c[] = {-0.5, 0.2, 0.1, 0.05};
    CHECK("tetrabrot", bicomplex, .slice = 0.1);
    CHECK("bicomplex_julia", bicomplex, .julia = c);
}

static void mandelboxes_match(void **state) {
    CHECK("wide_box", mandelbox, .scale = 2, .iterations = 6);
    CHECK("tight_box", mandelbox, .scale = -1.5, .iterations = 8);
}

static void kaleidoscopes_make_the_classic_solids(void **state) {
    CHECK("menger", menger, .iterations = 3);
    CHECK("sierpinski", sierpinski, .iterations = 2);
    const double straight = cell(stage_read(*state, "menger", 0), 2, "distance");
    SET(*state, "turn", 0.2);
    const Table turned = stage_read(*state, "menger", 0);
    assert_true(cell(turned, 2, "distance") != straight);
    assert_never_overstates(turned);
}

/* It is a shell with almost no inside. */
static void the_kleinian_matches(void **state) {
    assert_in_range(check(*state, "hall", kleinian, (Settings){.iterations = 4}), 0, 30);
}

static void assert_flock_stays_out(Stage *stage) {
    uint32_t close = 0;
    for (int step = 0; step < 240; step += 6) {
        const Table birds = stage_read(stage, "birds", step / 60.0);
        for (uint32_t row = 0; row < birds.rows; row++) {
            const Vec at = vec_scale(cell_vec(birds, row, ""), 1 / 60.0);
            const Verdict verdict = bulb(at, &(Settings){.power = 8});
            assert_false(verdict.is_inside);
            close += verdict.distance < 9 / 60.0; /* the margin */
        }
    }
    assert_true(close > 100);
}

/* With no strength nothing steers them, and only the surface itself stops them. */
static void a_flock_flies_around_a_fractal_and_never_enters(void **state) {
    (void)state;
    Stage *stage =
        stage_open_file("examples/flock_and_fractal.fx", (const char *[]){"count=200", NULL});
    assert_flock_stays_out(stage);
    assert_true(frame_total(stage_render(stage, 64, 36, 4), 1) > 64);
    SET(stage, "wariness", 0);
    assert_flock_stays_out(stage);
    stage_close(stage);
}

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/fractals.fx", NULL);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(whole_powers_match_the_trigonometric_form),
        STAGE_TEST(a_bulb_takes_any_power),
        STAGE_TEST(a_users_formula_finds_its_own_gradient),
        STAGE_TEST(quaternion_sets_match),
        STAGE_TEST(bicomplex_sets_match),
        STAGE_TEST(mandelboxes_match),
        STAGE_TEST(kaleidoscopes_make_the_classic_solids),
        STAGE_TEST(the_kleinian_matches),
        cmocka_unit_test(a_flock_flies_around_a_fractal_and_never_enters),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
