/* Names of numbered pictures. The last run of # in the file's own name, or its last %d or %04d,
 * stands for the frame's number. Everything else in the path is plain text. */
#ifndef FX_TOOLS_FXPLAY_SEQUENCE_H
#define FX_TOOLS_FXPLAY_SEQUENCE_H

#include "base/file.h"

#include <stdbool.h>

typedef struct {
    const char *path;
    bool is_numbered;
    int start, end; /* of what the number replaces */
    int digits;     /* at least this many */
} FxSequence;

FxSequence fx_sequence(const char *path);
FxStatus fx_sequence_name(const FxSequence *sequence, uint32_t frame, char name[PATH_MAX],
                          FxError *error);

#endif
