/* The inside of the player, which only its own files and their tests include. */
#ifndef FX_RUNTIME_PLAYER_PARTS_H
#define FX_RUNTIME_PLAYER_PARTS_H

#include "runtime/device.h"
#include "runtime/player.h"
#include "runtime/reuse/lifetimes.h"
#include "runtime/seeking/seeking.h"

/* Points `table` at zeroed items in an arena, and is false if memory has run out. */
#define FX_TABLE(arena, table, count) \
    (((table) = fx_arena_try(arena, count, sizeof(__typeof__(*(table))))) != NULL)

/* One of the plan's buffers. State trades these whole. */
typedef struct {
    FxDeviceBuffer *buffer; /* null until a routine needs it */
    /* As the setup code left it. Later code may write any register, so only this is trusted. */
    uint32_t length;
    const FxPass **uploads; /* for each column, the fixed upload whose words it holds, or null */
    bool is_required;       /* by the output being sized */
} FxSlot;

/* Whose storage a buffer uses: its own, or that of a temporary of its length with enough columns.
 */
typedef struct {
    uint32_t owner;      /* FX_NONE until an output requires it */
    uint32_t next_alias; /* of the same owner, or FX_NONE */
    uint64_t changed_at; /* by the player's count of changes */
} FxAlias;

typedef struct {
    uint32_t first_pass; /* its place among the player's `pass_times` */
    uint32_t system;     /* whose routine it is, or FX_NONE */
    bool is_required;
    uint64_t began_at; /* by the player's count of changes */
} FxRoutineState;

/* See reuse/invariants.h. */
typedef struct {
    uint32_t routine;   /* whose invariant passes are kept, or FX_NONE */
    bool *passes;       /* in the order of `pass_times` */
    bool *input_varies; /* for each of the plan's */
    FxScalar *inputs;   /* as its last run had them */
    bool is_whole;      /* that run got to its end */
    bool is_spoiled;    /* memory ran out in finding them */
} FxInvariants;

typedef struct FxPlayingVideo FxPlayingVideo;

typedef struct {
    FxPlayingVideo *playing;
    uint64_t moment; /* counts the times at which any was decoded */
    double time;     /* the latest of those */
} FxVideos;

struct FxPlayer {
    const FxPlan *plan;
    FxArena arena; /* for tables whose size the plan fixes */

    FxScalar *registers;
    bool is_set_up;       /* the setup code has seen every change */
    bool is_steering;     /* the params that it has yet to see were steered */
    uint32_t size[2];     /* of the frame, once set up; 0 in a plan without one */
    bool is_size_forced;  /* `size` is one of the next two, and not the scene's */
    uint32_t set_size[2]; /* the override, or 0 */
    /* A viewport's while its list is drawn, else 0. Nothing is freed until another size is needed,
     * so one viewport after another of its size costs nothing. */
    uint32_t lent_size[2];
    FxRatio fps;          /* the override, or 0 */
    const FxOutput *last; /* the output that may be read, or null */

    FxDevice *device;
    FxDeviceChoice choice;
    FxSlot *slots;
    FxLifetime *lifetimes;
    FxAlias *aliases;
    uint64_t changes;
    FxDeviceBuffer *blank; /* has no elements, and stands in for a temporary that was skipped */
    /* For each pass, in the order of `pass_times`. One that is done has run, and is constant or
     * invariant. */
    bool *is_move, *is_constant, *is_done;
    FxInvariants invariant;
    FxDeviceKernel **kernels; /* null until needed */
    FxRoutineState *routines;
    bool *is_ready; /* for each output: all that it needs is made */
    uint64_t held_bytes, memory_limit;
    uint64_t scratch_bytes; /* among those held */
    uint32_t memory_copies; /* of each buffer that count against the limit */
    uint32_t *staging;      /* a column on its way to or from the device */
    uint32_t staging_length;
    uint32_t uniforms[FX_MAX_UNIFORMS];

    FxDryRun dry_run;
    FxSimulation *simulations; /* one a system */
    FxSeeking seeking;
    FxVideos videos;
    FxProgress *progress;
    void *progress_context;

    uint32_t region_size[2]; /* of the last picture drawn */
    FxHash prepass_key;      /* the inputs of the frame whose prepass the device holds, or 0 */

    /* Of the run under way. */
    double time;
    uint32_t step; /* being made, when in a system's routine */
    FxHash *state; /* null if nobody asked */
    bool is_cancelled;
    double seek_seconds;

    FxStats stats;
    FxPassTime *pass_times;
};

/* What an output is run for. One that is in no frame has a negative midpoint. */
typedef struct {
    double time, midpoint;
    uint32_t sample, samples;
    bool ends_frame; /* for the count of frames */
} FxInstant;

/* player.c */
FxInstant fx_instant_at(double time);
FxInstant fx_instant_of(const FxFilm *film, uint32_t frame, uint32_t sample);
FxStatus fx_player_run_at(FxPlayer *player, const FxOutput *output, FxInstant instant,
                          FxHash *state, FxError *error);
/* Makes the tables of a plan, with nothing on the device. Those of any plan before are not freed.
 */
FxStatus fx_player_take_plan(FxPlayer *player, const FxPlan *plan, FxError *error);
/* Frees the tables and all that they hold, but leaves the device open. */
void fx_player_drop_plan(FxPlayer *player);
/* After a run that failed: unless it was only cancelled, gives up what the device has made. */
void fx_player_invalidate(FxPlayer *player);

/* settings.c */
/* These explain why a param cannot be set, or cannot have some values. */
FxStatus fx_param_to_set(const FxPlan *plan, const char *name, const FxParam **param,
                         FxError *error);
FxStatus fx_param_check(const FxParam *param, const double *values, uint32_t count, FxError *error);
FxStatus fx_size_check(double width, double height, FxStatus blame, FxError *error);
/* Runs the setup code if anything that it reads has changed, and drops what no longer fits. */
FxStatus fx_player_run_setup(FxPlayer *player, FxError *error);
/* The numbers of an output that needs no device, such as "fps". The setup code must have run. */
FxStatus fx_player_numbers(FxPlayer *player, const char *name, double *numbers, uint32_t count,
                           FxError *error);
/* Runs the setup code, and gives the frame's width and height. */
FxStatus fx_player_size(FxPlayer *player, uint32_t size[2], FxError *error);
/* A register as a count: a signed word, of which under 1 is 0. */
uint32_t fx_player_count(const FxPlayer *player, FxRegister source);

/* attach.c */
/* The player owns the device from now on. Each buffer on it takes its size from the host's memory
 * `host_copies` times. */
void fx_player_adopt(FxPlayer *player, FxDevice *device, const FxDeviceChoice *choice,
                     uint32_t host_copies);
void fx_player_detach(FxPlayer *player);

/* requirements.c */
/* These mark just the routines and buffers that may be used, and assign their storage. */
void fx_require_output(FxPlayer *player, const FxOutput *output);
void fx_require_system(FxPlayer *player, uint32_t system);
bool fx_is_required_owner(const FxPlayer *player, uint32_t buffer);
/* Refuses a required array or sort that is too long for the device. */
FxStatus fx_requirements_check(const FxPlayer *player, FxError *error);

/* resources.c */
/* Makes the buffers and kernels that an output may use, unless they do not fit in memory. */
FxStatus fx_resources_prepare(FxPlayer *player, const FxOutput *output, FxError *error);
/* Likewise, for a system's steps alone. */
FxStatus fx_resources_prepare_system(FxPlayer *player, uint32_t system, FxError *error);
/* Gives a lasting buffer the storage and contents of one of the same shape in another plan. */
void fx_resources_hand_over(FxPlayer *player, uint32_t buffer, FxPlayer *old, uint32_t old_buffer);
/* Takes the buffers' lengths from the registers, and frees those that have changed. */
FxStatus fx_resources_resize(FxPlayer *player, FxError *error);
void fx_resources_free(FxPlayer *player);
void fx_resources_free_temporaries(FxPlayer *player);
/* Counts the bytes of buffers that have just been made. */
void fx_resources_hold(FxPlayer *player, uint64_t bytes);
FxDeviceColumn fx_resources_column(const FxPlayer *player, FxColumn column);
/* Makes `staging` hold at least this many words. */
FxStatus fx_resources_stage(FxPlayer *player, uint32_t length, FxError *error);

/* reuse/reuse.c */
/* Fills in the lifetimes and the flags of passes. False if memory has run out. */
bool fx_reuse_find(FxPlayer *player);
/* From now on a routine's invariant passes are kept while only the named inputs change; or none
 * are, for FX_NONE. The names end with a null, and must be the same for one routine. */
FxStatus fx_reuse_invariants(FxPlayer *player, uint32_t routine, const char *const *inputs,
                             FxError *error);
/* Before a run of an output: makes the invariant passes run again if another input has changed. */
void fx_reuse_invalidate(FxPlayer *player, uint32_t routine);

/* reuse/aliasing.c */
/* Gives an owner to each required buffer that has none, and makes those owners required. */
void fx_storage_assign(FxPlayer *player);
/* What the required routines take beside their buffers: room for sorts, scatters and hashes. */
uint64_t fx_storage_scratch(const FxPlayer *player);
/* False for a temporary that this run of its routine has not written. */
bool fx_storage_is_current(const FxPlayer *player, uint32_t buffer);

/* passes.c */
/* Checks a pass against the registers and lengths of the moment, and hands it to the device. Seeks
 * and repeats are the routine's work. A copy that `is_move` may spoil its source. */
FxStatus fx_pass_run(FxPlayer *player, const FxPass *pass, bool is_move, FxError *error);
/* Whether a kernel would store nothing, since all the arrays that it makes are empty. */
bool fx_pass_is_idle(const FxPlayer *player, const FxPass *pass);
/* False if the product is 2^31 or more. */
bool fx_extent_product(const uint32_t extent[3], uint32_t *product);

/* videos.c */
FxStatus fx_videos_decode(FxPlayer *player, const FxPass *pass, FxError *error);
void fx_videos_close(FxPlayer *player);

/* routines.c */
/* Makes the constant passes, and any prepass, run again. */
void fx_routines_forget(FxPlayer *player);
FxStatus fx_routine_run(FxPlayer *player, uint32_t routine, FxError *error);
/* Seconds from some fixed moment, or always 0 unless the host is timing passes. */
double fx_player_clock(const FxPlayer *player);
/* Waits for the device, and takes its counts. One whose name starts with "error: " is a failure. */
FxStatus fx_player_finish(FxPlayer *player, FxError *error);
/* Before `pass_times` is freed: a cancelled run may have left work that is yet to add to it. */
void fx_player_flush_timings(FxPlayer *player);

/* verify/difference.c */
/* If the devices being compared have just differed, says how, in the plan's names. */
void fx_difference_explain(const FxPlayer *player, FxError *error);

#endif
