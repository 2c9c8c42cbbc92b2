#include "compiler/assets/exr.h"

#include "compiler/assets/image_rows.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

static int64_t read_bytes(exr_const_context_t context, void *content, void *buffer, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    const FxBytes *bytes = content;
    if (offset >= bytes->size)
        return 0;
    const size_t length = size < bytes->size - offset ? size : bytes->size - offset;
    memcpy(buffer, (const char *)bytes->data + offset, length);
    return (int64_t)length;
}

static int64_t size_of_bytes(exr_const_context_t context, void *content) {
    (void)context;
    return (int64_t)((const FxBytes *)content)->size;
}

static void ignore_error(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context, (void)code, (void)message;
}

exr_context_initializer_t fx_exr_quiet_setup(void) {
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = ignore_error;
    return setup;
}

FxStatus fx_exr_file_check(const FxExrFile *exr, exr_result_t result) {
    return result == EXR_ERR_SUCCESS
               ? FX_OK
               : fx_image_refuse(exr->file, exr->form, exr->exr_get_default_error_message(result));
}

/* The channel that is named `ending` in the layer of another, or -1. */
static int sibling(const exr_attr_chlist_t *channels, const char *name, size_t prefix,
                   const char *ending) {
    for (int i = 0; i < channels->num_channels; i++) {
        const char *const other = channels->entries[i].name.str;
        if (strncmp(other, name, prefix) == 0 && strcasecmp(other + prefix, ending) == 0)
            return i;
    }
    return -1;
}

/* Colour comes before luminance, and that before any lone channel. Among those, the layer with no
 * name comes first, then Blender's composite, and then its combined passes. */
static void consider(FxExrFile *exr, int part, const exr_attr_chlist_t *channels, int channel,
                     int *best) {
    const char *const name = channels->entries[channel].name.str;
    const char *const dot = strrchr(name, '.');
    const size_t prefix = dot ? (size_t)(dot + 1 - name) : 0;
    const bool is_red = strcasecmp(name + prefix, "R") == 0;
    const bool is_luminance = strcasecmp(name + prefix, "Y") == 0;
    const int green = is_red ? sibling(channels, name, prefix, "G") : -1;
    const int rank = (green >= 0 ? 8 : 4 * is_luminance) +
                     (!prefix                              ? 3
                      : strstr(name, "Composite.Combined") ? 2
                                                           : strstr(name, "Combined.") != NULL);
    if (rank <= *best)
        return;
    *best = rank;
    exr->part = part;
    exr->channels = channels;
    exr->prefix = prefix;
    exr->has_chroma = is_luminance && sibling(channels, name, prefix, "RY") >= 0;
    exr->picks[0] = channel;
    exr->picks[1] = green;
    exr->picks[2] = green >= 0 ? sibling(channels, name, prefix, "B") : -1;
    exr->picks[3] = is_red || is_luminance ? sibling(channels, name, prefix, "A") : -1;
}

static FxStatus choose_layer(FxExrFile *exr) {
    int parts;
    FX_TRY(fx_exr_file_check(exr, exr->exr_get_count(exr->context, &parts)));
    int best = -1;
    for (int part = 0; part < parts; part++) {
        exr_storage_t storage;
        const exr_attr_chlist_t *channels;
        FX_TRY(fx_exr_file_check(exr, exr->exr_get_storage(exr->context, part, &storage)));
        FX_TRY(fx_exr_file_check(exr, exr->exr_get_channels(exr->context, part, &channels)));
        for (int i = 0; storage <= EXR_STORAGE_TILED && i < channels->num_channels; i++)
            consider(exr, part, channels, i, &best);
        if (exr->part == part)
            exr->is_tiled = storage == EXR_STORAGE_TILED;
    }
    return best >= 0 ? FX_OK
                     : FX_FAIL(exr->file->error, FX_BAD_INPUT,
                               "it is a deep EXR, which is not read; save it flattened");
}

static FxStatus check_window(const FxExrFile *exr, exr_attr_box2i_t window) {
    return fx_image_check_size(exr->file, (int64_t)window.max.x - window.min.x + 1,
                               (int64_t)window.max.y - window.min.y + 1);
}

static FxStatus read_attributes(FxExrFile *exr) {
    exr_const_context_t context = exr->context;
    const int part = exr->part;
    FX_TRY(fx_exr_file_check(exr, exr->exr_get_compression(context, part, &exr->compression)));
    FX_TRY(fx_exr_file_check(exr, exr->exr_get_data_window(context, part, &exr->data)));
    FX_TRY(fx_exr_file_check(exr, exr->exr_get_display_window(context, part, &exr->display)));
    FX_TRY(check_window(exr, exr->data));
    FX_TRY(check_window(exr, exr->display));
    exr->data_size = (FxSize){(uint32_t)(exr->data.max.x - exr->data.min.x + 1),
                              (uint32_t)(exr->data.max.y - exr->data.min.y + 1)};
    if (exr->exr_attr_get_chromaticities(context, part, "chromaticities", &exr->chromaticities))
        exr->chromaticities =
            (exr_attr_chromaticities_t){0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F};
    FxSize *chunk = &exr->chunk_size;
    if (exr->is_tiled)
        return fx_exr_file_check(exr, exr->exr_get_tile_descriptor(context, part, &chunk->width,
                                                                   &chunk->height, NULL, NULL));
    int32_t rows = 0;
    FX_TRY(fx_exr_file_check(exr, exr->exr_get_scanlines_per_chunk(context, part, &rows)));
    *chunk = (FxSize){exr->data_size.width, (uint32_t)rows};
    return FX_OK;
}

FxStatus fx_exr_file_open(FxExrFile *exr, const FxImageFile *file, const FxImageForm *form) {
    static const char *const libraries[] = {FX_OPENEXR_CORE_LIBRARY, FX_OPENEXR_LIBRARY};
#define X(name) {#name, offsetof(FxExrFile, name)},
    static const FxLibrarySymbol symbols[] = {FX_EXR_CORE_CALLS(X) FX_EXR_RGBA_CALLS(X)};
#undef X
    *exr = (FxExrFile){.file = file, .form = form, .descriptor = -1};
    FX_TRY(fx_library_load("that needs OpenEXR", libraries, FX_COUNT_OF(libraries), symbols,
                           FX_COUNT_OF(symbols), exr, file->error));
    exr_context_initializer_t setup = fx_exr_quiet_setup();
    setup.user_data = (void *)&file->content;
    setup.read_fn = read_bytes;
    setup.size_fn = size_of_bytes;
    FX_TRY(fx_exr_file_check(exr, exr->exr_start_read(&exr->context, "picture", &setup)));
    FX_TRY(choose_layer(exr));
    return read_attributes(exr);
}

void fx_exr_file_close(FxExrFile *exr) {
    if (exr->rgba)
        exr->ImfCloseInputFile(exr->rgba);
    if (exr->descriptor >= 0)
        close(exr->descriptor);
    if (exr->context)
        exr->exr_finish(&exr->context);
}

FxStatus fx_exr_file_chunk(const FxExrFile *exr, uint32_t x, uint32_t y, exr_chunk_info_t *chunk) {
    const int row = exr->data.min.y + (int)(y * exr->chunk_size.height);
    FX_TRY(fx_exr_file_check(
        exr,
        exr->is_tiled
            ? exr->exr_read_tile_chunk_info(exr->context, exr->part, (int)x, (int)y, 0, 0, chunk)
            : exr->exr_read_scanline_chunk_info(exr->context, exr->part, row, chunk)));
    const size_t size = exr->file->content.size;
    if (chunk->data_offset > size || chunk->packed_size > size - chunk->data_offset)
        return fx_image_refuse(exr->file, exr->form, "a block of pixels is missing");
    return FX_OK;
}
