/* Videos as other programs save them, and the pictures that show them and images. */
#include "compiler/assets/video.h"
#include "tests/assets/files.h"

#include <math.h>

static FxVideo imported(const char *name, FxVideoPart part) {
    FxVideo video;
    FxError error;
    if (fx_video_import(files_arena(), name, file_content(name), part, &video, &error) != FX_OK)
        fail_msg("%s", error.message);
    return video;
}

static const FxVideoPart all = {0, INFINITY, 4096};

/* Of a flat block. */
static int byte_at(FxVideo video, uint32_t frame, uint32_t x, uint32_t y, int channel) {
    const uint32_t block =
        video.block_count / video.frame_count * frame + x / 4 + y / 4 * ((video.width + 3) / 4);
    return (int)(video.ends[0][block] >> 8 * channel & 255);
}

/* Frame n is the card, but its last quarter is the grey 20 n. */
static void every_format_gives_the_same_frames(void **state) {
    (void)state;
    const char *names[] = {"count.mkv", "count.mp4", "bt709.mp4", "count.webm",
                           "count.mov", "count.gif", "count.ts",  "count.h264"};
    for (size_t i = 0; i < FX_COUNT_OF(names); i++) {
        const FxVideo video = imported(names[i], all);
        assert_int_equal(video.frame_count, 10);
        assert_int_equal(video.width * 100 + video.height, 6432);
        assert_near(video.duration, 0.4, 1e-3);
        for (uint32_t frame = 0; frame < 10; frame++) {
            assert_near(video.times[frame], frame * 0.04, 1e-3);
            assert_near(byte_at(video, frame, 48, 24, 1), 20 * frame, 4);
            for (int channel = 0; channel < 4; channel++)
                assert_near(byte_at(video, frame, 48, 8, channel), channel % 2 * 255, 5);
        }
    }
}

static void a_part_is_chosen_reduced_and_set_upright(void **state) {
    (void)state;
    const FxVideo part = imported("count.mp4", (FxVideoPart){0.1, 0.14, 16});
    assert_int_equal(part.width * 100 + part.height, 3216);
    assert_int_equal(part.frame_count, 4);
    assert_near(part.times[1], 0.02, 1e-6);
    assert_near(byte_at(part, 0, 24, 12, 1), 40, 4);
    assert_near(part.duration, 0.14, 1e-9);
    const FxVideo turned = imported("turned.mp4", all);
    const FxVideo upright = imported("upright.mkv", all);
    assert_int_equal(turned.width * 100 + turned.height, 3264);
    for (uint32_t i = 0; i < 12; i++)
        assert_near(byte_at(turned, 5, 4 + i % 2 * 20, 8 + i / 2 % 2 * 40, (int)i / 4),
                    byte_at(upright, 5, 4 + i % 2 * 20, 8 + i / 2 % 2 * 40, (int)i / 4), 4);
}

static void pictures_show_the_frame_of_their_time(void **state) {
    (void)state;
    Stage *stage =
        stage_open("reel = video(\"count.mkv\")\n"
                   "main = scene(background: #ffffff, shots: shot(9s, [\n"
                   "    picture(reel, 0, (640, 0)),\n"
                   "    clip(picture(reel, (0, 400), (-640, 320)), loop: reel.duration),\n"
                   "    picture(video(\"ramp.mov\"), (0, 800), (0, 60)),\n"
                   "    picture(image(\"rgb.png\"), (1080, 1080), (0, 160), .bottom_right, color: "
                   "(1, 0, 1)),\n"
                   "]))\n");
    const double times[] = {-1, 0, 0.039, 0.04, 0.12, 0.39, 0.5};
    const int frames[][2] = {{0, 5}, {0, 0}, {0, 0}, {1, 1}, {3, 3}, {9, 9}, {9, 2}};
    Frame frame = {0};
    for (size_t i = 0; i < FX_COUNT_OF(times); i++) {
        frame = stage_render(stage, 108, 108, times[i]);
        assert_int_equal(frame_byte(frame, 48, 24, 1), 20 * frames[i][0]);
        assert_int_equal(frame_byte(frame, 16, 64, 1), 20 * frames[i][1]);
    }
    assert_int_equal(frame.pixels[31], 0xff0000ff);
    assert_int_equal(frame.pixels[32], 0xff00ff00);
    assert_int_equal(frame.pixels[64], 0xffffffff);
    /* Black, of an opacity that rises by 8 across and 16 down. */
    for (uint32_t y = 0; y < 6; y++)
        for (uint32_t x = 0; x < 10; x++)
            assert_near(frame_light(frame, x, 80 + y, 0), 1 - (8 * x + 16 * y) / 255.0, 0.015);
    assert_int_equal(frame.pixels[76 + 92 * 108], 0xff0000ff);
    assert_int_equal(frame.pixels[107 + 107 * 108], 0xff800080);
    stage_close(stage);
}

static void faults_are_named(void **state) {
    (void)state;
    assert_refused(".", "v = video(\"count.mp4\", start: 2s)\n" EMPTY_MAIN, "it ends at 0.40 s");
    assert_refused(".", "v = video(\"cut.mp4\")\n" EMPTY_MAIN, "\"cut.mp4\": it is damaged");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_same_frames),
        cmocka_unit_test(a_part_is_chosen_reduced_and_set_upright),
        cmocka_unit_test(pictures_show_the_frame_of_their_time),
        cmocka_unit_test(faults_are_named),
    };
    return RUN_WITH_FILES("videos", tests);
}
