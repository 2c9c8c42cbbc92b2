/* The places from which a simulation can go on, other than its start and where it is.
 *
 * A bookmark is on the device, at any step, and is quick enough to use in every frame. A checkpoint
 * is in the host's memory or in the cache folder, at the end of an interval, and outlives the
 * device. It holds only the front buffers, so it serves for the steps after its own.
 *
 * A checkpoint carries its keys (format/key_chain.h), and is used only if those are the ones that
 * its step has now. So none ever needs to be revoked. */
#ifndef FX_RUNTIME_SEEKING_SEEKING_H
#define FX_RUNTIME_SEEKING_SEEKING_H

#include "api/cache.h"
#include "format/dry_run.h"
#include "runtime/device.h"

enum {
    FX_MAX_BOOKMARKS = 16
};

typedef struct {
    uint32_t step;            /* FX_NONE while it is empty */
    uint64_t last_use;        /* by the count of jumps */
    FxKeys keys;              /* only during revalidation */
    FxDeviceBuffer **buffers; /* the front and back of each of the system's states */
} FxBookmark;

/* A system has none until it first goes back. */
typedef struct {
    FxBookmark items[FX_MAX_BOOKMARKS];
    uint32_t count;
    uint32_t buffer_count; /* of each */
    uint64_t bytes;        /* of each */
    uint64_t jumps;        /* seeks that did not just go on from where the system was */
    bool may_grow;
} FxBookmarks;

typedef struct {
    uint32_t step;
    uint32_t revisions_stale; /* the changes since it was last of use; undoing them revives it */
    FxKeys keys;
    uint32_t *words[FX_PART_COUNT]; /* column after column; null for history that it lacks */
    uint64_t bytes[FX_PART_COUNT];
} FxCheckpoint;

typedef struct {
    uint32_t step;     /* in the front buffers, or FX_NONE */
    uint32_t whole_at; /* the first step at which its history and back buffers will be right */
    bool is_steered; /* it or a bookmark was made with other params, and is not what its keys say */
    /* Only during revalidation. */
    bool is_revalidating;
    FxKeys keys, shapes;
    FxBookmarks bookmarks;
    FX_LIST(FxCheckpoint) checkpoints; /* in order of step, on the heap */
} FxSimulation;

typedef struct {
    uint32_t step;
    FxPart part;
    FxHash key;
} FxCacheEntry;

typedef struct {
    char text[64];
} FxCacheName;

typedef struct {
    char *path; /* null if there is none */
    FxCacheNotice *notice;
    void *context;
    FX_LIST(FxCacheEntry) entries; /* in order, on the heap */
    FX_LIST(FxCacheEntry) damaged; /* on the heap */
    int64_t listed_at;             /* the folder's time of change, in nanoseconds, or -1 */
    bool is_audited;               /* for stale entries, since the scene last changed */
} FxCacheFolder;

/* What a player keeps for all its simulations, whatever its plan. */
typedef struct {
    bool keeps_checkpoints, has_budget;
    uint64_t budget, full_budget; /* as it is, and before any shedding */
    FxCacheFolder folder;
    FxCacheStats totals;
    bool is_lost; /* a device has been, so one is wanted if there is none */
} FxSeeking;

/* Where a seek may start. */
typedef struct {
    uint32_t step; /* FX_NONE: nowhere */
    bool has_history;
} FxSeekOrigin;

/* systems.c */
/* Brings a system to a step, and hashes its state there if the run wants that. */
FxStatus fx_system_seek(FxPlayer *player, uint32_t system, uint32_t step, FxError *error);
/* Only the first of those. Progress is told of `goal`, which lies at or beyond the step. */
FxStatus fx_system_reach(FxPlayer *player, uint32_t system, uint32_t step, uint32_t goal,
                         FxError *error);
/* The first step that comes out whole from a checkpoint, or FX_NONE if none does. */
uint32_t fx_origin_whole_at(const FxKeyChain *key_chain, FxSeekOrigin origin);
/* The nth of the columns in a part's front buffers. Past the last, its buffer is null. */
FxDeviceColumn fx_system_column(const FxPlayer *player, uint32_t system, FxPart part, uint32_t nth);
/* Gives up what a system has on the device, if it was steered. */
void fx_system_unsteer(FxSimulation *simulation);
/* These give up all that is on the device. */
void fx_system_forget(FxPlayer *player, uint32_t system);
void fx_systems_forget(FxPlayer *player);

/* bookmarks.c */
/* Makes as many as there is room for, all empty, if the system has none or they may grow. */
void fx_bookmarks_make(FxPlayer *player, uint32_t system);
/* The latest at or before a step, or null. */
FxBookmark *fx_bookmark_before(FxPlayer *player, uint32_t system, uint32_t step);
/* Keeps the step that a system is at, if need be in place of one that is not `spared`. */
FxStatus fx_bookmark_save(FxPlayer *player, uint32_t system, const FxBookmark *spared,
                          FxError *error);
FxStatus fx_bookmark_restore(FxPlayer *player, uint32_t system, FxBookmark *bookmark,
                             FxError *error);
/* Empties those at or after a step. */
void fx_bookmarks_clear(FxBookmarks *kept, uint32_t from);
/* Frees those beyond the `count` that are worth most. */
void fx_bookmarks_trim(FxPlayer *player, uint32_t system, uint32_t count);

/* checkpoints.c */
/* The latest in memory from which `goal` comes out whole. */
FxSeekOrigin fx_checkpoint_for(FxPlayer *player, uint32_t system, uint32_t goal);
FxStatus fx_checkpoint_restore(FxPlayer *player, uint32_t system, FxSeekOrigin origin,
                               FxError *error);
/* Keeps the step that a system is at, if it ends an interval and is worth the room. */
FxStatus fx_checkpoint_offer(FxPlayer *player, uint32_t system, FxError *error);
/* After a change to a system's keys. */
void fx_checkpoints_revalidate(FxPlayer *player, uint32_t system);
/* Frees the one that would be missed least. False if there is none. */
bool fx_checkpoints_thin(FxPlayer *player);
void fx_checkpoints_free(FxSimulation *simulation);

/* budget.c */
/* The bytes that count against the budget: all but two bookmarks of each system. */
uint64_t fx_budget_used(const FxPlayer *player);
bool fx_budget_allows_bookmark(const FxPlayer *player, uint32_t system);
void fx_budget_enforce(FxPlayer *player);
/* Frees every bookmark, for a device that is short of room. False if there was none. */
bool fx_budget_free_bookmarks(FxPlayer *player);

/* cache_folder.c */
/* Lists the folder again if it has changed, and reports what is stale in it. */
void fx_cache_refresh(FxPlayer *player);
/* The latest in that list from which `goal` comes out whole. */
FxSeekOrigin fx_cache_origin_for(FxPlayer *player, uint32_t system, uint32_t goal);
FxCacheName fx_cache_name(FxCacheEntry entry);
/* Reports an entry as damaged, and passes over it until it is written again and accepted. */
void fx_cache_reject(FxPlayer *player, FxCacheEntry entry, const char *cause);
void fx_cache_accept(FxCacheFolder *folder, FxCacheEntry entry);
void fx_cache_close(FxCacheFolder *folder);

/* cache_files.c */
/* An entry that turns out to be damaged is rejected. If that shows too late, the system is left at
 * no step. */
FxStatus fx_cache_restore(FxPlayer *player, uint32_t system, FxSeekOrigin origin, bool *is_restored,
                          FxError *error);
/* Whether the folder has an entry, and it is sound. */
bool fx_cache_holds(FxPlayer *player, FxCacheEntry entry);
/* Writes a part of the step that a system is at. */
FxStatus fx_cache_store(FxPlayer *player, uint32_t system, FxCacheEntry entry, FxError *error);

/* revalidate.c */
/* Notes the keys of what a simulation has on the device, before its key chain changes. */
void fx_revalidate_begin(FxSimulation *simulation, FxKeyChain *key_chain);
/* Gives up what has other keys now. */
void fx_revalidate_end(FxPlayer *player, uint32_t system);
/* Both, for each system that the setup code has just given other values, unless it is
 * being steered. */
void fx_revalidate_settings(FxPlayer *player);

/* Makes room for one more item in a list on the heap. False if memory has run out. */
#define FX_RESERVE(list) \
    fx_list_reserve((void **)&(list).items, (list).count, &(list).capacity, sizeof *(list).items)
bool fx_list_reserve(void **items, uint32_t count, uint32_t *capacity, size_t size);

#endif
