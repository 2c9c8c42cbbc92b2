/* Takes a picture's rows as they are decoded, and puts them upright in its texture. One that is
 * longer than FX_MAX_IMAGE_SIDE is reduced on the way. */
#ifndef FX_COMPILER_ASSETS_IMAGE_ROWS_H
#define FX_COMPILER_ASSETS_IMAGE_ROWS_H

#include "compiler/assets/image/image.h"

typedef struct {
    const FxTexture *texture;
    FxSize given, kept;           /* both as the file stores it */
    ptrdiff_t next, across, down; /* the texel that starts the next row, and the steps from it */
    FxReducer reducer;
    FxTexels texels; /* a row for the reader to fill */
    FxLight *light;  /* likewise */
} FxImageRows;

/* Refuses what is past the limits. */
FxStatus fx_image_check_size(const FxImageFile *file, int64_t width, int64_t height);

/* Makes the still's texture. `orientation` is EXIF's, from 1 to 8. */
FxImageRows fx_image_rows_begin(FxArena *arena, FxSize size, int orientation, FxEncoding encoding,
                                FxStill *still);
/* Each takes the row of its name. */
void fx_image_rows_add_texels(FxImageRows *rows);
void fx_image_rows_add_light(FxImageRows *rows);

#endif
