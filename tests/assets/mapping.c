/* Large files that are mapped: what they cost, and what comes of changing them meanwhile. */
#include "base/mapping.h"
#include "api/pack.h"
#include "base/file.h"
#include "base/source_file.h"
#include "base/spool.h"
#include "base/system.h"
#include "format/pack.h"
#include "tests/runtime/sample.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MIB = 1 << 20,
    SIZE = FX_LEAST_MAPPED_SIZE
};

static FxArena arena;
static FxError error;
static char path[] = "/var/tmp/fx-mapping-XXXXXX";
static int file;

static int make_file(void **state) {
    (void)state;
    memset(path + sizeof path - 7, 'X', 6);
    file = mkstemp(path);
    return file < 0;
}

static int remove_file(void **state) {
    (void)state;
    fx_arena_free(&arena);
    close(file);
    return unlink(path);
}

static void put(uint64_t at, char byte) {
    assert_int_equal(pwrite(file, &byte, 1, (off_t)at), 1);
}

/* It is dated long ago, since the clock of files ticks slowly. */
static FxBytes mapped(void) {
    assert_int_equal(futimens(file, (struct timespec[2]){{1, 0}, {1, 0}}), 0);
    FxBytes content;
    assert_ok(fx_file_map(&arena, path, &content, &error));
    assert_true(fx_is_mapped(content.data));
    return content;
}

static char byte_at(FxBytes content, size_t at) {
    return ((const volatile char *)content.data)[at];
}

static uint64_t resident_mib_of_files(void) {
    return (fx_system_number("/proc/self", "status", "RssFile:") +
            fx_system_number("/proc/self", "status", "RssShmem:")) >>
           10;
}

static void a_write_is_noticed_and_a_replacement_is_harmless(void **state) {
    (void)state;
    put(SIZE - 1, 'a');
    const FxBytes content = mapped();
    assert_int_equal(byte_at(content, SIZE), 0);
    assert_ok(fx_file_write(path, (FxBytes){"new", 3}, &error));
    assert_int_equal(byte_at(content, SIZE - 1), 'a');
    assert_ok(fx_mapping_check(content.data, &error));
    put(5, 'b');
    assert_fails(fx_mapping_check(content.data, &error), FX_BAD_INPUT, "was changed while");
    assert_ok(fx_mapping_check(&error, &error));
}

static volatile sig_atomic_t signals_passed_on;

static void count_signal(int number) {
    signals_passed_on += number == SIGBUS;
}

static void a_cut_reads_as_zeros_and_other_signals_reach_the_host(void **state) {
    (void)state;
    signal(SIGBUS, count_signal);
    put(SIZE - 1, 'a');
    const FxBytes content = mapped();
    assert_int_equal(ftruncate(file, 10), 0);
    assert_int_equal(byte_at(content, SIZE - 1), 0);
    /* Even if it is then put back as it was. */
    put(SIZE - 1, 'a');
    mapped();
    assert_fails(fx_mapping_check(content.data, &error), FX_BAD_INPUT, path);
    assert_int_equal(signals_passed_on, 0);
    raise(SIGBUS);
    assert_int_equal(signals_passed_on, 1);
    fx_arena_free(&arena);
    assert_true(signal(SIGBUS, SIG_DFL) == count_signal);
}

static void a_spool_gives_back_what_it_took(void **state) {
    (void)state;
    const size_t counts[] = {0, 1000, 3000001};
    for (size_t i = 0; i < FX_COUNT_OF(counts); i++) {
        uint32_t *words = FX_NEW(&arena, uint32_t, counts[i]);
        FxSpool *spool = fx_spool_new(&arena);
        for (uint32_t n = 0; n < counts[i]; n++)
            words[n] = n * 2654435761U;
        for (size_t at = 0, length = 1; at < counts[i]; at += length, length *= 3) {
            length = length < counts[i] - at ? length : counts[i] - at;
            fx_spool_add(spool, words + at, length * sizeof *words);
        }
        FxBytes bytes;
        assert_ok(fx_spool_finish(spool, &bytes, &error));
        assert_int_equal(bytes.size, counts[i] * sizeof *words);
        assert_int_equal(fx_is_mapped(bytes.data), i == 2);
        assert_true(fx_hash_equal(fx_mapping_hash(bytes), fx_hash(words, bytes.size)));
        assert_int_equal(memcmp(bytes.data, words, bytes.size), 0);
    }
}

static void a_huge_file_is_known_by_its_size_and_samples(void **state) {
    (void)state;
    const uint64_t size = UINT64_C(500) << 30;
    const uint64_t changes[] = {size - 2, size - 1, size - 3, 0};
    FxHash before = {0};
    for (size_t i = 0; i < FX_COUNT_OF(changes); i++) {
        put(changes[i], i == 1 ? 0 : 'a');
        const FxHash after = fx_file_fingerprint(path);
        assert_false(fx_hash_equal(before, after));
        assert_true(fx_hash_equal(after, fx_file_fingerprint(path)));
        before = after;
    }
}

/* Leaves a hole for each block of zeros. */
static FxStatus write_sparsely(void *context, FxBytes bytes, FxError *ignored) {
    (void)ignored;
    off_t *size = context;
    const char *data = bytes.data;
    if (bytes.size < MIB || data[0] || memcmp(data, data + 1, bytes.size - 1) != 0)
        assert_int_equal(pwrite(file, data, bytes.size, *size), bytes.size);
    *size += (off_t)bytes.size;
    return FX_OK;
}

/* The sample, with two more assets: some zeros, and then the word "last". */
static void write_pack(size_t zero_count) {
    void *zeros = mmap(NULL, zero_count, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(zeros != MAP_FAILED);
    FxPlan plan = sample_program(&arena).plan;
    plan.prelude = (FxBytes){"prelude", 7};
    FX_PUSH(&arena, plan.assets, (FxBytes){zeros, zero_count});
    FX_PUSH(&arena, plan.assets, (FxBytes){"last", 4});
    FX_PUSH(&arena, plan.asset_names, "zeros");
    FX_PUSH(&arena, plan.asset_names, "last");
    assert_ok(fx_pack_stream(&arena, &plan, write_sparsely, &(off_t){0}, &error));
    munmap(zeros, zero_count);
}

static void a_pack_passes_4_gib_and_opens_in_little_memory(void **state) {
    (void)state;
    const size_t size = (size_t)4100 * MIB;
    write_pack(size);
    const uint64_t before = resident_mib_of_files();
    FxPack *pack;
    assert_ok(fx_pack_open(path, &pack, &error));
    assert_in_range(resident_mib_of_files(), 0, before + 32);
    const uint32_t count = fx_pack_info(pack).asset_count;
    assert_int_equal(fx_pack_asset(pack, count - 2).size, size);
    assert_memory_equal(fx_pack_asset(pack, count - 1).data, "last", 4);
    fx_pack_close(pack);
}

static void only_the_bulk_of_a_pack_can_change(void **state) {
    (void)state;
    write_pack(SIZE);
    const FxBytes content = mapped();
    FxPlan plan;
    assert_ok(fx_pack_read(&arena, content, path, &plan, &error));
    assert_ok(fx_pack_check_assets(&plan, &error));
    assert_int_equal(ftruncate(file, 0), 0);
    assert_memory_equal(plan.prelude.data, "prelude", 7);
    const FxPlan sample = sample_program(&arena).plan;
    assert_memory_equal(plan.values.items, sample.values.items,
                        sample.values.count * sizeof(FxScalar));
    assert_memory_equal(plan.setup.items, sample.setup.items,
                        sample.setup.count * sizeof *sample.setup.items);
    assert_fails(fx_pack_check_assets(&plan, &error), FX_BAD_INPUT, "was changed while");
    assert_fails(fx_pack_write(&arena, &plan, &(FxBytes){0}, &error), FX_BAD_INPUT, path);
    assert_fails(fx_pack_read(&arena, content, path, &plan, &error), FX_BAD_INPUT, "was changed");
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, make_file, remove_file)
    const struct CMUnitTest tests[] = {
        TEST(a_write_is_noticed_and_a_replacement_is_harmless),
        TEST(a_cut_reads_as_zeros_and_other_signals_reach_the_host),
        TEST(a_spool_gives_back_what_it_took),
        TEST(a_huge_file_is_known_by_its_size_and_samples),
        TEST(a_pack_passes_4_gib_and_opens_in_little_memory),
        TEST(only_the_bulk_of_a_pack_can_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
