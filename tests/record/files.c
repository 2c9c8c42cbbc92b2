/* Recordings as files: their layout and size, cuts, damage and limits. */
#include "api/record.h"
#include "tests/common/random.h"
#include "tests/record/scratch.h"
#include "tests/runtime/sample.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    HEAD = 32, /* of the file, and of a chunk */
    FRAMES = 7,
};

static FxArena arena;
static FxError error;
static Scratch file;
static FxRecorder *recorder;
static FxRecording *recording;

static int begin(void **state) {
    (void)state;
    file = scratch_of((FxBytes){0});
    return 0;
}

static int end(void **state) {
    (void)state;
    fx_recorder_free(recorder);
    fx_recording_close(recording);
    recorder = NULL;
    recording = NULL;
    scratch_close(&file);
    fx_arena_free(&arena);
    return 0;
}

static void open_recorder(uint32_t whole_interval) {
    static const FxComponent components[] = {{"count", FX_PART_U64, 1, false},
                                             {"bulk", FX_PART_U16, 1, true}};
    fx_recorder_free(recorder);
    assert_ok(fx_recorder_open(file.path, &(FxRecordSettings){{25, 1}, whole_interval}, &recorder,
                               &error));
    assert_ok(fx_recorder_add_class(recorder, &(FxClass){"thing", components, 2, 0}, &(uint32_t){0},
                                    &error));
}

/* In each frame the first `moving` objects get numbers that do not compress. */
static void record(uint32_t objects, uint32_t moving, uint32_t frames) {
    for (uint32_t frame = 0; frame < frames; frame++) {
        uint64_t seed = frame;
        for (uint32_t i = 1; i <= (frame ? moving : objects); i++) {
            if (!frame)
                assert_ok(fx_recorder_create(recorder, i, 0, &error));
            assert_ok(fx_recorder_set(recorder, i, 0, &(uint64_t){random_word(&seed)}, 8, &error));
        }
        assert_ok(fx_recorder_submit(recorder, frame, &error));
    }
}

static FxBytes finished(void) {
    assert_ok(fx_recorder_finish(recorder, &error));
    return scratch_bytes(&arena, &file);
}

static void expect_numbers(uint32_t frame, uint32_t moving) {
    uint64_t seed = frame;
    for (uint32_t i = 1; i <= moving; i++)
        assert_int_equal(*(const uint64_t *)fx_recording_value(recording, i, 0).data,
                         random_word(&seed));
}

static FxStatus reopen(FxBytes bytes) {
    assert_true(ftruncate(file.descriptor, 0) == 0 &&
                pwrite(file.descriptor, bytes.data, bytes.size, 0) == (ssize_t)bytes.size);
    fx_recording_close(recording);
    return fx_recording_open(file.path, &recording, &error);
}

/* Checks each frame that can be read, and counts them. */
static FxStatus read_through(uint32_t moving, uint32_t *count) {
    for (*count = 0;; ++*count) {
        uint32_t found;
        FX_TRY(fx_recording_advance(recording, &found, &error));
        if (found == FX_NONE)
            return FX_OK;
        assert_int_equal(found, *count);
        expect_numbers(found, moving);
    }
}

typedef struct {
    char tag[4];
    uint32_t flags, frame, size;
    uint64_t content_sum, sum;
} Chunk;

static Chunk chunk_at(FxBytes bytes, size_t at) {
    Chunk chunk;
    memcpy(&chunk, (const char *)bytes.data + at, HEAD);
    return chunk;
}

static void seal(char *start) {
    memcpy(start + 24, &(uint64_t){XXH3_128bits(start, 24).low64}, 8);
}

static void follows_the_documented_layout(void **state) {
    (void)state;
    open_recorder(2);
    assert_ok(fx_recorder_create(recorder, 3, 0, &error));
    assert_ok(fx_recorder_set(recorder, 3, 1, (uint16_t[]){0x0201}, 2, &error));
    assert_ok(fx_recorder_submit(recorder, 4, &error));
    assert_ok(fx_recorder_set(recorder, 3, 0, &(uint64_t){0x0807060504030201}, 8, &error));
    assert_ok(fx_recorder_submit(recorder, 9, &error));
    const FxBytes bytes = finished();
    const char *data = bytes.data;
    assert_memory_equal(data, "\211FXT\r\n\032\n\1\0\0\0\31\0\0\0\1\0\0\0\2\0\0\0", 24);
#define CHUNK(tag, frame, content) \
    { tag, frame, content, sizeof content - 1 }
    static const struct {
        const char *tag;
        uint32_t frame;
        const char *content;
        size_t size;
    } expected[] = {
        CHUNK("CLAS", 0, "thing\0count\0\6\1\0bulk\0\2\1\1"),
        CHUNK("DELT", 4, "\0\1\12\2\2\1\2"),
        CHUNK("DELT", 9, "\0\1\10\1\1\2\3\4\5\6\7\10"),
        CHUNK("WHOL", 9, "\0\1\12\3\1\2\3\4\5\6\7\10\2\1\2"),
        CHUNK("INDX", 9,
              "CLAS\0\0\0\0\40\0\0\0\0\0\0\0WHOL\11\0\0\0\252\0\0\0\0\0\0\0"
              "\2\0\0\0\4\0\0\0\11\0\0\0\0\0\0\0\331\0\0\0\0\0\0\0"),
    };
    size_t at = HEAD;
    for (size_t i = 0; i < FX_COUNT_OF(expected); i++) {
        const Chunk chunk = chunk_at(bytes, at);
        assert_memory_equal(chunk.tag, expected[i].tag, 4);
        assert_true(chunk.frame == expected[i].frame && chunk.size == expected[i].size);
        assert_memory_equal(data + at + HEAD, expected[i].content, chunk.size);
        assert_int_equal(chunk.content_sum, XXH3_128bits(data + at + HEAD, chunk.size).low64);
        assert_int_equal(chunk.sum, XXH3_128bits(data + at, 24).low64);
        at += HEAD + chunk.size;
    }
    assert_int_equal(at, bytes.size);
}

static uint32_t frames_within(FxBytes bytes, size_t size) {
    uint32_t count = 0;
    for (size_t at = HEAD; at < bytes.size;) {
        const Chunk chunk = chunk_at(bytes, at);
        at += HEAD + chunk.size;
        count += at <= size && memcmp(chunk.tag, "DELT", 4) == 0 && !(chunk.flags & 2);
    }
    return count;
}

static void expect_cut(FxBytes bytes, size_t size, uint32_t moving) {
    const uint32_t whole = frames_within(bytes, size);
    uint32_t count;
    assert_ok(reopen((FxBytes){bytes.data, size}));
    const FxRecordingInfo info = fx_recording_info(recording);
    assert_true(info.is_cut && info.frame_count == whole && strstr(info.flaw, "was cut short"));
    assert_ok(read_through(moving, &count));
    assert_int_equal(count, whole);
    assert_ok(fx_recording_seek(recording, info.last_frame, &count, &error));
    assert_int_equal(count, whole - 1);
    expect_numbers(count, whole ? moving : 0);
}

static void opens_when_cut_at_any_byte(void **state) {
    (void)state;
    open_recorder(3);
    record(3, 2, FRAMES);
    const FxBytes bytes = finished();
    for (size_t size = 0; size < bytes.size; size++)
        expect_cut(bytes, size, 2);
    assert_ok(reopen(bytes));
    assert_true(!fx_recording_info(recording).is_cut && !fx_recording_info(recording).flaw);
}

static void drops_a_frame_that_is_cut_between_its_chunks(void **state) {
    (void)state;
    open_recorder(2);
    record(90000, 90000, 2);
    const FxBytes bytes = finished();
    uint32_t continued = 0;
    for (size_t at = HEAD; at < bytes.size; at += HEAD + chunk_at(bytes, at).size) {
        continued += chunk_at(bytes, at).flags >> 1 & 1;
        expect_cut(bytes, at, 90000);
    }
    assert_int_equal(continued, 3);
}

/* Once a frame's submit has returned, the frame before it is in the file. */
static void opens_when_its_writer_is_killed(void **state) {
    (void)state;
    const pid_t child = fork();
    if (!child) {
        open_recorder(3);
        record(2000, 2000, FRAMES + 1);
        raise(SIGKILL);
    }
    int status;
    uint32_t count;
    assert_true(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    assert_ok(fx_recording_open(file.path, &recording, &error));
    assert_true(fx_recording_info(recording).is_cut);
    assert_ok(read_through(2000, &count));
    assert_in_range(count, FRAMES, FRAMES + 1);
}

static void names_the_chunk_of_any_damaged_byte(void **state) {
    (void)state;
    open_recorder(3);
    record(3, 2, FRAMES);
    const FxBytes bytes = finished();
    char *damaged = fx_arena_copy(&arena, bytes.data, bytes.size, 1);
    size_t start = 0;
    size_t next = HEAD;
    for (size_t at = 0; at < bytes.size; at++) {
        if (at == next) {
            start = at;
            next += HEAD + chunk_at(bytes, at).size;
        }
        const Chunk chunk = chunk_at(bytes, start);
        const char *name =
            at < 8            ? "is not a recording"
            : !start          ? "its header fails"
            : at < start + 12 ? fx_format(&arena, "at byte %zu, is damaged", start)
                              : fx_format(&arena, "chunk %.4s of frame %u, at byte %zu, is damaged",
                                          chunk.tag, chunk.frame, start);
        uint32_t count;
        damaged[at] ^= (char)(1 << at % 7);
        const FxStatus status = reopen((FxBytes){damaged, bytes.size});
        assert_fails(status == FX_OK ? read_through(2, &count) : status, FX_BAD_INPUT, name);
        damaged[at] ^= (char)(1 << at % 7);
    }
}

static void seeks_past_damage_and_reads_little(void **state) {
    (void)state;
    open_recorder(10);
    record(200, 200, 205);
    const FxBytes bytes = finished();
    uint32_t found;
    ((char *)bytes.data)[bytes.size / 2] ^= 1;
    assert_ok(reopen(bytes));
    assert_ok(fx_recording_seek(recording, 204, &found, &error));
    assert_int_equal(found, 204);
    expect_numbers(204, 200);
    assert_true(fx_recording_info(recording).bytes_read < bytes.size / 30);
    assert_ok(fx_recording_seek(recording, 0, &found, &error));
    assert_fails(fx_recording_skip(recording, 204, &found, &error), FX_BAD_INPUT, "is damaged");
    assert_fails(fx_recording_advance(recording, &found, &error), FX_BAD_USAGE, "needs a seek");
}

static void makes_whole_frames_sooner_where_frames_are_large(void **state) {
    (void)state;
    const size_t size = 4 << 20;
    uint32_t *noise = FX_NEW(&arena, uint32_t, size / 4 + 10);
    for (uint64_t i = 0, seed = 1; i < size / 4 + 10; i++)
        noise[i] = random_word(&seed);
    open_recorder(0);
    assert_ok(fx_recorder_create(recorder, 1, 0, &error));
    for (uint32_t frame = 0; frame < 10; frame++) {
        assert_ok(fx_recorder_set(recorder, 1, 1, noise + frame, size, &error));
        assert_ok(fx_recorder_submit(recorder, frame, &error));
    }
    uint32_t found;
    assert_ok(fx_recorder_finish(recorder, &error));
    assert_ok(fx_recording_open(file.path, &recording, &error));
    assert_ok(fx_recording_seek(recording, 9, &found, &error));
    assert_memory_equal(fx_recording_value(recording, 1, 1).data, noise + 9, size);
    assert_true(fx_recording_info(recording).bytes_read < 4 * size);
}

static void tells_newer_from_damaged(void **state) {
    (void)state;
    open_recorder(3);
    record(1, 1, 4);
    const FxBytes bytes = finished();
    char *data = (char *)bytes.data;
    char *whole = memmem(data, bytes.size, "WHOL", 4);
    uint32_t count;
    whole[0] = 'N';
    seal(whole);
    assert_ok(reopen(bytes));
    assert_fails(read_through(1, &count), FX_BAD_INPUT, "is from a newer fxc");
    whole[4] = 0; /* no longer required */
    seal(whole);
    assert_ok(reopen(bytes));
    assert_ok(read_through(1, &count));
    assert_int_equal(count, 4);
    data[8] = 2;
    seal(data);
    assert_fails(reopen(bytes), FX_BAD_INPUT, "recording version 2");
}

static size_t growth(uint32_t objects, uint32_t moving) {
    open_recorder(100);
    record(objects, moving, 1);
    const size_t first = finished().size;
    open_recorder(100);
    record(objects, moving, 50);
    return finished().size - first;
}

static void unchanged_objects_cost_nothing(void **state) {
    (void)state;
    assert_int_equal(growth(5000, 0), 49 * HEAD);
    assert_int_equal(growth(5000, 2), growth(2, 2));
}

#define assert_refused(call, part) assert_fails(call, FX_BAD_USAGE, part)

static void refuses_what_is_past_a_limit(void **state) {
    (void)state;
    open_recorder(0);
    FxComponent many[FX_MAX_COMPONENTS + 1];
    for (uint32_t i = 0; i < FX_COUNT_OF(many); i++)
        many[i] = (FxComponent){fx_format(&arena, "c%u", i), FX_PART_U8, 1 + i / 8, false};
    uint32_t number;
    assert_refused(fx_recorder_add_class(recorder, &(FxClass){"a", many, 33, 0}, &number, &error),
                   "the most is 32");
    assert_refused(
        fx_recorder_add_class(recorder, &(FxClass){"a", many + 32, 1, 0}, &number, &error),
        "a width of 1 to 4");
    assert_refused(
        fx_recorder_add_class(recorder, &(FxClass){"thing", many, 1, 0}, &number, &error),
        "already");
    assert_refused(fx_recorder_create(recorder, FX_MAX_OBJECTS + 2, 0, &error), "1 to 16777215");
    assert_refused(fx_recorder_destroy(recorder, 0, &error), "1 to 16777215");
    assert_refused(fx_recorder_create(recorder, 1, 1, &error), "no class 1");
    assert_refused(fx_recorder_set(recorder, 1, 32, "", 0, &error), "0 to 31");
    const char *bulk = FX_NEW(&arena, char, FX_MAX_VALUE_SIZE + 2);
    assert_refused(fx_recorder_set(recorder, 1, 1, bulk, FX_MAX_VALUE_SIZE + 2, &error), "at most");
    assert_refused(fx_recorder_submit(recorder, FX_MAX_FRAMES, &error), "0 to 2147483646");
    for (uint32_t i = 1; i < FX_MAX_CLASSES; i++)
        assert_ok(fx_recorder_add_class(recorder, &(FxClass){.name = fx_format(&arena, "%u", i)},
                                        &number, &error));
    assert_refused(fx_recorder_add_class(recorder, &(FxClass){.name = "a"}, &number, &error),
                   "4096 classes");

    assert_ok(fx_recorder_create(recorder, FX_MAX_OBJECTS, 0, &error));
    assert_ok(fx_recorder_set(recorder, FX_MAX_OBJECTS, 1, bulk, FX_MAX_VALUE_SIZE, &error));
    assert_ok(fx_recorder_submit(recorder, FX_MAX_FRAMES - 1, &error));
    assert_refused(fx_recorder_submit(recorder, 0, &error), "cannot follow");
    assert_ok(reopen(finished()));
    assert_ok(fx_recording_advance(recording, &number, &error));
    assert_int_equal(number, FX_MAX_FRAMES - 1);
    assert_int_equal(fx_recording_value(recording, FX_MAX_OBJECTS, 1).size, FX_MAX_VALUE_SIZE);
}

static void drops_a_frame_that_does_not_fit(void **state) {
    (void)state;
    open_recorder(0);
    record(1, 1, 1);
    assert_ok(fx_recorder_create(recorder, 1, 0, &error));
    assert_refused(fx_recorder_submit(recorder, 1, &error), "in frame 1, object 1 is created, but");
    assert_ok(fx_recorder_destroy(recorder, 1, &error));
    assert_ok(fx_recorder_destroy(recorder, 2, &error));
    assert_refused(fx_recorder_submit(recorder, 1, &error), "object 2 does not exist");
    assert_ok(fx_recorder_set(recorder, 1, 1, "odd", 3, &error));
    assert_refused(fx_recorder_submit(recorder, 1, &error), "'bulk' of object 1 cannot hold 3");
    assert_ok(fx_recorder_set(recorder, 1, 2, "", 0, &error));
    assert_refused(fx_recorder_finish(recorder, &error), "not submitted");
    assert_refused(fx_recorder_submit(recorder, 1, &error), "has no component 2");
    assert_ok(fx_recorder_submit(recorder, 1, &error));
    uint32_t found;
    assert_ok(reopen(finished()));
    assert_ok(fx_recording_seek(recording, 1, &found, &error));
    expect_numbers(0, 1);
    assert_refused(fx_recorder_submit(recorder, 2, &error), "is finished");
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, begin, end)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(follows_the_documented_layout),
        CASE(opens_when_cut_at_any_byte),
        CASE(drops_a_frame_that_is_cut_between_its_chunks),
        CASE(opens_when_its_writer_is_killed),
        CASE(names_the_chunk_of_any_damaged_byte),
        CASE(seeks_past_damage_and_reads_little),
        CASE(makes_whole_frames_sooner_where_frames_are_large),
        CASE(tells_newer_from_damaged),
        CASE(unchanged_objects_cost_nothing),
        CASE(refuses_what_is_past_a_limit),
        CASE(drops_a_frame_that_does_not_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
