/* The sound in a file, decoded from start to end and checked for damage. */
#ifndef FX_COMPILER_ASSETS_SOUND_TRACK_H
#define FX_COMPILER_ASSETS_SOUND_TRACK_H

#include "base/spool.h"
#include "compiler/assets/media.h"

/* What takes a track's samples, an instant at a time. */
typedef struct FxListener FxListener;
struct FxListener {
    void (*begin)(FxListener *listener, const FxMedia *media);
    void (*hear)(FxListener *listener, const float *samples);
    FxArena *arena;
    FxSpool *output; /* what it makes of them */
    uint32_t rate, channels;
    uint64_t heard;
};

/* Close the media whatever this gives. */
FxStatus fx_track_open(FxMedia *media, const char *path, FxBytes content, FxError *error);
/* Fills in the listener's rate and channels before it begins. */
FxStatus fx_track_play(FxMedia *media, FxListener *listener, FxError *error);

#endif
