#include "tools/fxplay/writer.h"

#include "tools/common/tool.h"

#include <string.h>

enum {
    EXACT_IN_FLOAT = 1 << 24
};

/* A pass that ends in an integer has a channel more, for what a float cannot hold of that. */
static FxStatus open_pass(const FxSession *session, const FxPlaneInfo *plane, FxExrSpec spec,
                          FxPassWriter *pass, FxError *error) {
    const FxOutput *image = fx_pack_find_output(session->pack, "image");
    bool is_floats = true;
    uint32_t count = plane->field_count;
    for (uint32_t i = 0; i < plane->field_count && i < FX_COUNT_OF(pass->notations); i++) {
        pass->notations[i] = fx_field_notation(fx_output_find_field(image, plane->fields[i]));
        is_floats &= pass->notations[i] == FX_AS_FLOAT;
        count += i + 1 == plane->field_count && pass->notations[i] != FX_AS_FLOAT;
    }
    if (count > FX_COUNT_OF(pass->notations))
        return FX_FAIL(error, FX_BAD_INPUT, "the pass '%s' needs more channels than a file's 4",
                       plane->name);
    spec.stride = spec.channels = pass->channels = count == 2 ? 3 : count;
    if (!is_floats || pass->channels != plane->field_count)
        pass->floats = FX_NEW(session->arena, float, (size_t)spec.width *spec.height *spec.stride);
    return fx_exr_open(session->arena, &spec, &pass->exr, error);
}

FxStatus fx_writer_open(FxWriter *writer, const FxDestination *destination, FxError *error) {
    FxArena *arena = destination->session->arena;
    const FxFilm *film = &destination->session->film;
    *writer = (FxWriter){.destination = destination};
    FxExrSpec spec = {.width = film->width, .height = film->height, .rate = film->fps};
    for (uint32_t i = 0; i < destination->passes.count; i++) {
        FX_PUSH(arena, writer->passes, (FxPassWriter){0});
        FX_TRY(open_pass(destination->session, &destination->passes.items[i].plane, spec,
                         &writer->passes.items[i], error));
    }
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

static FxStatus write_exr(FxWriter *writer, FxExr *exr, const FxPassFiles *pass, uint32_t frame,
                          const float *pixels, FxError *error) {
    const FxDestination *destination = writer->destination;
    FX_TRY(begin_file(writer, pass ? &pass->names : &destination->color, frame, error));
    FX_TRY(fx_exr_write(exr, &writer->file, pixels,
                        fx_stamp(destination->settings, pass, frame).text, error));
    return fx_tool_commit(&writer->file, error);
}

static FxStatus write_png(FxWriter *writer, const FxBand *band, FxError *error) {
    const FxStillHeader header = fx_destination_png(writer->destination, band->frame);
    if (band->area.y == 0) {
        FX_TRY(begin_file(writer, &writer->destination->color, band->frame, error));
        FX_TRY(fx_png_begin(&writer->png, &writer->file, &header, error));
    }
    FX_TRY(fx_png_rows(&writer->png, band->planes.image.color.pixels, band->area.height, error));
    if (band->area.y + band->area.height < header.height)
        return FX_OK;
    FX_TRY(fx_png_finish(&writer->png, error));
    fx_png_close(&writer->png);
    return fx_tool_commit(&writer->file, error);
}

static void pixel_as_floats(const FxPassWriter *pass, const uint32_t *words, uint32_t count,
                            float *floats) {
    memcpy(floats, words, count * sizeof *words);
    for (uint32_t i = 0; i < count; i++) {
        if (pass->notations[i] == FX_AS_FLOAT)
            continue;
        const int64_t whole =
            pass->notations[i] == FX_AS_INT ? (int64_t)(int32_t)words[i] : words[i];
        const int64_t high = i + 1 < count ? 0 : whole / EXACT_IN_FLOAT;
        floats[i] = (float)(whole - high * EXACT_IN_FLOAT);
        if (i + 1 == count)
            floats[count] = (float)high;
    }
}

static FxStatus write_pass(FxWriter *writer, const FxBand *band, uint32_t index, FxError *error) {
    const FxPassWriter *pass = &writer->passes.items[index];
    const FxPassFiles *files = &writer->destination->passes.items[index];
    const uint32_t count = files->plane.field_count;
    const void *words = band->planes.aovs[index].plane.pixels;
    for (size_t i = 0; pass->floats && i < (size_t)band->area.width * band->area.height; i++)
        pixel_as_floats(pass, (const uint32_t *)words + i * count, count,
                        pass->floats + i * pass->channels);
    return write_exr(writer, pass->exr, files, band->frame, pass->floats ? pass->floats : words,
                     error);
}

FxStatus fx_writer_write(FxWriter *writer, const FxBand *band, FxError *error) {
    for (uint32_t i = 0; i < writer->passes.count; i++)
        FX_TRY(write_pass(writer, band, i, error));
    if (writer->color)
        return write_exr(writer, writer->color, NULL, band->frame, band->planes.image.color.pixels,
                         error);
    return writer->destination->is_video ? FX_OK : write_png(writer, band, error);
}

void fx_writer_close(FxWriter *writer) {
    for (uint32_t i = 0; i < writer->passes.count; i++)
        if (writer->passes.items[i].exr)
            fx_exr_close(writer->passes.items[i].exr);
    if (writer->color)
        fx_exr_close(writer->color);
    fx_png_close(&writer->png);
    fx_tool_abandon(&writer->file);
}
