/* A track mixed down to 16-bit stereo, for a scene to play. */
#include "compiler/assets/sound/audio.h"
#include "compiler/assets/sound/track.h"

#include <math.h>

enum {
    BATCH = 1024
};

typedef struct {
    FxListener base;
    float shares[FX_MAX_TRACK_CHANNELS][2]; /* of each channel in the left and the right */
    uint32_t words[BATCH];                  /* not yet in the output */
    uint32_t word_count;
} Mixer;

/* The usual downmix: the front pair whole, the others 3 dB down, and no subwoofer. It is then
 * scaled so that it cannot clip. A file that names no channels starts with its left and right. */
static void begin_mix(FxListener *listener, const FxMedia *media) {
    const uint64_t lefts = AV_CH_BACK_LEFT | AV_CH_SIDE_LEFT | AV_CH_FRONT_LEFT_OF_CENTER;
    const uint64_t rights = AV_CH_BACK_RIGHT | AV_CH_SIDE_RIGHT | AV_CH_FRONT_RIGHT_OF_CENTER;
    const AVChannelLayout *layout = &media->frame->ch_layout;
    float(*shares)[2] = ((Mixer *)listener)->shares;
    uint64_t unmixed =
        layout->order == AV_CHANNEL_ORDER_NATIVE ? layout->u.mask : AV_CH_LAYOUT_STEREO;
    float totals[2] = {0, 0};
    for (uint32_t i = 0; i < listener->channels; i++, unmixed &= unmixed - 1) {
        const uint64_t channel = unmixed & -unmixed;
        const bool is_front = channel & AV_CH_LAYOUT_STEREO;
        const float share = is_front ? 1 : channel == AV_CH_LOW_FREQUENCY ? 0 : (float)M_SQRT1_2;
        totals[0] += shares[i][0] = channel & (rights | AV_CH_FRONT_RIGHT) ? 0 : share;
        totals[1] += shares[i][1] = channel & (lefts | AV_CH_FRONT_LEFT) ? 0 : share;
    }
    for (uint32_t i = 0; i < listener->channels; i++)
        for (int side = 0; side < 2; side++)
            shares[i][side] =
                listener->channels == 1 ? 1 : shares[i][side] / fmaxf(totals[side], 1);
}

static void flush(Mixer *mixer) {
    fx_spool_add(mixer->base.output, mixer->words, mixer->word_count * sizeof *mixer->words);
    mixer->word_count = 0;
}

static void mix(FxListener *listener, const float *samples) {
    Mixer *mixer = (Mixer *)listener;
    uint32_t word = 0;
    for (int side = 0; side < 2; side++) {
        float level = 0;
        for (uint32_t i = 0; i < listener->channels; i++)
            level += samples[i] * mixer->shares[i][side];
        const float code = FFMIN(FFMAX(level * 32768, INT16_MIN), INT16_MAX);
        word |= (uint32_t)(uint16_t)lrintf(code) << (16 * side);
    }
    mixer->words[mixer->word_count++] = word;
    if (mixer->word_count == BATCH)
        flush(mixer);
}

FxStatus fx_samples_import(FxArena *arena, const char *path, FxBytes content, FxStereo *samples,
                           FxError *error) {
    FxMedia media;
    Mixer mixer = {.base = {begin_mix, mix, arena, .output = fx_spool_new(arena)}};
    FxStatus status = fx_track_open(&media, path, content, error);
    if (status == FX_OK)
        status = fx_track_play(&media, &mixer.base, error);
    fx_media_close(&media);
    FX_TRY(status);
    flush(&mixer);
    samples->rate = mixer.base.rate;
    return fx_spool_finish(mixer.base.output, &samples->words, error);
}
