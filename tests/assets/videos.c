/* Videos as other programs save them, drawn on every device. */
#include "tests/assets/files.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    WIDTH = 64,
    HEIGHT = 48,
    MOST_AT_ONCE = 12
};

typedef struct {
    char name[32], kind[8];
} Form;

/* The sources of videos, side by side and pixel for pixel, over a grey. */
static Stage *stage_of(const char *const *videos, uint32_t count, const char *color) {
    FxText scene = fx_text(files_arena());
    fx_text_print(&scene, "main = scene(background: #808080, shots: shot(9s, [\n");
    for (uint32_t i = 0; i < count; i++)
        fx_text_print(&scene, "picture(video(%s), (%u * 22.5, 0), (%d, %d) * 22.5, color: %s),\n",
                      videos[i], i * WIDTH, WIDTH, HEIGHT, color);
    fx_text_print(&scene, "]))\n");
    return stage_open(scene.data);
}

static double light_of(int byte) {
    return byte <= 10 ? byte / 255.0 / 12.92 : pow((byte / 255.0 + 0.055) / 1.055, 2.4);
}

/* The most levels by which a video differs from its answer. */
static double worst_error(Frame frame, uint32_t place, const Form *form) {
    const uint8_t *answer = file_content(fx_format(files_arena(), "%s.rgba", form->name)).data;
    double worst = 0;
    for (uint32_t i = 0; i < WIDTH * HEIGHT * 3; i++) {
        const uint8_t *pixel = answer + i / 3 * 4;
        const double alpha = pixel[3] / 255.0;
        const double light = light_of(pixel[i % 3]) * alpha + light_of(128) * (1 - alpha);
        const int got = frame_byte(frame, place * WIDTH + i / 3 % WIDTH, i / 3 / WIDTH, i % 3);
        worst = fmax(worst, fabs(got - round(srgb_level(light))));
    }
    return worst;
}

/* Within two levels; and within five where a lossy codec was coded again, which is less than any of
 * them lost of these pictures. */
static void every_form_agrees_with_another_decoder(void **state) {
    (void)state;
    const char *list = file_content("forms").data;
    uint32_t total = 0;
    uint32_t wrong = 0;
    for (uint32_t count = MOST_AT_ONCE; count == MOST_AT_ONCE; total += count) {
        Form forms[MOST_AT_ONCE];
        const char *videos[MOST_AT_ONCE];
        int length;
        for (count = 0; count < MOST_AT_ONCE && sscanf(list, "%31s %7s%n", forms[count].name,
                                                       forms[count].kind, &length) == 2;
             count++, list += length)
            videos[count] = fx_format(files_arena(), "\"%s\"", forms[count].name);
        Stage *stage = stage_of(videos, count, "#ffffff");
        const Frame frame = stage_render(stage, MOST_AT_ONCE * WIDTH, HEIGHT, 0.13);
        for (uint32_t i = 0; i < count; i++) {
            const double worst = worst_error(frame, i, &forms[i]);
            print_message("    %g\n", worst);
            wrong += worst > (strcmp(forms[i].kind, "kept") == 0 ? 2 : 5);
        }
        stage_close(stage);
    }
    assert_int_equal(total, 45);
    assert_int_equal(wrong, 0);
}

static void assert_color(Frame frame, uint32_t x, Vec color, double tolerance) {
    const Vec got = {frame_byte(frame, x, 8, 0), frame_byte(frame, x, 8, 1),
                     frame_byte(frame, x, 8, 2)};
    assert_vec_near(got, color, tolerance);
}

static void every_kind_of_colour_comes_to_srgb(void **state) {
    (void)state;
    const char *videos[] = {"\"hlg.mov\"",
                            "\"pq.mp4\"",
                            "\"hd.mp4\"",
                            "\"hd.mpg\"",
                            "\"odd.y4m\"",
                            "\"p3.mp4\"",
                            "\"premultiplied.mov\", premultiplied: true"};
    Stage *stage = stage_of(videos, FX_COUNT_OF(videos), "#ffffff");
    const Frame frame = stage_render(stage, FX_COUNT_OF(videos) * WIDTH, HEIGHT, 0);
    /* In a wider gamut, one level of red is several of this dark one. */
    for (uint32_t i = 0; i < 6; i++)
        assert_color(frame, i * WIDTH + 8, (Vec){30, 180, 70}, i == 5 ? 6 : 3);
    assert_color(frame, 5 * WIDTH - 1, (Vec){30, 180, 70}, 3);
    const double grey = light_of(128) * 127 / 255;
    assert_color(frame, 6 * WIDTH + 8,
                 (Vec){srgb_level(128 / 255.0 + grey), srgb_level(grey), srgb_level(grey)}, 1.5);
    stage_close(stage);
}

static void highlights_are_kept_or_softened(void **state) {
    (void)state;
    const char *videos[] = {"\"hlg.mov\"", "\"pq.mp4\"", "\"pq.mp4\", highlights: .soften"};
    Stage *stage = stage_of(videos, 3, "color(vec3(0.125))");
    const Frame frame = stage_render(stage, 3 * WIDTH, HEIGHT, 0);
    assert_near(frame_light(frame, 56, 8, 1), 0.5, 0.02);
    assert_near(frame_light(frame, WIDTH + 56, 8, 1), 0.5, 0.02);
    assert_between(frame_light(frame, 2 * WIDTH + 56, 8, 1), 0.11, 0.125);
    assert_near(frame_light(frame, 2 * WIDTH + 8, 8, 1), light_of(180) / 8, 0.003);
    stage_close(stage);
}

/* No other decoder of its alpha is at hand, so it is held to its source, within the codec's loss.
 */
static void hevc_has_its_alpha(void **state) {
    (void)state;
    const char *videos[] = {"\"alpha_hevc.mov\"", "\"alpha_hevc.mkv\", height: 63"};
    Stage *stage = stage_of(videos, 2, "#000000");
    for (int n = 1; n < 25; n += 11) {
        const Frame frame = stage_render(stage, 2 * WIDTH, HEIGHT, (n + 0.5) / 25);
        for (uint32_t x = 0; x < 2 * WIDTH; x++)
            assert_near(255 * (1 - frame_light(frame, x, 24, 0) / light_of(128)),
                        fmin(3 * (x % WIDTH) + 4.0 * n, 255), 8);
    }
    stage_close(stage);
}

static void sizes_are_upright_and_in_square_pixels(void **state) {
    (void)state;
    const struct {
        const char *video;
        double width, height;
    } cases[] = {
        {"\"wide.mkv\"", 128, 48},
        {"\"wide.mp4\"", 128, 48},
        {"\"wide.mp4\", height: 24", 64, 24},
        {"\"turned_90.mp4\", height: 24", 32, 24},
        {"\"hd.mp4\"", 1280, 720},
        {"\"alpha.webp\", height: 480", 64, 48},
    };
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        Stage *stage = stage_open(
            fx_format(files_arena(), "size = video(%s).size\n" EMPTY_MAIN, cases[i].video));
        const Table size = stage_read(stage, "size", 0);
        assert_near(cell_at(size, 0, 0), cases[i].width, 0);
        assert_near(cell_at(size, 0, 1), cases[i].height, 0);
        stage_close(stage);
    }
}

static void pictures_show_the_frame_of_their_time(void **state) {
    (void)state;
    Stage *stage =
        stage_open("reel = video(\"count.mkv\")\n"
                   "main = scene(background: #ffffff, shots: shot(9s, [\n"
                   "    picture(reel, 0, (640, 0)),\n"
                   "    clip(picture(reel, (0, 400), (-640, 320)), loop: reel.duration),\n"
                   "    picture(with(reel, frame: 7), (0, 800), (320, 0)),\n"
                   "]))\n");
    const double times[] = {-1, 0, 0.039, 0.04, 0.12, 0.39, 0.5};
    const int frames[][2] = {{0, 5}, {0, 0}, {0, 0}, {1, 1}, {3, 3}, {9, 9}, {9, 2}};
    for (size_t i = 0; i < FX_COUNT_OF(times); i++) {
        const Frame frame = stage_render(stage, 108, 108, times[i]);
        assert_int_equal(frame_byte(frame, 48, 24, 1), 20 * frames[i][0]);
        assert_int_equal(frame_byte(frame, 16, 64, 1), 20 * frames[i][1]);
        assert_int_equal(frame_byte(frame, 16, 88, 1), 140);
        assert_int_equal(frame.pixels[64], 0xffffffff);
    }
    stage_close(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_agrees_with_another_decoder),
        cmocka_unit_test(every_kind_of_colour_comes_to_srgb),
        cmocka_unit_test(highlights_are_kept_or_softened),
        cmocka_unit_test(hevc_has_its_alpha),
        cmocka_unit_test(sizes_are_upright_and_in_square_pixels),
        cmocka_unit_test(pictures_show_the_frame_of_their_time),
    };
    return RUN_WITH_FILES("videos", tests);
}
