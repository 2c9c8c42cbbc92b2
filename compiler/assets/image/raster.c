/* Pictures that libvips decodes. Rows are drawn from it a few at a time, on this thread. */
#include "compiler/assets/image/color_space.h"
#include "compiler/assets/image/rows.h"
#include "compiler/assets/image/vips.h"

#include <string.h>

enum {
    BAND_ROWS = 16
};

/* Leaves bytes, shorts or floats, of grey, RGB or CMYK. */
static FxStatus simplify(FxVips *vips) {
    VipsImage *next;
    if (vips->image->Coding == VIPS_CODING_RAD)
        return fx_vips_advance(vips, vips->vips_call("rad2float", vips->image, &next, NULL), &next);
    const VipsInterpretation type = vips->image->Type;
    if (type == VIPS_INTERPRETATION_LABQ || type == VIPS_INTERPRETATION_LABS ||
        type == VIPS_INTERPRETATION_LAB)
        return fx_vips_advance(
            vips,
            vips->vips_call("colourspace", vips->image, &next, VIPS_INTERPRETATION_RGB16, NULL),
            &next);
    const VipsBandFormat format = vips->image->BandFmt;
    if (format == VIPS_FORMAT_UCHAR || format == VIPS_FORMAT_USHORT || format == VIPS_FORMAT_FLOAT)
        return FX_OK;
    if (format != VIPS_FORMAT_UINT)
        return fx_image_refuse(vips->file, vips->form, "signed samples are not supported");
    return fx_vips_advance(
        vips, vips->vips_call("cast", vips->image, &next, VIPS_FORMAT_USHORT, "shift", TRUE, NULL),
        &next);
}

/* libvips gives no H.273 code points, nor says that a HEIF is premultiplied. The tags of both come
 * before the pixels. */
static void find_tags(FxBytes content, FxSampleLayout *layout) {
    const bool is_png = memcmp(content.data, "\x89P", 2) == 0;
    if (!is_png && (content.size < 8 || memcmp((const char *)content.data + 4, "ftyp", 4) != 0))
        return;
    const uint8_t *const start = content.data;
    const uint8_t *const pixels = memmem(start, content.size, is_png ? "IDAT" : "mdat", 4);
    const size_t reach = pixels ? (size_t)(pixels - start) : content.size;
    const uint8_t *const tag = memmem(start, reach, is_png ? "\0\0\0\4cICP" : "colrnclx", 8);
    layout->is_premultiplied = !is_png && (memmem(start, reach, "\0\0\0\16prem", 8) ||
                                           memmem(start, reach, "\0\0\0\22prem", 8));
    if (!tag || reach - (size_t)(tag - start) < 12)
        return;
    layout->primaries = tag[is_png ? 8 : 9];
    layout->transfer = tag[is_png ? 9 : 11];
    if (is_png)
        layout->profile.size = 0;
}

static FxSampleLayout layout_of(const FxVips *vips) {
    const VipsImage *image = vips->image;
    const uint32_t channels = (uint32_t)image->Bands;
    const bool is_cmyk = image->Type == VIPS_INTERPRETATION_CMYK && channels >= 4;
    FxSampleLayout layout = vips->stated;
    layout.width = (uint32_t)image->Xsize;
    layout.channels = channels;
    if (!layout.colors)
        layout.colors = is_cmyk ? 4 : channels < 3 ? 1 : 3;
    layout.size = (uint32_t)vips->vips_format_sizeof(image->BandFmt);
    layout.white = layout.size == 1 ? UINT8_MAX : UINT16_MAX;
    /* Its 10 or 12 bits are only shifted up. */
    int depth;
    if (layout.size == 2 && vips->vips_image_get_typeof(image, "heif-bitdepth") &&
        !vips->vips_image_get_int(image, "heif-bitdepth", &depth) && depth > 8 && depth < 16)
        layout.white &= ~(layout.white >> depth);
    if (vips->vips_image_get_typeof(image, VIPS_META_ICC_NAME))
        vips->vips_image_get_blob(image, VIPS_META_ICC_NAME, &layout.profile.data,
                                  &layout.profile.size);
    find_tags(vips->file->content, &layout);
    return layout;
}

static void copy_bytes(const FxSampleLayout *layout, const uint8_t *bytes, uint32_t *words) {
    const FxSampleLayout own = *layout;
    const uint32_t alpha = fx_alpha_channel(&own);
    for (uint32_t x = 0; x < own.width; x++, bytes += own.channels) {
        const uint32_t color = own.colors == 1
                                   ? bytes[0] * 0x10101U
                                   : bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16;
        words[x] = color | (uint32_t)(alpha < own.channels ? bytes[alpha] : UINT8_MAX) << 24;
    }
}

/* libjpeg only warns of lost data, and fills it in. Its other warnings are of harmless flaws. */
static FxStatus check_warnings(const FxVips *vips) {
    static const char *const losses[] = {"remature end", "data: bad", "instead of RST"};
    const char *const said = vips->vips_error_buffer();
    for (size_t i = 0; strstr(said, "VipsJpeg") && i < FX_COUNT_OF(losses); i++)
        if (strstr(said, losses[i]) || vips->file->is_patched)
            return fx_vips_refuse(vips);
    return FX_OK;
}

static FxStatus read_rows(const FxVips *vips, VipsRegion *region, const FxColorSpace *space,
                          FxStill *still) {
    const FxSize size = {space->layout.width, (uint32_t)vips->image->Ysize};
    const int orientation =
        vips->orientation ? vips->orientation : vips->vips_image_get_orientation(vips->image);
    FxImageRows rows = fx_image_rows_begin(vips->file->arena, size, orientation,
                                           fx_color_space_encoding(space), still);
    FX_TRY(fx_vips_check_memory(vips));
    for (int top = 0; top < vips->image->Ysize; top += BAND_ROWS) {
        if (vips->vips_region_prepare(region, &(VipsRect){0, top, vips->image->Xsize, BAND_ROWS}) ||
            fx_vips_has_lost_failure(vips))
            return fx_vips_refuse(vips);
        FX_TRY(check_warnings(vips));
        for (ptrdiff_t y = 0; y < region->valid.height; y++) {
            const uint8_t *const samples = region->data + y * region->bpl;
            if (space->is_srgb) {
                copy_bytes(&space->layout, samples, rows.texels.words[0]);
                fx_image_rows_add_texels(&rows);
            } else {
                fx_color_space_convert(space, samples, rows.light);
                fx_image_rows_add_light(&rows);
            }
        }
    }
    return FX_OK;
}

static FxStatus decode(FxVips *vips, FxStill *still) {
    const FxImageFile *file = vips->file;
    FX_TRY(fx_image_check_size(file, vips->image->Xsize, vips->image->Ysize));
    FX_TRY(simplify(vips));
    VipsRegion *region = vips->vips_region_new(vips->image);
    if (!region)
        return fx_vips_refuse(vips);
    const FxSampleLayout layout = layout_of(vips);
    FxColorSpace space;
    FxStatus status = fx_color_space_open(file->arena, &layout, &space, file->error);
    if (status == FX_OK)
        status = read_rows(vips, region, &space, still);
    fx_color_space_close(&space);
    vips->g_object_unref(region);
    return status;
}

static FxStatus read_file(const FxImageFile *file, const FxImageForm *form, FxStill *still) {
    FxVips vips;
    FxStatus status = fx_vips_open(&vips, file, form);
    if (status == FX_OK)
        status = fx_vips_load(&vips);
    if (status == FX_OK)
        status = decode(&vips, still);
    fx_vips_close(&vips);
    return status;
}

/* A JPEG that lacks only its end marker is whole, and then libjpeg has nothing to warn of. */
static FxStatus read_with_end_marker(const FxImageFile *file, const FxImageForm *form,
                                     FxStill *still) {
    FxText whole = fx_text(file->arena);
    fx_text_append(&whole, file->content.data, file->content.size);
    fx_text_append(&whole, "\xff\xd9", 2);
    FxImageFile patched = *file;
    patched.content = (FxBytes){whole.data, whole.size};
    patched.is_patched = true;
    return read_file(&patched, form, still);
}

/* Lossless and 12-bit JPEG, and the JPEG 2000 and DPX that are not in RGB. */
static bool is_for_ffmpeg(const FxImageForm *form, const char *refusal) {
    static const char *const causes[] = {"SOF type", "data precision", "unsupported colorspace"};
    for (size_t i = 0; strstr("jpegload_source JP2 J2K DPX", form->way) && i < FX_COUNT_OF(causes);
         i++)
        if (strstr(refusal, causes[i]))
            return true;
    return false;
}

FxStatus fx_image_read_raster(const FxImageFile *file, const FxImageForm *form, FxStill *still) {
    const FxStatus status = read_file(file, form, still);
    if (status != FX_BAD_INPUT)
        return status;
    if (strstr(file->error->message, "Premature end of"))
        return read_with_end_marker(file, form, still);
    const FxError refusal = *file->error;
    if (is_for_ffmpeg(form, refusal.message) && fx_image_read_frame(file, still) == FX_OK)
        return FX_OK;
    *file->error = refusal;
    return status;
}
