/* The streams that videos are kept as: any frame, in any order, is the one that the ffmpeg command
 * gives when it plays the file through. */
#include "compiler/assets/video/video.h"
#include "format/decoder.h"
#include "tests/assets/files.h"

#include <math.h>
#include <string.h>

enum {
    FRAME_SIZE = 96 * 64 * 3 / 2,
    FRAME_WORDS = FRAME_SIZE / 4
};

static const char *const exact[] = {"closed.mp4", "open.mkv", "refresh.mp4", "fields.ts",
                                    "hevc.mp4",   "vp9.webm", "av1.mkv",     "ffv1.mkv"};

static const FxVideoPart all = {0, INFINITY, 4096};

static FxClip imported(const char *name, FxVideoPart part) {
    FxVideo video;
    FxError error;
    if (fx_video_import(files_arena(), name, file_content(name), part, &video, &error) != FX_OK)
        fail_msg("%s", error.message);
    return video.clip;
}

static FxDecoder *opened(FxBytes stream, uint32_t threads) {
    FxDecoder *decoder;
    FxError error;
    if (fx_decoder_open(stream, threads, &decoder, &error) != FX_OK)
        fail_msg("%s", error.message);
    return decoder;
}

/* The most by which a sample of a frame differs from that of one in the ffmpeg command's. */
static int difference(FxDecoder *decoder, uint32_t frame, FxBytes answers, uint32_t answer) {
    uint32_t words[FRAME_WORDS];
    FxError error;
    if (fx_decoder_read(decoder, frame, words, FRAME_WORDS, &error) != FX_OK)
        fail_msg("%s", error.message);
    assert_true((size_t)(answer + 1) * FRAME_SIZE <= answers.size);
    const uint8_t *expected = (const uint8_t *)answers.data + (size_t)answer * FRAME_SIZE;
    int most = 0;
    for (size_t i = 0; i < FRAME_SIZE; i++)
        most = FFMAX(most, abs(((const uint8_t *)words)[i] - expected[i]));
    return most;
}

static FxBytes answers_of(const char *name) {
    return file_content(fx_format(files_arena(), "%s.yuv", name));
}

/* Forward, backward and scattered. */
static void assert_plays(FxClip clip, FxBytes answers, uint32_t first, uint32_t threads,
                         int tolerance) {
    FxDecoder *decoder = opened(clip.stream, threads);
    const uint32_t count = clip.times.count;
    for (uint32_t i = 0; count && i < 3 * count; i++) {
        const uint32_t frame = i < count       ? i * 37 % count
                               : i < 2 * count ? 2 * count - 1 - i
                                               : i % count;
        if (difference(decoder, frame, answers, first + frame) > tolerance)
            fail_msg("frame %u differs", frame);
    }
    assert_true(difference(decoder, count + 5, answers, first + count - 1) <= tolerance);
    fx_decoder_close(decoder);
}

static void exact_codecs_keep_their_packets_and_seek_exactly(void **state) {
    (void)state;
    for (size_t i = 0; i < FX_COUNT_OF(exact); i++) {
        const FxClip clip = imported(exact[i], all);
        assert_int_equal(clip.times.count, 100);
        assert_near(clip.duration, 4, 1e-3);
        assert_near(clip.times.items[77], 3.08, 1e-3);
        assert_true(clip.stream.size < file_content(exact[i]).size + 100 * sizeof(FxPacket) + 256);
        assert_plays(clip, answers_of(exact[i]), 0, 1, 0);
        assert_plays(clip, answers_of(exact[i]), 0, 3, 0);
    }
}

static void hidden_frames_are_not_shown(void **state) {
    (void)state;
    const FxClip clip = imported("vp8.webm", all);
    assert_true(clip.times.count > 100);
    const FxBytes answers = answers_of("vp8.webm");
    FxDecoder *decoder = opened(clip.stream, 2);
    uint32_t frame = clip.times.count - 1;
    for (uint32_t shown = 100; shown-- > 0;) {
        while (clip.times.items[frame] > (shown + 0.25) / 25)
            frame--;
        assert_int_equal(difference(decoder, frame, answers, shown), 0);
    }
    fx_decoder_close(decoder);
}

static void a_part_holds_little_more_than_its_frames(void **state) {
    (void)state;
    const char *const names[] = {"closed.mp4", "open.mkv", "fields.ts",  "hevc.mp4",
                                 "av1.mkv",    "ffv1.mkv", "huffman.avi"};
    for (size_t i = 0; i < FX_COUNT_OF(names); i++) {
        const FxClip clip = imported(names[i], (FxVideoPart){2.5, 0.5, 4096});
        assert_int_equal(clip.times.count, 13);
        assert_near(clip.times.items[1], 0.02, 1e-3);
        assert_near(clip.duration, 0.5, 1e-9);
        assert_true(((const FxStreamHeader *)clip.stream.data)->packet_count < 45);
        assert_plays(clip, answers_of(names[i]), 62, 2, 0);
    }
}

static void a_file_starts_and_lingers_as_players_show_it(void **state) {
    (void)state;
    const char *const names[] = {"trimmed.mp4", "late.ts", "gap.mp4"};
    for (size_t i = 0; i < FX_COUNT_OF(names); i++) {
        const FxClip clip = imported(names[i], all);
        const FxBytes answers = answers_of(names[i]);
        assert_int_equal(clip.times.count, answers.size / FRAME_SIZE);
        assert_true(clip.times.count < 100);
        assert_plays(clip, answers, 0, 2, 0);
    }
    assert_near(imported("gap.mp4", all).times.items[10], 2, 1e-3);
}

/* MPEG-2 itself lost up to some 20 levels of these frames. */
static void other_codecs_are_coded_again_once(void **state) {
    (void)state;
    const FxClip clip = imported("mpeg2.mpg", all);
    assert_int_equal(clip.times.count, 100);
    assert_plays(clip, answers_of("mpeg2.mpg"), 0, 2, 5);
    assert_plays(imported("mpeg2.mpg", (FxVideoPart){3, 0.4, 4096}), answers_of("mpeg2.mpg"), 75, 2,
                 5);
    const FxClip again = imported("mpeg2.mpg", all);
    assert_int_equal(again.stream.size, clip.stream.size);
    assert_memory_equal(again.stream.data, clip.stream.data, clip.stream.size);
    assert_memory_equal(again.times.items, clip.times.items, 100 * sizeof(float));
}

static void a_video_that_grows_keeps_its_largest_size(void **state) {
    (void)state;
    const FxClip clip = imported("grows.ts", all);
    assert_int_equal(clip.times.count, 50);
    assert_int_equal(clip.size[0] * 100 + clip.size[1], 9664);
}

static void assert_damage_is_told(const char *name) {
    const FxClip clip = imported(name, all);
    const FxBytes stream = {fx_arena_copy(files_arena(), clip.stream.data, clip.stream.size, 1),
                            clip.stream.size};
    FxPacket *packet = (FxPacket *)fx_stream_packets(stream.data) + 50;
    packet->size /= 2;
    FxDecoder *decoder = opened(stream, 2);
    uint32_t words[FRAME_WORDS];
    FxError error;
    assert_int_equal(fx_decoder_read(decoder, packet->frame, words, FRAME_WORDS, &error),
                     FX_BAD_INPUT);
    assert_non_null(strstr(error.message, "damaged"));
    assert_int_equal(difference(decoder, 90, answers_of(name), 90), 0);
    assert_int_equal(fx_decoder_read(decoder, 0, words, FRAME_WORDS - 1, &error), FX_BAD_INPUT);
    fx_decoder_close(decoder);
    assert_true(fx_stream_is_valid(stream));
    assert_false(fx_stream_is_valid((FxBytes){stream.data, stream.size - 4}));
    packet->offset = UINT64_MAX;
    assert_false(fx_stream_is_valid(stream));
}

/* The frame at 90 is right only if decoding starts from a key that follows the damage. */
static void damage_is_not_concealed(void **state) {
    (void)state;
    const char *const names[] = {"closed.mp4", "open.mkv", "fields.ts", "hevc.mp4", "av1.mkv"};
    for (size_t i = 0; i < FX_COUNT_OF(names); i++)
        assert_damage_is_told(names[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_codecs_keep_their_packets_and_seek_exactly),
        cmocka_unit_test(hidden_frames_are_not_shown),
        cmocka_unit_test(a_part_holds_little_more_than_its_frames),
        cmocka_unit_test(a_file_starts_and_lingers_as_players_show_it),
        cmocka_unit_test(other_codecs_are_coded_again_once),
        cmocka_unit_test(a_video_that_grows_keeps_its_largest_size),
        cmocka_unit_test(damage_is_not_concealed),
    };
    return RUN_WITH_FILES("streams", tests);
}
