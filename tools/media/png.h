/* PNG files in sRGB, through libpng. They are written by rows, so a picture need not fit in memory,
 * and the bytes are the same however the rows are grouped. In memory a pixel has four samples. */
#ifndef FX_TOOLS_MEDIA_PNG_H
#define FX_TOOLS_MEDIA_PNG_H

#include "base/file.h"
#include "tools/media/still.h"

typedef struct {
    struct png_struct_def *png;
    struct png_info_def *info;
    FxNewFile *file;
    size_t row_size;
    FxError *error;
} FxPngWriter;

/* The caller begins and commits `file`. Close the writer whatever these give. */
FxStatus fx_png_begin(FxPngWriter *writer, FxNewFile *file, const FxStillHeader *header,
                      FxError *error);
FxStatus fx_png_rows(FxPngWriter *writer, const void *pixels, uint32_t count, FxError *error);
FxStatus fx_png_finish(FxPngWriter *writer, FxError *error);
void fx_png_close(FxPngWriter *writer);

/* False unless this is a whole PNG with the right checksums. It decompresses nothing. */
bool fx_png_inspect(FxBytes content, FxStillHeader *header);
/* Decodes any PNG of the size in `wanted` into its samples. `path` is for messages. */
FxStatus fx_png_read(const char *path, FxBytes content, const FxStillHeader *wanted, void *pixels,
                     FxError *error);

#endif
