/* Images from every source as masks, pigments and skies, against counts and their own formulas. */
#include "tests/assets/files.h"
#include "tests/stdlib/refusals.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    COLUMNS = 70, /* of `field`, which so has part of a block and of a second square */
    ROWS = 6
};

/* `film` is white on its left for a second, and then on its right. `wipe` is clear but for column n
 * at step n, for n from 3 to 6 and from 12 on, at 10 steps a second. */
static const char scene[] =
    "import std.render.sky (integrate_skylight, make_sky, sky_irradiance)\n"
    "param alpha = 1.0\n"
    "field = image_of(map((70, 6), fn(at) =>\n"
    "    color(at.x % 3 * 0.75 * vec3(1), at.y == 1 ? alpha : 1)))\n"
    "film = video(\"film.y4m\")\n"
    "step = int(round(time * 10))\n"
    "wipe = feedback((16, 1), rate: 10, next: fn(before) => shader(color(1, 1, 1,\n"
    "    float(int(pixel.uv.x * 16) == step && step >= 3 && (step <= 6 || step >= 12)))))\n"
    "corner = render(rect(0, (480, 540)))\n"
    "fn born(count, mask, lifetime = 0s) =>\n"
    "    emitter(count, size: 70, speed: 0, mask: mask, lifetime: lifetime, lifetime_variance: 0)\n"
    "sown = simulate(born(20_000, field), rate: 10)\n"
    "wiped = simulate(born(50, wipe, 0.35s), rate: 10)\n"
    "filmed = simulate([born(50, film, 0.45s), born(50, time < 1 ? corner : field, 0.45s)], rate: "
    "10)\n"
    "fn places(of) => map(of.count, fn(i) => record(uv: of.shown[i].uv, alive: of.shown[i].alive,\n"
    "    at: of.shown[i].position, home: of.shown[i].home))\n"
    "sown_at = places(sown); wiped_at = places(wiped); filmed_at = places(filmed)\n"
    "\n"
    "bright = image_of(map((4, 2), fn(at) => vec3(40 + time, -2, at.x)))\n"
    "record Card(face: Image | Video, gain: float)\n"
    "cards = [Card(bright, 1), Card(film, 2), Card(image(\"grey.pgm\"), 3)]\n"
    "fn first(t) { for k in 0..2 { if t < k + 1 { return cards[k].face } }; return bright }\n"
    "card = cards[int(time)]\n"
    "fn read(image) => pigment(image, (0.125, 0.5)).rgb\n"
    "colors = map(1, fn(i) => [read(card.face) * card.gain, read(first(time)),\n"
    "    read(bind(bright, time, time + 5)), read(with(bright, size: (1 + int(time), 2))),\n"
    "    read(i == 0 ? bright : film),\n"
    "    sky_irradiance(integrate_skylight(make_sky(first(time), 0.0)), (1, 0, 0))])\n"
    "gained = attribute(0.0)\n"
    "pushed = simulate(emitter(1, .point, speed: 0), rate: 10, forces: [\n"
    "    force(sample(film, (0.1, 0.5)).rgb), update(gained, gained + read(first(time)).r)])\n"
    "totals = map(1, fn(i) => (pushed.shown[0].velocity.x, of(pushed.shown[0], gained)))\n"
    "main = scene(sky: first(time), exposure: 0.01, shots: shot(4s,\n"
    "    picture(card.face, size: (1080, 540))))\n";

static Stage *stage;

static void save_files(void) {
    FILE *film = fopen("film.y4m", "wb");
    assert_non_null(film);
    fputs("YUV4MPEG2 W16 H16 F1:1 Ip A1:1 C444\n", film);
    for (int frame = 0; frame < 2; frame++) {
        fputs("FRAME\n", film);
        for (int i = 0; i < 3 * 256; i++)
            fputc(i >= 256 ? 128 : i % 16 / 8 == frame ? 235 : 16, film);
    }
    assert_int_equal(fclose(film), 0);
    FILE *grey = fopen("grey.pgm", "wb");
    assert_non_null(grey);
    fputs("P5 1 1 255\n\xbc", grey);
    assert_int_equal(fclose(grey), 0);
}

static int open_stage(void **state) {
    (void)state;
    if (!stage) {
        save_files();
        stage = stage_open(scene);
    }
    stage_reset(stage);
    return 0;
}

static double field_weight(int x, int y, double alpha) {
    const double light = x % 3 * 0.75;
    /* A texel's light that its alpha could not carry counts as opacity. */
    return alpha < 1 ? (y == 1 ? fmax(alpha, light * alpha) : 1) : fmin(light, 1);
}

static void births_follow_brightness_or_opacity(void **state) {
    (void)state;
    const double alphas[] = {1, 0.25, 0};
    for (size_t k = 0; k < FX_COUNT_OF(alphas); k++) {
        SET(stage, "alpha", alphas[k]);
        const Table table = stage_read(stage, "sown_at", 0);
        int counts[ROWS][COLUMNS] = {0};
        for (uint32_t i = 0; i < table.rows; i++)
            counts[(int)floor(3 - cell(table, i, "at.y"))]
                  [(int)floor(35 + cell(table, i, "at.x"))]++;
        double whole = 0;
        for (int i = 0; i < ROWS * COLUMNS; i++)
            whole += field_weight(i % COLUMNS, i / COLUMNS, alphas[k]);
        /* Chance alone would stray by 7 or 8 on average, and by over 20 somewhere. */
        for (int i = 0; i < ROWS * COLUMNS; i++) {
            const double share = field_weight(i % COLUMNS, i / COLUMNS, alphas[k]) / whole;
            const int count = counts[i / COLUMNS][i % COLUMNS];
            assert_near(count, share * table.rows, share > 0 ? 5 : 0);
        }
    }
}

/* -1 for a column is that none is alive. */
static void assert_wiped(double time, int column) {
    const Table table = stage_read(stage, "wiped_at", time);
    for (uint32_t i = 0; i < table.rows; i++) {
        assert_near(cell(table, i, "alive"), column >= 0, 0);
        if (column < 0)
            continue;
        assert_between(cell(table, i, "uv.x") * 16, column, column + 1);
        assert_near(cell(table, i, "at.x"), (cell(table, i, "uv.x") - 0.5) * 70, 1e-4);
        assert_vec_near(cell_vec(table, i, "home."), cell_vec(table, i, "at."), 1e-4);
    }
}

/* A step sees the mask as it is at its end. They are born at 0.2 and 0.55, die at 0.9, and wait
 * until 1.1. */
static void births_wait_for_a_mask_and_keep_their_place_on_it(void **state) {
    (void)state;
    assert_wiped(0, -1);
    assert_wiped(0.2, -1);
    assert_wiped(0.3, 3);
    assert_wiped(0.5, 3);
    assert_wiped(0.8, 6);
    assert_wiped(1.1, -1);
    assert_wiped(1.3, 12);
    assert_wiped(0.4, 3);
}

static void a_video_or_a_choice_is_a_mask_as_it_is_at_each_birth(void **state) {
    (void)state;
    const double times[] = {1.2, 1.4, 0.1};
    for (size_t k = 0; k < FX_COUNT_OF(times); k++) {
        const Table table = stage_read(stage, "filmed_at", times[k]);
        const bool is_later = times[k] > 1.35;
        for (uint32_t i = 0; i < 50; i++) {
            assert_between(cell(table, i, "uv.x"), is_later / 2.0, 0.5 + is_later / 2.0);
            const Vec at = cell_vec(table, 50 + i, "at.");
            if (is_later) {
                assert_int_not_equal((int)floor(35 + at.x) % 3, 0);
                assert_between(at.y, -3, 3);
            } else {
                assert_between(at.x, -35, -17.5);
                assert_between(at.y, 0, 35 * 9 / 16.0);
            }
        }
    }
}

static Vec color_at(double time, uint32_t which) {
    const Table table = stage_read(stage, "colors", time);
    return (Vec){cell_at(table, 0, 3 * which), cell_at(table, 0, 3 * which + 1),
                 cell_at(table, 0, 3 * which + 2)};
}

static void floats_survive_a_choice_a_bind_and_a_crop(void **state) {
    (void)state;
    const double grey = 3 * pow((0xbc / 255.0 + 0.055) / 1.055, 2.4);
    const Vec by_index[] = {{40, -2, 0}, {0, 0, 0}, {grey, grey, grey}, {0, 0, 0}};
    for (int time = 0; time < 4; time++) {
        const Vec bright = {40 + time, -2, 0};
        assert_vec_near(color_at(time, 0), by_index[time], 1e-3);
        assert_vec_near(color_at(time, 1), time == 1 ? (Vec){0} : bright, 0);
        assert_vec_near(color_at(time, 2), vec_add(bright, (Vec){5, 0, 0}), 0);
        assert_vec_near(color_at(time, 3), bright, 0);
        assert_vec_near(color_at(time, 4), bright, 0);
    }
}

/* The film's right half is the sky toward +X, and the frame shows the seam between its halves. */
static void a_chosen_sky_is_seen_and_gives_light(void **state) {
    (void)state;
    assert_near(color_at(0, 5).x, 40, 0.1);
    assert_near(color_at(1, 5).x, 1, 0.03);
    const Frame bright = stage_render(stage, 32, 18, 0);
    assert_near(frame_light(bright, 30, 16, 0), 0.4, 0.01);
    const Frame film = stage_render(stage, 32, 18, 1);
    assert_near(frame_light(film, 30, 16, 0), 0.01, 0.001);
    assert_near(frame_light(film, 1, 16, 0), 0, 0.001);
}

static void a_chosen_picture_is_drawn(void **state) {
    (void)state;
    const double reds[] = {0.4, 0, 0.005, 0.43};
    for (int time = 0; time < 4; time++)
        assert_near(frame_light(stage_render(stage, 32, 18, time), 2, 4, 0), reds[time],
                    0.001 + 0.02 * reds[time]);
}

/* Each step reads them as they are at its start. */
static void forces_and_attributes_read_images(void **state) {
    (void)state;
    const Table totals = stage_read(stage, "totals", 1.5);
    assert_near(cell_at(totals, 0, 0), 1, 1e-3);
    assert_near(cell_at(totals, 0, 1), 10 * 40.45, 1e-2);
}

static void a_still_mask_is_weighed_once(void **state) {
    (void)state;
    stage_read(stage, "filmed_at", 0.9);
    FxStats stats;
    FxError error;
    uint64_t runs[2] = {0};
    for (int k = 0; k < 2; k++) {
        assert_int_equal(fx_player_stats(stage->player, &stats, &error), FX_OK);
        for (uint32_t i = 0; i < stats.pass_count; i++)
            runs[k] += strstr(stats.passes[i].name, "draw_offscreen") ? stats.passes[i].runs : 0;
        stage_read(stage, "filmed_at", 1);
    }
    assert_true(runs[0] > 0);
    assert_int_equal(runs[1], runs[0]);
    stage_close(stage);
}

static void misuses_are_refused(void **state) {
    (void)state;
    static const Refusal refusals[] = {
        {"points([vec3(0)], frames: (2, 2))", "`frames` needs an `image`"},
        {"picture(particle.id > 1 ? flat(1) : flat(2))", "`image` may vary only with time"},
        {"image.texture_of(time > 1 ? flat(1) : flat(2))", "has no one texture"},
    };
    assert_calls_refused("import std.core.image\n"
                         "fn flat(side) => image_of(map((side, side), fn(at) => 1))\n",
                         refusals, FX_COUNT_OF(refusals));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(births_follow_brightness_or_opacity, open_stage),
        cmocka_unit_test_setup(births_wait_for_a_mask_and_keep_their_place_on_it, open_stage),
        cmocka_unit_test_setup(a_video_or_a_choice_is_a_mask_as_it_is_at_each_birth, open_stage),
        cmocka_unit_test_setup(floats_survive_a_choice_a_bind_and_a_crop, open_stage),
        cmocka_unit_test_setup(a_chosen_sky_is_seen_and_gives_light, open_stage),
        cmocka_unit_test_setup(a_chosen_picture_is_drawn, open_stage),
        cmocka_unit_test_setup(forces_and_attributes_read_images, open_stage),
        cmocka_unit_test_setup(a_still_mask_is_weighed_once, open_stage),
        cmocka_unit_test(misuses_are_refused),
    };
    /* They save their own files. */
    return RUN_WITH_FILES("true", tests);
}
