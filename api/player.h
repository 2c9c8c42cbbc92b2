/* The player: runs a pack on a device. Preview, export and verify all drive it the same way, by
 * asking for an output at a time. Any time may follow any other, so there is no call to seek.
 *
 * A player belongs to one thread at a time. Players share nothing but their pack. */
#ifndef FX_API_PLAYER_H
#define FX_API_PLAYER_H

#include "api/device.h"
#include "api/pack.h"

typedef struct FxPlayer FxPlayer;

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

/* The pack must outlive the player. No device is opened yet. */
FxStatus fx_player_open(const FxPack *pack, FxPlayer **player, FxError *error);
/* Null is allowed. */
void fx_player_free(FxPlayer *player);

/* Opens a device and runs the self-test. A null choice is FX_DEVICE_AUTO. */
FxStatus fx_player_attach(FxPlayer *player, const FxDeviceChoice *choice, FxError *error);
const char *fx_player_device_name(const FxPlayer *player);
/* The id of the child that runs confined kernels, or 0. The device's memory and processor time
 * count as that process's, not the host's. */
int fx_player_process(const FxPlayer *player);
/* Changes the choice's `time_passes`. */
void fx_player_time_passes(FxPlayer *player, bool is_on);

/* `values` has the param's width. An unknown or const name, or a value out of range, is
 * FX_BAD_USAGE. A simulation goes back only as far as the first step that the change reaches, so a
 * param of the picture costs no steps. */
FxStatus fx_player_set_param(FxPlayer *player, const char *name, const double *values,
                             uint32_t count, FxError *error);
/* Likewise, but simulations go on from the step that they are at, so that a host can play on them.
 * What they do then depends on when each change came, and is kept in no checkpoint. Going back to
 * an earlier time may replay them from their start, with the values that the params then have. */
FxStatus fx_player_steer_param(FxPlayer *player, const char *name, const double *values,
                               uint32_t count, FxError *error);
/* Gives the param's width, which is 0 if it is unknown or is not a number or vector. */
uint32_t fx_player_param(const FxPlayer *player, const char *name, double values[4]);
/* For inputs that reach no simulation. One that the pack lacks is ignored. */
void fx_player_set_input(FxPlayer *player, const char *name, double value);
/* These override the scene's own. */
FxStatus fx_player_set_size(FxPlayer *player, uint32_t width, uint32_t height, FxError *error);
FxStatus fx_player_set_fps(FxPlayer *player, FxRatio fps, FxError *error);

FxStatus fx_player_film(FxPlayer *player, FxFilm *film, FxError *error);
/* `frame` may lie between two frames' starts. */
double fx_frame_time(const FxFilm *film, double frame);
double fx_sample_time(const FxFilm *film, uint32_t frame, uint32_t sample);
/* The most that the buffers and scratch behind any frame of "image" take. It needs no device. */
FxStatus fx_player_memory(FxPlayer *player, uint64_t *bytes, FxError *error);

/* For devices that are attached from now on. Without a store, only a driver's own cache helps. */
void fx_player_keep_pipelines(FxPlayer *player, FxPipelineStore store);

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
double fx_player_number(const FxPlayer *player, const FxField *field); /* of any notation */
void fx_player_extent(const FxPlayer *player, const FxOutput *output, uint32_t extent[3]);
FxStatus fx_player_read(FxPlayer *player, const FxField *field, uint32_t *words, FxError *error);

/* Short for fx_player_draw of all of a frame as RGBA8: width * height words. Without `pixels` it
 * stays on the device. */
FxStatus fx_player_render(FxPlayer *player, double time, uint32_t *pixels, FxHash *state,
                          FxError *error);
/* Likewise, for a frame of a film with its motion blur. */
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
    uint64_t counters[FX_MAX_COUNTERS]; /* named by the pack */
    uint32_t pass_count;
    const FxPassTime *passes;
} FxStats;

FxStatus fx_player_stats(FxPlayer *player, FxStats *stats, FxError *error);
/* Since the device was attached: for simulations' steps, and for all else. Zeros on the CPU. */
void fx_player_commands(const FxPlayer *player, FxCommandCounts *steps, FxCommandCounts *frames);

#endif
