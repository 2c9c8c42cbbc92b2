/* libvips, which is loaded by the first picture that needs it. Its loaders are only called by name,
 * so a file chooses neither its loader nor other files to read. */
#ifndef FX_COMPILER_ASSETS_IMAGE_VIPS_H
#define FX_COMPILER_ASSETS_IMAGE_VIPS_H

#include "base/library.h"
#include "compiler/assets/image/color_space.h"
#include "compiler/assets/image/form.h"

#include <vips/vips.h>

#define FX_VIPS_CALLS(X)           \
    X(g_log_set_default_handler)   \
    X(g_object_unref)              \
    X(vips_block_untrusted_set)    \
    X(vips_cache_set_max)          \
    X(vips_call)                   \
    X(vips_error_buffer)           \
    X(vips_error_clear)            \
    X(vips_format_sizeof)          \
    X(vips_image_get_blob)         \
    X(vips_image_get_int)          \
    X(vips_image_get_orientation)  \
    X(vips_image_get_typeof)       \
    X(vips_image_new_from_memory)  \
    X(vips_init)                   \
    X(vips_operation_block_set)    \
    X(vips_region_new)             \
    X(vips_region_prepare)         \
    X(vips_source_new_from_memory) \
    X(vips_type_find)

typedef struct {
    FX_VIPS_CALLS(FX_SYMBOL_POINTER)
    const FxImageFile *file;
    const FxImageForm *form;
    VipsImage *image; /* the end of the pipeline so far */
    /* What the file says of its samples, where libvips does not know it. Others are 0. */
    FxSampleLayout stated;
    int orientation;
} FxVips;

/* Close it whatever this gives. */
FxStatus fx_vips_open(FxVips *vips, const FxImageFile *file, const FxImageForm *form);
void fx_vips_close(FxVips *vips);
/* Fills a table with functions of the libraries that libvips uses. */
FxStatus fx_vips_find(const FxVips *vips, const FxLibrarySymbol *symbols, size_t count,
                      void *table);

/* Reads the header. */
FxStatus fx_vips_load(FxVips *vips);
/* Takes pixels that another reader has decoded. */
FxStatus fx_vips_adopt(FxVips *vips, const void *samples, FxSize size, uint32_t channels,
                       VipsBandFormat format);
/* Goes on with the result of an operation, unless its `status` is a failure. */
FxStatus fx_vips_advance(FxVips *vips, int status, VipsImage *const *result);
/* Tries for all the memory that decoding may take. */
FxStatus fx_vips_check_memory(const FxVips *vips);
/* Tells what libvips last said. */
FxStatus fx_vips_refuse(const FxVips *vips);

/* tiff.c and psd.c: each loads a file if it is one that libvips would misread. */
FxStatus fx_vips_load_tiff(FxVips *vips);
FxStatus fx_vips_load_psd(FxVips *vips);
/* Whether one of its threads has failed since the header was read, though no call did. */
bool fx_vips_has_lost_failure(const FxVips *vips);

#endif
