/* Recordings in files that live in memory, and the way to their text form and back. */
#ifndef FX_TESTS_RECORD_SCRATCH_H
#define FX_TESTS_RECORD_SCRATCH_H

#include "base/text.h"

typedef struct {
    int descriptor;
    char path[32];
} Scratch;

/* These abort if the machine fails. */
Scratch scratch_of(FxBytes content);
FxBytes scratch_bytes(FxArena *arena, const Scratch *file);
void scratch_close(const Scratch *file);

FxStatus text_of_recording(FxArena *arena, FxBytes recording, FxBytes *text, FxError *error);
FxStatus recording_of_text(FxArena *arena, FxBytes text, FxBytes *recording, FxError *error);

#endif
