/* OpenEXR's other C interface decodes every compression, but only to halves, and only the channels
 * R, G, B, A, Y, RY and BY of a file's first part. So it is given a copy of the chosen part, whose
 * blocks are as they were and whose layer has those names. */
#include "compiler/assets/exr.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

/* A block holds channels in the order of their names, so the other layers are named to stay before
 * and after the chosen one. DWA tells by a name's ending and layer how it has stored a channel. */
static const char *new_name(const FxExrFile *exr, int channel) {
    const char *const name = exr->channels->entries[channel].name.str;
    const char *const chosen = exr->channels->entries[exr->picks[0]].name.str;
    const int order = strncmp(name, chosen, exr->prefix);
    return order ? fx_format(exr->file->arena, "%c%s", order < 0 ? '!' : '~', name)
                 : name + exr->prefix;
}

static FxStatus copy_header(const FxExrFile *exr, exr_context_t copy) {
    int part;
    FX_TRY(fx_exr_file_check(
        exr, exr->exr_add_part(copy, NULL, exr->is_tiled ? EXR_STORAGE_TILED : EXR_STORAGE_SCANLINE,
                               &part)));
    FX_TRY(fx_exr_file_check(exr, exr->exr_initialize_required_attr(
                                      copy, 0, &exr->display, &exr->data, 1, &(exr_attr_v2f_t){0},
                                      1, EXR_LINEORDER_INCREASING_Y, exr->compression)));
    FX_TRY(fx_exr_file_check(
        exr, exr->exr_attr_set_chromaticities(copy, 0, "chromaticities", &exr->chromaticities)));
    if (exr->is_tiled)
        FX_TRY(fx_exr_file_check(exr, exr->exr_set_tile_descriptor(
                                          copy, 0, exr->chunk_size.width, exr->chunk_size.height,
                                          EXR_TILE_ONE_LEVEL, EXR_TILE_ROUND_DOWN)));
    for (int i = 0; i < exr->channels->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &exr->channels->entries[i];
        FX_TRY(
            fx_exr_file_check(exr, exr->exr_add_channel(copy, 0, new_name(exr, i),
                                                        channel->pixel_type, channel->p_linear,
                                                        channel->x_sampling, channel->y_sampling)));
    }
    return fx_exr_file_check(exr, exr->exr_write_header(copy));
}

static FxStatus copy_chunk(const FxExrFile *exr, exr_context_t copy, uint32_t x, uint32_t y) {
    exr_chunk_info_t chunk;
    FX_TRY(fx_exr_file_chunk(exr, x, y, &chunk));
    const char *const bytes = (const char *)exr->file->content.data + chunk.data_offset;
    return fx_exr_file_check(
        exr,
        exr->is_tiled
            ? exr->exr_write_tile_chunk(copy, 0, (int)x, (int)y, 0, 0, bytes, chunk.packed_size)
            : exr->exr_write_scanline_chunk(copy, 0, chunk.start_y, bytes, chunk.packed_size));
}

static FxStatus copy_part(const FxExrFile *exr, exr_context_t copy) {
    FX_TRY(copy_header(exr, copy));
    for (uint32_t y = 0; y <= (exr->data_size.height - 1) / exr->chunk_size.height; y++)
        for (uint32_t x = 0; x <= (exr->data_size.width - 1) / exr->chunk_size.width; x++)
            FX_TRY(copy_chunk(exr, copy, x, y));
    return FX_OK;
}

FxStatus fx_exr_rgba_open(FxExrFile *exr) {
    const FxImageFile *file = exr->file;
    const char *const first = new_name(exr, exr->picks[0]);
    if (strcmp(first, "R") != 0 && strcmp(first, "Y") != 0)
        return FX_FAIL(file->error, FX_BAD_INPUT,
                       "it is an EXR in DWA with no channel R or Y, which is not read; save it "
                       "with ZIP compression");
    exr->descriptor = memfd_create("exr", MFD_CLOEXEC);
    if (exr->descriptor < 0)
        return FX_FAIL(file->error, FX_MACHINE, "it cannot be copied: %s", strerror(errno));
    const char *const path = fx_format(file->arena, "/proc/self/fd/%d", exr->descriptor);
    const exr_context_initializer_t setup = fx_exr_quiet_setup();
    exr_context_t copy;
    FX_TRY(
        fx_exr_file_check(exr, exr->exr_start_write(&copy, path, EXR_WRITE_FILE_DIRECTLY, &setup)));
    const FxStatus status = copy_part(exr, copy);
    exr->exr_finish(&copy);
    FX_TRY(status);
    exr->rgba = exr->ImfOpenInputFile(path);
    if (!exr->rgba)
        return fx_image_refuse(file, exr->form, exr->ImfErrorMessage());
    exr->halves = FX_NEW(file->arena, ImfRgba, exr->data_size.width);
    /* It adds a pixel's x to this address, and with a stride of 0 nothing for its y. */
    const uintptr_t origin = (uintptr_t)exr->halves - (uintptr_t)exr->data.min.x * sizeof(ImfRgba);
    ImfRgba *base;
    memcpy(&base, &origin, sizeof origin);
    exr->ImfInputSetFrameBuffer(exr->rgba, base, 1, 0);
    return FX_OK;
}

FxStatus fx_exr_rgba_read(const FxExrFile *exr, uint32_t y, FxLight *row) {
    const int line = exr->data.min.y + (int)y;
    if (!exr->ImfInputReadPixels(exr->rgba, line, line))
        return fx_image_refuse(exr->file, exr->form,
                               strstr(exr->ImfErrorMessage(), "bad_alloc")
                                   ? "bad_alloc"
                                   : "a block of pixels cannot be unpacked");
    exr->ImfHalfToFloatArray(4 * (int)exr->data_size.width, &exr->halves->r, (float *)row);
    return FX_OK;
}
