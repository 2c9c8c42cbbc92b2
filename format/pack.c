/* The pack's container: a header, then chunks, each with its own checksum. */
#include "format/pack.h"

#include "format/manifest.h"

#include <inttypes.h>
#include <string.h>

/* The first byte and the line ends show a transfer that took the file for text. */
static const char magic[8] = {'\x89', 'F', 'X', 'P', '\r', '\n', '\x1a', '\n'};

static const char tags[FX_SECTION_COUNT][5] = {
    [FX_SECTION_MANIFEST] = "MANI", [FX_SECTION_VALUES] = "VALS",    [FX_SECTION_BYTECODE] = "CODE",
    [FX_SECTION_ASSETS] = "ASET",   [FX_SECTION_SELF_TEST] = "TEST", [FX_SECTION_SPIRV] = "SPRV",
    [FX_SECTION_SOURCE] = "CSRC",   [FX_SECTION_NATIVE] = "NATV",
};

/* Every version keeps this header, which is how a newer pack is told from a damaged one. */
typedef struct {
    char magic[8];
    uint32_t version;
    uint32_t chunk_count;
    uint64_t size;     /* of the file */
    uint64_t checksum; /* of the fields above */
} Header;

/* Then `size` bytes, zeros up to the alignment, and the checksum of all that and of this. */
typedef struct {
    char tag[4];
    uint32_t flags;
    uint64_t size;
} Chunk;

enum {
    CHUNK_REQUIRED = 1
};

static uint64_t checksum(const void *data, size_t size) {
    return fx_hash(data, size).low;
}

bool fx_pack_recognise(FxBytes bytes) {
    const size_t size = bytes.size < sizeof magic ? bytes.size : sizeof magic;
    return size && memcmp(bytes.data, magic, size) == 0;
}

static void write_chunk(FxText *file, const char *tag, FxBytes content) {
    const size_t start = file->size;
    Chunk chunk = {.flags = CHUNK_REQUIRED, .size = content.size};
    memcpy(chunk.tag, tag, sizeof chunk.tag);
    fx_text_append(file, &chunk, sizeof chunk);
    fx_text_append(file, content.data, content.size);
    fx_pack_align(file);
    const uint64_t sum = checksum(file->data + start, file->size - start);
    fx_text_append(file, &sum, sizeof sum);
}

FxStatus fx_pack_write(FxArena *arena, const FxPlan *plan, FxBytes *bytes, FxError *error) {
    FxBytes sections[FX_SECTION_COUNT];
    FX_TRY(fx_manifest_write(arena, plan, sections, error));
    Header header = {.version = FX_PACK_VERSION};
    memcpy(header.magic, magic, sizeof magic);
    FxText file = fx_text(arena);
    fx_text_append(&file, &header, sizeof header);
    for (uint32_t i = 0; i < FX_SECTION_COUNT; i++) {
        if (!sections[i].size)
            continue;
        write_chunk(&file, tags[i], sections[i]);
        header.chunk_count++;
    }
    header.size = file.size;
    header.checksum = checksum(&header, offsetof(Header, checksum));
    memcpy(file.data, &header, sizeof header);
    *bytes = (FxBytes){file.data, file.size};
    return FX_OK;
}

static FxStatus corrupt(const char *name, const char *cause, FxError *error) {
    return FX_FAIL(error, FX_BAD_INPUT, "%s is corrupt: %s", name, cause);
}

static FxStatus read_header(FxBytes bytes, const char *name, Header *header, FxError *error) {
    if (!bytes.size)
        return FX_FAIL(error, FX_BAD_INPUT, "%s is not a pack: it is empty", name);
    if (!fx_pack_recognise(bytes))
        return FX_FAIL(error, FX_BAD_INPUT, "%s is not a pack", name);
    if (bytes.size < sizeof *header)
        return FX_FAIL(error, FX_BAD_INPUT, "%s is truncated: it ends inside its header", name);
    memcpy(header, bytes.data, sizeof *header);
    if (header->checksum != checksum(header, offsetof(Header, checksum)) || !header->version)
        return corrupt(name, "its header fails its checksum", error);
    if (header->version > FX_PACK_VERSION)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "%s is from a newer fxc: it is pack version %u, and this program reads up "
                       "to version %d",
                       name, header->version, FX_PACK_VERSION);
    if (bytes.size < header->size)
        return FX_FAIL(error, FX_BAD_INPUT, "%s is truncated: it has %zu of its %" PRIu64 " bytes",
                       name, bytes.size, header->size);
    if (bytes.size > header->size)
        return corrupt(name, "there are bytes after its end", error);
    return FX_OK;
}

/* Files the chunk at the start of `rest` under its section, and moves past it. */
static FxStatus read_chunk(FxBytes *rest, const char *name, FxBytes sections[FX_SECTION_COUNT],
                           FxError *error) {
    Chunk chunk;
    uint64_t sum;
    const char *start = rest->data;
    if (rest->size < sizeof chunk + sizeof sum)
        return corrupt(name, "a chunk is missing", error);
    memcpy(&chunk, start, sizeof chunk);
    const size_t room = rest->size - sizeof chunk - sizeof sum;
    if (chunk.size > room - room % FX_PACK_ALIGNMENT)
        return corrupt(name, "a chunk runs past the end of the file", error);
    const size_t covered = sizeof chunk + chunk.size + -chunk.size % FX_PACK_ALIGNMENT;
    memcpy(&sum, start + covered, sizeof sum);
    *rest = (FxBytes){start + covered + sizeof sum, rest->size - covered - sizeof sum};

    char tag[5] = "????";
    for (uint32_t i = 0; i < sizeof chunk.tag; i++)
        if (chunk.tag[i] >= ' ' && chunk.tag[i] <= '~')
            tag[i] = chunk.tag[i];
    if (sum != checksum(start, covered))
        return FX_FAIL(error, FX_BAD_INPUT, "%s is corrupt: chunk %s fails its checksum", name,
                       tag);
    for (uint32_t i = 0; i < FX_SECTION_COUNT; i++) {
        if (strcmp(tag, tags[i]) != 0)
            continue;
        if (sections[i].data)
            return FX_FAIL(error, FX_BAD_INPUT, "%s is corrupt: it has chunk %s twice", name, tag);
        sections[i] = (FxBytes){start + sizeof chunk, chunk.size};
        return FX_OK;
    }
    if (chunk.flags & CHUNK_REQUIRED)
        return FX_FAIL(
            error, FX_BAD_INPUT,
            "%s is from a newer fxc: it needs chunk %s, which this program does not know", name,
            tag);
    return FX_OK;
}

FxStatus fx_pack_read(FxArena *arena, FxBytes bytes, const char *name, FxPlan *plan,
                      FxError *error) {
    Header header;
    FX_TRY(read_header(bytes, name, &header, error));
    if ((uintptr_t)bytes.data % FX_PACK_ALIGNMENT) {
        void *aligned = fx_arena_try(arena, bytes.size, 1);
        if (!aligned)
            return FX_FAIL(error, FX_MACHINE, "out of memory");
        bytes.data = memcpy(aligned, bytes.data, bytes.size);
    }
    FxBytes sections[FX_SECTION_COUNT] = {0};
    FxBytes rest = {(const char *)bytes.data + sizeof header, bytes.size - sizeof header};
    for (uint32_t i = 0; i < header.chunk_count; i++)
        FX_TRY(read_chunk(&rest, name, sections, error));
    if (rest.size)
        return corrupt(name, "there are bytes after its last chunk", error);
    if (!sections[FX_SECTION_MANIFEST].data)
        return corrupt(name, "it has no manifest", error);
    FxStatus status = fx_manifest_read(arena, sections, plan, error);
    if (status == FX_OK)
        status = fx_plan_check(plan, error);
    return status == FX_BAD_INPUT ? corrupt(name, error->message, error) : status;
}
