/* The player: runs a plan on a device. Preview, export and verify all drive it the same way, by
 * asking for a named output at a time.
 *
 * stdlib gives every scene the outputs "size" (two ints), "fps", "duration" and "image" (a
 * two-dimensional array of words whose bytes are sRGB red, green, blue and alpha, top row first).
 * A node of the scene that can be inspected is "node.NAME". */
#ifndef FX_RUNTIME_PLAYER_H
#define FX_RUNTIME_PLAYER_H

#include "format/plan.h"

typedef struct FxPlayer FxPlayer;

typedef enum {
    FX_DEVICE_AUTO, /* a hardware GPU that passes the self-test, else the CPU */
    FX_DEVICE_CPU,
    FX_DEVICE_VULKAN,
} FxDeviceKind;

typedef struct {
    FxDeviceKind kind;
    uint32_t vulkan_index; /* FX_NONE: the first hardware device, else the first */
    uint32_t target;       /* an FxTarget; FX_NONE: the best build in the plan that runs here */
    uint32_t threads;      /* 0: all cores */
    bool inexact;          /* accept a device that fails the self-test */
    /* Run every pass on both the CPU and Vulkan, whatever `kind` is. The first difference is
     * FX_BAD_INPUT, and the message names the step, pass, array, element and both values. */
    bool verify;
    bool time_passes;      /* wait after each pass, to time it */
    uint64_t memory_limit; /* the most bytes that a run may need; 0: what the machine has free */
} FxDeviceChoice;

typedef struct {
    uint32_t numerator, denominator;
} FxRatio;

/* A frame is the mean of `samples` instants, spread over the first `open` of its time. */
typedef struct {
    uint32_t samples; /* at least 1 */
    double open;      /* 0 to 1 */
} FxShutter;

typedef struct {
    uint32_t width, height;
    FxRatio fps;
    double duration;
    uint32_t frames;
    FxShutter shutter; /* one sample and half open, until a caller changes it */
} FxFilm;

/* The plan must be checked, and must outlive the player. No device is opened yet. */
FxStatus fx_player_new(const FxPlan *plan, FxPlayer **player, FxError *error);
void fx_player_free(FxPlayer *player);

/* Opens a device and runs the self-test. Only outputs with passes need one. */
FxStatus fx_player_attach(FxPlayer *player, const FxDeviceChoice *choice, FxError *error);
const char *fx_player_device_name(const FxPlayer *player);

/* `values` has the param's width. An unknown or const name, or a value out of range, is
 * FX_BAD_USAGE. Simulations start again. */
FxStatus fx_player_set_param(FxPlayer *player, const char *name, const double *values,
                             uint32_t count, FxError *error);
/* For inputs that reach no simulation. One that the plan lacks is ignored. */
void fx_player_set_input(FxPlayer *player, const char *name, double value);
/* These override the scene's own. */
FxStatus fx_player_set_size(FxPlayer *player, uint32_t width, uint32_t height, FxError *error);
FxStatus fx_player_set_fps(FxPlayer *player, FxRatio fps, FxError *error);

FxStatus fx_player_film(FxPlayer *player, FxFilm *film, FxError *error);
/* `frame` may lie between two frames' starts. */
double fx_frame_time(const FxFilm *film, double frame);
double fx_sample_time(const FxFilm *film, uint32_t frame, uint32_t sample);
/* What the buffers and scratch behind "image" take on a device, worked out without allocating. */
FxStatus fx_player_memory(FxPlayer *player, uint64_t *bytes, FxError *error);

/* Called before each simulation step. Returning false ends the run with FX_MACHINE, and leaves the
 * player fit to run again. */
typedef bool FxProgress(void *context, uint32_t step, uint32_t goal);
void fx_player_on_progress(FxPlayer *player, FxProgress *progress, void *context);

/* Computes an output at a time, stepping simulations as it needs. If `state` is not null it gets
 * the hash of the simulation state that the output was made from. */
FxStatus fx_player_run(FxPlayer *player, const FxOutput *output, double time, FxHash *state,
                       FxError *error);
/* Likewise, for one sample of a frame. Beside "time" it sets the inputs "midpoint" (the frame's,
 * in seconds), "sample" and "samples". An output may carry arrays from each sample to the next. */
FxStatus fx_player_run_sample(FxPlayer *player, const FxOutput *output, const FxFilm *film,
                              uint32_t frame, uint32_t sample, FxHash *state, FxError *error);
/* These read the output that was run last, until a param, input or size changes. `words` has room
 * for the product of the extent, which is under 2^31. */
FxScalar fx_player_value(const FxPlayer *player, const FxField *field);
void fx_player_extent(const FxPlayer *player, const FxOutput *output, uint32_t extent[3]);
FxStatus fx_player_read(FxPlayer *player, const FxField *field, uint32_t *words, FxError *error);

/* Runs and reads "image": width * height words. */
FxStatus fx_player_render(FxPlayer *player, double time, uint32_t *pixels, FxHash *state,
                          FxError *error);
/* Runs it for each sample of a frame, and reads it after the last, whose `state` it gives. */
FxStatus fx_player_render_frame(FxPlayer *player, const FxFilm *film, uint32_t frame,
                                uint32_t *pixels, FxHash *state, FxError *error);

typedef struct {
    const char *name;
    uint32_t system; /* whose routine it is in, or FX_NONE */
    uint64_t runs;
    double seconds;
} FxPassTime;

/* Totals since the player was made. Times are kept only with `time_passes`. */
typedef struct {
    uint64_t steps, frames;
    double step_seconds, frame_seconds; /* a frame's time leaves out its steps */
    uint64_t peak_bytes;                /* of buffers and scratch */
    uint64_t counters[FX_MAX_COUNTERS]; /* named by the plan */
    uint32_t pass_count;
    const FxPassTime *passes;
} FxStats;

FxStatus fx_player_stats(FxPlayer *player, FxStats *stats, FxError *error);

#endif
