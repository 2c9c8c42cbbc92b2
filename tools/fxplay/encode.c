/* The jobs that work on finished frames and render none: --missing and --encode. */
#include "tools/common/progress.h"
#include "tools/common/tool.h"
#include "tools/fxplay/export.h"
#include "tools/fxplay/jobs.h"
#include "tools/fxplay/selection.h"

#include <stdio.h>
#include <string.h>

typedef enum {
    ABSENT,
    DAMAGED,
    FOREIGN,
    FLAW_COUNT,
    SOUND = FLAW_COUNT
} Flaw;

static FxStatus plan(FxSession *session, FxDelivery *delivery, FxError *error) {
    FxWords frames;
    FX_TRY(fx_select_frames(session, NULL, &frames, error));
    return fx_delivery_plan(delivery, session, &frames, error);
}

FxStatus fx_job_missing(FxSession *session, FxError *error) {
    FxDelivery delivery;
    FX_TRY(plan(session, &delivery, error));
    FxError lack;
    if (delivery.is_video && fx_video_find(&delivery.video, &lack) != FX_OK)
        fx_tool_say("warning: %s", lack.message);
    const FxWords missing = fx_delivery_missing(&delivery);
    if (!missing.count)
        return FX_OK;
    puts(fx_frames_text(session->arena, &missing));
    FX_TRY(fx_tool_flush(error));
    return FX_FAIL(error, FX_BAD_INPUT, "%s", "");
}

/* A frame with no stamp has been through another program, perhaps to be graded, and is welcome. */
static Flaw flaw_of(FxBytes content, const FxPngHeader *wanted) {
    FxPngHeader found;
    if (!content.data)
        return ABSENT;
    if (!fx_png_inspect(content, &found))
        return DAMAGED;
    return found.width != wanted->width || found.height != wanted->height ||
                   (found.stamp[0] && strcmp(found.stamp, wanted->stamp) != 0)
               ? FOREIGN
               : SOUND;
}

static FxStatus check_frames(const FxDelivery *delivery, const FxSequence *names, FxError *error) {
    static const char *const words[FLAW_COUNT] = {"missing", "damaged",
                                                  "from another pack or other settings"};
    FxArena *arena = delivery->session->arena;
    FxWords flawed[FLAW_COUNT] = {0};
    for (uint32_t i = 0; i < delivery->frames.count; i++) {
        const uint32_t frame = delivery->frames.items[i];
        const FxPngHeader wanted = fx_delivery_png(delivery, frame);
        FxArena scratch = {0};
        const Flaw flaw = flaw_of(fx_read_frame_file(&scratch, names, frame), &wanted);
        fx_arena_free(&scratch);
        if (flaw != SOUND)
            FX_PUSH(arena, flawed[flaw], frame);
    }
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

static FxStatus read_frame(const FxDelivery *delivery, const FxSequence *names, const FxBand *band,
                           FxArena *scratch, FxError *error) {
    char path[PATH_MAX];
    FxBytes content;
    FX_TRY(fx_sequence_name(names, band->frame, path, error));
    FX_TRY(fx_file_read(scratch, path, &content, error));
    const FxPngHeader wanted = fx_delivery_png(delivery, band->frame);
    if (flaw_of(content, &wanted) != SOUND)
        return FX_FAIL(error, FX_BAD_INPUT, "%s changed while the video was being made", path);
    return fx_png_read(path, content, &wanted, band->image.color.pixels, error);
}

static void show_progress(FxProgressBar *bar, uint32_t done, uint32_t count) {
    char label[48];
    snprintf(label, sizeof label, "frame %u of %u", done + (done < count), count);
    fx_progress_show(bar, (double)done / count, label);
}

static FxStatus encode_frames(const FxDelivery *delivery, const FxSequence *names, FxExport *export,
                              FxProgressBar *bar, FxError *error) {
    const uint32_t count = delivery->frames.count;
    for (uint32_t i = 0; i < count; i++) {
        show_progress(bar, i, count);
        const FxBand *band;
        FX_TRY(fx_export_reserve(export, &band, error));
        FxArena scratch = {0};
        const FxStatus status = read_frame(delivery, names, band, &scratch, error);
        fx_arena_free(&scratch);
        FX_TRY(status);
        fx_export_submit(export);
    }
    FX_TRY(fx_export_finish(export, error));
    show_progress(bar, count, count);
    return FX_OK;
}

FxStatus fx_job_encode(FxSession *session, FxError *error) {
    const FxPlayOptions *options = session->options;
    const FxSequence names = fx_sequence(options->encode);
    if (!names.is_numbered || !fx_has_extension(names.path, ".png"))
        return FX_FAIL(error, FX_BAD_USAGE,
                       "--encode takes numbered PNG files, such as frames/####.png, not %s",
                       names.path);
    FxDelivery delivery;
    FX_TRY(plan(session, &delivery, error));
    if (!delivery.is_video)
        return FX_FAIL(error, FX_BAD_USAGE, "--encode makes a video, which %s is not",
                       options->output);
    if (options->skip_existing && !fx_delivery_skip_existing(&delivery).count)
        return FX_OK;
    FX_TRY(check_frames(&delivery, &names, error));
    if (fx_video_find(&delivery.video, error) != FX_OK)
        return FX_FAIL(error, FX_MACHINE,
                       "%s; the frames are all in %s, for another codec or another FFmpeg",
                       error->message, names.path);
    FxExport *export;
    FX_TRY(fx_export_open(&delivery, &delivery.frames, session->film.height, &export, error));
    FxProgressBar bar = fx_progress_start_logged();
    const FxStatus status = encode_frames(&delivery, &names, export, &bar, error);
    fx_progress_clear(&bar);
    fx_export_close(export);
    return status;
}
