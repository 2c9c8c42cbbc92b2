#include "compiler/assets/video/stream_writer.h"

#include <stdlib.h>

FxStatus fx_stream_add(FxStreamWriter *writer, const AVPacket *packet, FxBytes data,
                       FxError *error) {
    const FxMedia *media = writer->media;
    if (writer->size + data.size + sizeof(FxPacket) >= (uint64_t)FX_MAX_VIDEO_MIB << 20 ||
        writer->packets.count == FX_MAX_VIDEO_FRAMES)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "a video takes under %d MiB and at most %d frames in a pack; choose a part "
                       "with `start` and `duration`, or fewer rows with `height`",
                       FX_MAX_VIDEO_MIB, FX_MAX_VIDEO_FRAMES);
    AVPacket *copy = media->av.av_packet_alloc();
    if (!copy)
        return fx_media_no_memory(error);
    if (!writer->spool) {
        writer->scratch.exhausted = writer->arena->exhausted;
        writer->spool = fx_spool_new(&writer->scratch);
    }
    fx_spool_add(writer->spool, data.data, data.size);
    copy->pos = writer->spooled;
    copy->size = (int)data.size;
    writer->spooled += copy->size;
    copy->pts = packet->pts;
    copy->duration = packet->duration;
    copy->flags = packet->flags;
    FX_PUSH(writer->arena, writer->packets, copy);
    writer->size += data.size + sizeof(FxPacket);
    return fx_spool_check(writer->spool, error);
}

void fx_stream_keep(FxStreamWriter *writer, uint32_t count) {
    while (writer->packets.count > count) {
        AVPacket *last = writer->packets.items[--writer->packets.count];
        writer->size -= (size_t)last->size + sizeof(FxPacket);
        writer->media->av.av_packet_free(&last);
    }
    if (count)
        return;
    fx_arena_free(&writer->scratch);
    writer->spool = NULL;
    writer->spooled = 0;
}

static int by_time(const void *first, const void *second, void *context) {
    AVPacket *const *packets = context;
    const uint32_t a = *(const uint32_t *)first;
    const uint32_t b = *(const uint32_t *)second;
    return packets[a]->pts == packets[b]->pts ? FFDIFFSIGN(a, b)
                                              : FFDIFFSIGN(packets[a]->pts, packets[b]->pts);
}

const uint32_t *fx_stream_order(const FxStreamWriter *writer) {
    uint32_t *order = FX_NEW(writer->arena, uint32_t, writer->packets.count);
    for (uint32_t i = 0; i < writer->packets.count; i++)
        order[i] = i;
    qsort_r(order, writer->packets.count, sizeof *order, by_time, writer->packets.items);
    return order;
}

static void describe_planes(const FxMedia *media, FxStreamForm form, FxStreamHeader *header) {
    const AVPixFmtDescriptor *layout = media->av.av_pix_fmt_desc_get(form.format);
    header->depth = (uint32_t)layout->comp[0].depth;
    for (int i = 0; i < (form.is_matte ? 1 : layout->nb_components); i++) {
        const int plane = layout->comp[i].plane;
        header->planes[plane] = (FxStreamPlane){
            (uint32_t)media->av.av_image_get_linesize(form.format, form.width, plane),
            (uint32_t)AV_CEIL_RSHIFT(form.height, plane % 3 ? layout->log2_chroma_h : 0),
        };
    }
}

static uint32_t reordering_of(const FxPacket *packets, uint32_t count) {
    uint32_t most = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t later = 0;
        for (uint32_t k = i - FFMIN(i, 4 * FX_MAX_REORDERING); k < i; k++)
            later += packets[k].frame > packets[i].frame;
        most = FFMAX(most, later);
    }
    return most;
}

/* The header and the table of packets. */
static FxBytes index_of(const FxStreamWriter *writer, FxStreamForm form, uint32_t lead) {
    const uint32_t count = writer->packets.count;
    const uint32_t *order = fx_stream_order(writer);
    const size_t size = fx_stream_index_size(count);
    FxStreamHeader *header = fx_arena_alloc(writer->arena, size, 1);
    FxPacket *packets = (FxPacket *)(header + 1);
    *header = (FxStreamHeader){.codec = form.codec,
                               .width = (uint32_t)form.width,
                               .height = (uint32_t)form.height,
                               .lead = lead,
                               .is_open = form.is_open,
                               .packet_count = count,
                               .setup_size = (uint32_t)form.setup.size};
    describe_planes(writer->media, form, header);
    uint64_t offset = size + form.setup.size;
    for (uint32_t i = 0; i < count; offset += packets[i++].size) {
        const AVPacket *packet = writer->packets.items[i];
        packets[i] = (FxPacket){offset, (uint32_t)packet->size,
                                .is_key = (packet->flags & AV_PKT_FLAG_KEY) != 0};
    }
    for (uint32_t frame = 0; frame < count; frame++)
        packets[order[frame]].frame = frame;
    header->reordering = (uint16_t)reordering_of(packets, count);
    return (FxBytes){header, size};
}

FxStatus fx_stream_finish(FxStreamWriter *writer, FxStreamForm form, uint32_t lead, FxBytes *stream,
                          FxError *error) {
    FxBytes data = {0};
    if (writer->spool)
        FX_TRY(fx_spool_finish(writer->spool, &data, error));
    const FxBytes index = index_of(writer, form, lead);
    FxSpool *whole = fx_spool_new(writer->arena);
    fx_spool_add(whole, index.data, index.size);
    fx_spool_add(whole, form.setup.data, form.setup.size);
    for (uint32_t i = 0; i < writer->packets.count; i++) {
        const AVPacket *packet = writer->packets.items[i];
        fx_spool_add(whole, (const char *)data.data + packet->pos, (size_t)packet->size);
    }
    fx_spool_add(whole, &(uint32_t){0}, -(form.setup.size + writer->size) % sizeof(uint32_t));
    fx_stream_keep(writer, 0);
    return fx_spool_finish(whole, stream, error);
}
