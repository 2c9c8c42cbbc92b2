#include "compiler/assets/image/form.h"

#include "base/pages.h"

#include <string.h>

enum {
    WORKING_SIZE = 48 << 20
};

FxStatus fx_image_reserve(const FxImageFile *file, size_t size) {
    if (!fx_pages_are_available(size + WORKING_SIZE))
        return FX_FAIL(file->error, FX_MACHINE, "there is not enough memory");
    return FX_OK;
}

static bool says_any(const char *cause, const char *const *phrases) {
    while (*phrases && !strcasestr(cause, *phrases))
        phrases++;
    return *phrases != NULL;
}

FxStatus fx_image_refuse(const FxImageFile *file, const FxImageForm *form, const char *cause) {
    static const char *const exhausted[] = {"memory",    "allocate",        "bad_alloc",
                                            "exhausted", "creating thread", NULL};
    static const char *const large[] = {"exceeds limit", "too large", NULL};
    static const char *const unread[] = {
        "unsupported",         "not supported",        "not implemented",       "not configured",
        "not yet implemented", "samples out of range", "whole number of bytes", NULL};
    const int length = (int)strcspn(cause, "\n");
    if (says_any(cause, exhausted))
        return FX_FAIL(file->error, FX_MACHINE, "there is not enough memory");
    if (says_any(cause, large))
        return FX_FAIL(file->error, FX_BAD_INPUT,
                       "it is too large to be read as %s; save it as a PNG or a TIFF", form->name);
    if (says_any(cause, unread))
        return FX_FAIL(file->error, FX_BAD_INPUT,
                       "it is %s of a form that is not read (%.*s); save it as a PNG", form->name,
                       length, cause);
    return FX_FAIL(file->error, FX_BAD_INPUT, "it is %s that is damaged or cut short (%.*s)",
                   form->name, length, cause);
}

FxStatus fx_image_import(const FxImageFile *file, FxStill *still) {
    *still = (FxStill){0};
    const FxImageForm *form = fx_image_form(file->path, file->content);
    if (!form)
        return FX_FAIL(file->error, FX_BAD_INPUT,
                       "it is damaged, or not a picture; save it as a PNG, JPEG, TIFF or EXR");
    if (form->reader == FX_READ_BY_NONE)
        return FX_FAIL(file->error, FX_BAD_INPUT, "it is %s, which `image` does not read; %s",
                       form->name, form->way);
    if (file->layer && form->reader != FX_READ_AS_EXR)
        return FX_FAIL(file->error, FX_BAD_INPUT, "it is %s, and `layer` is only for an EXR",
                       form->name);
    FX_TRY(form->reader == FX_READ_AS_EXR      ? fx_image_read_exr(file, form, still)
           : form->reader == FX_READ_AS_PFM    ? fx_image_read_pfm(file, form, still)
           : form->reader == FX_READ_BY_FFMPEG ? fx_image_read_frame(file, still)
           : form->reader == FX_READ_AS_SVG    ? fx_image_read_svg(file, form, still)
                                               : fx_image_read_raster(file, form, still));
    fx_texture_build_mipmaps(file->arena, &still->texture);
    return FX_OK;
}
