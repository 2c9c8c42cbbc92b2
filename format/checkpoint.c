#include "format/checkpoint.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

static const char magic[8] = {'\x89', 'F', 'X', 'S', '\r', '\n', '\x1a', '\n'};

enum {
    /* The low bits of a simulation's floats are noise, so higher levels gain next to nothing. */
    COMPRESSION_LEVEL = 1
};

/* Each of these records ends with a checksum of itself and of the checksum before it. */
typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t step;
    uint64_t column_count;
    FxHash key;
} Header;

/* Then `size` bytes. */
typedef struct {
    uint64_t length;
    uint64_t size;
} Column;

static uint64_t checksum(uint64_t before, const void *record, size_t size) {
    return fx_hash_chain((FxHash){0, before}, record, size).low;
}

static FxStatus write_record(FxCheckpointWriter *writer, const void *record, size_t size,
                             FxError *error) {
    writer->checksum = checksum(writer->checksum, record, size);
    writer->size += size + sizeof writer->checksum;
    FX_TRY(fx_file_append(&writer->file, (FxBytes){record, size}, error));
    return fx_file_append(&writer->file, (FxBytes){&writer->checksum, sizeof writer->checksum},
                          error);
}

FxStatus fx_checkpoint_write_head(FxCheckpointWriter *writer, FxCheckpointHead head,
                                  FxError *error) {
    Header header = {{0}, FX_CHECKPOINT_VERSION, head.step, head.column_count, head.key};
    memcpy(header.magic, magic, sizeof magic);
    writer->checksum = writer->size = 0;
    return write_record(writer, &header, sizeof header, error);
}

/* Like bytes are stored together: the signs and exponents of a column have much in common. */
static void split_bytes(const uint32_t *words, size_t length, uint8_t *planes) {
    for (size_t plane = 0; plane < sizeof *words; plane++)
        for (size_t i = 0; i < length; i++)
            planes[plane * length + i] = (uint8_t)(words[i] >> 8 * plane);
}

static void join_bytes(const uint8_t *planes, size_t length, uint32_t *words) {
    for (size_t i = 0; i < length; i++)
        words[i] = planes[i] | (uint32_t)planes[length + i] << 8 |
                   (uint32_t)planes[2 * length + i] << 16 | (uint32_t)planes[3 * length + i] << 24;
}

FxStatus fx_checkpoint_write_column(FxCheckpointWriter *writer, const uint32_t *words,
                                    uint32_t length, FxError *error) {
    const size_t bytes = length * sizeof *words;
    const size_t room = ZSTD_compressBound(bytes);
    uint8_t *planes = malloc(bytes + sizeof(Column) + room);
    Column column = {length, 0};
    if (planes) {
        split_bytes(words, length, planes);
        column.size =
            ZSTD_compress(planes + bytes + sizeof column, room, planes, bytes, COMPRESSION_LEVEL);
        memcpy(planes + bytes, &column, sizeof column);
    }
    FxStatus status;
    if (planes && !ZSTD_isError(column.size)) {
        status = write_record(writer, planes + bytes, sizeof column + column.size, error);
    } else {
        status = FX_FAIL(error, FX_MACHINE, "cannot write %s: out of memory", writer->file.name);
        fx_file_abandon(&writer->file);
    }
    free(planes);
    return status;
}

static void skip(FxBytes *bytes, size_t size) {
    *bytes = (FxBytes){(const char *)bytes->data + size, bytes->size - size};
}

static FxStatus cut_short(FxError *error) {
    return FX_FAIL(error, FX_BAD_INPUT, "it is cut short");
}

/* Checks the record that the bytes start with, and passes over it. */
static FxStatus check_record(FxBytes *rest, uint64_t size, uint64_t *sum, FxError *error) {
    if (size > rest->size || rest->size - size < sizeof *sum)
        return cut_short(error);
    *sum = checksum(*sum, rest->data, size);
    if (memcmp((const char *)rest->data + size, sum, sizeof *sum) != 0)
        return FX_FAIL(error, FX_BAD_INPUT, "it does not match its checksum");
    skip(rest, size + sizeof *sum);
    return FX_OK;
}

static FxStatus check_columns(FxBytes rest, uint64_t count, uint64_t sum, FxError *error) {
    for (uint64_t i = 0; i < count; i++) {
        Column column;
        if (rest.size < sizeof column)
            return cut_short(error);
        memcpy(&column, rest.data, sizeof column);
        if (column.size > rest.size)
            return cut_short(error);
        FX_TRY(check_record(&rest, sizeof column + column.size, &sum, error));
        if (!column.length || column.length > INT32_MAX)
            return FX_FAIL(error, FX_BAD_INPUT, "it has a column of an impossible length");
    }
    return rest.size ? FX_FAIL(error, FX_BAD_INPUT, "it goes on past its last column") : FX_OK;
}

FxStatus fx_checkpoint_open(FxBytes bytes, FxCheckpointReader *reader, FxError *error) {
    Header header;
    if (bytes.size < sizeof header)
        return cut_short(error);
    memcpy(&header, bytes.data, sizeof header);
    if (memcmp(header.magic, magic, sizeof magic) != 0)
        return FX_FAIL(error, FX_BAD_INPUT, "it is not a checkpoint");
    uint64_t sum = 0;
    FX_TRY(check_record(&bytes, sizeof header, &sum, error));
    if (header.version != FX_CHECKPOINT_VERSION)
        return FX_FAIL(error, FX_BAD_INPUT, "it is of version %u, and this release reads %d",
                       header.version, FX_CHECKPOINT_VERSION);
    FX_TRY(check_columns(bytes, header.column_count, sum, error));
    *reader = (FxCheckpointReader){{header.step, (uint32_t)header.column_count, header.key}, bytes};
    return FX_OK;
}

static Column next_column(const FxCheckpointReader *reader) {
    Column column = {0};
    if (reader->rest.size)
        memcpy(&column, reader->rest.data, sizeof column);
    return column;
}

uint32_t fx_checkpoint_next_length(const FxCheckpointReader *reader) {
    return (uint32_t)next_column(reader).length;
}

FxStatus fx_checkpoint_read_column(FxCheckpointReader *reader, uint32_t *words, FxError *error) {
    const Column column = next_column(reader);
    const size_t bytes = column.length * sizeof *words;
    uint8_t *planes = malloc(bytes + 1);
    if (!planes)
        return FX_FAIL(error, FX_MACHINE, "out of memory for a checkpoint");
    skip(&reader->rest, sizeof column);
    const bool is_whole = ZSTD_decompress(planes, bytes, reader->rest.data, column.size) == bytes;
    skip(&reader->rest, column.size + sizeof(uint64_t));
    if (is_whole)
        join_bytes(planes, column.length, words);
    free(planes);
    return is_whole ? FX_OK : FX_FAIL(error, FX_BAD_INPUT, "it has a column that does not expand");
}
