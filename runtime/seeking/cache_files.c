/* A simulation's state on its way between the device and the files of the cache folder. */
#include "format/checkpoint.h"
#include "runtime/player_parts.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
    char text[PATH_MAX + sizeof(FxCacheName)];
} Path;

static Path path_of(const FxPlayer *player, FxCacheEntry entry) {
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s", player->seeking.folder.path,
             fx_cache_name(entry).text);
    return path;
}

static FxStatus open_entry(FxPlayer *player, FxArena *arena, FxCacheEntry entry,
                           FxCheckpointReader *reader, FxError *error) {
    FxBytes bytes;
    FX_TRY(fx_file_read(arena, path_of(player, entry).text, &bytes, error));
    FX_TRY(fx_checkpoint_open(bytes, reader, error));
    if (reader->head.step != entry.step || !fx_hash_equal(reader->head.key, entry.key))
        return FX_FAIL(error, FX_BAD_INPUT, "it is not the one that its name says");
    return FX_OK;
}

/* False, and reported, if it cannot be used. */
static bool is_valid(FxPlayer *player, FxArena *arena, FxCacheEntry entry,
                     FxCheckpointReader *reader) {
    FxError cause;
    if (open_entry(player, arena, entry, reader, &cause) == FX_OK)
        return true;
    fx_cache_reject(player, entry, cause.message);
    return false;
}

bool fx_cache_holds(FxPlayer *player, FxCacheEntry entry) {
    if (access(path_of(player, entry).text, F_OK) != 0)
        return false;
    FxArena arena = {0};
    FxCheckpointReader reader;
    const bool holds = is_valid(player, &arena, entry, &reader);
    fx_arena_free(&arena);
    return holds;
}

/* Damage is FX_BAD_INPUT. */
static FxStatus load_part(FxPlayer *player, uint32_t system, FxPart part,
                          FxCheckpointReader *reader, FxError *error) {
    for (uint32_t nth = 0;; nth++) {
        const FxDeviceColumn column = fx_system_column(player, system, part, nth);
        const uint32_t length = column.buffer ? column.buffer->length : 0;
        if (length != fx_checkpoint_next_length(reader))
            return FX_FAIL(error, FX_BAD_INPUT, "its columns are not the simulation's");
        if (!length)
            return FX_OK;
        FX_TRY(fx_resources_stage(player, length, error));
        FX_TRY(fx_checkpoint_read_column(reader, player->staging, error));
        FX_TRY(player->device->calls->write(player->device, column, player->staging, error));
    }
}

/* The device is not touched until every file has passed its checksums. */
static FxStatus restore(FxPlayer *player, FxArena *arena, uint32_t system, FxSeekOrigin origin,
                        bool *is_restored, FxError *error) {
    FxSimulation *simulation = &player->simulations[system];
    FxKeyChain *key_chain = &player->dry_run.key_chains[system];
    const FxPart last = origin.has_history ? FX_PART_HISTORY : FX_PART_STATE;
    FxCheckpointReader readers[FX_PART_COUNT];
    FxKeys keys;
    FX_TRY(fx_key_chain_keys(key_chain, origin.step, &keys, error));
    for (FxPart part = 0; part <= last; part++)
        if (!is_valid(player, arena, (FxCacheEntry){origin.step, part, keys.of[part]},
                      &readers[part]))
            return FX_OK;
    simulation->step = FX_NONE;
    for (FxPart part = 0; part <= last; part++) {
        const FxStatus status = load_part(player, system, part, &readers[part], error);
        if (status == FX_BAD_INPUT)
            fx_cache_reject(player, (FxCacheEntry){origin.step, part, keys.of[part]},
                            error->message);
        if (status != FX_OK)
            return status == FX_BAD_INPUT ? FX_OK : status;
    }
    player->seeking.totals.loaded += last + 1;
    simulation->step = origin.step;
    simulation->whole_at = fx_origin_whole_at(key_chain, origin);
    *is_restored = true;
    return fx_checkpoint_offer(player, system, error);
}

FxStatus fx_cache_restore(FxPlayer *player, uint32_t system, FxSeekOrigin origin, bool *is_restored,
                          FxError *error) {
    FxArena arena = {0};
    const FxStatus status = restore(player, &arena, system, origin, is_restored, error);
    fx_arena_free(&arena);
    return status;
}

static FxStatus write_part(FxPlayer *player, uint32_t system, FxCacheEntry entry,
                           FxCheckpointWriter *writer, FxError *error) {
    FxCheckpointHead head = {.step = entry.step, .key = entry.key};
    while (fx_system_column(player, system, entry.part, head.column_count).buffer)
        head.column_count++;
    FX_TRY(fx_checkpoint_write_head(writer, head, error));
    for (uint32_t nth = 0; nth < head.column_count; nth++) {
        const FxDeviceColumn column = fx_system_column(player, system, entry.part, nth);
        FX_TRY(fx_resources_stage(player, column.buffer->length, error));
        FX_TRY(player->device->calls->read(player->device, column, player->staging, error));
        FX_TRY(fx_checkpoint_write_column(writer, player->staging, column.buffer->length, error));
    }
    return fx_file_commit(&writer->file, error);
}

FxStatus fx_cache_store(FxPlayer *player, uint32_t system, FxCacheEntry entry, FxError *error) {
    const Path path = path_of(player, entry);
    FxCheckpointWriter writer;
    FX_TRY(fx_file_begin(&writer.file, path.text, error));
    const FxStatus status = write_part(player, system, entry, &writer, error);
    if (status != FX_OK) {
        fx_file_abandon(&writer.file);
        return status;
    }
    fx_cache_accept(&player->seeking.folder, entry);
    player->seeking.totals.written++;
    player->seeking.totals.written_bytes += writer.size;
    return FX_OK;
}
