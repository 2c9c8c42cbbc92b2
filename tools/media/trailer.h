/* The trailer that ends a video file: its stamp, and then a hash of all the bytes before the hash.
 *
 * Most codecs and containers have no checksum, and players hide what damage they meet. The trailer
 * is in the container's own kind of padding, which players skip. */
#ifndef FX_TOOLS_MEDIA_TRAILER_H
#define FX_TOOLS_MEDIA_TRAILER_H

#include "base/file.h"
#include "tools/media/encoding.h"

/* For a regular file that FFmpeg has finished. `stamp` may be null. */
FxStatus fx_trailer_add(FxNewFile *file, const FxContainer *container, const char *stamp,
                        FxError *error);
/* Whether there is a regular file whose trailer has this stamp, and the hash of its bytes. */
bool fx_trailer_verify(const char *path, const FxContainer *container, const char *stamp);

#endif
