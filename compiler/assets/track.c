#include "compiler/assets/track.h"

#include <libavutil/intreadwrite.h>
#include <math.h>
#include <string.h>

enum {
    LOWEST_RATE = 1000,
    HIGHEST_RATE = 768000,
};

static double sample_at(const AVFrame *frame, int channel, int instant, bool is_planar) {
    const void *plane = frame->extended_data[is_planar ? channel : 0];
    const int index = is_planar ? instant : instant * frame->ch_layout.nb_channels + channel;
    switch (frame->format) {
    case AV_SAMPLE_FMT_U8:
    case AV_SAMPLE_FMT_U8P:
        return ((const uint8_t *)plane)[index] * 0x1p-7 - 1;
    case AV_SAMPLE_FMT_S16:
    case AV_SAMPLE_FMT_S16P:
        return ((const int16_t *)plane)[index] * 0x1p-15;
    case AV_SAMPLE_FMT_S32:
    case AV_SAMPLE_FMT_S32P:
        return ((const int32_t *)plane)[index] * 0x1p-31;
    case AV_SAMPLE_FMT_S64:
    case AV_SAMPLE_FMT_S64P:
        return (double)((const int64_t *)plane)[index] * 0x1p-63;
    case AV_SAMPLE_FMT_FLT:
    case AV_SAMPLE_FMT_FLTP:
        return ((const float *)plane)[index];
    default:
        return ((const double *)plane)[index];
    }
}

static FxStatus start(FxListener *listener, const FxMedia *media, FxError *error) {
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
static FxStatus add_frame(FxListener *listener, const FxMedia *media, FxError *error) {
    const AVFrame *frame = media->frame;
    const bool is_planar = media->av.av_sample_fmt_is_planar(frame->format);
    if ((uint32_t)frame->sample_rate != listener->rate)
        return FX_FAIL(error, FX_BAD_INPUT, "its sample rate changes part way");
    for (int index = 0; index < frame->nb_samples; index++) {
        float samples[FX_MAX_TRACK_CHANNELS];
        for (int channel = 0; channel < (int)listener->channels; channel++) {
            const double sample = sample_at(frame, FFMIN(channel, frame->ch_layout.nb_channels - 1),
                                            index, is_planar);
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
FxStatus fx_track_open(FxMedia *media, const char *path, FxBytes content, FxError *error) {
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

FxStatus fx_track_play(FxMedia *media, FxListener *listener, FxError *error) {
    const double declared = declared_seconds(media);
    FX_TRY(check_length(declared, error));
    for (;;) {
        bool has_frame;
        FX_TRY(fx_media_next(media, &has_frame, error));
        if (!has_frame)
            break;
        if (!listener->rate)
            FX_TRY(start(listener, media, error));
        FX_TRY(add_frame(listener, media, error));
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
