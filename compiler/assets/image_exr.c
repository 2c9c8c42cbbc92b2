/* An EXR as a picture: its display window, in which all outside the data window is empty. Its
 * colours are premultiplied already. */
#include "compiler/assets/color_space.h"
#include "compiler/assets/exr.h"
#include "compiler/assets/image_rows.h"

/* The rows of the data window that were decoded last. */
typedef struct {
    FxLight *light;
    uint32_t height;
    int64_t number; /* or -1 */
} Band;

static bool needs_rgba(const FxExrFile *exr) {
    return exr->has_chroma || exr->compression == EXR_COMPRESSION_DWAA ||
           exr->compression == EXR_COMPRESSION_DWAB;
}

static FxStatus decode_chunk(const FxExrFile *exr, const exr_chunk_info_t *chunk, FxLight *corner) {
    exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr->exr_decoding_initialize(exr->context, exr->part, chunk, &pipeline);
    for (int c = 0; result == EXR_ERR_SUCCESS && c < 4; c++) {
        if (exr->picks[c] < 0)
            continue;
        exr_coding_channel_info_t *channel = &pipeline.channels[exr->picks[c]];
        channel->decode_to_ptr = (uint8_t *)corner + (size_t)c * sizeof(float);
        channel->user_data_type = EXR_PIXEL_FLOAT;
        channel->user_bytes_per_element = sizeof(float);
        channel->user_pixel_stride = sizeof(FxLight);
        channel->user_line_stride = (int32_t)(exr->data_size.width * sizeof(FxLight));
    }
    if (result == EXR_ERR_SUCCESS)
        result = exr->exr_decoding_choose_default_routines(exr->context, exr->part, &pipeline);
    if (result == EXR_ERR_SUCCESS)
        result = exr->exr_decoding_run(exr->context, exr->part, &pipeline);
    exr->exr_decoding_destroy(exr->context, &pipeline);
    return fx_exr_file_check(exr, result);
}

static FxStatus read_band(const FxExrFile *exr, Band *band, uint32_t number) {
    band->number = number;
    if (needs_rgba(exr))
        return fx_exr_rgba_read(exr, number, band->light);
    for (uint32_t x = 0; x <= (exr->data_size.width - 1) / exr->chunk_size.width; x++) {
        exr_chunk_info_t chunk;
        FX_TRY(fx_exr_file_chunk(exr, x, number, &chunk));
        FX_TRY(decode_chunk(exr, &chunk, band->light + (size_t)x * exr->chunk_size.width));
    }
    return FX_OK;
}

/* `data` is a row of the data window, or null. */
static void develop_row(const FxExrFile *exr, const FxGamut *gamut, const FxLight *data,
                        const FxImageRows *rows) {
    const bool is_grey = exr->picks[1] < 0 && !exr->has_chroma;
    for (uint32_t x = 0; x < rows->given.width; x++) {
        const int64_t at = (int64_t)exr->display.min.x + x - exr->data.min.x;
        FxLight light = data && at >= 0 && at < exr->data_size.width ? data[at] : (FxLight){0};
        for (int c = 0; c < 4; c++)
            light[c] = fx_finite_sample(light[c]);
        light[3] = exr->picks[3] < 0 ? 1 : light[3];
        rows->light[x] = is_grey ? (FxLight){light[0], light[0], light[0], light[3]}
                                 : fx_gamut_apply(gamut, light);
    }
}

static FxStatus read_rows(FxExrFile *exr, FxStill *still) {
    FxArena *arena = exr->file->arena;
    if (needs_rgba(exr))
        FX_TRY(fx_exr_rgba_open(exr));
    const exr_attr_chromaticities_t own = exr->chromaticities;
    const FxGamut gamut = fx_gamut_of(&(FxChromaticities){{{own.red_x, own.red_y},
                                                           {own.green_x, own.green_y},
                                                           {own.blue_x, own.blue_y},
                                                           {own.white_x, own.white_y}}});
    const FxSize size = {(uint32_t)(exr->display.max.x - exr->display.min.x + 1),
                         (uint32_t)(exr->display.max.y - exr->display.min.y + 1)};
    FxImageRows rows = fx_image_rows_begin(arena, size, 1, FX_TEXELS_HALVES, still);
    const FxSize data = exr->data_size;
    const uint32_t height = needs_rgba(exr) ? 1 : exr->chunk_size.height;
    Band band = {.height = height < data.height ? height : data.height, .number = -1};
    band.light = FX_NEW(arena, FxLight, (size_t)data.width * band.height);
    for (uint32_t y = 0; y < size.height; y++) {
        const int64_t at = (int64_t)exr->display.min.y + y - exr->data.min.y;
        const bool has_data = at >= 0 && at < data.height;
        if (has_data && at / band.height != band.number)
            FX_TRY(read_band(exr, &band, (uint32_t)(at / band.height)));
        develop_row(exr, &gamut, has_data ? band.light + at % band.height * data.width : NULL,
                    &rows);
        fx_image_rows_add_light(&rows);
    }
    return FX_OK;
}

FxStatus fx_image_read_exr(const FxImageFile *file, const FxImageForm *form, FxStill *still) {
    FxExrFile exr;
    FxStatus status = fx_exr_file_open(&exr, file, form);
    if (status == FX_OK)
        status = read_rows(&exr, still);
    fx_exr_file_close(&exr);
    return status;
}
