/* The file formats that may be named as a picture: how each is recognised, and what reads it. */
#ifndef FX_COMPILER_ASSETS_IMAGE_FORM_H
#define FX_COMPILER_ASSETS_IMAGE_FORM_H

#include "compiler/assets/image/image.h"

typedef enum {
    FX_READ_BY_NONE,
    FX_READ_BY_VIPS,
    FX_READ_BY_MAGICK, /* ImageMagick, through libvips */
    FX_READ_BY_FFMPEG,
    FX_READ_AS_SVG,
    FX_READ_AS_EXR,
    FX_READ_AS_PFM,
} FxImageReader;

typedef struct {
    const char *name; /* with its article */
    FxImageReader reader;
    /* The loader of libvips, the coder of ImageMagick, or what to do about a form that is not
     * read. */
    const char *way;
} FxImageForm;

/* By its first bytes; or by its extension, for a form that has no signature of its own. Null if it
 * is of none. */
const FxImageForm *fx_image_form(const char *path, FxBytes content);

/* Whether text starts with its byte order mark. */
bool fx_image_is_utf16(FxBytes content);

FxStatus fx_image_read_raster(const FxImageFile *file, const FxImageForm *form, FxStill *still);
FxStatus fx_image_read_svg(const FxImageFile *file, const FxImageForm *form, FxStill *still);
FxStatus fx_image_read_exr(const FxImageFile *file, const FxImageForm *form, FxStill *still);
FxStatus fx_image_read_pfm(const FxImageFile *file, const FxImageForm *form, FxStill *still);
FxStatus fx_image_read_frame(const FxImageFile *file, FxStill *still);

enum {
    FX_LIBRARIES_SIZE = 144 << 20 /* of libvips or librsvg, and all that it loads */
};

/* GLib and its users abort when memory runs out, so this first tries for so many bytes and some
 * room to work in. */
FxStatus fx_image_reserve(const FxImageFile *file, size_t size);
/* Tells why a library has failed, from the first line of what it says. */
FxStatus fx_image_refuse(const FxImageFile *file, const FxImageForm *form, const char *cause);

#endif
