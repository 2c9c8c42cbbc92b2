/* The cache folder, as a list of the checkpoints in it.
 *
 * A file's name holds its key, so all who write one write the same, and it takes that name only
 * once it is whole. So processes need no locks, and nothing is ever removed. */
#include "runtime/player_parts.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    /* The keys of a later step take too long to work out just to report on it. */
    LAST_AUDITED_STEP = 1 << 20
};

static const char *const extensions[FX_PART_COUNT] = {"state", "history"};

FxCacheName fx_cache_name(FxCacheEntry entry) {
    FxCacheName name;
    snprintf(name.text, sizeof name.text, "%010" PRIu32 "-%s.%s", entry.step,
             fx_hash_text(entry.key).text, extensions[entry.part]);
    return name;
}

static uint64_t number_in(const char *name, size_t from, size_t digits, int base) {
    char text[17] = "";
    memcpy(text, name + from, digits);
    return strtoull(text, NULL, base);
}

/* False for any name that fx_cache_name does not give. */
static bool parse_name(const char *name, FxCacheEntry *entry) {
    if (strlen(name) < 44)
        return false;
    entry->step = (uint32_t)number_in(name, 0, 10, 10);
    entry->key = (FxHash){number_in(name, 11, 16, 16), number_in(name, 27, 16, 16)};
    entry->part = strcmp(name + 44, extensions[FX_PART_STATE]) ? FX_PART_HISTORY : FX_PART_STATE;
    return entry->step <= INT32_MAX && strcmp(name, fx_cache_name(*entry).text) == 0;
}

static int compare_entries(const void *first, const void *second) {
    const FxCacheEntry *a = first;
    const FxCacheEntry *b = second;
    if (a->step != b->step)
        return a->step < b->step ? -1 : 1;
    return a->part != b->part ? (int)a->part - (int)b->part
                              : memcmp(&a->key, &b->key, sizeof a->key);
}

bool fx_cache_lists(const FxCacheFolder *folder, FxCacheEntry entry) {
    return folder->entries.count && bsearch(&entry, folder->entries.items, folder->entries.count,
                                            sizeof entry, compare_entries);
}

/* Null unless it has been found damaged. */
static FxCacheEntry *among_damaged(const FxCacheFolder *folder, FxCacheEntry entry) {
    for (uint32_t i = 0; i < folder->damaged.count; i++)
        if (compare_entries(&folder->damaged.items[i], &entry) == 0)
            return &folder->damaged.items[i];
    return NULL;
}

static void notify(const FxCacheFolder *folder, const FxError *notice) {
    if (folder->notice)
        folder->notice(folder->context, notice->message);
}

void fx_cache_reject(FxPlayer *player, FxCacheEntry entry, const char *cause) {
    FxCacheFolder *folder = &player->seeking.folder;
    if (among_damaged(folder, entry))
        return;
    FxError notice;
    fx_error_set(&notice, "ignoring the damaged checkpoint %s/%s: %s", folder->path,
                 fx_cache_name(entry).text, cause);
    notify(folder, &notice);
    player->seeking.totals.damaged++;
    if (FX_RESERVE(folder->damaged))
        folder->damaged.items[folder->damaged.count++] = entry;
    else
        folder->entries.count = 0;
}

void fx_cache_accept(FxCacheFolder *folder, FxCacheEntry entry) {
    FxCacheEntry *damaged = among_damaged(folder, entry);
    if (damaged)
        *damaged = folder->damaged.items[--folder->damaged.count];
    folder->listed_at = -1;
}

static void list_entries(FxCacheFolder *folder) {
    struct stat status;
    const bool exists = stat(folder->path, &status) == 0;
    const int64_t changed_at =
        exists ? (int64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec : 0;
    if (changed_at == folder->listed_at)
        return;
    folder->listed_at = changed_at;
    folder->entries.count = 0;
    DIR *directory = opendir(folder->path);
    if (!directory) {
        FxError notice;
        fx_error_set(&notice, "going on without the cache %s: %s", folder->path, strerror(errno));
        notify(folder, &notice);
        return;
    }
    for (const struct dirent *file; (file = readdir(directory)) && FX_RESERVE(folder->entries);)
        folder->entries.count +=
            parse_name(file->d_name, &folder->entries.items[folder->entries.count]);
    closedir(directory);
    if (folder->entries.count)
        qsort(folder->entries.items, folder->entries.count, sizeof(FxCacheEntry), compare_entries);
}

/* Whether the folder lists a part of a step as it would be now. If so, `entry` gets its key. */
static bool lists_current(const FxCacheFolder *folder, FxKeyChain *key_chain, FxCacheEntry *entry) {
    FxKeys keys;
    FxError ignored;
    if ((entry->step + 1) % key_chain->interval ||
        fx_key_chain_keys(key_chain, entry->step, &keys, &ignored) != FX_OK)
        return false;
    entry->key = keys.of[entry->part];
    return fx_cache_lists(folder, *entry);
}

static bool offers(const FxCacheFolder *folder, FxKeyChain *key_chain, uint32_t step, FxPart part) {
    FxCacheEntry entry = {.step = step, .part = part};
    return lists_current(folder, key_chain, &entry) && !among_damaged(folder, entry);
}

/* Of the `count` files of one step and part, those that no system can use. If each system has its
 * own there too, they have been baked again and are no loss, and so are not counted. */
static uint32_t count_stale(FxPlayer *player, FxCacheEntry entry, uint32_t count) {
    bool is_required = false;
    bool is_lacking = false;
    uint32_t current = 0;
    for (uint32_t i = 0; i < player->plan->systems.count; i++) {
        FxKeyChain *key_chain = &player->dry_run.key_chains[i];
        if (entry.part == FX_PART_HISTORY && !key_chain->has_history)
            continue;
        is_required = true;
        if (lists_current(&player->seeking.folder, key_chain, &entry))
            current++;
        else
            is_lacking |= (entry.step + 1) % key_chain->interval == 0;
    }
    return is_required && (is_lacking || !current) && current < count ? count - current : 0;
}

static void audit(FxPlayer *player) {
    FxCacheFolder *folder = &player->seeking.folder;
    const FxCacheEntry *entries = folder->entries.items;
    uint32_t stale = 0;
    for (uint32_t first = 0, end = 0;
         first < folder->entries.count && entries[first].step <= LAST_AUDITED_STEP; first = end) {
        while (end < folder->entries.count && entries[end].step == entries[first].step &&
               entries[end].part == entries[first].part)
            end++;
        stale += count_stale(player, entries[first], end - first);
    }
    if (stale && stale != player->seeking.totals.stale) {
        FxError notice;
        fx_error_set(&notice,
                     "ignoring %u stale checkpoint file%s in %s, baked from another scene or with "
                     "other values",
                     stale, stale == 1 ? "" : "s", folder->path);
        notify(folder, &notice);
    }
    player->seeking.totals.stale = stale;
    folder->is_audited = true;
}

void fx_cache_refresh(FxPlayer *player) {
    FxCacheFolder *folder = &player->seeking.folder;
    if (!folder->path)
        return;
    list_entries(folder);
    if (!folder->is_audited)
        audit(player);
}

/* The latest step before `goal` that any file is of, or FX_NONE. */
static uint32_t listed_before(const FxCacheFolder *folder, uint32_t goal) {
    uint32_t low = 0;
    for (uint32_t high = folder->entries.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (folder->entries.items[middle].step < goal)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? folder->entries.items[low - 1].step : FX_NONE;
}

FxSeekOrigin fx_cache_origin_for(FxPlayer *player, uint32_t system, uint32_t goal) {
    const FxCacheFolder *folder = &player->seeking.folder;
    FxKeyChain *key_chain = &player->dry_run.key_chains[system];
    for (uint32_t step = goal; (step = listed_before(folder, step)) != FX_NONE;) {
        if (!offers(folder, key_chain, step, FX_PART_STATE))
            continue;
        const FxSeekOrigin origin = {step, offers(folder, key_chain, step, FX_PART_HISTORY)};
        if (fx_origin_whole_at(key_chain, origin) <= goal)
            return origin;
    }
    return (FxSeekOrigin){FX_NONE, false};
}

void fx_cache_close(FxCacheFolder *folder) {
    free(folder->path);
    free(folder->entries.items);
    free(folder->damaged.items);
    *folder = (FxCacheFolder){0};
}

FxStatus fx_player_use_cache(FxPlayer *player, const char *folder, FxCacheNotice *notice,
                             void *context, FxError *error) {
    struct stat status;
    if (folder && (!*folder || (stat(folder, &status) == 0 && !S_ISDIR(status.st_mode))))
        return FX_FAIL(error, FX_BAD_USAGE, "the cache '%s' is not a folder", folder);
    char *path = folder ? strdup(folder) : NULL;
    if (folder && !path)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    fx_cache_close(&player->seeking.folder);
    player->seeking.folder = (FxCacheFolder){path, notice, context, .listed_at = -1};
    player->seeking.totals.stale = 0;
    return FX_OK;
}
