/* A scene's sound, from `scene(audio:)`. Reading it needs no device. */
#ifndef FX_API_SOUND_H
#define FX_API_SOUND_H

#include "api/player.h"

/* It points into the pack, and lasts as long. Ask again after a param has changed. */
typedef struct {
    uint32_t rate; /* instants a second; 0 if the scene is silent */
    /* The whole track, as it was in its file: a left and a right sample for each instant. */
    const int16_t *samples;
    int64_t length;
    int64_t start;            /* the track's instant at which the scene begins */
    double fade_in, fade_out; /* in instants */
} FxSound;

FxStatus fx_player_sound(FxPlayer *player, FxSound *sound, FxError *error);

/* Gives `count` pairs of left and right, from -1 to 1, with the start and the fades applied.
 * Instant n is at scene time n / rate, and is silent outside the track. Any thread may call it. */
void fx_sound_read(const FxSound *sound, int64_t first, size_t count, float *pairs);

#endif
