#include "compiler/assets/image/vips.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void ignore_message(const char *domain, GLogLevelFlags level, const char *message,
                           void *context) {
    (void)domain, (void)level, (void)message, (void)context;
}

/* These keep up to two copies of the whole picture. */
static bool keeps_all(const FxVips *vips) {
    return strstr("webpload_source gifload_source heifload_source jxlload_source", vips->form->way);
}

bool fx_vips_has_lost_failure(const FxVips *vips) {
    return keeps_all(vips) && *vips->vips_error_buffer();
}

FxStatus fx_vips_check_memory(const FxVips *vips) {
    const size_t pixels = (size_t)vips->image->Xsize * (size_t)vips->image->Ysize;
    return fx_image_reserve(vips->file, keeps_all(vips) ? 2 * pixels * sizeof(uint32_t) : 0);
}

FxStatus fx_vips_find(const FxVips *vips, const FxLibrarySymbol *symbols, size_t count,
                      void *table) {
    static const char *const library = "libvips.so.42";
    return fx_library_load("that needs libvips", &library, 1, symbols, count, table,
                           vips->file->error);
}

FxStatus fx_vips_open(FxVips *vips, const FxImageFile *file, const FxImageForm *form) {
    static const char *const needed[] = {"VipsForeignLoadRad", "VipsForeignLoadJxl",
                                         "VipsForeignLoadMagick"};
#define X(name) {#name, offsetof(FxVips, name)},
    static const FxLibrarySymbol symbols[] = {FX_VIPS_CALLS(X)};
#undef X
    *vips = (FxVips){.file = file, .form = form};
    static bool is_loaded;
    FX_TRY(fx_image_reserve(file, is_loaded ? 0 : FX_LIBRARIES_SIZE));
    FX_TRY(fx_vips_find(vips, symbols, FX_COUNT_OF(symbols), vips));
    is_loaded = true;
    vips->g_log_set_default_handler(ignore_message, NULL);
    if (vips->vips_init("fxc"))
        return FX_FAIL(file->error, FX_MACHINE, "libvips does not start");
    vips->vips_cache_set_max(0);
    vips->vips_block_untrusted_set(TRUE);
    for (size_t i = 0; i < FX_COUNT_OF(needed); i++)
        vips->vips_operation_block_set(needed[i], FALSE);
    vips->vips_error_clear();
    return FX_OK;
}

void fx_vips_close(FxVips *vips) {
    if (vips->image)
        vips->g_object_unref(vips->image);
}

/* Its lines are "WHO: WHAT", and the first is not always the cause. ImageMagick's go on to name the
 * file and their own source. */
FxStatus fx_vips_refuse(const FxVips *vips) {
    static const char *const causes[] = {"libMagick error: ", "heif: Unsupported", "heif: ", ": "};
    const char *const said = vips->vips_error_buffer();
    const char *line = NULL;
    for (size_t i = 0; !line && i < FX_COUNT_OF(causes); i++)
        line = strstr(said, causes[i]);
    const char *const cause = line ? strstr(line, ": ") + 2 : said;
    size_t length = strcspn(cause, "`@\n");
    while (length && cause[length - 1] == ' ')
        length--;
    return fx_image_refuse(vips->file, vips->form,
                           fx_arena_string(vips->file->arena, cause, length));
}

FxStatus fx_vips_advance(FxVips *vips, int status, VipsImage *const *result) {
    if (status)
        return fx_vips_refuse(vips);
    if (vips->image)
        vips->g_object_unref(vips->image);
    vips->image = *result;
    return FX_OK;
}

FxStatus fx_vips_adopt(FxVips *vips, const void *samples, FxSize size, uint32_t channels,
                       VipsBandFormat format) {
    VipsImage *image = vips->vips_image_new_from_memory(
        samples, vips->vips_format_sizeof(format) * size.width * size.height * channels,
        (int)size.width, (int)size.height, (int)channels, format);
    return fx_vips_advance(vips, !image, &image);
}

/* Only a file's name can hold ImageMagick to one coder. */
static FxStatus load_by_magick(FxVips *vips) {
    const FxImageFile *file = vips->file;
    char path[PATH_MAX];
    if (!realpath(file->path, path))
        return FX_FAIL(file->error, FX_BAD_INPUT, "%s", strerror(errno));
    const char *const name = fx_format(file->arena, "%s:%s", vips->form->way, path);
    VipsImage *image;
    FX_TRY(fx_vips_advance(vips, vips->vips_call("magickload", name, &image, "memory", TRUE, NULL),
                           &image));
    /* libvips loses the black. */
    return image->Type == VIPS_INTERPRETATION_CMYK
               ? fx_image_refuse(file, vips->form, "CMYK is not supported")
               : FX_OK;
}

FxStatus fx_vips_load(FxVips *vips) {
    const FxBytes content = vips->file->content;
    const FxImageReader reader = vips->form->reader;
    const char *const loader = reader == FX_READ_BY_MAGICK ? "magickload" : vips->form->way;
    if (!vips->vips_type_find("VipsOperation", loader))
        return FX_FAIL(vips->file->error, FX_MACHINE,
                       "it is %s, which this build of libvips does not read; save it as a PNG",
                       vips->form->name);
    if (strcmp(loader, "tiffload_source") == 0)
        FX_TRY(fx_vips_load_tiff(vips));
    if (strcmp(vips->form->way, "PSD") == 0)
        FX_TRY(fx_vips_load_psd(vips));
    if (vips->image)
        return FX_OK;
    if (reader == FX_READ_BY_MAGICK)
        return load_by_magick(vips);
    VipsSource *source = vips->vips_source_new_from_memory(content.data, content.size);
    if (!source)
        return fx_vips_refuse(vips);
    VipsImage *image;
    /* Loading into memory is done on libvips' threads, which can lose a failure, so it is asked for
     * only in place of a temporary file. libheif's own limit is 16,384 a side. */
    const char *const lifted = strcmp(loader, "heifload_source") == 0 ? "unlimited" : NULL;
    const int status =
        vips->vips_call(loader, source, &image, "access", VIPS_ACCESS_SEQUENTIAL, "memory",
                        keeps_all(vips), "fail_on", VIPS_FAIL_ON_ERROR, lifted, TRUE, NULL);
    vips->g_object_unref(source);
    if (!status && keeps_all(vips))
        vips->vips_error_clear();
    return fx_vips_advance(vips, status, &image);
}
