/* An open EXR, and the layer of it that is its picture. OpenEXR is loaded by the first. */
#ifndef FX_COMPILER_ASSETS_EXR_H
#define FX_COMPILER_ASSETS_EXR_H

#include "base/library.h"
#include "compiler/assets/image_form.h"

#include <ImfCRgbaFile.h>
#include <openexr.h>

#define FX_EXR_CORE_CALLS(X)                \
    X(exr_add_channel)                      \
    X(exr_add_part)                         \
    X(exr_attr_get_chromaticities)          \
    X(exr_attr_set_chromaticities)          \
    X(exr_decoding_choose_default_routines) \
    X(exr_decoding_destroy)                 \
    X(exr_decoding_initialize)              \
    X(exr_decoding_run)                     \
    X(exr_finish)                           \
    X(exr_get_channels)                     \
    X(exr_get_compression)                  \
    X(exr_get_count)                        \
    X(exr_get_data_window)                  \
    X(exr_get_default_error_message)        \
    X(exr_get_display_window)               \
    X(exr_get_scanlines_per_chunk)          \
    X(exr_get_storage)                      \
    X(exr_get_tile_descriptor)              \
    X(exr_initialize_required_attr)         \
    X(exr_read_scanline_chunk_info)         \
    X(exr_read_tile_chunk_info)             \
    X(exr_set_tile_descriptor)              \
    X(exr_start_read)                       \
    X(exr_start_write)                      \
    X(exr_write_header)                     \
    X(exr_write_scanline_chunk)             \
    X(exr_write_tile_chunk)

#define FX_EXR_RGBA_CALLS(X)  \
    X(ImfCloseInputFile)      \
    X(ImfErrorMessage)        \
    X(ImfHalfToFloatArray)    \
    X(ImfInputReadPixels)     \
    X(ImfInputSetFrameBuffer) \
    X(ImfOpenInputFile)

typedef struct {
    FX_EXR_CORE_CALLS(FX_SYMBOL_POINTER)
    FX_EXR_RGBA_CALLS(FX_SYMBOL_POINTER)
    const FxImageFile *file;
    const FxImageForm *form;
    exr_context_t context;
    int part;
    const exr_attr_chlist_t *channels;
    int picks[4];  /* the channels of red, green, blue and alpha, or -1. Grey has no green. */
    size_t prefix; /* the length of the layer's name in theirs, with its dot */
    bool has_chroma, is_tiled;
    exr_compression_t compression;
    exr_attr_box2i_t data, display;
    exr_attr_chromaticities_t chromaticities;
    FxSize data_size, chunk_size;
    /* exr_rgba.c */
    int descriptor;
    ImfInputFile *rgba;
    ImfRgba *halves;
} FxExrFile;

/* Close it whatever this gives. */
FxStatus fx_exr_file_open(FxExrFile *exr, const FxImageFile *file, const FxImageForm *form);
void fx_exr_file_close(FxExrFile *exr);
/* For a context that prints nothing. */
exr_context_initializer_t fx_exr_quiet_setup(void);
FxStatus fx_exr_file_check(const FxExrFile *exr, exr_result_t result);
/* Of the finest level, counted in chunks. */
FxStatus fx_exr_file_chunk(const FxExrFile *exr, uint32_t x, uint32_t y, exr_chunk_info_t *chunk);

/* exr_rgba.c: for what the core library does not decode, which is DWA and subsampled chroma. */
FxStatus fx_exr_rgba_open(FxExrFile *exr);
/* A row of the data window, counted from its top. */
FxStatus fx_exr_rgba_read(const FxExrFile *exr, uint32_t y, FxLight *row);

#endif
