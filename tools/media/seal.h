/* The last bytes of a video: its stamp, and a hash of all before that hash.
 *
 * Most codecs and containers have no checksum, and players hide what damage they meet. The seal is
 * in the container's own kind of padding, which players pass over. */
#ifndef FX_TOOLS_MEDIA_SEAL_H
#define FX_TOOLS_MEDIA_SEAL_H

#include "base/file.h"
#include "tools/media/encoding.h"

/* For a regular file that FFmpeg has finished. `stamp` may be null. */
FxStatus fx_seal_add(FxNewFile *file, const FxContainer *container, const char *stamp,
                     FxError *error);
/* Whether there is a regular file that was sealed with this stamp, and has not changed since. */
bool fx_seal_holds(const char *path, const FxContainer *container, const char *stamp);

#endif
