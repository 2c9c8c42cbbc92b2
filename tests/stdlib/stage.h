/* The harness of the library's tests: a stage is a scene, compiled from text and played on the CPU
 * and on Vulkan in lockstep, so every pass that a test runs is also checked for the same bits. A
 * failure in here fails the running test. What a stage gives lasts until it is closed. */
#ifndef FX_TESTS_STDLIB_STAGE_H
#define FX_TESTS_STDLIB_STAGE_H

#include "base/text.h"
#include "runtime/player.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Ends a scene that is only read, not rendered. */
#define EMPTY_MAIN "main = scene(shots: [shot(duration: 1s)])\n"

typedef struct {
    FxArena arena; /* tests may use it too */
    const FxPlan *plan;
    FxPlayer *player;
    FxPlayer *rival; /* on Vulkan, if the devices play apart */
} Stage;

/* Runs a program's tests and gives its exit status: a skip if there is no Vulkan, unless $CI is
 * set. $FX_TEST_ONLY is a pattern of the tests to run. `setup` may be null; if it leaves a Stage in
 * the state, the tests share that, and it is closed after them. */
#define RUN_STAGE_TESTS(tests, setup) run_stage_tests(tests, FX_COUNT_OF(tests), setup)
int run_stage_tests(const struct CMUnitTest *tests, size_t count, CMFixtureFunction setup);
/* Called before that by a program whose kernels run long enough to repay lavapipe's optimiser. */
void stages_run_long(void);

/* A test on the shared stage, which it finds with the scene's own params. */
#define STAGE_TEST(test) cmocka_unit_test_setup(test, reset_shared_stage)
int reset_shared_stage(void **state);

/* Imports and assets are found in `folder`, which is the current one for stage_open. */
Stage *stage_open(const char *source);
Stage *stage_open_in(const char *folder, const char *source);
/* A file of the source tree, such as "examples/free_swarm.fx". `settings` are as for fxc -D, and
 * end with a null; it may be null itself. */
Stage *stage_open_file(const char *path, const char *const *settings);
/* The first scene under a heading of a page in the source tree. */
Stage *stage_open_manual(const char *page, const char *heading);
/* For scenes with hundreds of passes a step, where lockstep is slow: each device plays alone, and
 * the arrays and counters that a test reads must be the same on both. */
Stage *stage_open_apart(const char *path);
/* Fails if any float that was stored was not finite. */
void stage_close(Stage *stage);
/* One more player of a stage's scene, on one thread, for many pictures where lockstep would be
 * slow. Closing it fails as stage_close does. */
FxPlayer *stage_open_cpu_player(const Stage *stage);
void stage_close_cpu_player(FxPlayer *player);
/* The scene must not compile, and its diagnostics must hold the phrase. */
void assert_refused(const char *folder, const char *source, const char *phrase);

/* SET(stage, "center", 1, 2, 3). */
#define SET(stage, name, ...)                             \
    stage_set(stage, name, (const double[]){__VA_ARGS__}, \
              FX_COUNT_OF(((const double[]){__VA_ARGS__})))
void stage_set(Stage *stage, const char *name, const double *values, uint32_t count);
/* Gives every param the value that the scene does. */
void stage_reset(Stage *stage);
/* The total so far of a counter that `fxplay --stats` reports. */
uint64_t stage_counter(Stage *stage, const char *name);

/* A node as `fxplay --dump` names it, with the dead particles too. A number or vector is one row.
 */
typedef struct {
    const FxOutput *output;
    uint32_t rows, columns;
    double *cells; /* a column after a column */
} Table;

typedef struct {
    double x, y, z;
} Vec;

Table stage_read(Stage *stage, const char *node, double time);
/* The first number of a node. */
double stage_number(Stage *stage, const char *node, double time);
double cell_at(Table table, uint32_t row, uint32_t column);
/* A lone number's column is named "". */
double cell(Table table, uint32_t row, const char *column);
/* The columns PREFIXx, PREFIXy and PREFIXz: of a simulation, "" is position and "v" velocity. */
Vec cell_vec(Table table, uint32_t row, const char *prefix);
/* The mean of that over all rows. */
Vec mean_vec(Table table, const char *prefix);

typedef struct {
    uint32_t width, height;
    const uint32_t *pixels;
} Frame;

/* With $FX_TEST_FRAMES set to a folder, each frame is also saved there as a PPM, to look at. */
Frame stage_render(Stage *stage, uint32_t width, uint32_t height, double time);
Frame stage_render_frame(Stage *stage, uint32_t width, uint32_t height, uint32_t frame,
                         FxShutter shutter);
/* Channel 0 to 3 of a pixel, counted from the top left: as its sRGB byte, and as linear light. */
int frame_byte(Frame frame, uint32_t x, uint32_t y, uint32_t channel);
double frame_light(Frame frame, uint32_t x, uint32_t y, uint32_t channel);
/* The linear light of a channel, summed over the frame. */
double frame_total(Frame frame, uint32_t channel);
/* Of that light from a column on: its mean place from the centre, with Y up, and as z its sum. */
Vec frame_centroid(Frame frame, uint32_t channel, uint32_t first_column);

/* Light as sRGB from 0 to 255, not rounded. */
double srgb_level(double light);

Vec vec_add(Vec a, Vec b);
Vec vec_sub(Vec a, Vec b);
Vec vec_scale(Vec v, double factor);
Vec vec_cross(Vec a, Vec b);
Vec vec_unit(Vec v);
double vec_dot(Vec a, Vec b);
double vec_length(Vec v);

#define assert_near(got, expected, tolerance) \
    check_near(got, expected, tolerance, #got, __FILE__, __LINE__)
#define assert_vec_near(got, expected, tolerance) \
    check_vec_near(got, expected, tolerance, #got, __FILE__, __LINE__)
#define assert_between(got, low, high) check_between(got, low, high, #got, __FILE__, __LINE__)
void check_between(double got, double low, double high, const char *what, const char *file,
                   int line);
void check_near(double got, double expected, double tolerance, const char *what, const char *file,
                int line);
void check_vec_near(Vec got, Vec expected, double tolerance, const char *what, const char *file,
                    int line);

#endif
