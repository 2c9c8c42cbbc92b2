#include "compiler/assets/sound/track.h"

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

/* Where the picture starts, in a file that has one, so that the two stay together. */
static double origin_of(const FxMedia *media) {
    const AVFormatContext *format = media->format;
    double origin = fx_media_seconds(media, media->frame->best_effort_timestamp);
    for (uint32_t i = 0; i < format->nb_streams; i++) {
        const AVStream *stream = format->streams[i];
        if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC) &&
            stream->start_time != AV_NOPTS_VALUE)
            origin = fmin(origin, (double)stream->start_time * av_q2d(stream->time_base));
    }
    return origin;
}

/* Silence stands for sound that starts late, pauses or was lost. `origin` is NaN at first. */
static FxStatus keep_time(FxListener *listener, const FxMedia *media, double *origin,
                          FxError *error) {
    const double jitter = 0.06; /* more than the times of unbroken sound stray by */
    const double splice = 10;   /* a longer jump in a broadcast's clock is where two were joined */
    /* A bare stream, such as a FLAC, cannot pause, so a gap in it is damage. */
    if (media->frame->best_effort_timestamp == AV_NOPTS_VALUE ||
        media->format->iformat->flags & AVFMT_GENERIC_INDEX)
        return FX_OK;
    *origin = isnan(*origin) ? origin_of(media) : *origin;
    const double time = fx_media_seconds(media, media->frame->best_effort_timestamp) - *origin;
    const double gap = time - (double)listener->heard / listener->rate;
    if (gap > splice && media->format->iformat->flags & AVFMT_TS_DISCONT) {
        *origin += gap;
    } else if (gap > jitter) {
        static const float silence[FX_MAX_TRACK_CHANNELS];
        FX_TRY(check_length(time, error));
        for (; (double)listener->heard + 0.5 < time * listener->rate; listener->heard++)
            listener->hear(listener, silence);
    }
    return FX_OK;
}

/* A stream may change between mono and stereo. Floats may be anything at all. */
static FxStatus add_frame(FxListener *listener, const FxMedia *media, FxError *error) {
    const AVFrame *frame = media->frame;
    const bool is_planar = media->av.av_sample_fmt_is_planar(frame->format);
    if ((uint32_t)frame->sample_rate != listener->rate)
        return FX_FAIL(
            error, FX_BAD_INPUT,
            "its sample rate changes part way, a form that is not read; save it at one rate");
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
    return fx_media_seconds(media, media->stream->duration);
}

static bool has_tag(FxBytes content, size_t at, const char tag[static 4]) {
    return content.size >= at + 4 && memcmp((const char *)content.data + at, tag, 4) == 0;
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
    const FxStatus status = fx_media_open(media, path, content, AVMEDIA_TYPE_AUDIO, error);
    if (status == FX_BAD_INPUT && has_tag(content, 0, "MThd"))
        return FX_FAIL(error, status, "it is MIDI, a form that is not read; render it to WAV");
    FX_TRY(status);
    if (media->format->duration / AV_TIME_BASE < FX_MAX_TRACK_HOURS * 3600L)
        return FX_OK;
    FX_TRY(check_length(counted_seconds(media), error));
    fx_media_close(media);
    return fx_media_open(media, path, content, AVMEDIA_TYPE_AUDIO, error);
}

/* Where the samples of a CAF end. Each chunk has a tag and a size of 8 bytes. */
static uint64_t end_of_caf(FxBytes content) {
    const uint8_t *bytes = content.data;
    for (uint64_t at = 8; at + 12 <= content.size;) {
        const uint64_t size = AV_RB64(bytes + at + 4);
        if (size > INT64_MAX)
            break;
        if (has_tag(content, at, "data"))
            return at + 12 + size;
        at += 12 + size;
    }
    return 0;
}

/* The bytes that a WAV, Wave64 or CAF says it has, or 0: FFmpeg passes over their loss in silence.
 * One that was written to a pipe claims a huge size. */
static uint64_t declared_size(FxBytes content) {
    const uint8_t *bytes = content.data;
    if (content.size < 24)
        return 0;
    if (has_tag(content, 0, "caff"))
        return end_of_caf(content);
    if (has_tag(content, 0, "riff"))
        return AV_RL64(bytes + 16) < INT64_MAX ? AV_RL64(bytes + 16) : 0;
    const uint32_t size = has_tag(content, 0, "RIFF")   ? AV_RL32(bytes + 4)
                          : has_tag(content, 0, "RIFX") ? AV_RB32(bytes + 4)
                                                        : 0;
    return size < 0x7ff00000 ? size : 0;
}

static double end_of_frame(const FxMedia *media) {
    const AVFrame *frame = media->frame;
    if (frame->best_effort_timestamp == AV_NOPTS_VALUE)
        return INFINITY;
    return fx_media_seconds(media, frame->best_effort_timestamp) +
           (double)frame->nb_samples / frame->sample_rate;
}

/* Matroska states only where its longest stream ends, and its sound may have gaps. */
static bool ends_before_file(const FxMedia *media, double end) {
    const AVFormatContext *format = media->format;
    return format->nb_streams == 1 && strstr(format->iformat->name, "matroska") &&
           format->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
           end + 0.5 < (double)format->duration / AV_TIME_BASE;
}

static FxStatus check_whole(const FxMedia *media, const FxListener *listener, double end,
                            FxError *error) {
    const double duration = listener->heard ? (double)listener->heard / listener->rate : 0;
    /* The most that an encoder adds. */
    const double padding = listener->heard ? 4096.0 / listener->rate + 0.1 : 0;
    if (duration < declared_seconds(media) - padding ||
        declared_size(media->content) > media->content.size || ends_before_file(media, end))
        return FX_FAIL(error, FX_BAD_INPUT,
                       "it is damaged or cut short: only %.2f s of it is there", duration);
    return listener->heard ? FX_OK : FX_FAIL(error, FX_BAD_INPUT, "it holds no sound");
}

FxStatus fx_track_play(FxMedia *media, FxListener *listener, FxError *error) {
    FX_TRY(check_length(declared_seconds(media), error));
    double end = INFINITY; /* of the last frame, in seconds, if the file tells */
    double origin = NAN;
    for (;;) {
        bool has_frame;
        FX_TRY(fx_media_next(media, &has_frame, error));
        if (!has_frame)
            break;
        if (!listener->rate)
            FX_TRY(start(listener, media, error));
        FX_TRY(keep_time(listener, media, &origin, error));
        FX_TRY(add_frame(listener, media, error));
        end = end_of_frame(media);
        FX_TRY(fx_spool_check(listener->output, error));
    }
    return check_whole(media, listener, end, error);
}
