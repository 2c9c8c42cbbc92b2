/* A film takes the memory and the time of the shots on show, however many others it has. */
#include "api/picture.h"
#include "runtime/player_parts.h"
#include "tests/stdlib/stage.h"

#include <string.h>

enum {
    WIDTH = 160,
    HEIGHT = 90,
    FPS = 4,
    RATE = 10, /* of the simulations */
};

typedef struct {
    uint32_t samples, rows;
    bool is_layered; /* with alpha, and the passes */
} Manner;

static const Manner plain = {1, HEIGHT, false};

static Stage *five, *fifty;
static FxError error;
static float color[WIDTH * HEIGHT * 4], depth[WIDTH * HEIGHT];

/* The calls of the device last opened, and what stands in for them. */
static const FxDeviceCalls *real_calls;
static FxDeviceCalls counting_calls;
static uint32_t buffers_made;

static void must(FxStatus status) {
    if (status != FX_OK)
        fail_msg("%s", error.message);
}

static int open_films(void **state) {
    (void)state;
    five = stage_open_file("tests/scale/scenes/shots.fx", (const char *[]){"count=5", NULL});
    fifty = stage_open_file("tests/scale/scenes/shots.fx", NULL);
    return 0;
}

static FxStatus count_buffer(FxDevice *device, uint32_t length, uint32_t columns,
                             FxDeviceBuffer **buffer, FxError *cause) {
    buffers_made++;
    return real_calls->new_buffer(device, length, columns, buffer, cause);
}

static FxPlayer *open_player(const Stage *stage) {
    FxDeviceChoice choice = fx_device_choice(FX_DEVICE_CPU);
    choice.threads = 1;
    choice.confine = false;
    FxPlayer *player;
    must(fx_player_new(stage->plan, &player, &error));
    must(fx_player_attach(player, &choice, &error));
    real_calls = player->device->calls;
    counting_calls = *real_calls;
    counting_calls.new_buffer = count_buffer;
    player->device->calls = &counting_calls;
    buffers_made = 0;
    return player;
}

static FxStatus draw(FxPlayer *player, Manner manner, uint32_t frame) {
    FxFilm film;
    must(fx_player_film(player, &film, &error));
    film.shutter.samples = manner.samples;
    FxImage image = {.color = {.pixels = color}};
    if (manner.is_layered)
        image = (FxImage){FX_PIXELS_FLOAT, .is_transparent = true, .color = {.pixels = color},
                          .depth = {.pixels = depth}};
    const FxFragments bands = {.rows = manner.rows, .images = {image, image}};
    return fx_player_draw_fragments(player, (FxMoment){&film, frame, 0}, NULL, &bands, NULL,
                                    &error);
}

static FxStats stats_of(FxPlayer *player) {
    FxStats stats;
    must(fx_player_stats(player, &stats, &error));
    return stats;
}

static uint64_t bookmark_bytes(const FxPlayer *player) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < player->plan->systems.count; i++)
        bytes += player->simulations[i].bookmarks.count * player->simulations[i].bookmarks.bytes;
    return bytes;
}

/* Of a crossfade into each shot. The forecast leaves out only what speeds up seeking. */
static uint64_t peak_bytes(const Stage *stage, uint32_t shots, Manner manner) {
    FxPlayer *player = open_player(stage);
    uint64_t most = 0;
    for (uint32_t shot = 0; shot < shots; shot++) {
        must(draw(player, manner, shot * FPS));
        const uint64_t held = player->held_bytes - bookmark_bytes(player);
        most = held > most ? held : most;
    }
    uint64_t forecast;
    must(fx_player_memory(player, &forecast, &error));
    assert_int_equal(forecast, most);
    const uint64_t peak = stats_of(player).peak_bytes;
    fx_player_free(player);
    return peak;
}

static void fifty_shots_take_the_memory_of_five(void **state) {
    (void)state;
    const Manner manners[] = {plain,
                              {2, HEIGHT, false},
                              {1, HEIGHT / 2, false},
                              {1, HEIGHT, true},
                              {2, HEIGHT / 2, true}};
    for (size_t i = 0; i < FX_COUNT_OF(manners); i++) {
        const uint64_t few = peak_bytes(five, 5, manners[i]);
        assert_in_range(peak_bytes(fifty, 50, manners[i]), few * 9 / 10, few * 12 / 10);
    }
}

static void steady_frames_make_no_buffers(void **state) {
    (void)state;
    const Manner manner = {2, HEIGHT / 2, true};
    FxPlayer *player = open_player(fifty);
    must(draw(player, manner, 20 * FPS + 2));
    must(draw(player, manner, 20 * FPS + 1));
    assert_true(buffers_made > 0);
    buffers_made = 0;
    must(draw(player, manner, 20 * FPS + 2));
    must(draw(player, manner, 20 * FPS + 3));
    assert_int_equal(buffers_made, 0);
    fx_player_free(player);
}

static void past_its_guards_a_frame_runs_little_of_the_host_code(void **state) {
    (void)state;
    FxPlayer *player = open_player(fifty);
    must(draw(player, plain, 20 * FPS + 2));
    const uint32_t routine = fx_plan_output(fifty->plan, "image")->routine;
    const FxResidency *residency = player->routines[routine].residency;
    assert_in_range(residency->code.count, 1, fifty->plan->routines.items[routine].code.count / 8);
    fx_player_free(player);
}

static uint32_t seeks_in_a_frame(const Stage *stage, uint32_t frame) {
    FxPlayer *player = open_player(stage);
    must(draw(player, plain, frame));
    const FxStats stats = stats_of(player);
    uint32_t seeks = 0;
    for (uint32_t i = 0; i < stats.pass_count; i++)
        seeks += stats.passes[i].runs && strncmp(stats.passes[i].name, "seek ", 5) == 0;
    fx_player_free(player);
    return seeks;
}

/* Pictures are chosen among twelve at a time, and the thirteenth fades in from another twelve. */
static void a_frame_seeks_only_for_the_shots_that_it_shows(void **state) {
    (void)state;
    assert_int_equal(seeks_in_a_frame(fifty, 20 * FPS + 2), 1);
    assert_int_equal(seeks_in_a_frame(fifty, 20 * FPS), 2);
    assert_int_equal(seeks_in_a_frame(fifty, 12 * FPS), 2);
}

static void a_simulation_that_is_shown_again_goes_on(void **state) {
    (void)state;
    FxPlayer *player = open_player(five);
    must(draw(player, plain, 2));
    must(draw(player, plain, FPS + 2));
    must(draw(player, plain, 2 * FPS + 2));
    const uint64_t before = stats_of(player).steps;
    must(draw(player, plain, 3 * FPS + 2));
    assert_int_equal(stats_of(player).steps - before, 3 * RATE);
    fx_player_free(player);
}

/* On both devices, in lockstep. */
static void a_shot_that_lost_its_storage_is_drawn_as_before(void **state) {
    (void)state;
    const FxShutter blurred = {2, 0.5};
    const Frame before = stage_render_frame(five, WIDTH, HEIGHT, FPS + 2, blurred);
    const Frame other = stage_render_frame(five, WIDTH, HEIGHT, 4 * FPS + 2, blurred);
    const Frame again = stage_render_frame(five, WIDTH, HEIGHT, FPS + 2, blurred);
    assert_memory_not_equal(before.pixels, other.pixels, sizeof(uint32_t) * WIDTH * HEIGHT);
    assert_memory_equal(before.pixels, again.pixels, sizeof(uint32_t) * WIDTH * HEIGHT);
}

/* The first frame shows one shot, and would fit. */
static void a_film_is_refused_at_once_only_if_some_frame_does_not_fit(void **state) {
    (void)state;
    FxPlayer *player = open_player(fifty);
    uint64_t bytes;
    must(fx_player_memory(player, &bytes, &error));
    player->memory_limit = bytes - 1;
    assert_int_equal(draw(player, plain, 0), FX_MACHINE);
    assert_non_null(strstr(error.message, "the scene needs"));
    assert_int_equal(buffers_made, 0);
    player->memory_limit = bytes;
    for (uint32_t shot = 0; shot < 50; shot++)
        must(draw(player, plain, shot * FPS));
    fx_player_free(player);
}

static void the_films_close(void **state) {
    (void)state;
    stage_close(five);
    stage_close(fifty);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fifty_shots_take_the_memory_of_five),
        cmocka_unit_test(steady_frames_make_no_buffers),
        cmocka_unit_test(past_its_guards_a_frame_runs_little_of_the_host_code),
        cmocka_unit_test(a_frame_seeks_only_for_the_shots_that_it_shows),
        cmocka_unit_test(a_simulation_that_is_shown_again_goes_on),
        cmocka_unit_test(a_shot_that_lost_its_storage_is_drawn_as_before),
        cmocka_unit_test(a_film_is_refused_at_once_only_if_some_frame_does_not_fit),
        cmocka_unit_test(the_films_close),
    };
    return RUN_STAGE_TESTS(tests, open_films);
}
