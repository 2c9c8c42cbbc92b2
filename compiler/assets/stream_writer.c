#include "compiler/assets/stream_writer.h"

#include <stdlib.h>
#include <string.h>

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
    if (!copy || media->av.av_new_packet(copy, (int)data.size) < 0) {
        media->av.av_packet_free(&copy);
        return fx_media_no_memory(error);
    }
    memcpy(copy->data, data.data, data.size);
    copy->pts = packet->pts;
    copy->duration = packet->duration;
    copy->flags = packet->flags;
    FX_PUSH(writer->arena, writer->packets, copy);
    writer->size += data.size + sizeof(FxPacket);
    return FX_OK;
}

void fx_stream_keep(FxStreamWriter *writer, uint32_t count) {
    while (writer->packets.count > count) {
        AVPacket *last = writer->packets.items[--writer->packets.count];
        writer->size -= (size_t)last->size + sizeof(FxPacket);
        writer->media->av.av_packet_free(&last);
    }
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
        header->planes[plane] = (FxPlane){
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

FxBytes fx_stream_finish(FxStreamWriter *writer, FxStreamForm form, uint32_t lead) {
    const uint32_t count = writer->packets.count;
    const uint32_t *order = fx_stream_order(writer);
    size_t end = sizeof(FxStreamHeader) + form.setup.size + writer->size;
    const size_t size = FFALIGN(end, sizeof(uint32_t));
    char *bytes = FX_NEW(writer->arena, char, size);
    FxStreamHeader *header = (FxStreamHeader *)bytes;
    FxPacket *packets = (FxPacket *)(header + 1);
    *header = (FxStreamHeader){.codec = form.codec,
                               .width = (uint32_t)form.width,
                               .height = (uint32_t)form.height,
                               .lead = lead,
                               .is_open = form.is_open,
                               .packet_count = count,
                               .setup_size = (uint32_t)form.setup.size};
    describe_planes(writer->media, form, header);
    if (form.setup.size)
        memcpy(packets + count, form.setup.data, form.setup.size);
    /* From the last, so that the heap shrinks as the stream grows. */
    for (uint32_t i = count; i-- > 0; fx_stream_keep(writer, i)) {
        const AVPacket *packet = writer->packets.items[i];
        end -= (size_t)packet->size;
        memcpy(bytes + end, packet->data, (size_t)packet->size);
        packets[i] = (FxPacket){end, (uint32_t)packet->size,
                                .is_key = (packet->flags & AV_PKT_FLAG_KEY) != 0};
    }
    for (uint32_t frame = 0; frame < count; frame++)
        packets[order[frame]].frame = frame;
    header->reordering = (uint16_t)reordering_of(packets, count);
    return (FxBytes){bytes, size};
}
