/* A pack: read as it is, and again with its sizes and checksums made right, and then played on a
 * device that checks every argument and runs no code. */
#include "format/pack.h"
#include "api/particles.h"
#include "api/picture.h"
#include "api/sound.h"
#include "api/tree.h"
#include "format/manifest.h"
#include "tests/fuzz/targets.h"
#include "tests/runtime/strict.h"

#include <string.h>

enum {
    HEADER_SIZE = 32,
    CHUNK_HEAD = 16,
    MOST_WORDS = 1 << 18, /* the memory limit of a strict player */
};

static void seal(FxText *pack, size_t from) {
    const uint64_t sum = fx_hash(pack->data + from, pack->size - from).low;
    fx_text_append(pack, &sum, sizeof sum);
}

/* A chunk runs from its tag to the next, so that bytes can be added and taken away. Inputs leave
 * out the bulk that the reader does not look into, and get zeros for it. */
static FxBytes resealed(FxArena *arena, FxBytes input) {
    static const char tags[][9] = {"MANI\1", "VALS\1", "CODE\1", "ASET\1",
                                   "TEST\1", "SPRV\1", "CSRC\1"};
    static const char zeros[1 << 18];
    const char *const end = (const char *)input.data + input.size;
    FxText body = fx_text(arena);
    for (size_t i = 0; i < FX_COUNT_OF(tags); i++) {
        const char *start = memmem(input.data, input.size, tags[i], 8);
        FxBytes content = {zeros, sizeof zeros};
        if (start && end - start >= CHUNK_HEAD) {
            content = (FxBytes){start + CHUNK_HEAD, (size_t)(end - start - CHUNK_HEAD)};
            for (size_t j = 0; j < FX_COUNT_OF(tags); j++) {
                const char *next = memmem(content.data, content.size, tags[j], 8);
                content.size = next ? (size_t)(next - start - CHUNK_HEAD) : content.size;
            }
            if (i == 0) /* JSON ends at its last brace */
                while (content.size && start[CHUNK_HEAD + content.size - 1] != '}')
                    content.size--;
        }
        const size_t from = body.size;
        fx_text_append(&body, tags[i], 8);
        fx_text_append(&body, &(uint64_t){content.size}, sizeof(uint64_t));
        fx_text_append(&body, content.data, content.size);
        const FxBytes padding = fx_pack_padding(body.size);
        fx_text_append(&body, padding.data, padding.size);
        seal(&body, from);
    }
    FxText pack = fx_text(arena);
    fx_text_append(&pack, "\211FXP\r\n\032\n", 8);
    fx_text_append(&pack, (uint32_t[]){FX_PACK_VERSION, FX_COUNT_OF(tags)}, 8);
    fx_text_append(&pack, &(uint64_t){HEADER_SIZE + body.size}, sizeof(uint64_t));
    seal(&pack, 0);
    fx_text_append(&pack, body.data, body.size);
    return (FxBytes){pack.data, pack.size};
}

static bool is_early(void *context, uint32_t step, uint32_t goal) {
    (void)context;
    (void)goal;
    return step < 4;
}

/* The calls that give a meaning to outputs, by their names. */
static void play_as_film(FxArena *arena, FxPlayer *player) {
    FxError error;
    FxFilm film;
    FxSound sound;
    FxTree *tree;
    if (fx_player_film(player, &film, &error) != FX_OK)
        return;
    if (fx_player_sound(player, &sound, &error) == FX_OK && sound.rate)
        fx_sound_read(&sound, -4, 32, FX_NEW(arena, float, 64));
    if (fx_tree_new(player, (FxTreeRoom){0}, &tree, &error) == FX_OK)
        fx_tree_free(tree);
    fx_player_particles(player, "swarm", 0, FX_NEW(arena, FxParticle, 4), 4, &(uint32_t){0},
                        &error);
    const FxRectangle area = {0, 1, 3, 2};
    const FxMoment moment = {.film = &film};
    FxImage image = {FX_PIXELS_RGBA8, .color.pixels = FX_NEW(arena, uint32_t, 6)};
    fx_player_draw(player, moment, &area, &image, NULL, &error);
    image.normal.pixels = FX_NEW(arena, float, 18);
    fx_player_fragment_rows(player, moment, &image, 4096, &(uint32_t){0}, &error);
    fx_player_draw(player, moment, &area, &image, NULL, &error);
}

static void play(FxArena *arena, const FxPlan *plan) {
    StrictDevice device;
    FxError error;
    FxPlayer *player = strict_player(plan, &device);
    fx_player_on_progress(player, is_early, NULL);
    uint32_t *words = FX_NEW(arena, uint32_t, MOST_WORDS);
    for (uint32_t i = 0; i < plan->outputs.count; i++) {
        const FxOutput *output = &plan->outputs.items[i];
        uint32_t extent[3];
        if (fx_player_run(player, output, 0.03, &(FxHash){0}, &error) != FX_OK)
            continue;
        fx_player_extent(player, output, extent);
        if (output->is_array && extent[0] * extent[1] * extent[2] > MOST_WORDS)
            fuzz_expect_refusal(FX_MACHINE, "an output is larger than the player's memory");
        for (uint32_t j = 0; j < output->fields.count; j++) {
            fx_player_value(player, &output->fields.items[j]);
            fx_player_read(player, &output->fields.items[j], words, &error);
        }
    }
    play_as_film(arena, player);
    fx_player_free(player);
}

FxStatus fuzz_pack(FxArena *arena, FxBytes input, FxError *error) {
    FxPlan plan;
    fuzz_expect_refusal(fx_pack_read(arena, input, "input", &plan, error), error->message);
    FX_TRY(fuzz_expect_refusal(fx_pack_read(arena, resealed(arena, input), "input", &plan, error),
                               error->message));
    play(arena, &plan);
    return FX_OK;
}
