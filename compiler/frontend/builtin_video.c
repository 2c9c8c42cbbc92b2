/* The built-in functions that import and decode video. */
#include "compiler/assets/video.h"
#include "compiler/frontend/import.h"

static FxStatus import_video(FxImport *import, const FxValue **value) {
    FxArena *arena = import->expander->arena;
    const FxVideoPart part = {import->numbers[0], import->numbers[1], (uint32_t)import->numbers[2]};
    FxVideo video;
    FX_TRY(fx_video_import(arena, import->path, import->content, part, &video, &import->error));
    if (video.is_reduced)
        import->warning =
            fx_format(arena,
                      "its %u frames were reduced to %u x %u to fit in the pack; give "
                      "`height: %u` to accept that, or a shorter `duration`",
                      video.frame_count, video.width, video.height, video.height - 1);
    const size_t blocks = video.block_count;
    FxRef ends[2];
    ends[0] = fx_import_column(import, "first", FX_WORD, video.ends[0], blocks);
    ends[1] = fx_import_column(import, "last", FX_WORD, video.ends[1], blocks);
    static const char *const names[] = {"size", "duration", "times", "ends", "shades", NULL};
    const FxValue *fields[5];
    fields[0] = fx_import_pair(import, video.width, video.height);
    fields[1] = fx_import_float(import, video.duration);
    fields[2] = fx_import_array(import, "times", FX_AS_FLOAT, video.times, video.frame_count);
    fields[3] = fx_import_row(
        import, fx_value_number(arena, (FxNumberType){FX_AS_INT, 2, false}, ends), blocks);
    fields[4] = fx_import_array(import, "shades", FX_AS_INT, video.shades, 2 * blocks);
    *value = fx_plain_record(import->expander, names, fields);
    return FX_OK;
}

static const FxValue *read_video(FxExpander *expander, const FxBuiltinCall *call) {
    FxImport import = {.expander = expander};
    for (size_t i = 0; i < FX_COUNT_OF(import.numbers); i++)
        import.numbers[i] = fx_import_number(expander, call->arguments[1 + i]);
    return fx_import_with(&import, call->arguments[0], import_video);
}

const FxBuiltin fx_video_builtins[] = {
    {"read_video", read_video},
    {0},
};
