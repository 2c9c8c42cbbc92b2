#include "tools/media/soundtrack.h"

enum {
    CHANNELS = 2,
    USUAL_RATE = 48000,
    DISC_RATE = 44100,
    HIGHEST_RATE = 192000,
    LOOKAHEAD = 1024 /* samples of the source; more than the resampler's filter spans */
};

static int choose_rate(const FxSoundCodec *codec, uint32_t source) {
    if (codec->only_rate)
        return (int)codec->only_rate;
    return source == DISC_RATE || (codec->is_lossless && source <= HIGHEST_RATE) ? (int)source
                                                                                 : USUAL_RATE;
}

static int open_codec_and_resampler(FxSoundtrack *track, const FxSoundCodec *kind) {
    const FxFfmpeg *av = track->encoder.av;
    AVCodecContext *codec = track->encoder.codec;
    int result = fx_encoder_open(&track->encoder, kind->options);
    if (result >= 0)
        result = av->swr_alloc_set_opts2(&track->resampler, &codec->ch_layout, codec->sample_fmt,
                                         codec->sample_rate, &codec->ch_layout, AV_SAMPLE_FMT_FLT,
                                         (int)track->spec->sound.rate, 0, NULL);
    return result < 0 ? result : av->swr_init(track->resampler);
}

/* How far the source must have been read for the resampler to give this many samples. */
static int64_t source_needed(const FxSoundtrack *track, int64_t samples) {
    return LOOKAHEAD + track->encoder.av->av_rescale(samples, track->spec->sound.rate,
                                                     track->encoder.codec->sample_rate);
}

FxStatus fx_soundtrack_open(FxArena *arena, FxSoundtrack *track, const FxFfmpeg *av,
                            const FxVideoSpec *spec, AVFormatContext *container, FxError *error) {
    const FxSoundCodec *kind = spec->encoding.container->sound;
    track->spec = spec;
    FX_TRY(fx_encoder_new(&track->encoder, av, kind->encoder, container, error));
    AVCodecContext *codec = track->encoder.codec;
    codec->sample_fmt = (enum AVSampleFormat)kind->sample_format;
    codec->sample_rate = choose_rate(kind, spec->sound.rate);
    codec->time_base = (AVRational){1, codec->sample_rate};
    codec->ch_layout = (AVChannelLayout)AV_CHANNEL_LAYOUT_STEREO;
    /* Their vector code sums floats in an order that differs between CPUs. */
    av->av_force_cpu_flags(0);
    const int result = open_codec_and_resampler(track, kind);
    av->av_force_cpu_flags(-1);
    FX_TRY(fx_ffmpeg_check(av, result, error));
    /* WebM says how much of Opus's start to drop. Before version 6, FFmpeg also moved every stream
     * later by as much, which left the picture behind the sound. */
    if (LIBAVFORMAT_VERSION_MAJOR < 60 && codec->codec_id == AV_CODEC_ID_OPUS)
        track->encoder.delay = codec->initial_padding;
    const int64_t most = source_needed(track, track->encoder.frame->nb_samples) + 1;
    track->stereo = FX_NEW(arena, float, (size_t)most *CHANNELS);
    return FX_OK;
}

static FxStatus write_frame(FxSoundtrack *track, FxError *error) {
    const FxFfmpeg *av = track->encoder.av;
    const FxSoundSource *source = &track->spec->sound;
    AVFrame *frame = track->encoder.frame;
    const int count = (int)(source_needed(track, frame->pts + frame->nb_samples) - track->read);
    source->read(source->context, track->read, (uint32_t)count, track->stereo);
    track->read += count;
    FX_TRY(fx_ffmpeg_check(av, av->av_frame_make_writable(frame), error));
    const uint8_t *planes[] = {(const uint8_t *)track->stereo};
    const int made =
        av->swr_convert(track->resampler, frame->data, frame->nb_samples, planes, count);
    FX_TRY(fx_ffmpeg_check(av, made < 0 || made == frame->nb_samples ? made : AVERROR_BUG, error));
    FX_TRY(fx_encoder_write(&track->encoder, frame, error));
    frame->pts += frame->nb_samples;
    return FX_OK;
}

FxStatus fx_soundtrack_follow(FxSoundtrack *track, uint32_t frames, bool is_last, FxError *error) {
    const FxRatio rate = track->spec->rate;
    AVFrame *frame = track->encoder.frame;
    const int64_t end = track->encoder.av->av_rescale(
        (int64_t)frames * rate.denominator, track->encoder.codec->sample_rate, rate.numerator);
    while (frame->pts + frame->nb_samples <= end)
        FX_TRY(write_frame(track, error));
    if (!is_last)
        return FX_OK;
    frame->nb_samples = (int)(end - frame->pts);
    if (frame->nb_samples)
        FX_TRY(write_frame(track, error));
    return fx_encoder_write(&track->encoder, NULL, error);
}

void fx_soundtrack_close(FxSoundtrack *track) {
    if (track->resampler)
        track->encoder.av->swr_free(&track->resampler);
    fx_encoder_close(&track->encoder);
}
