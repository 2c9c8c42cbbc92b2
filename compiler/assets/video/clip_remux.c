/* Remuxing: a clip made of a file's own packets. */
#include "compiler/assets/video/clip.h"
#include "compiler/assets/video/stream_writer.h"
#include "format/decoder.h"

#include <libavutil/intreadwrite.h>

typedef struct {
    FxMedia media;
    const FxFootage *footage;
    FxClipRange part;
    FxStreamWriter colors, matte;
    bool has_matte;
    bool is_open;
    bool is_regular; /* every packet is whole, has a time of its own, and has alpha if any does */
    double end;      /* of the part, or of the packets if that is sooner */
} Copy;

static FxStreamCodec codec_of(const FxFootage *footage) {
    FxStreamCodec codec = 0;
    while (codec < FX_CODEC_COUNT &&
           (footage->webp || fx_stream_codec_ids[codec] != (int)footage->media.codec->codec_id))
        codec++;
    return codec;
}

/* In the part. */
static double time_of(const Copy *copy, int64_t ticks) {
    return fx_media_seconds(&copy->media, ticks) -
           fx_media_seconds(&copy->media, copy->footage->origin) - copy->part.start;
}

/* Beside a frame of VP8 or VP9, Matroska keeps another whose luma is its alpha. */
static FxBytes matte_in(const FxMedia *media) {
    const size_t id_size = sizeof(uint64_t);
    size_t size;
    const uint8_t *added = media->av.av_packet_get_side_data(
        media->packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &size);
    return added && size > id_size && AV_RB64(added) == 1
               ? (FxBytes){added + id_size, size - id_size}
               : (FxBytes){0};
}

static void keep(Copy *copy, uint32_t count) {
    fx_stream_keep(&copy->colors, count);
    fx_stream_keep(&copy->matte, count);
}

static FxStatus add_packet(Copy *copy, FxError *error) {
    const AVPacket *packet = copy->media.packet;
    const FxBytes matte = matte_in(&copy->media);
    copy->is_regular = !(packet->flags & AV_PKT_FLAG_CORRUPT) && (matte.size || !copy->has_matte);
    FX_TRY(
        fx_stream_add(&copy->colors, packet, (FxBytes){packet->data, (size_t)packet->size}, error));
    return copy->has_matte && matte.size ? fx_stream_add(&copy->matte, packet, matte, error)
                                         : FX_OK;
}

/* From the last key that is not after the start, to the last packet that is shown in the part. */
static FxStatus gather(Copy *copy, FxError *error) {
    FxMedia *media = &copy->media;
    const AVPacket *packet = media->packet;
    const double last = copy->part.duration - fx_clip_margin;
    uint32_t needed = 0;
    int64_t key = INT64_MIN;
    int result = 0;
    while (copy->is_regular && copy->colors.packets.count <= needed + 4 * FX_MAX_REORDERING &&
           (result = fx_media_read(media)) >= 0) {
        const double time = time_of(copy, packet->pts);
        const bool is_key = packet->flags & AV_PKT_FLAG_KEY;
        if (packet->pts == AV_NOPTS_VALUE) {
            copy->is_regular = false;
            break;
        }
        if (is_key && time <= fx_clip_margin)
            keep(copy, 0);
        if (is_key)
            key = packet->pts;
        copy->is_open |= packet->pts < key;
        if (copy->colors.packets.count ? packet->pts < copy->colors.packets.items[0]->pts : !is_key)
            continue;
        FX_TRY(add_packet(copy, error));
        if (time >= last)
            copy->end = copy->part.duration;
        else if (!(packet->flags & AV_PKT_FLAG_DISCARD) || time < 0)
            needed = copy->colors.packets.count;
    }
    copy->is_regular &= needed && (result >= 0 || result == AVERROR_EOF);
    keep(copy, needed);
    return FX_OK;
}

/* Lists the frames that are shown, and gives the number of those before them. */
static uint32_t list_times(FxArena *arena, Copy *copy, FxClip *clip) {
    const uint32_t *order = fx_stream_order(&copy->colors);
    AVPacket *const *packets = copy->colors.packets.items;
    uint32_t lead = 0;
    double gap = copy->footage->gap;
    double end = 0;
    for (uint32_t i = 0; i < copy->colors.packets.count; i++) {
        const AVPacket *packet = packets[order[i]];
        const double time = time_of(copy, packet->pts);
        if (i) {
            gap = time - time_of(copy, packets[order[i - 1]]->pts);
            /* A hidden frame of VP8 is a packet, which shares the time of one beside it. */
            copy->is_regular &= gap > 0 || codec_of(copy->footage) == FX_CODEC_VP8;
        }
        if (time >= copy->part.duration - fx_clip_margin || packet->flags & AV_PKT_FLAG_DISCARD)
            continue;
        if (time <= fx_clip_margin) {
            lead = i;
            clip->times.count = 0;
        }
        copy->is_regular &= i == lead + clip->times.count;
        fx_clip_add_time(arena, clip, time);
        end =
            time + (packet->duration > 0 ? fx_media_seconds(&copy->media, packet->duration) : gap);
    }
    clip->duration = FFMIN(FFMAX(end, copy->end), copy->part.duration);
    copy->is_regular &= clip->times.count && clip->duration > fx_clip_margin;
    return lead;
}

static FxStatus copy_packets(FxArena *arena, Copy *copy, FxClip *clip, FxError *error) {
    FX_TRY(gather(copy, error));
    const uint32_t lead = copy->is_regular ? list_times(arena, copy, clip) : 0;
    if (!copy->is_regular)
        return FX_OK;
    const AVFrame *frame = copy->footage->media.frame;
    const AVCodecParameters *stream = copy->media.stream->codecpar;
    FxStreamForm form = {codec_of(copy->footage),
                         {stream->extradata, (size_t)stream->extradata_size},
                         copy->has_matte ? AV_PIX_FMT_YUV420P : frame->format,
                         frame->width,
                         frame->height,
                         .is_open = copy->is_open};
    clip->format = form.format;
    FX_TRY(fx_stream_finish(&copy->colors, form, lead, &clip->stream, error));
    form.is_matte = true;
    return copy->has_matte ? fx_stream_finish(&copy->matte, form, lead, &clip->matte, error)
                           : FX_OK;
}

FxStatus fx_clip_remux(FxArena *arena, const FxFootage *footage, FxFootageFile file,
                       FxClipRange part, FxClip *clip, FxError *error) {
    const AVFrame *frame = footage->media.frame;
    const FxStreamCodec codec = codec_of(footage);
    *clip = (FxClip){.size = {frame->width, frame->height}};
    const bool has_matte =
        (codec == FX_CODEC_VP8 || codec == FX_CODEC_VP9) &&
        footage->media.av.av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_ALPHA;
    if (codec == FX_CODEC_COUNT || footage->origin == AV_NOPTS_VALUE ||
        part.size[0] != frame->width || part.size[1] != frame->height)
        return FX_OK;
    Copy copy = {.footage = footage, .part = part, .has_matte = has_matte, .is_regular = true};
    copy.colors = copy.matte = (FxStreamWriter){.arena = arena, .media = &copy.media};
    FxStatus status = fx_footage_open_stream(&copy.media, file, error);
    if (status == FX_OK)
        status = copy_packets(arena, &copy, clip, error);
    keep(&copy, 0);
    fx_media_close(&copy.media);
    return status;
}
