/* Names of numbered pictures. The last #### or %04d in the file's own name, of any width, stands
 * for the frame's number. So do a lone # and %d, unless they read as text: take#2, C# and 50%done.
 * Everything else in the path is plain text. */
#ifndef FX_TOOLS_COMMON_SEQUENCE_H
#define FX_TOOLS_COMMON_SEQUENCE_H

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
/* The path with `ending` for its extension, or after it. If `is_numbered` is asked of a name that
 * has no number, one goes before the ending. */
FxSequence fx_sequence_beside(FxArena *arena, const FxSequence *sequence, bool keeps_extension,
                              bool is_numbered, const char *ending);

/* The frames of a numbered sequence whose names are taken, in no order. */
FxWords fx_sequence_existing(FxArena *arena, const FxSequence *sequence);

/* Removes the temporaries that killed runs have left of these frames' files. */
void fx_sequence_sweep(const FxSequence *sequence, const FxWords *frames);

#endif
