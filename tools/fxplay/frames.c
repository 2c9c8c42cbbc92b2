/* Rendering with no display: one loop over frames feeds the export, the digests and the timings. */
#include "tools/common/progress.h"
#include "tools/common/tool.h"
#include "tools/fxplay/export.h"
#include "tools/fxplay/jobs.h"
#include "tools/fxplay/listing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    FxSession *session;
    FxListing expected; /* empty without --expect */
    FxWords frames;     /* rising, so that no simulation has to start again */
    uint32_t done;
    FxExport *export; /* null without -o */
    uint32_t *pixels; /* used without -o */
    FxStats totals;   /* as they were after the frame before */
    FxProgressBar bar;
} Run;

static int by_value(const void *a, const void *b) {
    const uint32_t first = *(const uint32_t *)a;
    const uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void sort_without_repeats(FxWords *words) {
    if (words->count < 2)
        return;
    qsort(words->items, words->count, sizeof *words->items, by_value);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < words->count; i++)
        if (words->items[i] != words->items[kept - 1])
            words->items[kept++] = words->items[i];
    words->count = kept;
}

/* `blame` is the status if the film is too short. */
static FxStatus add_range(Run *run, FxFrameRange range, FxStatus blame, FxError *error) {
    const uint32_t count = run->session->film.frames;
    if (range.last >= count)
        return FX_FAIL(error, blame, "there is no frame %u: the film has frames 0 to %u",
                       range.last, count - 1);
    for (uint64_t frame = range.first; frame <= range.last; frame += range.stride)
        FX_PUSH(run->session->arena, run->frames, (uint32_t)frame);
    return FX_OK;
}

static FxStatus choose_frames(Run *run, FxError *error) {
    const FxPlayOptions *options = run->session->options;
    if (options->frames.count) {
        for (uint32_t i = 0; i < options->frames.count; i++)
            FX_TRY(add_range(run, options->frames.items[i], FX_BAD_USAGE, error));
        sort_without_repeats(&run->frames);
        return FX_OK;
    }
    FxFrameRange range = {0, run->session->film.frames - 1, 1};
    if (options->has_time || (options->output && fx_export_is_still(options->output))) {
        FX_TRY(fx_session_start_frame(run->session, &range.first, error));
        range.last = range.first;
    } else if (options->expect) {
        for (uint32_t i = 0; i < run->expected.digests.count; i++) {
            range.first = range.last = run->expected.digests.items[i].frame;
            FX_TRY(add_range(run, range, FX_BAD_INPUT, error));
        }
        return FX_OK;
    }
    return add_range(run, range, FX_BAD_USAGE, error);
}

/* Finds all that can be found wrong without rendering. */
static FxStatus prepare(Run *run, FxError *error) {
    FxSession *session = run->session;
    const FxPlayOptions *options = session->options;
    if (options->expect)
        FX_TRY(fx_listing_read(session->arena, options->expect, &run->expected, error));
    FX_TRY(choose_frames(run, error));
    for (uint32_t i = 0; options->expect && i < run->frames.count; i++) {
        const FxDigest *listed;
        FX_TRY(fx_listing_find(&run->expected, run->frames.items[i], &listed, error));
    }
    if (options->output)
        FX_TRY(fx_export_open(session->arena, options->output, &session->film, &run->frames,
                              &run->export, error));
    else
        run->pixels =
            FX_NEW(session->arena, uint32_t, (size_t)session->film.width * session->film.height);
    return fx_session_attach(session, error);
}

static void show_progress(Run *run, double part_of_frame) {
    char label[48];
    snprintf(label, sizeof label, "frame %u of %u", run->done + 1, run->frames.count);
    fx_progress_show(&run->bar, (run->done + part_of_frame) / run->frames.count, label);
}

/* Only the first frame is known to start from step 0. */
static bool show_step(void *context, uint32_t step, uint32_t goal) {
    Run *run = context;
    show_progress(run, run->done == 0 && goal ? (double)step / goal : 0);
    return true;
}

static FxStatus record_cost(Run *run, uint32_t frame, FxError *error) {
    const FxStats before = run->totals;
    FX_TRY(fx_player_stats(run->session->player, &run->totals, error));
    FX_PUSH(run->session->arena, run->session->costs,
            (FxFrameCost){frame, run->totals.steps - before.steps,
                          run->totals.step_seconds - before.step_seconds,
                          run->totals.frame_seconds - before.frame_seconds});
    return FX_OK;
}

static FxStatus report_digest(Run *run, const FxDigest *digest, FxError *error) {
    const FxPlayOptions *options = run->session->options;
    if (options->digest) {
        fx_progress_clear(&run->bar);
        fx_digest_print(digest);
        FX_TRY(fx_tool_flush(error));
    }
    return options->expect ? fx_listing_compare(&run->expected, digest, error) : FX_OK;
}

static FxStatus render_frame(Run *run, uint32_t frame, FxError *error) {
    const FxPlayOptions *options = run->session->options;
    const FxFilm *film = &run->session->film;
    const bool is_hashed = options->digest || options->expect;
    uint32_t *pixels = run->pixels;
    if (run->export)
        FX_TRY(fx_export_reserve(run->export, &pixels, error));
    FxHash state = {0};
    FX_TRY(fx_player_render_frame(run->session->player, film, frame, pixels,
                                  is_hashed ? &state : NULL, error));
    if (is_hashed) {
        const FxHash image = fx_hash(pixels, sizeof *pixels * film->width * film->height);
        const FxDigest digest = {frame, fx_hash_text(state), fx_hash_text(image)};
        FX_TRY(report_digest(run, &digest, error));
    }
    if (run->export)
        fx_export_submit(run->export);
    return options->stats ? record_cost(run, frame, error) : FX_OK;
}

static FxStatus render_frames(Run *run, FxError *error) {
    for (; run->done < run->frames.count; run->done++) {
        show_progress(run, 0);
        FX_TRY(render_frame(run, run->frames.items[run->done], error));
    }
    return run->export ? fx_export_finish(run->export, error) : FX_OK;
}

/* A verdict is a result, unless it would spoil a listing or JSON on standard output. */
static void report_checks(const Run *run) {
    const FxPlayOptions *options = run->session->options;
    const bool is_taken = options->digest || (options->stats && strcmp(options->stats, "-") == 0);
    FILE *stream = is_taken ? stderr : stdout;
    const char *noun = run->done == 1 ? "frame" : "frames";
    if (options->device.verify)
        fprintf(stream, "%u %s verified: the same bits on %s\n", run->done, noun,
                fx_player_device_name(run->session->player));
    if (options->expect)
        fprintf(stream, "%u %s matched %s\n", run->done, noun, options->expect);
}

FxStatus fx_job_plan(FxSession *session, FxError *error) {
    Run run = {.session = session};
    if (session->film.frames)
        FX_TRY(choose_frames(&run, error));
    return fx_plan_print(session, &run.frames, error);
}

FxStatus fx_job_frames(FxSession *session, FxError *error) {
    Run run = {.session = session};
    FxStatus status = prepare(&run, error);
    if (status == FX_OK) {
        run.bar = fx_progress_start();
        fx_player_on_progress(session->player, show_step, &run);
        status = render_frames(&run, error);
        fx_player_on_progress(session->player, NULL, NULL);
        fx_progress_clear(&run.bar);
    }
    if (run.export)
        fx_export_close(run.export);
    if (status == FX_OK)
        report_checks(&run);
    return status;
}
