/* --encode: a video from finished frames. It renders none. */
#include "tools/common/progress.h"
#include "tools/common/tool.h"
#include "tools/fxplay/export.h"
#include "tools/fxplay/jobs.h"
#include "tools/fxplay/selection.h"

#include <string.h>

typedef enum {
    ABSENT,
    DAMAGED,
    FOREIGN,
    TRANSPARENT, /* for an opaque video, which takes all such frames or none, over black */
    FLAW_COUNT,
    CONVERTED = FLAW_COUNT, /* of other samples, or through another program: perhaps graded */
    SOUND
} Flaw;

typedef struct {
    const FxDestination *destination;
    FxSequence names;
    FxHash transparent; /* the settings with --alpha */
    FxHash linear;      /* those with --linear-alpha, which give the same floats */
} Source;

static bool has_stamp(const FxStillHeader *found, FxHash settings, uint32_t frame) {
    return strcmp(found->stamp, fx_stamp(settings, NULL, frame).text) == 0;
}

static Flaw flaw_of(const Source *source, FxBytes content, uint32_t frame) {
    const FxDestination *destination = source->destination;
    const FxFilm *film = &destination->session->film;
    FxStillHeader found;
    if (!content.data)
        return ABSENT;
    if (!fx_still_inspect(content, &found))
        return DAMAGED;
    if (found.width != film->width || found.height != film->height)
        return FOREIGN;
    if (!found.stamp[0])
        return CONVERTED;
    if (has_stamp(&found, destination->settings, frame))
        return found.samples == destination->encoding.codec->samples ? SOUND : CONVERTED;
    const bool is_float = found.samples == FX_SAMPLES_FLOAT;
    if (!has_stamp(&found, source->transparent, frame) &&
        !(is_float && has_stamp(&found, source->linear, frame)))
        return FOREIGN;
    if (!destination->encoding.has_alpha)
        return TRANSPARENT;
    return is_float ? CONVERTED : FOREIGN;
}

/* `is_exact` tells whether the video will be the one that a direct export makes. */
static FxStatus check_frames(const Source *source, bool *is_exact, FxError *error) {
    static const char *const words[FLAW_COUNT] = {"missing", "damaged",
                                                  "from another pack or other settings",
                                                  "transparent, unlike the rest"};
    const FxDestination *destination = source->destination;
    const FxSequence *names = &source->names;
    FxArena *arena = destination->session->arena;
    FxWords flawed[SOUND + 1] = {0};
    for (uint32_t i = 0; i < destination->frames.count; i++) {
        const uint32_t frame = destination->frames.items[i];
        FxArena scratch = {0};
        const Flaw flaw = flaw_of(source, fx_read_frame_file(&scratch, names, frame), frame);
        fx_arena_free(&scratch);
        FX_PUSH(arena, flawed[flaw], frame);
    }
    *is_exact = flawed[SOUND].count == destination->frames.count;
    if (!flawed[SOUND].count && !flawed[CONVERTED].count)
        flawed[TRANSPARENT].count = 0;
    FxText text = fx_text(arena);
    for (int flaw = 0; flaw < FLAW_COUNT; flaw++) {
        const char *list = fx_frames_text(arena, &flawed[flaw]);
        const bool is_one = flawed[flaw].count == 1;
        if (list[0])
            fx_text_print(&text, "%s %.300s%s %s %s; ", is_one ? "frame" : "frames", list,
                          strlen(list) > 300 ? "..." : "", is_one ? "is" : "are", words[flaw]);
    }
    if (!text.size)
        return FX_OK;
    return FX_FAIL(error, FX_BAD_INPUT,
                   "cannot encode %s: %srender with --skip-existing, and the same options as here",
                   names->path, text.data);
}

static FxStatus read_frame(const Source *source, const FxBand *band, FxArena *scratch,
                           FxError *error) {
    char path[PATH_MAX];
    FxBytes content;
    FX_TRY(fx_sequence_name(&source->names, band->frame, path, error));
    FX_TRY(fx_file_read(scratch, path, &content, error));
    if (flaw_of(source, content, band->frame) < TRANSPARENT)
        return FX_FAIL(error, FX_BAD_INPUT, "%s changed while the video was being made", path);
    const FxStillHeader wanted = fx_destination_png(source->destination, band->frame);
    return fx_still_read(path, content, &wanted, band->planes.image.color.pixels, error);
}

static FxStatus encode_frames(const Source *source, FxExport *export, FxProgressBar *bar,
                              FxError *error) {
    const uint32_t count = source->destination->frames.count;
    for (uint32_t i = 0; i < count; i++) {
        fx_progress_show_frames(bar, i, 0, count);
        const FxBand *band;
        FX_TRY(fx_export_reserve(export, &band, error));
        FxArena scratch = {0};
        const FxStatus status = read_frame(source, band, &scratch, error);
        fx_arena_free(&scratch);
        FX_TRY(status);
        fx_export_submit(export);
    }
    FX_TRY(fx_export_finish(export, error));
    fx_progress_show_frames(bar, count, 0, count);
    return FX_OK;
}

FxStatus fx_job_encode(FxSession *session, FxError *error) {
    const FxPlayOptions *options = session->options;
    const FxSequence names = fx_sequence(options->encode);
    const FxContainer *container = fx_container_of(names.path);
    if (!names.is_numbered || !container || container->muxer)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "--encode takes numbered PNG or EXR files, such as frames/####.png, not %s",
                       names.path);
    FxWords frames;
    FxDestination destination;
    FX_TRY(fx_select_frames(session, NULL, &frames, error));
    for (uint32_t i = 0; i < frames.count; i++) {
        char path[PATH_MAX];
        FX_TRY(fx_sequence_name(&names, frames.items[i], path, error));
        fx_guard_input(fx_tool_guard(), path);
    }
    FX_TRY(fx_destination_plan(&destination, session, &frames, error));
    if (!destination.is_video)
        return FX_FAIL(error, FX_BAD_USAGE, "--encode makes a video, which %s is not",
                       options->output);
    /* A chunk may have no frames. */
    if (!(options->skip_existing ? fx_destination_skip_existing(&destination) : destination.frames)
             .count)
        return FX_OK;
    const Source source = {
        &destination, names, fx_hash_settings(session, &(FxEncodingRequest){.has_alpha = true}),
        fx_hash_settings(session, &(FxEncodingRequest){.has_alpha = true, .blends_light = true})};
    bool is_exact;
    FX_TRY(check_frames(&source, &is_exact, error));
    if (!is_exact) /* it must not pass for the direct export, nor for the next grade */
        destination.video.stamp = NULL;
    if (fx_video_find(&destination.video, error) != FX_OK)
        return FX_FAIL(error, FX_MACHINE,
                       "%s; the frames are all in %s, for another codec or another FFmpeg",
                       error->message, names.path);
    FxExport *export;
    FX_TRY(fx_export_open(&destination, &destination.frames, session->film.height, &export, error));
    FxProgressBar bar = fx_progress_start_logged();
    const FxStatus status = encode_frames(&source, export, &bar, error);
    fx_progress_clear(&bar);
    fx_export_close(export);
    return status;
}
