/* The inside of the player, which only its own files and their tests include. */
#ifndef FX_RUNTIME_PLAYER_PARTS_H
#define FX_RUNTIME_PLAYER_PARTS_H

#include "runtime/device.h"
#include "runtime/player.h"
#include "runtime/readback.h"
#include "runtime/reuse/layout.h"
#include "runtime/reuse/lifetimes.h"
#include "runtime/seeking/seeking.h"

/* Points `table` at zeroed items in an arena, and is false if memory has run out. */
#define FX_TABLE(arena, table, count) \
    (((table) = fx_arena_try(arena, count, sizeof(__typeof__(*(table))))) != NULL)

/* One of the plan's buffers. State trades these whole. */
typedef struct {
    FxDeviceBuffer *buffer; /* null while no resident pass needs it */
    bool is_alias;          /* that is one of the pool's */
    /* As the setup code left it. Later code may write any register, so only this is trusted. */
    uint32_t length;
    const FxPass **uploads; /* for each column, the fixed upload whose words it holds, or null */
    bool is_required;       /* by the output being sized */
} FxSlot;

/* The storage of the temporaries. */
typedef struct {
    FxDeviceBuffer **blocks; /* as the last layout listed them; null where one could not be made */
    FxDeviceBuffer **spare;  /* room for the next list */
    uint32_t count;
    FxDeviceBuffer *blank; /* has no elements, and stands in for a buffer that was not written */
} FxBlockPool;

/* See reuse/residency.c. */
typedef struct {
    FxGuards guards;
    double frame; /* of its last run */
    bool *in_frame,
        *resident;       /* for each guard: it may hold in that frame; its passes are resident */
    FxPassRanges ranges; /* the resident passes */
    FxBytecode code;     /* the part of the routine's that they need */
    FxArena arena;       /* for that code */
    bool is_current;     /* no length has changed since they were chosen */
    bool is_wanted;      /* they are to have storage */
} FxResidency;

/* When the first stretch of frames that shows a simulation starts, and the last. In seconds. */
typedef struct {
    double first, last;
} FxShownSpan;

/* See reuse/forecast.c. */
typedef struct {
    bool is_current;
    uint64_t bytes;     /* of the buffers of the frame that needs most */
    FxShownSpan *spans; /* one a system; the first is after the last if it is never shown */
} FxForecast;

typedef struct {
    uint32_t first_pass; /* its place among the player's `pass_times` */
    uint32_t system;     /* whose routine it is, or FX_NONE */
    bool is_required;
    uint64_t began_at;      /* by the player's count of changes */
    FxResidency *residency; /* null until it is run for an output */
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
    FxPipelineStore pipelines;
    FxReadback readback;
    FxSlot *slots;
    FxLifetime *lifetimes;
    uint64_t changes;
    uint64_t *changed_at; /* for each buffer, by that count */
    FxBlockPool pool;
    FxLayout layout;  /* room to work one out */
    bool is_laid_out; /* the resident passes have their storage */
    FxWords baked;    /* the systems that a bake is at, which have storage too */
    FxForecast forecast;
    /* For each pass, in the order of `pass_times`. One that is done has run, and is constant or
     * invariant. */
    bool *is_move, *is_constant, *is_done;
    FxInvariants invariant;
    FxDeviceKernel **kernels; /* null until needed */
    FxRoutineState *routines;
    bool *is_ready; /* for each output: it has been found to fit, and has its kernels */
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
    FxHash prepass_key;      /* the inputs of the frame whose prepasses the device holds, or 0 */

    /* Of the run under way. */
    double time;
    double frame;  /* the midpoint, or else the time: what the runs of one frame have in common */
    FxHash *state; /* null if nobody asked */
    bool is_cancelled;
    double seek_seconds;

    FxStats stats;
    FxCommandCounts step_commands;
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
/* fx_player_read, by runtime/readback.h. It sets the length. */
FxStatus fx_player_start_read(FxPlayer *player, const FxField *field, FxLanding landing,
                              FxError *error);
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
/* These mark just the routines and buffers that may be used, whatever their guards. */
void fx_require_output(FxPlayer *player, const FxOutput *output);
void fx_require_systems(FxPlayer *player, FxWords systems);
/* Refuses a required array or sort that is too long for the device. */
FxStatus fx_requirements_check(const FxPlayer *player, FxError *error);

/* resources.c */
/* Makes the kernels of an output and the buffers of this frame, unless they do not fit in memory.
 */
FxStatus fx_resources_prepare(FxPlayer *player, const FxOutput *output, FxError *error);
/* Likewise, for some systems' steps alone. */
FxStatus fx_resources_prepare_systems(FxPlayer *player, FxWords systems, FxError *error);
/* Gives a lasting buffer the storage and contents of one of the same shape in another plan. */
void fx_resources_hand_over(FxPlayer *player, uint32_t buffer, FxPlayer *old, uint32_t old_buffer);
/* Takes the buffers' lengths from the registers, and frees those that have changed. */
FxStatus fx_resources_resize(FxPlayer *player, FxError *error);
void fx_resources_free(FxPlayer *player);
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

/* reuse/residency.c */
/* Null if memory has run out. */
FxResidency *fx_residency_of(FxPlayer *player, uint32_t routine);
/* Before a run: chooses the resident passes again, if this frame may run one that is not. */
FxStatus fx_residency_update(FxPlayer *player, uint32_t routine, FxError *error);
/* After lengths or lifetimes have changed, or storage has been freed. */
void fx_residencies_forget(FxPlayer *player);
void fx_residencies_free(FxPlayer *player);

/* reuse/storage.c */
/* Gives storage to just the resident passes, if that fits with so many bytes more beside it. */
FxStatus fx_storage_update(FxPlayer *player, uint64_t beside, FxError *error);
FxStatus fx_storage_check_fit(const FxPlayer *player, uint64_t bytes, FxError *error);
/* False for a buffer that has no storage, or that a skipped pass of this run would have written. */
bool fx_storage_is_current(const FxPlayer *player, uint32_t buffer);
/* These take the storage from one buffer, and free all. */
void fx_storage_drop(FxPlayer *player, uint32_t buffer);
void fx_storage_free(FxPlayer *player);

/* reuse/forecast.c */
/* Works out the player's forecast, unless it is current. That spoils its layout. */
FxStatus fx_forecast_update(FxPlayer *player, FxError *error);
/* Whether a simulation is shown both before and after a time. */
bool fx_forecast_shows_again(const FxPlayer *player, uint32_t system, double time);

/* reuse/scratch.c */
/* What the required routines take beside their buffers: room for sorts, scatters and hashes. */
uint64_t fx_storage_scratch(const FxPlayer *player);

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
/* The second runs only the resident passes, and the host code that they need. */
FxStatus fx_routine_run(FxPlayer *player, uint32_t routine, FxError *error);
FxStatus fx_routine_run_resident(FxPlayer *player, uint32_t routine, FxError *error);
/* Seconds from some fixed moment, or always 0 unless the host is timing passes. */
double fx_player_clock(const FxPlayer *player);
/* Waits for the device, and takes its counts. One whose name starts with "error: " is a failure. */
FxStatus fx_player_finish(FxPlayer *player, FxError *error);
/* Before `pass_times` is freed: a cancelled run may have left work that is yet to add to it. */
void fx_player_flush_timings(FxPlayer *player);

/* verify/difference.c */
/* If the devices being compared have just differed, says how, in the plan's names, and gives true.
 */
bool fx_difference_explain(const FxPlayer *player, FxError *error);

#endif
