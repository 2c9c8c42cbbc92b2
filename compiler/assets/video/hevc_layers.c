#include "compiler/assets/video/hevc_layers.h"

#include <string.h>

/* From H.265, and ISO/IEC 14496-15 for the setup. */
enum {
    VIDEO_PARAMETERS = 32,
    PREFIX_SEI = 39,
    ALPHA_CHANNEL_INFO = 165,
    IGNORED_LAYER = 63,
    SETUP_HEAD = 23,
    START_CODE = 3,
};

static size_t big_endian(const uint8_t *bytes, size_t size) {
    size_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

/* Moves a NAL unit to the base layer and gives true, or to one that decoders pass over. */
static bool relabel(FxHevcLayers *layers, uint8_t *unit, size_t size) {
    if (size < 2)
        return true;
    const uint32_t type = unit[0] >> 1 & 63;
    const uint32_t layer = (uint32_t)(big_endian(unit, 2) >> 3 & 63);
    if (type == PREFIX_SEI && size > 4 && unit[2] == ALPHA_CHANNEL_INFO && !(unit[4] & 0x80)) {
        layers->has_alpha = true;
        layers->is_premultiplied = unit[4] >> 4 == 1;
    }
    if (type == VIDEO_PARAMETERS && size > 3) { /* its number of layers becomes 1 */
        unit[2] &= 0xfc;
        unit[3] &= 0x0f;
    }
    const bool is_kept = type == VIDEO_PARAMETERS || layer == layers->wanted;
    const uint32_t label = is_kept ? 0 : IGNORED_LAYER;
    unit[0] = (uint8_t)((unit[0] & 0xfe) | label >> 5);
    unit[1] = (uint8_t)((unit[1] & 7) | (label & 31) << 3);
    return is_kept;
}

static size_t next_start_code(const uint8_t *bytes, size_t from, size_t size) {
    const uint8_t *found = memmem(bytes + from, size - from, "\0\0\1", START_CODE);
    return found ? (size_t)(found - bytes) : size;
}

/* What cannot be parsed is left for the decoder to refuse. */
static size_t filter_units(FxHevcLayers *layers, uint8_t *bytes, size_t size, bool removes) {
    const size_t head = layers->length_size ? layers->length_size : START_CODE;
    size_t at = layers->length_size ? 0 : next_start_code(bytes, 0, size);
    size_t kept = at;
    while (size - at > head) {
        const size_t end = layers->length_size ? at + head + big_endian(bytes + at, head)
                                               : next_start_code(bytes, at + head, size);
        if (end > size)
            break;
        if (relabel(layers, bytes + at + head, end - at - head) || !removes) {
            memmove(bytes + kept, bytes + at, end - at);
            kept += end - at;
        }
        at = end;
    }
    memmove(bytes + kept, bytes + at, size - at);
    return kept + size - at;
}

size_t fx_hevc_filter_packet(FxHevcLayers *layers, uint8_t *bytes, size_t size) {
    return filter_units(layers, bytes, size, true);
}

void fx_hevc_filter_setup(FxHevcLayers *layers, uint8_t *bytes, size_t size) {
    if (size < SETUP_HEAD)
        return;
    if (big_endian(bytes, START_CODE) <= 1) {
        filter_units(layers, bytes, size, false);
        return;
    }
    layers->length_size = (bytes[SETUP_HEAD - 2] & 3U) + 1;
    size_t at = SETUP_HEAD;
    for (size_t arrays = bytes[SETUP_HEAD - 1]; arrays && at + 3 <= size; arrays--) {
        size_t units = big_endian(bytes + at + 1, 2);
        for (at += 3; units && at + 2 <= size; units--) {
            const size_t length = big_endian(bytes + at, 2);
            if (at + 2 + length <= size)
                relabel(layers, bytes + at + 2, length);
            at += 2 + length;
        }
    }
}
