/* The checkpoint file: what is written is read back, and no damage passes. */
#include "format/checkpoint.h"
#include "tests/common/random.h"
#include "tests/runtime/sample.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    LONG = 300,
    HEADER_BYTES = 40
};

static FxArena arena;
static FxError error;
static uint32_t columns[2][LONG];
static const uint32_t lengths[] = {LONG, 3};
static FxBytes file;

static int write_file(void **state) {
    (void)state;
    uint64_t seed = 0;
    for (uint32_t i = 0; i < LONG; i++) {
        columns[0][i] = 0x42000000 | random_below(&seed, 256);
        columns[1][i] = random_word(&seed);
    }
    char path[] = "/tmp/fx-checkpoint-XXXXXX";
    close(mkstemp(path));
    FxCheckpointWriter writer;
    assert_ok(fx_file_begin(&writer.file, path, &error));
    assert_ok(fx_checkpoint_write_head(&writer, (FxCheckpointHead){59, 2, {7, 9}}, &error));
    for (uint32_t i = 0; i < 2; i++)
        assert_ok(fx_checkpoint_write_column(&writer, columns[i], lengths[i], &error));
    assert_ok(fx_file_commit(&writer.file, &error));
    assert_ok(fx_file_read(&arena, path, &file, &error));
    unlink(path);
    assert_int_equal(writer.size, file.size);
    return 0;
}

static int free_arena(void **state) {
    (void)state;
    fx_arena_free(&arena);
    return 0;
}

static void reads_back_what_was_written(void **state) {
    (void)state;
    FxCheckpointReader reader;
    assert_ok(fx_checkpoint_open(file, &reader, &error));
    assert_true(reader.head.step == 59 && fx_hash_equal(reader.head.key, (FxHash){7, 9}));
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t words[LONG];
        assert_int_equal(fx_checkpoint_next_length(&reader), lengths[i]);
        assert_ok(fx_checkpoint_read_column(&reader, words, &error));
        assert_memory_equal(words, columns[i], lengths[i] * sizeof *words);
    }
    assert_int_equal(fx_checkpoint_next_length(&reader), 0);
    assert_in_range(file.size, LONG, 2 * LONG); /* one byte a word is noise */
}

/* With nothing after it, so that sanitizers see any stray read. */
static FxStatus open_copy(size_t size, size_t flipped_bit) {
    uint8_t *copy = malloc(size + !size);
    memcpy(copy, file.data, size);
    if (flipped_bit / 8 < size)
        copy[flipped_bit / 8] ^= (uint8_t)(1U << flipped_bit % 8);
    FxCheckpointReader reader;
    const FxStatus status = fx_checkpoint_open((FxBytes){copy, size}, &reader, &error);
    free(copy);
    return status;
}

static void refuses_any_cut_or_flipped_bit(void **state) {
    (void)state;
    for (size_t size = 0; size < file.size; size++)
        assert_fails(open_copy(size, SIZE_MAX), FX_BAD_INPUT, "cut short");
    for (size_t bit = 0; bit < 8 * file.size; bit++)
        assert_int_equal(open_copy(file.size, bit), FX_BAD_INPUT);
    assert_fails(open_copy(file.size + 1, SIZE_MAX), FX_BAD_INPUT, "past its last column");
}

static void names_another_version(void **state) {
    (void)state;
    uint8_t *copy = fx_arena_copy(&arena, file.data, file.size, 1);
    copy[8] = 2;
    const uint64_t checksum = fx_hash_chain((FxHash){0}, copy, HEADER_BYTES).low;
    memcpy(copy + HEADER_BYTES, &checksum, sizeof checksum);
    FxCheckpointReader reader;
    assert_fails(fx_checkpoint_open((FxBytes){copy, file.size}, &reader, &error), FX_BAD_INPUT,
                 "of version 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_back_what_was_written),
        cmocka_unit_test(refuses_any_cut_or_flipped_bit),
        cmocka_unit_test(names_another_version),
    };
    return cmocka_run_group_tests(tests, write_file, free_arena);
}
