/* Rendering with no display: one loop over frames feeds exports, recordings, digests and timings.
 */
#include "tools/common/progress.h"
#include "tools/common/tool.h"
#include "tools/fxplay/bands.h"
#include "tools/fxplay/export.h"
#include "tools/fxplay/jobs.h"
#include "tools/fxplay/record/capture.h"
#include "tools/fxplay/selection.h"

#include <stdio.h>
#include <string.h>

/* A frame that has been drawn whole, though a GPU may still be sending it. */
typedef struct {
    const FxPlaneSet *planes; /* null: there is none */
    uint32_t frame;
    FxHash state;
} Drawn;

typedef struct {
    FxSession *session;
    FxListing expected; /* empty without --expect */
    FxWords frames;     /* rising, so that no simulation has to start again */
    uint32_t done;
    FxDestination destination;
    FxExport *export; /* null without -o */
    FxBands bands;
    Drawn coming;
    FxStats totals;  /* as they were after the frame before */
    double drawn_at; /* that one, by fx_tool_clock */
    FxProgressBar bar;
    FxCapture *capture; /* null without --record */
} Run;

static FxStatus open_export(Run *run, FxError *error) {
    FxDestination *destination = &run->destination;
    FX_TRY(fx_destination_plan(destination, run->session, &run->frames, error));
    FX_TRY(fx_destination_fall_back(destination, error));
    if (run->session->options->skip_existing)
        run->frames = fx_destination_skip_existing(destination);
    if (!run->frames.count)
        return FX_OK;
    const FxPlaneSet like = fx_export_planes(destination);
    FX_TRY(fx_bands_choose(&run->bands, &like, run->frames.items[0], error));
    return fx_export_open(destination, &run->frames, run->bands.rows, &run->export, error);
}

/* Finds all that can be found wrong without rendering. */
static FxStatus prepare(Run *run, FxError *error) {
    FxSession *session = run->session;
    const FxPlayOptions *options = session->options;
    if (options->expect)
        FX_TRY(fx_listing_read(session->arena, options->expect, &run->expected, error));
    FX_TRY(fx_select_frames(session, &run->expected, &run->frames, error));
    for (uint32_t i = 0; options->expect && i < run->frames.count; i++) {
        const FxDigest *listed;
        FX_TRY(fx_listing_find(&run->expected, run->frames.items[i], &listed, error));
    }
    if (options->record)
        FX_TRY(fx_capture_plan(session, &run->capture, error));
    if (options->only_records && !fx_capture_needs_device(run->capture))
        return FX_OK;
    FX_TRY(fx_bands_open(&run->bands, session, error));
    if (options->output)
        FX_TRY(open_export(run, error));
    else if (run->frames.count)
        FX_TRY(fx_bands_choose(&run->bands, &run->bands.plain, run->frames.items[0], error));
    return run->frames.count ? fx_session_attach(session, error) : FX_OK;
}

static void show_progress(Run *run, double part_of_frame) {
    fx_progress_show_frames(&run->bar, run->done, part_of_frame, run->frames.count);
}

/* Only the first frame is known to start from step 0. */
static bool show_step(void *context, uint32_t step, uint32_t goal) {
    Run *run = context;
    show_progress(run, run->done == 0 && goal ? (double)step / (goal + 1) : 0);
    return true;
}

static FxStatus record_cost(Run *run, uint32_t frame, FxError *error) {
    const FxStats before = run->totals;
    FX_TRY(fx_player_stats(run->session->player, &run->totals, error));
    const double began = run->drawn_at;
    run->drawn_at = fx_tool_clock();
    FX_PUSH(run->session->arena, run->session->costs,
            (FxFrameCost){frame, run->totals.steps - before.steps,
                          run->totals.step_seconds - before.step_seconds,
                          run->totals.frame_seconds - before.frame_seconds, run->drawn_at - began});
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

static void show_rows(void *context, uint32_t rows) {
    Run *run = context;
    show_progress(run, (double)rows / run->session->film.height);
}

/* Leaves the last band reserved, since a frame that fails its check must not be written. */
static FxStatus export_bands(Run *run, uint32_t frame, const FxBand **band, FxError *error) {
    for (;;) {
        FX_TRY(fx_export_reserve(run->export, band, error));
        const FxRectangle area = (*band)->area;
        FX_TRY(fx_bands_fill(&run->bands, frame, area, &(*band)->planes, error));
        if (area.y + area.height == run->session->film.height)
            return FX_OK;
        fx_export_submit(run->export);
    }
}

/* For a frame whose pixels have all come, and been hashed. */
static FxStatus hand_over(Run *run, uint32_t frame, FxHash state, FxError *error) {
    if (run->bands.hasher) {
        const FxDigest digest = fx_digest(frame, state, fx_hasher_take(run->bands.hasher),
                                          fx_pack_release(run->session->pack));
        FX_TRY(report_digest(run, &digest, error));
    }
    if (run->export)
        fx_export_submit(run->export);
    return FX_OK;
}

/* A digest is of 8-bit pixels whatever is exported, so that one listing serves every format. */
static FxStatus render_in_parts(Run *run, uint32_t frame, FxError *error) {
    const FxBand *band = NULL;
    if (run->export)
        FX_TRY(export_bands(run, frame, &band, error));
    if (!band || (run->bands.hasher && band->planes.image.format != FX_PIXELS_RGBA8))
        FX_TRY(fx_bands_draw_plain(&run->bands, frame, error));
    return hand_over(run, frame, run->bands.state, error);
}

static FxStatus receive(Run *run, FxError *error) {
    const Drawn drawn = run->coming;
    run->coming.planes = NULL;
    if (!drawn.planes)
        return FX_OK;
    fx_bands_hash(&run->bands, &drawn.planes->image, run->session->film.height);
    return hand_over(run, drawn.frame, drawn.state, error);
}

/* Draws a frame again, on a device that has been opened again. */
static FxStatus redraw(Run *run, Drawn drawn, FxError *error) {
    const FxFilm *film = &run->session->film;
    if (!drawn.planes)
        return FX_OK;
    FX_TRY(fx_bands_fill(&run->bands, drawn.frame, (FxRectangle){0, 0, film->width, film->height},
                         drawn.planes, error));
    return hand_over(run, drawn.frame, run->bands.state, error);
}

/* Waits for the frame that is coming. */
static FxStatus settle(Run *run, FxError *error) {
    FxStatus status = run->coming.planes ? fx_player_end_draw(run->session->player, error) : FX_OK;
    if (status == FX_OK)
        return receive(run, error);
    const Drawn lost = run->coming;
    run->coming.planes = NULL;
    return fx_session_retries(run->session, &status, error) ? redraw(run, lost, error) : status;
}

/* The frame before comes while this one is drawn. It is kept even if this one fails. */
static FxStatus render_whole(Run *run, uint32_t frame, FxError *error) {
    FxSession *session = run->session;
    const FxBand *band = NULL;
    if (run->export)
        FX_TRY(fx_export_reserve(run->export, &band, error));
    Drawn next = {band ? &band->planes : fx_bands_plain(&run->bands), frame, {0}};
    FxStatus status =
        fx_player_start_draw(session->player, (FxMoment){&session->film, frame, 0}, NULL,
                             next.planes, run->bands.hasher ? &next.state : NULL, error);
    if (status == FX_OK) {
        FX_TRY(receive(run, error));
        run->coming = next;
        return fx_player_is_drawing(session->player) ? FX_OK : receive(run, error);
    }
    FxError ignored;
    if (fx_player_end_draw(session->player, &ignored) == FX_OK)
        FX_TRY(receive(run, error));
    const Drawn lost = run->coming;
    run->coming.planes = NULL;
    if (!fx_session_retries(session, &status, error))
        return status;
    FX_TRY(redraw(run, lost, error));
    return redraw(run, next, error);
}

static FxStatus render_frame(Run *run, uint32_t frame, FxError *error) {
    const bool is_drawn_twice = run->bands.hasher && run->export &&
                                run->destination.encoding.codec->samples != FX_SAMPLES_8;
    if (run->bands.rows < run->session->film.height || is_drawn_twice)
        FX_TRY(render_in_parts(run, frame, error));
    else
        FX_TRY(render_whole(run, frame, error));
    /* A recording runs other outputs, whose failure would leave the picture's fate unknown. */
    if (run->capture)
        FX_TRY(settle(run, error));
    return run->session->options->stats ? record_cost(run, frame, error) : FX_OK;
}

static FxStatus render_frames(Run *run, FxError *error) {
    run->drawn_at = fx_tool_clock();
    for (; run->done < run->frames.count; run->done++) {
        show_progress(run, 0);
        fx_session_check_memory(run->session);
        if (!run->session->options->only_records)
            FX_TRY(render_frame(run, run->frames.items[run->done], error));
        if (run->capture)
            FX_TRY(fx_capture_frame(run->capture, run->frames.items[run->done], error));
    }
    FX_TRY(settle(run, error));
    if (run->capture)
        FX_TRY(fx_capture_finish(run->capture, error));
    if (!run->export)
        return FX_OK;
    FX_TRY(fx_export_finish(run->export, error));
    show_progress(run, 0);
    return FX_OK;
}

/* A verdict is a result, unless it would spoil a listing or JSON on standard output. */
static void report_checks(const Run *run) {
    if (!run->done) /* a chunk may have no frames */
        return;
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

FxStatus fx_job_frames(FxSession *session, FxError *error) {
    Run run = {.session = session};
    FxStatus status = prepare(&run, error);
    if (status == FX_OK) {
        const bool is_logged = run.export && !fx_is_still(session->options->output);
        run.bar = is_logged ? fx_progress_start_logged() : fx_progress_start();
        fx_player_on_progress(session->player, show_step, &run);
        run.bands.show_rows = show_rows;
        run.bands.context = &run;
        status = render_frames(&run, error);
        fx_player_on_progress(session->player, NULL, NULL);
        fx_progress_clear(&run.bar);
    }
    fx_capture_close(run.capture);
    if (run.export)
        fx_export_close(run.export);
    fx_bands_close(&run.bands);
    FX_TRY(status);
    report_checks(&run);
    return fx_destination_outcome(&run.destination, error);
}
