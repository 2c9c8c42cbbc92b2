/* The built-in functions that import and decode video. */
#include "compiler/assets/video/video.h"
#include "compiler/frontend/builtins/asset_parts.h"
#include "format/stream.h"

/* Compiled in. */
static const FxValue *truth(const FxImport *import, bool value) {
    return fx_value_scalar(import->expander->arena, FX_AS_BOOL,
                           fx_graph_bool(import->expander->graph, value));
}

static const FxValue *pair(const FxImport *import, double x, double y) {
    return fx_import_numbers(import, FX_AS_INT, (const double[]){x, y}, 2);
}

static const FxValue *rows(const FxImport *import, const double *const values[3], uint8_t width) {
    const FxValue **items = FX_NEW(import->expander->arena, const FxValue *, 3);
    for (size_t i = 0; i < 3; i++)
        items[i] = fx_import_numbers(import, FX_AS_FLOAT, values[i], width);
    return fx_value_list(import->expander->arena, items, 3);
}

static const FxValue *color_record(const FxImport *import, const FxVideo *video) {
    FxExpander *expander = import->expander;
    const FxVideoColor *color = &video->color;
    static const char *const names[] = {"matrix", "gamut",   "alpha",   "transfer",
                                        "siting", "is_wide", "is_deep", "is_premultiplied",
                                        NULL};
    const FxValue *fields[8];
    fields[0] =
        rows(import, (const double *[]){color->matrix[0], color->matrix[1], color->matrix[2]}, 4);
    fields[1] =
        rows(import, (const double *[]){color->gamut[0], color->gamut[1], color->gamut[2]}, 3);
    fields[2] = fx_import_pair(import, video->alpha_gain, video->alpha_offset);
    fields[3] = fx_int(expander, color->transfer);
    fields[4] = fx_import_pair(import, color->siting[0], color->siting[1]);
    fields[5] = truth(import, color->is_wide);
    fields[6] = truth(import, video->is_deep);
    fields[7] = truth(import, video->is_premultiplied);
    return fx_plain_record(expander, names, fields);
}

static const FxValue *layout_record(const FxImport *import, const FxVideo *video) {
    FxExpander *expander = import->expander;
    const uint32_t count = video->samples[3].mask ? 4 : 3;
    const FxValue **samples = FX_NEW(expander->arena, const FxValue *, count);
    for (uint32_t i = 0; i < count; i++) {
        const FxSamples one = video->samples[i];
        samples[i] = fx_import_numbers(
            import, FX_AS_INT, (const double[]){one.start, one.across, one.down, one.mask}, 4);
    }
    static const char *const names[] = {
        "size", "samples", "is_subsampled", "chroma_shift", "swaps", "flips", NULL};
    const FxValue *fields[6];
    fields[0] = pair(import, video->clip.size[0], video->clip.size[1]);
    fields[1] = fx_value_list(expander->arena, samples, count);
    fields[2] = truth(import, video->chroma_shift[0] || video->chroma_shift[1]);
    fields[3] = pair(import, video->chroma_shift[0], video->chroma_shift[1]);
    fields[4] = truth(import, video->orientation.swaps);
    fields[5] = pair(import, video->orientation.flips[0], video->orientation.flips[1]);
    return fx_plain_record(expander, names, fields);
}

static const FxValue *stream_array(const FxImport *import, const char *part, FxBytes stream) {
    return fx_import_array(import, part, FX_AS_INT, stream.data, stream.size / sizeof(uint32_t));
}

static FxStatus import_video(FxImport *import, const FxValue **value) {
    FxExpander *expander = import->expander;
    const FxVideoPart part = {import->numbers[0], import->numbers[1], (uint32_t)import->numbers[2]};
    FxVideo video;
    FX_TRY(fx_video_import(expander->arena, import->path, import->content, part, &video,
                           &import->error));
    const FxClip *clip = &video.clip;
    const FxValue **streams = FX_NEW(expander->arena, const FxValue *, 2);
    streams[0] = stream_array(import, "stream", clip->stream);
    if (clip->matte.size)
        streams[1] = stream_array(import, "matte", clip->matte);
    static const char *const names[] = {"size",   "duration", "times", "streams",
                                        "layout", "color",    NULL};
    const FxValue *fields[6];
    fields[0] = pair(import, video.size[0], video.size[1]);
    fields[1] = fx_import_float(import, clip->duration);
    fields[2] = fx_import_array(import, "times", FX_AS_FLOAT, clip->times.items, clip->times.count);
    fields[3] = fx_value_list(expander->arena, streams, clip->matte.size ? 2 : 1);
    fields[4] = layout_record(import, &video);
    fields[5] = color_record(import, &video);
    *value = fx_plain_record(expander, names, fields);
    return FX_OK;
}

static const FxValue *read_video(FxExpander *expander, const FxBuiltinCall *call) {
    FxImport import = {.expander = expander};
    for (size_t i = 0; i < FX_COUNT_OF(import.numbers); i++)
        import.numbers[i] = fx_import_number(expander, call->arguments[1 + i]);
    return fx_import_with(&import, call->arguments[0], import_video);
}

static const FxValue *decoded_frame(FxExpander *expander, const FxBuiltinCall *call) {
    FxGraph *graph = expander->graph;
    const FxRef column = fx_array_column(call->arguments[0]);
    const FxNode *asset = fx_node(graph, column);
    if (asset->kind != FX_NODE_ASSET ||
        !fx_stream_is_valid(graph->assets.items[asset->number].words))
        return fx_fail(expander, call->span, "a Video's footage must be as `video` gave it");
    const uint32_t words = fx_stream_frame_words(graph->assets.items[asset->number].words.data);
    const FxRef length = fx_literal(expander, true, FX_AS_INT, words);
    FxRef operands[] = {fx_array_column(call->arguments[1]), length, column};
    const FxValue *shape = fx_array_value(expander, fx_int(expander, 0), length);
    const FxNode node = {
        .kind = FX_NODE_DECODE, .results = 1, .label = fx_label(expander, call, shape)};
    return fx_add_columns(expander, call->span, node, &(FxWords){operands, 3, 3}, shape,
                          FX_COLUMNS);
}

const FxBuiltin fx_video_builtins[] = {
    {"read_video", read_video},
    {"decoded_frame", decoded_frame},
    {0},
};
