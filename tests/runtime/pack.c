/* Packs: what is written is read back, and nothing else gets past the reader and the player.
 * Files are taken apart and put together here from docs/pack.md, not by the code under test. */
#include "format/pack.h"
#include "tests/common/random.h"
#include "tests/runtime/sample.h"
#include "tests/runtime/strict.h"

#include <stdlib.h>
#include <xxhash.h>

enum {
    HEADER_SIZE = 32,
    CHUNK_HEAD = 16,
};

typedef struct {
    char tag[5];
    uint32_t flags;
    FxText content;
} Chunk;

typedef struct {
    uint32_t version;
    FX_LIST(Chunk) chunks;
} Parts;

static FxArena arena;
static FxError error;

static int free_arena(void **state) {
    (void)state;
    fx_arena_free(&arena);
    return 0;
}

static FxBytes bytes_of(const char *text) {
    return (FxBytes){text, strlen(text)};
}

/* The sample, with something in every field that it leaves empty. */
static FxPlan full_plan(void) {
    static const uint32_t operands[2] = {1, 2};
    static const uint32_t answers[4] = {2, 3, 0, 0};
    FxPlan plan = sample_program(&arena).plan;
    plan.prelude = bytes_of("prelude");
    plan.kernels.items[K_STEP].spirv = bytes_of("word");
    plan.kernels.items[K_STEP].source = bytes_of("source");
    plan.kernels.items[K_STEP].native[FX_TARGET_ARM64] = (FxBytes){"a\0m", 3};
    plan.kernels.items[K_DRAW].native[FX_TARGET_SCALAR] = bytes_of("scalar");
    plan.self_test =
        (FxSelfTest){K_TALLY, 2, {operands, sizeof operands}, .answers = {answers, sizeof answers}};
    FX_PUSH(&arena, plan.self_test.names, "next");
    FX_PUSH(&arena, plan.self_test.names, "stop");
    sample_pass(&plan, "sort")->sort.ties = (FxColumn){B_KEYS, 0};
    sample_pass(&plan, "sort")->sort.tie_bits = 5;
    return plan;
}

static FxBytes pack_of(const FxPlan *plan) {
    FxBytes bytes;
    assert_ok(fx_pack_write(&arena, plan, &bytes, &error));
    return bytes;
}

static FxBytes full_pack(void) {
    const FxPlan plan = full_plan();
    return pack_of(&plan);
}

static uint64_t number_at(const char *bytes, size_t size) {
    uint64_t number = 0;
    while (size--)
        number = number << 8 | (uint8_t)bytes[size];
    return number;
}

static void put_number(FxText *text, uint64_t number, size_t size) {
    for (size_t i = 0; i < size; i++)
        fx_text_append(text, &(uint8_t){(uint8_t)(number >> 8 * i)}, 1);
}

static Parts split(FxBytes pack) {
    const char *bytes = pack.data;
    Parts parts = {.version = (uint32_t)number_at(bytes + 8, 4)};
    for (size_t at = HEADER_SIZE; at < pack.size;) {
        Chunk chunk = {.flags = (uint32_t)number_at(bytes + at + 4, 4), .content = fx_text(&arena)};
        memcpy(chunk.tag, bytes + at, 4);
        fx_text_append(&chunk.content, bytes + at + CHUNK_HEAD, number_at(bytes + at + 8, 8));
        at += CHUNK_HEAD + (chunk.content.size + 7) / 8 * 8 + 8;
        FX_PUSH(&arena, parts.chunks, chunk);
    }
    return parts;
}

static void seal(FxText *text, size_t from) {
    put_number(text, XXH3_128bits(text->data + from, text->size - from).low64, 8);
}

static FxBytes join(const Parts *parts) {
    FxText body = fx_text(&arena);
    for (uint32_t i = 0; i < parts->chunks.count; i++) {
        const Chunk *chunk = &parts->chunks.items[i];
        const size_t start = body.size;
        fx_text_append(&body, chunk->tag, 4);
        put_number(&body, chunk->flags, 4);
        put_number(&body, chunk->content.size, 8);
        fx_text_append(&body, chunk->content.data, chunk->content.size);
        put_number(&body, 0, (8 - body.size % 8) % 8);
        seal(&body, start);
    }
    FxText file = fx_text(&arena);
    fx_text_append(&file, "\211FXP\r\n\032\n", 8);
    put_number(&file, parts->version, 4);
    put_number(&file, parts->chunks.count, 4);
    put_number(&file, HEADER_SIZE + body.size, 8);
    seal(&file, 0);
    fx_text_append(&file, body.data, body.size);
    return (FxBytes){fx_arena_copy(&arena, file.data, file.size, 1), file.size};
}

static void add_chunk(Parts *parts, const char *tag, uint32_t flags, FxBytes content) {
    Chunk chunk = {.flags = flags, .content = fx_text(&arena)};
    memcpy(chunk.tag, tag, 4);
    fx_text_append(&chunk.content, content.data, content.size);
    FX_PUSH(&arena, parts->chunks, chunk);
}

static FxText *content_of(const Parts *parts, const char *tag) {
    for (uint32_t i = 0; i < parts->chunks.count; i++)
        if (strcmp(parts->chunks.items[i].tag, tag) == 0)
            return &parts->chunks.items[i].content;
    abort();
}

static void splice(FxText *text, size_t at, size_t length, const char *with) {
    FxText next = fx_text(&arena);
    fx_text_append(&next, text->data, at);
    fx_text_append(&next, with, strlen(with));
    fx_text_append(&next, text->data + at + length, text->size - at - length);
    *text = next;
}

static FxStatus read_pack(FxBytes bytes, FxPlan *plan) {
    return fx_pack_read(&arena, bytes, "a.pack", plan, &error);
}

static FxStatus read_edited(const char *old, const char *with, FxPlan *plan) {
    const Parts parts = split(full_pack());
    FxText *manifest = content_of(&parts, "MANI");
    const char *found = strstr(manifest->data, old);
    if (!found)
        fail_msg("no %s in %s", old, manifest->data);
    splice(manifest, (size_t)(found - manifest->data), strlen(old), with);
    return read_pack(join(&parts), plan);
}

static void assert_same_bytes(FxBytes a, FxBytes b) {
    assert_int_equal(a.size, b.size);
    if (a.size)
        assert_memory_equal(a.data, b.data, a.size);
}

static void reads_back_what_was_written(void **state) {
    (void)state;
    const FxPlan plan = full_plan();
    FxPlan read;
    assert_ok(read_pack(pack_of(&plan), &read));
    assert_same_bytes(pack_of(&read), pack_of(&plan));
    assert_memory_equal(read.hashes, plan.hashes, sizeof plan.hashes);
    assert_memory_equal(read.values.items, plan.values.items, R_VALUE_COUNT * sizeof(FxScalar));
    for (uint32_t i = 0; i < plan.params.count; i++) {
        const FxParam *a = &read.params.items[i];
        const FxParam *b = &plan.params.items[i];
        assert_string_equal(a->type, b->type);
        assert_string_equal(a->doc ? a->doc : "null", b->doc ? b->doc : "null");
        assert_string_equal(a->text ? a->text : "null", b->text ? b->text : "null");
        assert_true(a->is_const == b->is_const && a->has_range == b->has_range);
        assert_true(fx_float(a->low).raw == fx_float(b->low).raw && a->high == b->high);
    }
    for (uint32_t i = 0; i < plan.kernels.count; i++) {
        assert_true(fx_hash_equal(read.kernels.items[i].hash, plan.kernels.items[i].hash));
        assert_same_bytes(read.kernels.items[i].spirv, plan.kernels.items[i].spirv);
        assert_same_bytes(read.kernels.items[i].source, plan.kernels.items[i].source);
        for (uint32_t j = 0; j < FX_TARGET_COUNT; j++)
            assert_same_bytes(read.kernels.items[i].native[j], plan.kernels.items[i].native[j]);
    }
    assert_same_bytes(read.prelude, plan.prelude);
    assert_same_bytes(read.self_test.answers, plan.self_test.answers);
    assert_string_equal(read.asset_names.items[0], "keys.bin");
    assert_memory_equal(&sample_pass(&read, "sort")->sort, &sample_pass(&plan, "sort")->sort,
                        sizeof sample_pass(&plan, "sort")->sort);
}

static void follows_the_documented_layout(void **state) {
    (void)state;
    const FxBytes pack = full_pack();
    const Parts parts = split(pack);
    assert_same_bytes(join(&parts), pack);
    static const char *const tags[] = {"MANI", "VALS", "CODE", "ASET",
                                       "TEST", "SPRV", "CSRC", "NATV"};
    assert_int_equal(parts.chunks.count, FX_COUNT_OF(tags));
    for (size_t i = 0; i < FX_COUNT_OF(tags); i++)
        assert_string_equal(parts.chunks.items[i].tag, tags[i]);
}

/* This text is version 1 as released. It must stay readable, and so must never be edited. */
static void reads_a_first_version_manifest(void **state) {
    (void)state;
    Parts parts = {.version = 1};
    add_chunk(&parts, "VALS", 1, (FxBytes){"\0\0\0\0\0\0\xf8\x3f", 8});
    add_chunk(&parts, "CODE", 1, (FxBytes){"\2\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0", 20});
    add_chunk(&parts, "MANI", 1,
              bytes_of("{\"register_count\": 2, \"values\": [0, 8], \"routines\": [{\"code\": "
                       "[0, 20]}], \"outputs\": [{\"name\": \"square\", \"routine\": 0, "
                       "\"fields\": [{\"notation\": \"float\", \"source\": 1}]}]}"));
    FxPlan plan;
    FxPlayer *player;
    assert_ok(read_pack(join(&parts), &plan));
    assert_ok(fx_player_new(&plan, &player, &error));
    const FxOutput *square = fx_plan_output(&plan, "square");
    assert_ok(fx_player_run(player, square, 0, NULL, &error));
    assert_true(fx_player_value(player, square->fields.items).real == 2.25);
    fx_player_free(player);
}

static void refuses_a_picture_that_names_what_is_not_there(void **state) {
    (void)state;
    static const char *const edits[][3] = {
        {"\"fields\":[\"value\"]", "\"fields\":[\"value\",\"other\"]", "plane 0 is not columns"},
        {"\"fields\":[\"value\"]", "\"fields\":[]", "plane 0 is not columns"},
        {"\"planes\":", "\"margin\":{\"output\":\"other\"},\"planes\":", "the margin names"},
        {"\"planes\":",
         "\"margin\":{\"output\":\"image\",\"fields\":[\"value\",\"value\"]},\"planes\":",
         "the margin names"},
        {"\"planes\":", "\"prepasses\":[{\"name\":\"blur\"}],\"planes\":", "prepass 0 names"},
    };
    FxPlan plan;
    for (size_t i = 0; i < FX_COUNT_OF(edits); i++)
        assert_fails(read_edited(edits[i][0], edits[i][1], &plan), FX_BAD_INPUT, edits[i][2]);
}

static void reads_bytes_at_any_address(void **state) {
    (void)state;
    const FxBytes pack = full_pack();
    char *odd = FX_NEW(&arena, char, pack.size + 1) + 1;
    FxPlan plan;
    assert_ok(read_pack((FxBytes){memcpy(odd, pack.data, pack.size), pack.size}, &plan));
    assert_int_equal((uintptr_t)plan.values.items % sizeof(FxScalar), 0);
    assert_same_bytes(pack_of(&plan), pack);
}

static void refuses_every_truncation(void **state) {
    (void)state;
    const FxBytes pack = full_pack();
    FxPlan plan;
    for (size_t size = 1; size < pack.size; size++) {
        void *cut = memcpy(malloc(size), pack.data, size);
        assert_fails(read_pack((FxBytes){cut, size}, &plan), FX_BAD_INPUT, "a.pack is truncated");
        free(cut);
    }
    assert_fails(read_pack((FxBytes){0}, &plan), FX_BAD_INPUT, "a.pack is not a pack");
    assert_fails(read_pack(bytes_of("main = 1\n"), &plan), FX_BAD_INPUT, "a.pack is not a pack");
    assert_fails(read_pack((FxBytes){pack.data, pack.size + 1}, &plan), FX_BAD_INPUT, "corrupt");
}

static void refuses_a_flipped_bit_in_any_byte(void **state) {
    (void)state;
    const FxBytes pack = full_pack();
    uint8_t *bytes = fx_arena_copy(&arena, pack.data, pack.size, 1);
    FxPlan plan;
    for (size_t bit = 0; bit < pack.size * 8; bit += bit / 8 < HEADER_SIZE + CHUNK_HEAD ? 1 : 7) {
        bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        assert_fails(read_pack((FxBytes){bytes, pack.size}, &plan), FX_BAD_INPUT,
                     bit < 64 ? "a.pack is not a pack" : "a.pack is corrupt");
        bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
    }
}

static void tells_newer_from_damaged(void **state) {
    (void)state;
    FxPlan plan;
    Parts parts = split(full_pack());
    add_chunk(&parts, "XTRA", 0, bytes_of("optional"));
    assert_ok(read_pack(join(&parts), &plan));
    assert_same_bytes(pack_of(&plan), full_pack());
    parts.chunks.items[parts.chunks.count - 1].flags = 1;
    assert_fails(read_pack(join(&parts), &plan), FX_BAD_INPUT, "newer fxc: it needs chunk XTRA");
    memcpy(parts.chunks.items[parts.chunks.count - 1].tag, "VALS", 4);
    assert_fails(read_pack(join(&parts), &plan), FX_BAD_INPUT, "corrupt: it has chunk VALS twice");
    parts.version = FX_PACK_VERSION + 1;
    assert_true(fx_pack_recognise(join(&parts)));
    assert_fails(read_pack(join(&parts), &plan), FX_BAD_INPUT,
                 fx_format(&arena, "newer fxc: it is pack version %u", parts.version));
    assert_fails(read_pack(join(&(Parts){.version = 1}), &plan), FX_BAD_INPUT, "no manifest");
}

static void passes_over_unknown_keys_and_builds(void **state) {
    (void)state;
    FxPlan plan;
    assert_ok(read_edited("\"params\":[{", "\"Params\":1,\"params\":[{\"unit\":[{}],", &plan));
    assert_same_bytes(pack_of(&plan), full_pack());
    assert_ok(read_edited("\"arm64\"", "\"riscv64\"", &plan));
    assert_int_equal(plan.kernels.items[K_STEP].native[FX_TARGET_ARM64].size, 0);
}

static void names_what_is_wrong_in_a_manifest(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"\"stop\"]}}", "\"stop\"]}} junk", "not a JSON object"},
        {"\"word\":195948557", "\"word\":4294967296", "\"word\" in the manifest is not a whole"},
        {"\"word\":195948557", "\"word\":1.5", "\"word\" in the manifest is not a whole"},
        {"\"word\":195948557", "\"word\":-1", "\"word\" in the manifest is not a whole"},
        {"\"kind\":\"scan\"", "\"kind\":\"fft\"", "\"kind\" in the manifest"},
        {"\"spirv\":[0,4]", "\"spirv\":[0,8]", "\"spirv\" in the manifest is not a range"},
        {"\"spirv\":[0,4]", "\"spirv\":[2,2]", "\"spirv\" in the manifest is not a range"},
        {"\"setup\":[0,140]", "\"setup\":[0,139]", "whole rows"},
        {"\"registers\":[", "\"registers\":[0,", "\"registers\" in the manifest"},
        {"\"topology\":\"0", "\"topology\":\"g", "not a hash"},
        {"\"is_const\":true", "\"is_const\":1", "not true or false"},
        {"\"advance\":2", "\"advance\":3", "simulation 0 seeks one that does not come before"},
        {"\"front\":2", "\"front\":0", "buffer 0 is listed as state twice"},
        {"\"buffers\":[0,4,1]", "\"buffers\":[1,4,1]", "pass 1 of routine 2 uses the same"},
        {"\"buffers\":[0,4,1]", "\"buffers\":[0,4,8]", "changes an asset"},
        {"\"buffers\":[0,4,1]", "\"buffers\":[0,4,99]", "a column that does not exist"},
        {"\"buffers\":[6,7]", "\"buffers\":[6,4]", "a column that does not exist"},
        {"\"length\":3,\"limit\"", "\"length\":4,\"limit\"", "repeats past the end"},
        {"\"tie_bits\":5", "\"tie_bits\":33", "more than 32 bits"},
        {"\"names\":[\"next\",", "\"names\":[", "the self-test has tables"},
    };
    FxPlan plan;
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        assert_fails(read_edited(cases[i][0], cases[i][1], &plan), FX_BAD_INPUT, cases[i][2]);
        assert_non_null(strstr(error.message, "a.pack is corrupt: "));
    }
}

/* Mostly indices that exist, since those get furthest. */
static uint32_t odd_number(uint64_t *seed) {
    static const uint32_t edges[] = {0,   255, 256,   257,       258,      259,
                                     260, 261, 65536, INT32_MAX, 1U << 31, FX_NONE};
    const uint32_t kind = random_below(seed, 4);
    return kind ? random_below(seed, kind * 12) : edges[random_below(seed, FX_COUNT_OF(edges))];
}

static void mutate(const Parts *parts, uint64_t *seed) {
    static const char *const values[] = {"null", "[]", "{}", "\"\"", "true", "-1", "1e99", "[0,8]"};
    const uint32_t kind = random_below(seed, 8);
    if (kind < 3) {
        FxText *table = content_of(parts, kind ? "CODE" : "VALS");
        const uint32_t word = odd_number(seed);
        memcpy(table->data + random_below(seed, table->size / 4) * sizeof word, &word, sizeof word);
        return;
    }
    FxText *manifest = content_of(parts, "MANI");
    size_t at = random_below(seed, manifest->size);
    if (kind == 3) {
        /* A key that is no longer known leaves its field at the default. */
        manifest->data[at] = (char)(' ' + random_below(seed, 95));
        return;
    }
    at += strcspn(manifest->data + at, "0123456789");
    splice(manifest, at, strspn(manifest->data + at, "0123456789"),
           random_below(seed, 8) ? fx_format(&arena, "%u", odd_number(seed))
                                 : values[random_below(seed, FX_COUNT_OF(values))]);
}

static bool is_short_seek(void *context, uint32_t step, uint32_t goal) {
    (void)context;
    (void)goal;
    return step < 20;
}

/* Uses a plan as a tool would, and says whether every output could be had. */
static bool play(const FxPlan *plan) {
    StrictDevice device;
    FxPlayer *player = strict_player(plan, &device);
    fx_player_on_progress(player, is_short_seek, NULL);
    FxFilm film;
    bool is_whole = fx_player_film(player, &film, &error) == FX_OK;
    if (is_whole && film.width * film.height < 1000) {
        uint32_t *pixels = FX_NEW(&arena, uint32_t, film.width * film.height);
        is_whole = fx_player_render(player, 0.1, pixels, NULL, &error) == FX_OK;
    }
    for (uint32_t i = 0; i < plan->outputs.count; i++) {
        const FxOutput *output = &plan->outputs.items[i];
        FxHash hash;
        uint32_t extent[3];
        if (fx_player_run(player, output, 0.35, &hash, &error) != FX_OK) {
            is_whole = false;
            continue;
        }
        fx_player_extent(player, output, extent);
        for (uint32_t j = 0; j < output->fields.count; j++) {
            fx_player_value(player, &output->fields.items[j]);
            uint32_t *words = FX_NEW(&arena, uint32_t, extent[0] * extent[1] * extent[2]);
            fx_player_read(player, &output->fields.items[j], words, &error);
        }
    }
    fx_player_free(player);
    return is_whole;
}

static void survives_mutations_with_valid_checksums(void **state) {
    const char *rounds = getenv("FX_FUZZ_ROUNDS");
    const uint64_t count = rounds ? strtoull(rounds, NULL, 10) : 3000;
    uint32_t refused = 0;
    uint32_t stopped = 0;
    uint32_t played = 0;
    for (uint64_t round = 0; round < count; round++) {
        uint64_t seed = round;
        const Parts parts = split(full_pack());
        for (uint32_t left = 1 + random_below(&seed, 3); left; left--)
            mutate(&parts, &seed);
        FxPlan plan;
        const FxStatus status = read_pack(join(&parts), &plan);
        assert_true(status == FX_OK || status == FX_BAD_INPUT);
        ++*(status != FX_OK ? &refused : play(&plan) ? &played : &stopped);
        free_arena(state);
    }
    print_message("%u refused by the reader, %u by the player, %u played\n", refused, stopped,
                  played);
    assert_true(refused > count / 20 && stopped > count / 20 && played > count / 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_back_what_was_written),
        cmocka_unit_test(follows_the_documented_layout),
        cmocka_unit_test(reads_a_first_version_manifest),
        cmocka_unit_test(refuses_a_picture_that_names_what_is_not_there),
        cmocka_unit_test(reads_bytes_at_any_address),
        cmocka_unit_test(refuses_every_truncation),
        cmocka_unit_test(refuses_a_flipped_bit_in_any_byte),
        cmocka_unit_test(tells_newer_from_damaged),
        cmocka_unit_test(passes_over_unknown_keys_and_builds),
        cmocka_unit_test(names_what_is_wrong_in_a_manifest),
        cmocka_unit_test(survives_mutations_with_valid_checksums),
    };
    return cmocka_run_group_tests(tests, NULL, free_arena);
}
