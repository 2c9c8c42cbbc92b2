/* The text form of a recording, which fxt(5) describes: a line for each change. */
#ifndef FX_TOOLS_FXTRACK_TEXT_H
#define FX_TOOLS_FXTRACK_TEXT_H

#include "tools/fxtrack/walk.h"

#include <stdio.h>

/* The caller checks the stream. */
FxStatus fx_track_text_write(FxFrameWalk *walk, FILE *stream, FxError *error);

/* Writes the recording that a text describes to a descriptor. The names are for messages. */
FxStatus fx_track_text_read(FxArena *arena, FILE *stream, const char *name, int descriptor,
                            const char *output_name, FxError *error);

#endif
