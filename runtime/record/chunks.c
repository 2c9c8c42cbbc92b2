#include "runtime/record/chunks.h"

#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char magic[8] = {'\x89', 'F', 'X', 'T', '\r', '\n', '\x1a', '\n'};

enum {
    COMPRESSION_LEVEL = 1 /* the planes of floats gain little from more */
};

static uint64_t checksum(const void *data, size_t size) {
    return fx_hash(data, size).low;
}

static FxStatus unwritable(const FxChunkFile *file, FxError *error) {
    return FX_FAIL(error, FX_MACHINE, "cannot write %s: %s", file->name, strerror(errno));
}

static FxStatus write_bytes(FxChunkFile *file, const void *data, size_t size, FxError *error) {
    for (size_t done = 0; done < size;) {
        const ssize_t wrote = write(file->descriptor, (const char *)data + done, size - done);
        if (wrote < 0 && errno != EINTR)
            return unwritable(file, error);
        done += wrote > 0 ? (size_t)wrote : 0;
    }
    file->size += size;
    return FX_OK;
}

FxStatus fx_chunks_create(FxChunkFile *file, const char *path, int descriptor,
                          const FxRecordSettings *settings, FxError *error) {
    *file = (FxChunkFile){-1, strdup(path), .compressor = ZSTD_createCCtx()};
    if (!file->name || !file->compressor)
        return FX_NO_MEMORY(error);
    if (descriptor < 0) {
        file->unpublished = malloc(sizeof *file->unpublished);
        if (!file->unpublished)
            return FX_NO_MEMORY(error);
        FX_TRY(fx_file_begin(file->unpublished, file->name, error));
        FX_TRY(fx_file_reserve(file->unpublished, error));
        descriptor = file->unpublished->descriptor;
    }
    file->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    if (file->descriptor < 0)
        return unwritable(file, error);
    FxRecordingHeader header = {.version = FX_RECORDING_VERSION, .settings = *settings};
    memcpy(header.magic, magic, sizeof magic);
    header.checksum = checksum(&header, offsetof(FxRecordingHeader, checksum));
    return write_bytes(file, &header, sizeof header, error);
}

FxStatus fx_chunks_append(FxChunkFile *file, FxChunk chunk, FxBytes content, FxError *error) {
    if (content.size > FX_MAX_CHUNK_SIZE)
        return FX_FAIL(error, FX_BAD_USAGE, "%s has too many whole frames to index", file->name);
    file->stored.size = 0;
    uint8_t *head = fx_byte_buffer_extend(&file->stored, sizeof chunk + content.size);
    if (!head)
        return FX_NO_MEMORY(error);
    uint8_t *body = head + sizeof chunk;
    size_t size = content.size;
    if (chunk.flags & FX_CHUNK_IS_COMPRESSED && size)
        size =
            ZSTD_compressCCtx(file->compressor, body, size, content.data, size, COMPRESSION_LEVEL);
    if (ZSTD_isError(size) || size >= content.size) {
        chunk.flags &= ~(uint32_t)FX_CHUNK_IS_COMPRESSED;
        size = content.size;
        if (size)
            memcpy(body, content.data, size);
    }
    chunk.size = (uint32_t)size;
    chunk.content_checksum = checksum(body, size);
    chunk.checksum = checksum(&chunk, offsetof(FxChunk, checksum));
    memcpy(head, &chunk, sizeof chunk);
    return write_bytes(file, head, sizeof chunk + size, error);
}

FxStatus fx_chunks_publish(FxChunkFile *file, FxError *error) {
    const FxStatus status = file->unpublished ? fx_file_commit(file->unpublished, error) : FX_OK;
    free(file->unpublished);
    file->unpublished = NULL;
    return status;
}

FxStatus fx_chunks_close(FxChunkFile *file, FxError *error) {
    if (file->unpublished)
        fx_file_abandon(file->unpublished);
    free(file->unpublished);
    const bool has_failed = file->name && file->descriptor >= 0 && close(file->descriptor) != 0;
    const FxStatus status = has_failed ? unwritable(file, error) : FX_OK;
    free(file->name);
    fx_byte_buffer_free(&file->stored);
    fx_byte_buffer_free(&file->plain);
    ZSTD_freeCCtx(file->compressor);
    ZSTD_freeDCtx(file->decompressor);
    *file = (FxChunkFile){0};
    return status;
}

static FxStatus unreadable(const FxChunkFile *file, FxError *error) {
    return FX_FAIL(error, errno == EIO || errno == ENOMEM ? FX_MACHINE : FX_BAD_INPUT,
                   "cannot read %s: %s", file->name, strerror(errno));
}

FxStatus fx_chunks_read_bytes(FxChunkFile *file, uint64_t offset, void *data, size_t size,
                              FxError *error) {
    for (size_t done = 0; done < size;) {
        const ssize_t got = offset > file->size ? 0
                                                : pread(file->descriptor, (char *)data + done,
                                                        size - done, (off_t)(offset + done));
        if (got == 0)
            return FX_FAIL(error, FX_BAD_INPUT, "%s is damaged: it ends before byte %" PRIu64,
                           file->name, offset + size);
        if (got < 0 && errno != EINTR)
            return unreadable(file, error);
        done += got > 0 ? (size_t)got : 0;
    }
    file->bytes_read += size;
    return FX_OK;
}

FxStatus fx_chunks_open(FxChunkFile *file, const char *path, FxRecordSettings *settings,
                        FxError *error) {
    *file = (FxChunkFile){-1, strdup(path), .decompressor = ZSTD_createDCtx()};
    if (!file->name || !file->decompressor)
        return FX_NO_MEMORY(error);
    struct stat status;
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0)
        return unreadable(file, error);
    if (!S_ISREG(status.st_mode))
        return FX_FAIL(error, FX_BAD_INPUT, "%s is not a recording: it is not a plain file", path);
    file->size = (uint64_t)status.st_size;
    FxRecordingHeader header = {0};
    const size_t size = file->size < sizeof header ? (size_t)file->size : sizeof header;
    FX_TRY(fx_chunks_read_bytes(file, 0, &header, size, error));
    if (memcmp(header.magic, magic, size < sizeof magic ? size : sizeof magic) != 0)
        return FX_FAIL(error, FX_BAD_INPUT, "%s is not a recording", path);
    if (size < sizeof header)
        return FX_OK;
    if (header.checksum != checksum(&header, offsetof(FxRecordingHeader, checksum)))
        return FX_FAIL(error, FX_BAD_INPUT, "%s is damaged: its header fails its checksum", path);
    if (header.version > FX_RECORDING_VERSION)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "%s is from a newer fxc: it is recording version %u, and this program reads "
                       "up to version %d",
                       path, header.version, FX_RECORDING_VERSION);
    *settings = header.settings;
    if (!settings->fps.numerator || !settings->fps.denominator || !settings->whole_interval)
        return FX_FAIL(error, FX_BAD_INPUT, "%s is damaged: its header has a rate of 0", path);
    return FX_OK;
}

FxStatus fx_chunks_report(const FxChunkFile *file, uint64_t offset, const FxChunk *chunk,
                          const char *fault, FxError *error) {
    char tag[5] = {0};
    memcpy(tag, &chunk->tag, sizeof chunk->tag);
    for (size_t i = 0; i < sizeof chunk->tag; i++)
        tag[i] = tag[i] >= ' ' && tag[i] <= '~' ? tag[i] : '?';
    return FX_FAIL(error, FX_BAD_INPUT, "%s: chunk %s of frame %u, at byte %" PRIu64 ", %s",
                   file->name, tag, chunk->frame, offset, fault);
}

FxStatus fx_chunks_read_head(FxChunkFile *file, uint64_t offset, FxChunk *chunk, FxError *error) {
    FX_TRY(fx_chunks_read_bytes(file, offset, chunk, sizeof *chunk, error));
    if (chunk->checksum != checksum(chunk, offsetof(FxChunk, checksum)))
        return fx_chunks_report(file, offset, chunk, "is damaged: its head fails its checksum",
                                error);
    return FX_OK;
}

FxStatus fx_chunks_read_content(FxChunkFile *file, uint64_t offset, const FxChunk *chunk,
                                FxBytes *content, FxError *error) {
    if (chunk->size > FX_MAX_CHUNK_SIZE || offset + sizeof *chunk + chunk->size > file->size)
        return fx_chunks_report(file, offset, chunk, "is damaged: it is too long", error);
    file->stored.size = file->plain.size = 0;
    void *stored = fx_byte_buffer_extend(&file->stored, chunk->size);
    if (!stored)
        return FX_NO_MEMORY(error);
    FX_TRY(fx_chunks_read_bytes(file, offset + sizeof *chunk, stored, chunk->size, error));
    if (chunk->content_checksum != checksum(stored, chunk->size))
        return fx_chunks_report(file, offset, chunk, "is damaged: it fails its checksum", error);
    *content = (FxBytes){stored, chunk->size};
    if (!(chunk->flags & FX_CHUNK_IS_COMPRESSED))
        return FX_OK;
    const unsigned long long size = ZSTD_getFrameContentSize(stored, chunk->size);
    if (size <= FX_MAX_CHUNK_SIZE) {
        void *plain = fx_byte_buffer_extend(&file->plain, (size_t)size);
        if (!plain)
            return FX_NO_MEMORY(error);
        *content = (FxBytes){plain, (size_t)size};
        if (ZSTD_decompressDCtx(file->decompressor, plain, content->size, stored, chunk->size) ==
            size)
            return FX_OK;
    }
    return fx_chunks_report(file, offset, chunk, "is damaged: it cannot be decompressed", error);
}
