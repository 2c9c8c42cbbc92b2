/* Writing a destination's pictures: the PNG or EXR of a frame, and its passes. A writer belongs to
 * one thread, and gives each file its name only once it is whole. */
#ifndef FX_TOOLS_FXPLAY_WRITER_H
#define FX_TOOLS_FXPLAY_WRITER_H

#include "api/picture.h"
#include "tools/fxplay/destination.h"
#include "tools/media/exr.h"

/* Rows of a frame, with no gaps between them: all of them, unless the files are PNG alone. */
typedef struct {
    uint32_t frame;
    FxRectangle area;
    FxPlaneSet planes;
} FxBand;

typedef struct {
    FxExr *exr;
    uint32_t channels;
    FxNotation notations[4]; /* of the plane's fields */
    float *floats;           /* for a frame of them, unless they are the channels already */
} FxPassWriter;

typedef struct {
    const FxDestination *destination;
    FxExr *color;
    FX_LIST(FxPassWriter) passes; /* one for each of the destination's */
    FxPngWriter png;
    FxNewFile file;
    char path[PATH_MAX]; /* of `file` */
} FxWriter;

/* Close it even if this fails. That discards a file that is not whole. */
FxStatus fx_writer_open(FxWriter *writer, const FxDestination *destination, FxError *error);
/* A frame's bands come in order, from the top. A video's colour is not for the writer. */
FxStatus fx_writer_write(FxWriter *writer, const FxBand *band, FxError *error);
void fx_writer_close(FxWriter *writer);

#endif
