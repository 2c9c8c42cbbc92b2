#include "tools/fxplay/sound_cut.h"

#include <math.h>

typedef struct {
    FxSound sound;
    FxRatio fps;
    FxWords frames;
    uint32_t start, end; /* in `frames`, of the run that is being read */
} Cut;

static int64_t instant_of(const Cut *cut, uint32_t frame) {
    return llround((double)frame * cut->fps.denominator * cut->sound.rate / cut->fps.numerator);
}

static void begin_next_run(Cut *cut) {
    const uint32_t *frames = cut->frames.items;
    cut->start = cut->end++;
    while (cut->end < cut->frames.count && frames[cut->end] == frames[cut->end - 1] + 1)
        cut->end++;
}

/* The last run goes on past the video's end. */
static void read_sound(void *context, int64_t first, uint32_t count, float *stereo) {
    Cut *cut = context;
    for (const int64_t end = first + count; first < end;) {
        const int64_t run_end = cut->end < cut->frames.count ? instant_of(cut, cut->end) : end;
        if (run_end <= first) {
            begin_next_run(cut);
            continue;
        }
        const int64_t shift =
            instant_of(cut, cut->frames.items[cut->start]) - instant_of(cut, cut->start);
        const int64_t length = (run_end < end ? run_end : end) - first;
        fx_sound_read(&cut->sound, first + shift, (size_t)length, stereo);
        stereo += 2 * length;
        first += length;
    }
}

FxSoundSource fx_sound_cut(FxArena *arena, FxSound sound, FxRatio fps, FxWords frames) {
    Cut *cut = FX_NEW(arena, Cut, 1);
    *cut = (Cut){.sound = sound, .fps = fps, .frames = frames};
    return (FxSoundSource){sound.rate, read_sound, cut};
}
