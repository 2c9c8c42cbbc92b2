/* FFmpeg decodes the pixels, but leaves black what a file lacks, so wholeness is judged here. */
#include "base/hash.h"
#include "tools/media/exr.h"

#include <libavutil/intreadwrite.h>
#include <string.h>
#include <zlib.h>

enum {
    MAGIC = 20000630,
    TILED = 0x200,
    DEEP_OR_IN_PARTS = 0x1800,
    BOX_SIZE = 16,
    CHANNEL_SIZE = 16, /* after its name: the type, 4 bytes of flags, and the sampling in x and y */
    HALF = 1,
    ZIP_BY_ROW = 2,
    ZIP = 3,
    ZIP_ROWS = 16,
    SUM_SIZE = sizeof(FxHashText) /* with the space before it */
};

/* What the attributes tell of the blocks. */
typedef struct {
    bool is_tiled;
    uint32_t zipped_rows; /* in a block; 0 for another compression */
    uint32_t width, last_row;
    uint64_t pixel_size; /* 0 if a channel is subsampled */
} Layout;

/* What fxplay writes starts with these bytes, then the size and text of a stamp, which ends with a
 * hash of all that follows it. A file that has either the name or the hash must have it all. */
static bool take_stamp(FxBytes content, FxStillHeader *header) {
    static const char start[] = "\x76\x2f\x31\x01\2\0\0\0fxc\0string";
    const size_t at = sizeof start + 4;
    const char *bytes = content.data;
    if (content.size < at)
        return false;
    const size_t size = AV_RL32(bytes + sizeof start);
    const char *text = bytes + at;
    if (size <= SUM_SIZE || size - SUM_SIZE >= FX_STAMP_SIZE || size > content.size - at ||
        memcmp(text + size - SUM_SIZE + 1,
               fx_hash_text(fx_hash(text + size, content.size - at - size)).text,
               SUM_SIZE - 1) != 0)
        return strncmp(bytes + FX_EXR_PREAMBLE_SIZE, "fxc", sizeof "fxc") != 0;
    memcpy(header->stamp, text, size - SUM_SIZE);
    return memcmp(bytes, start, sizeof start) == 0 && text[size - SUM_SIZE] == ' ' &&
           strlen(header->stamp) == size - SUM_SIZE;
}

static size_t after_text(FxBytes content, size_t at) {
    return at < content.size ? at + strnlen((const char *)content.data + at, content.size - at) + 1
                             : at;
}

static uint64_t pixel_size_of(FxBytes channels) {
    const char *bytes = channels.data;
    uint64_t size = 0;
    for (size_t at = 0; (at = after_text(channels, at)) + CHANNEL_SIZE <= channels.size;
         at += CHANNEL_SIZE) {
        if (AV_RL32(bytes + at + 8) != 1 || AV_RL32(bytes + at + 12) != 1)
            return 0;
        size += AV_RL32(bytes + at) == HALF ? 2 : 4;
    }
    return size;
}

static void note_attribute(const char *name, FxBytes value, FxStillHeader *header, Layout *layout) {
    const char *bytes = value.data;
    if (value.size == BOX_SIZE && strcmp(name, "displayWindow") == 0) {
        header->width = AV_RL32(bytes + 8) - AV_RL32(bytes) + 1;
        header->height = AV_RL32(bytes + 12) - AV_RL32(bytes + 4) + 1;
    } else if (value.size == BOX_SIZE && strcmp(name, "dataWindow") == 0) {
        layout->width = AV_RL32(bytes + 8) - AV_RL32(bytes) + 1;
        layout->last_row = AV_RL32(bytes + 12);
    } else if (value.size == 1 && strcmp(name, "compression") == 0) {
        layout->zipped_rows = bytes[0] == ZIP ? ZIP_ROWS : bytes[0] == ZIP_BY_ROW;
    } else if (strcmp(name, "channels") == 0) {
        layout->pixel_size = pixel_size_of(value);
    }
}

/* Gives where the attributes end, or 0. */
static size_t read_attributes(FxBytes content, FxStillHeader *header, Layout *layout) {
    const char *bytes = content.data;
    for (size_t at = FX_EXR_PREAMBLE_SIZE; at < content.size;) {
        if (!bytes[at])
            return at + 1;
        const size_t value = after_text(content, after_text(content, at)) + 4;
        if (value > content.size || AV_RL32(bytes + value - 4) > content.size - value)
            return 0;
        const size_t size = AV_RL32(bytes + value - 4);
        note_attribute(bytes + at, (FxBytes){bytes + value, size}, header, layout);
        at = value + size;
    }
    return 0;
}

/* A block is its first row, its size, and zlib's stream with its checksum; or the plain samples, if
 * those are no longer. */
static bool inflates(const char *block, const Layout *layout) {
    const uint32_t left = layout->last_row - AV_RL32(block) + 1;
    const uint64_t plain_size = layout->pixel_size * layout->width *
                                (left < layout->zipped_rows ? left : layout->zipped_rows);
    z_stream stream = {.next_in = (Bytef *)block + 8, .avail_in = AV_RL32(block + 4)};
    if (stream.avail_in == plain_size)
        return true;
    int result = inflateInit(&stream);
    while (result == Z_OK) {
        Bytef plain[1 << 14];
        stream.next_out = plain;
        stream.avail_out = sizeof plain;
        result = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
    return result == Z_STREAM_END && stream.total_out == plain_size;
}

/* The table of the blocks' places ends where the first block starts. A block's own header ends with
 * the size of the rest. */
static bool has_all_blocks(FxBytes content, size_t table, const Layout *layout, bool is_summed) {
    const char *bytes = content.data;
    const size_t header_size = layout->is_tiled ? 20 : 8;
    const bool checks_zip =
        !is_summed && !layout->is_tiled && layout->zipped_rows && layout->pixel_size;
    uint64_t end = content.size;
    for (size_t at = table; at < end; at += sizeof(uint64_t)) {
        const uint64_t place = at + sizeof place <= end ? AV_RL64(bytes + at) : 0;
        if (place < at + sizeof place || place > content.size ||
            content.size - place < header_size ||
            AV_RL32(bytes + place + header_size - 4) > content.size - place - header_size ||
            (checks_zip && !inflates(bytes + place, layout)))
            return false;
        end = place < end ? place : end;
    }
    return table < content.size;
}

bool fx_exr_inspect(FxBytes content, FxStillHeader *header) {
    const char *bytes = content.data;
    *header = (FxStillHeader){.samples = FX_SAMPLES_FLOAT};
    if (content.size < FX_EXR_PREAMBLE_SIZE || AV_RL32(bytes) != MAGIC ||
        AV_RL32(bytes + 4) & DEEP_OR_IN_PARTS || !take_stamp(content, header))
        return false;
    Layout layout = {.is_tiled = AV_RL32(bytes + 4) & TILED};
    const size_t table = read_attributes(content, header, &layout);
    return table && has_all_blocks(content, table, &layout, header->stamp[0]);
}
