#include "format/stream.h"

static uint64_t frame_size(const FxStreamHeader *stream) {
    uint64_t size = 0;
    for (const FxStreamPlane *plane = stream->planes; plane < stream->planes + FX_STREAM_PLANES;
         plane++)
        size += (uint64_t)plane->row_size * plane->rows;
    return size;
}

uint32_t fx_stream_frame_words(const FxStreamHeader *stream) {
    return (uint32_t)((frame_size(stream) + 3) / 4);
}

bool fx_stream_is_valid(FxBytes stream) {
    return stream.size >= sizeof(FxStreamHeader) &&
           fx_stream_index_is_valid(stream.data, stream.size);
}

bool fx_stream_index_is_valid(const FxStreamHeader *header, size_t stream_size) {
    if (header->codec >= FX_CODEC_COUNT || header->lead >= header->packet_count ||
        header->setup_size > INT32_MAX / 2 || header->reordering > FX_MAX_REORDERING ||
        fx_stream_index_size(header->packet_count) + header->setup_size > stream_size ||
        (uint64_t)header->width * header->height > FX_MAX_STREAM_PIXELS)
        return false;
    for (const FxStreamPlane *plane = header->planes; plane < header->planes + FX_STREAM_PLANES;
         plane++)
        if (plane->rows > header->height || plane->row_size > (uint64_t)header->width * 4)
            return false;
    const FxPacket *packets = fx_stream_packets(header);
    for (const FxPacket *packet = packets; packet < packets + header->packet_count; packet++)
        if (!packet->size || packet->size > INT32_MAX / 2 || packet->offset > stream_size ||
            packet->size > stream_size - packet->offset)
            return false;
    return frame_size(header) > 0;
}
