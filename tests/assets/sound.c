/* Sound as other programs save it, and the signals that follow it. */
#include "api/sound.h"
#include "compiler/assets/sound/audio.h"
#include "tests/assets/files.h"

#include <math.h>
#include <stdlib.h>

/* Past the cache, which may hold what an earlier build measured. */
static FxLevels imported(const char *name) {
    FxLevels levels;
    FxError error;
    const char *cache = getenv("XDG_CACHE_HOME");
    setenv("XDG_CACHE_HOME", "cache", 1);
    const FxBytes content = file_content(name);
    const FxStatus status = fx_audio_import(files_arena(), name, content,
                                            fx_hash(content.data, content.size), &levels, &error);
    setenv("XDG_CACHE_HOME", cache ? cache : "", 1);
    if (status != FX_OK)
        fail_msg("%s", error.message);
    return levels;
}

static double amplitude(FxLevels levels, double time, double low, double high) {
    const float *below = levels.power_below + lround(time * FX_MOMENTS_PER_SECOND) * FX_EDGE_COUNT;
    return sqrtf(below[lround(log2(high / 20) * 4)] - below[lround(log2(low / 20) * 4)]);
}

/* A window centred on a tone's first or last sample holds half its power. An MP3's delay of 25 ms
 * would leave none or all. */
static void every_format_gives_the_same_levels(void **state) {
    (void)state;
    const char *names[] = {"tones.wav", "8bit.wav",   "24bit.wav",    "32bit.wav",
                           "float.wav", "double.wav", "surround.wav", "opposed.wav",
                           "piped.wav", "tones.flac", "tones.aiff",   "tones.mp3",
                           "cover.mp3", "tones.ogg",  "tones.opus",   "tones.m4a"};
    for (size_t i = 0; i < FX_COUNT_OF(names); i++) {
        const FxLevels levels = imported(names[i]);
        assert_near(levels.duration, 3, 0.025);
        assert_near(amplitude(levels, 0.5, 100, 400), 1, 0.04);
        assert_near(amplitude(levels, 0.5, 1000, 20000), 0, 0.02);
        assert_near(amplitude(levels, 1, 20, 20000), sqrt(0.5), 0.04);
        assert_near(amplitude(levels, 1.5, 20, 20000), 0, 0.02);
        assert_near(amplitude(levels, 2.5, 3000, 5000), 0.2 / 0.8, 0.02);
    }
}

static void check_onsets(const char *name, double first, double gap, uint32_t expected) {
    const FxLevels levels = imported(name);
    uint32_t found = 0;
    for (uint32_t moment = 0; moment < levels.moment_count; moment++)
        if (levels.onsets[moment] > 0)
            assert_between((double)moment / FX_MOMENTS_PER_SECOND - first - gap * found++, -0.0151,
                           0.0051);
    assert_int_equal(found, expected);
}

static void onsets_are_where_sounds_begin(void **state) {
    (void)state;
    check_onsets("clicks.wav", 0.25, 0.5, 6);
    check_onsets("clicks.mp3", 0.25, 0.5, 6);
    check_onsets("clicks.m4a", 0.25, 0.5, 6);
    check_onsets("tones.wav", 0, 2, 2);
    check_onsets("silence.wav", 0, 0, 0);
}

static const char signals[] =
    "param start = 0s\n param fade = 0s\n param smoothing = 50ms\n param edges = (100.0, 400.0)\n"
    "tones = audio(\"tones.wav\", start: start, fade_in: fade, fade_out: fade)\n"
    "level = loudness(tones, smoothing: smoothing)\n"
    "part = band(tones, edges.x, edges.y)\n"
    "hit = onset(audio(\"clicks.wav\"), decay: 0.2s)\n"
    "hush = loudness(audio(\"silence.wav\")) + onset(audio(\"silence.wav\"))\n"
    "instant = loudness(audio(\"instant.wav\"))\n"
    "octaves = map(10, fn(i) => band(tones, 20 << i, 40 << i))\n"
    "pushed = simulate(from: emitter(count: 1, shape: .point, speed: 0), warmup: 1s,\n"
    "    forces: force((loudness(tones), 0, 0)))\n"
    "main = scene(shots: [shot(2s), shot(1s, background: color(loudness(tones)))])\n";

static void check_levels(Stage *stage) {
    assert_near(stage_number(stage, "level", 0.5), 1, 1e-3);
    assert_near(stage_number(stage, "level", 1.5), 0, 1e-3);
    assert_near(stage_number(stage, "level", 2.503), 0.25, 1e-3);
    assert_near(stage_number(stage, "level", 9), 0, 0);
    assert_between(stage_number(stage, "hush", 0.2), 0, 0.05);
    assert_between(stage_number(stage, "instant", 0), 0, 1);
    /* A triangle that reaches 0.5 s each way has an eighth of its area in its last 0.25 s. */
    SET(stage, "smoothing", 0.5);
    assert_near(stage_number(stage, "level", 1.25), sqrt(1.0 / 8), 5e-3);
    SET(stage, "smoothing", 0);
    assert_near(stage_number(stage, "level", 0.505), 1, 1e-3);
    SET(stage, "start", 2);
    assert_near(stage_number(stage, "level", 0.5), 0.25, 1e-3);
    SET(stage, "start", -1);
    assert_near(stage_number(stage, "level", 0.5), 0, 0);
    SET(stage, "fade", 0.8);
    assert_near(stage_number(stage, "level", 1.2), 0.25, 1e-3);
    assert_near(stage_number(stage, "level", 3.6), 0.25 * 0.5, 1e-3);
    stage_reset(stage);
}

static void check_bands(Stage *stage) {
    assert_near(stage_number(stage, "part", 0.5), 1, 1e-3);
    assert_near(stage_number(stage, "part", 2.5), 0, 1e-3);
    SET(stage, "edges", 3000, 1e6);
    assert_near(stage_number(stage, "part", 0.5), 0, 1e-2);
    assert_near(stage_number(stage, "part", 2.5), 1, 1e-3);
    SET(stage, "edges", 200, 200);
    assert_near(stage_number(stage, "part", 0.5), 0, 1e-6);
    const Table octaves = stage_read(stage, "octaves", 2.5);
    for (uint32_t i = 0; i < octaves.rows; i++)
        assert_near(cell_at(octaves, i, 0), 20 << i < 4000 && 4000 < 40 << i, 0.02);
}

static void signals_follow_the_track(void **state) {
    (void)state;
    Stage *stage = stage_open(signals);
    check_levels(stage);
    check_bands(stage);
    assert_near(stage_number(stage, "hit", 0.72), 0, 0);
    assert_between(stage_number(stage, "hit", 0.75), 0.8, 1);
    assert_near(stage_number(stage, "hit", 0.84), 0.27, 0.04);
    /* The warm-up is silent, and then the first tone pushes for a second. */
    assert_near(cell(stage_read(stage, "pushed", 0), 0, "vx"), 0, 0.03);
    assert_near(cell(stage_read(stage, "pushed", 1.5), 0, "vx"), 1, 0.04);
    /* A shot's own time is 0.5 here, when the track is at its loudest. */
    assert_near(frame_light(stage_render(stage, 8, 8, 2.5), 0, 0, 0), 0.25, 0.01);
    stage_close(stage);
}

/* What a scene plays at an instant: the left as x, and the right as y. */
static Vec heard(Stage *stage, double time) {
    FxSound sound;
    FxError error;
    assert_int_equal(fx_player_sound(stage->player, &sound, &error), FX_OK);
    float pairs[4];
    fx_sound_read(&sound, llround(time * sound.rate) - 1, 2, pairs);
    return (Vec){pairs[2], pairs[3], 0};
}

static Stage *scene_with(const char *track) {
    return stage_open(
        fx_format(files_arena(), "param start = 0.0\nmain = scene(shot(9s), audio: %s)\n", track));
}

static void the_pack_holds_the_scenes_sound(void **state) {
    (void)state;
    Stage *stage = scene_with("audio(\"opposed.wav\", start, fade_in: 0.4s, fade_out: 2.5s)");
    for (int half = -1; half <= 1; half++) {
        const double start = half / 2.0;
        SET(stage, "start", start);
        for (int n = -20000; n < 44000; n += 997) {
            const double at = n / 44100.0;
            const double gain =
                fmin(fmax((at - fmax(start, 0)) / 0.4, 0), 1) * fmin((3 - at) / 2.5, 1);
            const double level = 0.8 * sin(2 * M_PI * 200 * at) * gain;
            assert_vec_near(heard(stage, at - start), ((Vec){level, -level, 0}), 1e-3);
        }
        assert_vec_near(heard(stage, 3 - start), ((Vec){0, 0, 0}), 0);
    }
    stage_close(stage);
    /* At a crest. The back left is 3 dB down, among the front left and the centre. */
    const char *tracks[] = {"audio(\"tones.flac\")", "audio(\"surround.wav\")", "none"};
    const Vec levels[] = {{0.8, 0.8, 0}, {0.8 * M_SQRT1_2 / (1 + M_SQRT2), 0, 0}, {0, 0, 0}};
    for (size_t i = 0; i < FX_COUNT_OF(tracks); i++) {
        stage = scene_with(tracks[i]);
        assert_vec_near(heard(stage, 0.50125), levels[i], 2e-3);
        stage_close(stage);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_same_levels),
        cmocka_unit_test(onsets_are_where_sounds_begin),
        cmocka_unit_test(signals_follow_the_track),
        cmocka_unit_test(the_pack_holds_the_scenes_sound),
    };
    return RUN_WITH_FILES("sound", tests);
}
