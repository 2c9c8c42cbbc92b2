/* Seeking without starting again: checkpoints in memory and on disk, and carrying them over an edit
 * of the scene or the loss of a device.
 *
 * A checkpoint is a simulation's state at one step, named by a hash of all that led to it. Nothing
 * here changes a picture, only the number of steps that it takes to make one. */
#ifndef FX_API_CACHE_H
#define FX_API_CACHE_H

#include "api/player.h"

/* From now on a checkpoint is kept for each second that is simulated, in the host's memory, and
 * they are thinned to stay within `bytes`. A lower budget takes effect at once. A new player keeps
 * none, so playing straight through costs nothing; it only marks the places that it jumps from,
 * on the device. Two such marks of each simulation are outside any budget. */
void fx_player_set_checkpoint_budget(FxPlayer *player, uint64_t bytes);
/* For when memory is short: frees about half of what seeking holds, and holds no more than the rest
 * until it may regrow, or a budget is set again. Gives the bytes freed. */
uint64_t fx_player_shed(FxPlayer *player);
/* For when memory is short no longer: gives back the room that it had before it shed. */
void fx_player_regrow(FxPlayer *player);

/* Seconds of the scene. */
typedef struct {
    double from, to;
} FxTimeRange;

/* The stretches of the film in which a frame is at most about a second of simulation away, in
 * order. `count` gives the room in `ranges`, and gets the number filled. It runs no pass, but looks
 * at up to 1024 frames, so a few calls a second are enough. */
FxStatus fx_player_cached_ranges(FxPlayer *player, FxTimeRange *ranges, uint32_t *count,
                                 FxError *error);

/* Told of what is wrong with a cache folder, one sentence at a time. */
typedef void FxCacheNotice(void *context, const char *message);

/* Makes seeks use the checkpoints in a folder, or in none if it is null. Any number of processes
 * may share it. One that is damaged or stale is ignored, and `notice`, if not null, hears of it. */
FxStatus fx_player_use_cache(FxPlayer *player, const char *folder, FxCacheNotice *notice,
                             void *context, FxError *error);

/* Simulates, and stores in the cache folder the checkpoints that are not there yet: those from
 * which the frames at `times` start, or with no times, one for each second that the film needs.
 * If it fails or is cancelled, those already written stay good. */
FxStatus fx_player_bake(FxPlayer *player, const double *times, uint32_t count, FxError *error);

typedef struct {
    uint32_t checkpoints; /* in memory now */
    uint64_t bytes;       /* of the budget, in use now */
    uint32_t stale;       /* files in the cache folder, at the last look */
    /* Totals of its files, since the player was made. */
    uint32_t loaded, written, damaged;
    uint64_t written_bytes;
} FxCacheStats;

FxCacheStats fx_player_cache_stats(const FxPlayer *player);

/* In order of cost. */
typedef enum {
    FX_EDIT_NONE,
    FX_EDIT_APPEARANCE, /* a redraw */
    FX_EDIT_DERIVED,    /* history, such as trails, is made again from a checkpoint before it */
    FX_EDIT_BEHAVIOUR,  /* a replay from the last checkpoint before the first step that differs */
    FX_EDIT_TOPOLOGY,   /* a restart */
} FxEditClass;

typedef struct {
    FxEditClass kind;
    /* The first time of the scene that shows a step which differs, or -1 if none does. */
    double replay_from;
} FxEdit;

/* "nothing", "appearance", "derived", "behaviour" or "topology". */
const char *fx_edit_class_name(FxEditClass kind);

/* Goes on with another pack, which must outlive the player; the old one may then be closed. The
 * device, the settings, the kernels that are the same and all state that is still right are kept.
 * So is a param that was set, unless the new pack gives it another value than the old one did.
 * On failure the player is as it was. `edit` may be null. */
FxStatus fx_player_reload(FxPlayer *player, const FxPack *pack, FxEdit *edit, FxError *error);

/* Whether the last failure was the loss of the device, after which every frame fails. */
bool fx_player_is_lost(const FxPlayer *player);
/* Opens the device again. The next frame goes on from the nearest checkpoint. */
FxStatus fx_player_recover(FxPlayer *player, FxError *error);

#endif
