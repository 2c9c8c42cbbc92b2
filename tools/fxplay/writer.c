#include "tools/fxplay/writer.h"

#include "tools/common/tool.h"

enum {
    FLOAT_DIGITS = 24
};

FxStatus fx_writer_open(FxWriter *writer, const FxDestination *destination, FxError *error) {
    FxArena *arena = destination->session->arena;
    const FxFilm *film = &destination->session->film;
    *writer = (FxWriter){.destination = destination};
    FxExrSpec spec = {.width = film->width, .height = film->height, .rate = film->fps};
    for (uint32_t pass = 0; pass < FX_PASS_COUNT; pass++) {
        spec.stride = spec.channels = pass == FX_PASS_DEPTH ? 1 : 3;
        if (destination->passes[pass].path)
            FX_TRY(fx_exr_open(arena, &spec, &writer->passes[pass], error));
    }
    if (writer->passes[FX_PASS_ID])
        writer->ids = FX_NEW(arena, float, (size_t)film->width * film->height * 3);
    if (destination->encoding.codec->samples != FX_SAMPLES_FLOAT)
        return FX_OK;
    spec.stride = 4;
    spec.channels = destination->encoding.has_alpha ? 4 : 3;
    spec.is_half = true;
    return fx_exr_open(arena, &spec, &writer->color, error);
}

static FxStatus begin_file(FxWriter *writer, const FxSequence *names, uint32_t frame,
                           FxError *error) {
    FX_TRY(fx_sequence_name(names, frame, writer->path, error));
    return fx_tool_begin(&writer->file, writer->path, error);
}

static FxStatus write_exr(FxWriter *writer, uint32_t pass, uint32_t frame, const float *pixels,
                          FxError *error) {
    const FxDestination *destination = writer->destination;
    const bool is_color = pass == FX_NONE;
    FX_TRY(begin_file(writer, is_color ? &destination->color : &destination->passes[pass], frame,
                      error));
    FX_TRY(fx_exr_write(is_color ? writer->color : writer->passes[pass], &writer->file, pixels,
                        fx_stamp(destination->settings, pass, frame).text, error));
    return fx_tool_commit(&writer->file, error);
}

static FxStatus write_png(FxWriter *writer, const FxBand *band, FxError *error) {
    const FxStillHeader header = fx_destination_png(writer->destination, band->frame);
    if (band->area.y == 0) {
        FX_TRY(begin_file(writer, &writer->destination->color, band->frame, error));
        FX_TRY(fx_png_begin(&writer->png, &writer->file, &header, error));
    }
    FX_TRY(fx_png_rows(&writer->png, band->image.color.pixels, band->area.height, error));
    if (band->area.y + band->area.height < header.height)
        return FX_OK;
    FX_TRY(fx_png_finish(&writer->png, error));
    fx_png_close(&writer->png);
    return fx_tool_commit(&writer->file, error);
}

/* Red is the layer and green the item. What a float cannot hold of that exactly goes to blue. */
static const float *ids_as_floats(FxWriter *writer, const FxBand *band) {
    const FxPixelId *ids = band->image.id.pixels;
    for (size_t i = 0; ids && i < (size_t)band->area.width * band->area.height; i++) {
        writer->ids[3 * i] = (float)ids[i].layer;
        writer->ids[3 * i + 1] = (float)(ids[i].item & ((1U << FLOAT_DIGITS) - 1));
        writer->ids[3 * i + 2] = (float)(ids[i].item >> FLOAT_DIGITS);
    }
    return writer->ids;
}

FxStatus fx_writer_write(FxWriter *writer, const FxBand *band, FxError *error) {
    const float *const planes[FX_PASS_COUNT] = {
        [FX_PASS_DEPTH] = band->image.depth.pixels,
        [FX_PASS_NORMAL] = band->image.normal.pixels,
        [FX_PASS_ID] = ids_as_floats(writer, band),
    };
    for (uint32_t pass = 0; pass < FX_PASS_COUNT; pass++)
        if (writer->passes[pass])
            FX_TRY(write_exr(writer, pass, band->frame, planes[pass], error));
    if (writer->color)
        return write_exr(writer, FX_NONE, band->frame, band->image.color.pixels, error);
    return writer->destination->is_video ? FX_OK : write_png(writer, band, error);
}

void fx_writer_close(FxWriter *writer) {
    for (uint32_t pass = 0; pass < FX_PASS_COUNT; pass++)
        if (writer->passes[pass])
            fx_exr_close(writer->passes[pass]);
    if (writer->color)
        fx_exr_close(writer->color);
    fx_png_close(&writer->png);
    fx_tool_abandon(&writer->file);
}
