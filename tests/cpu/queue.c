/* The confined device queues its work, so it is the child that must heed gates and follow moves. */
#include "tests/cpu/support.h"

enum {
    LONG = 1 << 15 /* words: enough to be written straight into the child */
};

typedef struct {
    Fixture *fixture;
    FxDevice *device;
    FxDeviceColumn at[4];
    uint32_t words[LONG];
} Bench;

#define CALL(bench, call, ...) \
    must((bench)->fixture,     \
         (bench)->device->calls->call((bench)->device, __VA_ARGS__, &(bench)->fixture->error))

static Bench *open_bench(Fixture *fixture) {
    Bench *bench = FX_NEW(&fixture->arena, Bench, 1);
    FxDeviceBuffer *buffer = NULL;
    bench->fixture = fixture;
    must(fixture, fx_confined_open(FX_TARGET_SCALAR, 2, &bench->device, &fixture->error));
    CALL(bench, new_buffer, LONG, FX_COUNT_OF(bench->at), &buffer);
    for (uint32_t i = 0; i < FX_COUNT_OF(bench->at); i++) {
        bench->at[i] = (FxDeviceColumn){buffer, i};
        CALL(bench, fill, bench->at[i], i);
    }
    return bench;
}

static void close_bench(const Bench *bench) {
    bench->device->calls->free_buffer(bench->device, bench->at[0].buffer);
    bench->device->calls->close(bench->device);
}

static void expect_all(Bench *bench, uint32_t column, uint32_t word) {
    CALL(bench, read, bench->at[column], bench->words);
    for (uint32_t i = 0; i < LONG; i++)
        assert_int_equal(bench->words[i], word);
}

static void a_shut_gate_shuts_those_inside_it(void **state) {
    Bench *bench = open_bench(*state);
    const FxDeviceColumn *at = bench->at;
    bool is_shut;
    CALL(bench, begin_gate, at[1], &is_shut);
    CALL(bench, begin_gate, at[0], &is_shut);
    CALL(bench, fill, at[2], 7);
    bench->device->calls->end_gate(bench->device);
    CALL(bench, move, at[2], at[3]);
    bench->device->calls->end_gate(bench->device);
    CALL(bench, copy, at[1], at[2]);
    expect_all(bench, 1, 2);
    expect_all(bench, 3, 3);
    close_bench(bench);
}

/* Each iteration shifts the columns down by one, and the first is the stop flag. */
static void a_repeat_runs_until_its_flag_or_its_limit(void **state) {
    for (uint32_t limit = 2; limit <= 1000; limit += 998) {
        Bench *bench = open_bench(*state);
        const FxDeviceColumn *at = bench->at;
        for (uint32_t i = 0; i < LONG; i++)
            bench->words[i] = 9;
        CALL(bench, fill, at[1], 0);
        CALL(bench, fill, at[2], 0);
        bench->device->calls->begin_repeat(bench->device, at[0], limit);
        for (uint32_t i = 0; i < 3; i++)
            CALL(bench, move, at[i], at[i + 1]);
        CALL(bench, write, at[3], bench->words);
        bench->device->calls->end_gate(bench->device);
        expect_all(bench, 0, limit == 2 ? 0 : 3);
        expect_all(bench, 1, limit == 2 ? 3 : 9);
        expect_all(bench, 3, 9);
        close_bench(bench);
    }
}

static void reads_and_writes_follow_a_move(void **state) {
    Bench *bench = open_bench(*state);
    uint64_t counters[FX_MAX_COUNTERS] = {0};
    expect_all(bench, 3, 3);
    CALL(bench, move, bench->at[0], bench->at[2]);
    CALL(bench, finish, counters);
    CALL(bench, write, bench->at[2], bench->words);
    CALL(bench, copy, bench->at[1], bench->at[2]);
    expect_all(bench, 0, 2);
    expect_all(bench, 1, 3);
    close_bench(bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_shut_gate_shuts_those_inside_it),
        FIXTURE_TEST(a_repeat_runs_until_its_flag_or_its_limit),
        FIXTURE_TEST(reads_and_writes_follow_a_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
