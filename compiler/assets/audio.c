#include "compiler/assets/audio.h"

#include "compiler/assets/media.h"
#include "compiler/cache.h"
#include "compiler/limits.h"

#include <libavutil/intreadwrite.h>
#include <math.h>
#include <string.h>

enum {
    LOWEST_RATE = 1000,
    HIGHEST_RATE = 768000,
};

static double sample_at(const AVFrame *frame, int channel, int index) {
    const void *plane = frame->extended_data[0];
    const int interleaved = index * frame->ch_layout.nb_channels + channel;
    switch (frame->format) {
    case AV_SAMPLE_FMT_U8:
        return ((const uint8_t *)plane)[interleaved] * 0x1p-7 - 1;
    case AV_SAMPLE_FMT_S16:
        return ((const int16_t *)plane)[interleaved] * 0x1p-15;
    case AV_SAMPLE_FMT_S32:
        return ((const int32_t *)plane)[interleaved] * 0x1p-31;
    case AV_SAMPLE_FMT_S64:
        return (double)((const int64_t *)plane)[interleaved] * 0x1p-63;
    case AV_SAMPLE_FMT_FLT:
        return ((const float *)plane)[interleaved];
    case AV_SAMPLE_FMT_DBL:
        return ((const double *)plane)[interleaved];
    default:
        plane = frame->extended_data[channel];
    }
    switch (frame->format) {
    case AV_SAMPLE_FMT_U8P:
        return ((const uint8_t *)plane)[index] * 0x1p-7 - 1;
    case AV_SAMPLE_FMT_S16P:
        return ((const int16_t *)plane)[index] * 0x1p-15;
    case AV_SAMPLE_FMT_S32P:
        return ((const int32_t *)plane)[index] * 0x1p-31;
    case AV_SAMPLE_FMT_S64P:
        return (double)((const int64_t *)plane)[index] * 0x1p-63;
    case AV_SAMPLE_FMT_FLTP:
        return ((const float *)plane)[index];
    default:
        return ((const double *)plane)[index];
    }
}

/* What takes a track's samples, an instant at a time. */
typedef struct Listener Listener;
struct Listener {
    void (*begin)(Listener *listener, const FxMedia *media);
    void (*hear)(Listener *listener, const float *samples);
    FxArena *arena;
    uint32_t rate, channels;
    uint64_t heard;
};

static FxStatus start(Listener *listener, const FxMedia *media, FxError *error) {
    const AVFrame *frame = media->frame;
    const int channels = frame->ch_layout.nb_channels;
    if (frame->sample_rate < LOWEST_RATE || frame->sample_rate > HIGHEST_RATE)
        return FX_FAIL(error, FX_BAD_INPUT, "it has %d samples a second, and a track has %d to %d",
                       frame->sample_rate, LOWEST_RATE, HIGHEST_RATE);
    if (channels < 1 || channels > FX_MAX_TRACK_CHANNELS)
        return FX_FAIL(error, FX_BAD_INPUT, "it has %d channels, and a track has 1 to %d", channels,
                       FX_MAX_TRACK_CHANNELS);
    listener->rate = (uint32_t)frame->sample_rate;
    listener->channels = (uint32_t)channels;
    listener->begin(listener, media);
    return FX_OK;
}

static FxStatus check_length(double seconds, FxError *error) {
    if (seconds > FX_MAX_TRACK_HOURS * 3600)
        return FX_FAIL(error, FX_BAD_INPUT, "a track lasts at most %d hours", FX_MAX_TRACK_HOURS);
    return FX_OK;
}

/* A stream may change between mono and stereo. Floats may be anything at all. */
static FxStatus add_frame(Listener *listener, const AVFrame *frame, FxError *error) {
    if ((uint32_t)frame->sample_rate != listener->rate)
        return FX_FAIL(error, FX_BAD_INPUT, "its sample rate changes part way");
    for (int index = 0; index < frame->nb_samples; index++) {
        float samples[FX_MAX_TRACK_CHANNELS];
        for (int channel = 0; channel < (int)listener->channels; channel++) {
            const double sample =
                sample_at(frame, FFMIN(channel, frame->ch_layout.nb_channels - 1), index);
            samples[channel] = fabs(sample) < 1e6 ? (float)sample : 0;
        }
        listener->hear(listener, samples);
    }
    listener->heard += (uint64_t)frame->nb_samples;
    return check_length((double)listener->heard / listener->rate, error);
}

/* The length that the file claims, or 0 if FFmpeg has only guessed. */
static double declared_seconds(const FxMedia *media) {
    if (media->format->duration_estimation_method == AVFMT_DURATION_FROM_BITRATE ||
        media->stream->duration <= 0)
        return 0;
    return (double)media->stream->duration * av_q2d(media->stream->time_base);
}

/* Adding up packets is far quicker than decoding them. It leaves the media at its end. */
static double counted_seconds(FxMedia *media) {
    double ticks = 0;
    while (media->av.av_read_frame(media->format, media->packet) >= 0) {
        if (media->packet->stream_index == media->stream->index)
            ticks += (double)media->packet->duration;
        media->av.av_packet_unref(media->packet);
    }
    return ticks * av_q2d(media->stream->time_base);
}

/* A track that FFmpeg guesses to be too long is measured first, so that it is refused at once. */
static FxStatus open_track(FxMedia *media, const char *path, FxBytes content, FxError *error) {
    FX_TRY(fx_media_open(media, path, content, AVMEDIA_TYPE_AUDIO, error));
    if (media->format->duration / AV_TIME_BASE < FX_MAX_TRACK_HOURS * 3600L)
        return FX_OK;
    FX_TRY(check_length(counted_seconds(media), error));
    fx_media_close(media);
    return fx_media_open(media, path, content, AVMEDIA_TYPE_AUDIO, error);
}

/* FFmpeg passes over this in silence. A WAV that was written to a pipe claims a huge size. */
static bool is_cut_riff(FxBytes content) {
    const uint8_t *bytes = content.data;
    if (content.size < 8 || memcmp(bytes, "RIFF", 4) != 0)
        return false;
    const uint32_t claimed = AV_RL32(bytes + 4);
    return claimed < 0x7ff00000 && claimed > content.size;
}

static FxStatus play(FxMedia *media, Listener *listener, FxError *error) {
    const double declared = declared_seconds(media);
    FX_TRY(check_length(declared, error));
    for (;;) {
        bool has_frame;
        FX_TRY(fx_media_next(media, &has_frame, error));
        if (!has_frame)
            break;
        if (!listener->rate)
            FX_TRY(start(listener, media, error));
        FX_TRY(add_frame(listener, media->frame, error));
    }
    if (!listener->heard)
        return FX_FAIL(error, FX_BAD_INPUT, "it is damaged, or holds no sound");
    const double duration = (double)listener->heard / listener->rate;
    const double padding = 4096.0 / listener->rate + 0.1; /* the most that an encoder adds */
    if (duration < declared - padding || is_cut_riff(media->content))
        return FX_FAIL(error, FX_BAD_INPUT,
                       "it is damaged or cut short: only %.2f s of it is there", duration);
    return FX_OK;
}

typedef struct {
    Listener base;
    FxSpectrum spectrum;
} Analyser;

static void begin_analysis(Listener *listener, const FxMedia *media) {
    (void)media;
    ((Analyser *)listener)->spectrum =
        fx_spectrum_new(listener->arena, listener->rate, listener->channels);
}

static void analyse(Listener *listener, const float *samples) {
    fx_spectrum_add(&((Analyser *)listener)->spectrum, samples);
}

/* Gives the duration as a double, and then the moments. */
static FxStatus decode(FxArena *arena, FxMedia *media, FxBytes *decoded, FxError *error) {
    Analyser analyser = {.base = {begin_analysis, analyse, .arena = arena}};
    FX_TRY(play(media, &analyser.base, error));
    const double duration = (double)analyser.base.heard / analyser.base.rate;
    FxSpectrum spectrum = analyser.spectrum;
    fx_spectrum_finish(&spectrum);
    FxText bytes = fx_text(arena);
    fx_text_append(&bytes, &duration, sizeof duration);
    fx_text_append(&bytes, spectrum.moments.items, spectrum.moments.count * sizeof(FxMoment));
    *decoded = (FxBytes){bytes.data, bytes.size};
    return FX_OK;
}

/* A song's spectrum takes seconds, which an edit to its scene should not. */
static FxStatus decode_once(FxArena *arena, FxMedia *media, FxBytes *decoded, FxError *error) {
    const FxCache cache = fx_cache_open(arena);
    const char *maker = fx_format(arena, "spectrum %d %s %u", FX_SPECTRUM_REVISION, PACKAGE_VERSION,
                                  media->av.avcodec_version());
    const FxHash maker_hash = fx_hash(maker, strlen(maker));
    const FxHash key = fx_hash_chain(maker_hash, media->content.data, media->content.size);
    *decoded = fx_cache_get(&cache, key, &maker_hash);
    if (decoded->size > sizeof(double))
        return FX_OK;
    FX_TRY(decode(arena, media, decoded, error));
    if (decoded->size < FX_CACHE_LIMIT / 2) {
        fx_cache_put(&cache, key, maker_hash, *decoded);
        fx_cache_trim(&cache, FX_CACHE_LIMIT);
    }
    return FX_OK;
}

FxStatus fx_audio_import(FxArena *arena, const char *path, FxBytes content, FxLevels *levels,
                         FxError *error) {
    FxMedia media;
    FxBytes decoded = {0};
    FxStatus status = open_track(&media, path, content, error);
    if (status == FX_OK)
        status = decode_once(arena, &media, &decoded, error);
    fx_media_close(&media);
    FX_TRY(status);
    const double *duration = decoded.data;
    levels->duration = *duration;
    fx_levels_measure(arena, (const FxMoment *)(duration + 1),
                      (uint32_t)((decoded.size - sizeof *duration) / sizeof(FxMoment)), levels);
    return FX_OK;
}

typedef struct {
    Listener base;
    float shares[FX_MAX_TRACK_CHANNELS][2]; /* of each channel in the left and the right */
    FxWords samples;
} Mixer;

/* The usual downmix: the front pair whole, the others 3 dB down, and no subwoofer. It is then
 * scaled so that it cannot clip. A file that names no channels starts with its left and right. */
static void begin_mix(Listener *listener, const FxMedia *media) {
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

static void mix(Listener *listener, const float *samples) {
    Mixer *mixer = (Mixer *)listener;
    uint32_t word = 0;
    for (int side = 0; side < 2; side++) {
        float level = 0;
        for (uint32_t i = 0; i < listener->channels; i++)
            level += samples[i] * mixer->shares[i][side];
        const float code = FFMIN(FFMAX(level * 32768, INT16_MIN), INT16_MAX);
        word |= (uint32_t)(uint16_t)lrintf(code) << (16 * side);
    }
    FX_PUSH(listener->arena, mixer->samples, word);
}

FxStatus fx_samples_import(FxArena *arena, const char *path, FxBytes content, FxSamples *samples,
                           FxError *error) {
    FxMedia media;
    Mixer mixer = {.base = {begin_mix, mix, .arena = arena}};
    FxStatus status = open_track(&media, path, content, error);
    if (status == FX_OK)
        status = play(&media, &mixer.base, error);
    fx_media_close(&media);
    *samples = (FxSamples){mixer.base.rate, mixer.samples};
    return status;
}
