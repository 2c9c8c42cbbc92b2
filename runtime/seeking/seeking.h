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
    FX_USUAL_BOOKMARKS = 16,
    FX_MAX_BOOKMARKS =
        64 /* for a system that others read, at as many times as they have ways to it */
};

typedef struct {
    uint32_t step;            /* FX_NONE while it is empty */
    bool is_awaited;          /* it was kept for a reader that was a few steps behind */
    uint64_t last_use;        /* by the count of jumps */
    FxKeys keys;              /* only during revalidation */
    FxDeviceBuffer **buffers; /* the front and back of each of the system's states */
} FxBookmark;

/* A system has none until it first goes back, or passes a step that a reader awaits. */
typedef struct {
    FxBookmark items[FX_MAX_BOOKMARKS];
    uint32_t count;
    uint32_t buffer_count; /* of each */
    uint64_t bytes;        /* of each */
    uint64_t jumps;        /* seeks that did not just go on from where the system was */
    uint32_t spent_before; /* the awaited ones before this step have been read */
    bool is_made;          /* there are as many as there was room for */
} FxBookmarks;

typedef struct {
    uint32_t step;
    uint32_t revisions_stale; /* the changes since it was last of use; undoing them revives it */
    FxKeys keys;
    uint32_t *words[FX_PART_COUNT]; /* column after column; null for history that it lacks */
    uint64_t bytes[FX_PART_COUNT];
} FxCheckpoint;

/* Where a run is taking a system, in step with others. See chains.c. */
typedef struct {
    uint32_t goal;     /* FX_NONE once it is there */
    uint32_t last;     /* at or beyond that, for progress */
    uint32_t shown;    /* the earliest step that the run's own routine asks for, or FX_NONE */
    bool is_wanted;    /* it or a reader has had a goal */
    bool is_pulled;    /* a reader has yet to reach its own */
    bool is_under_way; /* it has set out for its goal, and been nowhere else since */
} FxRoute;

typedef struct {
    uint32_t step;     /* in the front buffers, or FX_NONE */
    uint32_t whole_at; /* the first step at which its history and back buffers will be right */
    bool is_steered; /* it or a bookmark was made with other params, and is not what its keys say */
    uint32_t split;  /* the steps short of its goal at which it is next bookmarked, or 0 */
    FxRoute route;
    uint64_t
        mark; /* equal to the latest of FxSeeking's `marks` if the search under way has met it */
    /* Only during revalidation. */
    bool is_revalidating;
    FxKeys keys, shapes;
    FxBookmarks bookmarks;
    FX_LIST(FxCheckpoint) checkpoints; /* in order of step, on the heap */
    uint64_t checkpoint_bytes;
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

typedef struct {
    uint32_t step, goal;
} FxStepProgress;

typedef struct FxBake FxBake;

/* What a player keeps for all its simulations, whatever its plan. */
typedef struct {
    bool keeps_checkpoints, has_budget;
    uint64_t budget, full_budget; /* as it is, and before any shedding */
    FxCacheFolder folder;
    FxCacheStats totals;
    bool is_lost;        /* a device has been, so one is wanted if there is none */
    uint32_t depth;      /* the steps under way, each of which reads the next */
    FxStepProgress told; /* of the outermost seek, at every step within it */
    uint64_t marks;
    FxBake *bake; /* null unless one is under way */
} FxSeeking;

/* Where a seek may start. */
typedef struct {
    uint32_t step; /* FX_NONE: nowhere */
    bool has_history;
} FxSeekOrigin;

/* systems.c */
/* Runs a seek pass of a routine. An output's also hashes the state, if the run wants that. */
FxStatus fx_system_seek(FxPlayer *player, uint32_t routine, const FxPass *pass, FxError *error);
/* Brings a system to a step. It may leave what the system reads anywhere. */
FxStatus fx_system_reach(FxPlayer *player, uint32_t system, uint32_t step, FxError *error);
/* The two parts of that: going to the best state at hand, and making one step from there. */
FxStatus fx_system_set_out(FxPlayer *player, uint32_t system, uint32_t goal, FxError *error);
FxStatus fx_system_step_toward(FxPlayer *player, uint32_t system, uint32_t goal, FxError *error);
/* Refuses a step that is too far ahead of where a system is. */
FxStatus fx_system_check_goal(const FxPlayer *player, uint32_t system, uint32_t goal,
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

/* chains.c. Its lists of systems are in order, and hold all that those read. */
/* Before an output's routine: brings the systems that read or are read to its steps, together. */
FxStatus fx_chains_prepare(FxPlayer *player, uint32_t routine, FxError *error);
void fx_chains_clear(FxPlayer *player, FxWords systems);
void fx_chains_aim(FxPlayer *player, uint32_t system, uint32_t goal, uint32_t last);
/* Steps until some system arrives at its goal. `has_arrived` is false if none had a step to make.
 */
FxStatus fx_chains_advance(FxPlayer *player, FxWords systems, bool *has_arrived, FxError *error);
/* The earliest of a system's steps that the run or a reader's next step needs. It is FX_NONE if
 * there is none, or if nothing reads the system. */
uint32_t fx_chains_awaited(FxPlayer *player, uint32_t system);
/* Bookmarks all that a system reads, however indirectly, where they are. */
FxStatus fx_chains_bookmark_upstream(FxPlayer *player, uint32_t system, FxError *error);
/* After a seek, puts back what it has moved of the systems that the routine sought before it. */
FxStatus fx_chains_put_back(FxPlayer *player, uint32_t routine, const FxPass *pass, FxError *error);

/* bake.c */
/* Stores the step that a system is at if the bake under way is waiting for it. */
FxStatus fx_bake_offer(FxPlayer *player, uint32_t system, FxError *error);

/* bookmarks.c */
/* Makes as many as there is room for, all empty, unless that has been done. */
void fx_bookmarks_make(FxPlayer *player, uint32_t system);
/* The latest at or before a step, or null. */
FxBookmark *fx_bookmark_before(FxPlayer *player, uint32_t system, uint32_t step);
/* Keeps the step that a system is at, if need be in place of one that is not `spared`. */
FxStatus fx_bookmark_save(FxPlayer *player, uint32_t system, const FxBookmark *spared,
                          FxError *error);
/* Before a system leaves its step: keeps it if a reader is about to need it, and there is room. */
FxStatus fx_bookmark_if_awaited(FxPlayer *player, uint32_t system, FxError *error);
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
bool fx_cache_lists(const FxCacheFolder *folder, FxCacheEntry entry);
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
