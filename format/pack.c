/* The pack's container: a header, then chunks, each with its own checksum. */
#include "format/pack.h"

#include "base/mapping.h"
#include "format/manifest.h"
#include "format/migration.h"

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
    return fx_mapping_hash((FxBytes){data, size}).low;
}

bool fx_pack_recognise(FxBytes bytes) {
    const size_t size = bytes.size < sizeof magic ? bytes.size : sizeof magic;
    return size && memcmp(bytes.data, magic, size) == 0;
}

typedef struct {
    FxPackSink *sink;
    void *context;
    FxHasher *hasher; /* of the chunk so far */
    FxError *error;
} Output;

static FxStatus write_piece(const Output *output, FxBytes piece) {
    FxStatus status = FX_OK;
    for (FxBytes rest = piece; rest.size && status == FX_OK;) {
        const FxBytes block = fx_mapping_next(&rest);
        fx_hasher_add(output->hasher, block.data, block.size);
        status = output->sink(output->context, block, output->error);
        fx_mapping_release(block);
    }
    FX_TRY(fx_mapping_check(piece.data, output->error));
    return status;
}

static FxStatus write_chunk(const Output *output, const char *tag, const FxPieces *content) {
    Chunk chunk = {.flags = CHUNK_REQUIRED, .size = content->size};
    memcpy(chunk.tag, tag, sizeof chunk.tag);
    FX_TRY(write_piece(output, (FxBytes){&chunk, sizeof chunk}));
    for (uint32_t i = 0; i < content->list.count; i++)
        FX_TRY(write_piece(output, content->list.items[i]));
    FX_TRY(write_piece(output, fx_pack_padding(content->size)));
    const uint64_t sum = fx_hasher_take(output->hasher).low;
    return output->sink(output->context, (FxBytes){&sum, sizeof sum}, output->error);
}

static Header header_of(const FxPieces sections[FX_SECTION_COUNT]) {
    Header header = {.version = FX_PACK_VERSION, .size = sizeof header};
    memcpy(header.magic, magic, sizeof magic);
    for (uint32_t i = 0; i < FX_SECTION_COUNT; i++) {
        const uint64_t size = sections[i].size;
        if (!size)
            continue;
        header.size += sizeof(Chunk) + size + fx_pack_padding(size).size + sizeof(uint64_t);
        header.chunk_count++;
    }
    header.checksum = checksum(&header, offsetof(Header, checksum));
    return header;
}

FxStatus fx_pack_stream(FxArena *arena, const FxPlan *plan, FxPackSink *sink, void *context,
                        FxError *error) {
    FxPieces sections[FX_SECTION_COUNT];
    FX_TRY(fx_manifest_write(arena, plan, sections, error));
    const Output output = {sink, context, fx_hasher_new(), error};
    if (!output.hasher)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    const Header header = header_of(sections);
    FxStatus status = sink(context, (FxBytes){&header, sizeof header}, error);
    for (uint32_t i = 0; i < FX_SECTION_COUNT && status == FX_OK; i++)
        if (sections[i].size)
            status = write_chunk(&output, tags[i], &sections[i]);
    fx_hasher_free(output.hasher);
    return status;
}

static FxStatus append_to_text(void *text, FxBytes bytes, FxError *error) {
    (void)error;
    fx_text_append(text, bytes.data, bytes.size);
    return FX_OK;
}

FxStatus fx_pack_write(FxArena *arena, const FxPlan *plan, FxBytes *bytes, FxError *error) {
    FxText file = fx_text(arena);
    FX_TRY(fx_pack_stream(arena, plan, append_to_text, &file, error));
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

static FxStatus copy_to_arena(FxArena *arena, FxBytes *bytes, FxError *error) {
    void *copy = fx_arena_try(arena, bytes->size, 1);
    if (!copy)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    bytes->data = memcpy(copy, bytes->data, bytes->size);
    return FX_OK;
}

static FxStatus read_sections(FxArena *arena, FxBytes bytes, const char *name, Header *header,
                              FxBytes sections[FX_SECTION_COUNT], FxError *error) {
    /* What is checked once, or run, must not change afterwards, as a mapped file may. */
    static const FxSection checked[] = {
        FX_SECTION_MANIFEST, FX_SECTION_VALUES, FX_SECTION_BYTECODE, FX_SECTION_SELF_TEST,
        FX_SECTION_SPIRV,    FX_SECTION_SOURCE, FX_SECTION_NATIVE};
    FX_TRY(read_header(bytes, name, header, error));
    if ((uintptr_t)bytes.data % FX_PACK_ALIGNMENT)
        FX_TRY(copy_to_arena(arena, &bytes, error));
    FxBytes rest = {(const char *)bytes.data + sizeof *header, bytes.size - sizeof *header};
    for (uint32_t i = 0; i < header->chunk_count; i++)
        FX_TRY(read_chunk(&rest, name, sections, error));
    if (rest.size)
        return corrupt(name, "there are bytes after its last chunk", error);
    if (!sections[FX_SECTION_MANIFEST].data)
        return corrupt(name, "it has no manifest", error);
    for (size_t i = 0; i < FX_COUNT_OF(checked); i++)
        if (fx_is_mapped(sections[checked[i]].data))
            FX_TRY(copy_to_arena(arena, &sections[checked[i]], error));
    return FX_OK;
}

FxStatus fx_pack_read(FxArena *arena, FxBytes bytes, const char *name, FxPlan *plan,
                      FxError *error) {
    FxBytes sections[FX_SECTION_COUNT] = {0};
    Header header = {0};
    FxStatus status = read_sections(arena, bytes, name, &header, sections, error);
    FX_TRY(fx_mapping_check(bytes.data, error));
    FX_TRY(status);
    status = fx_manifest_read(arena, sections, plan, error);
    if (status == FX_OK)
        status = fx_migrate(arena, header.version, plan, error);
    if (status == FX_OK)
        status = fx_plan_check(plan, error);
    return status == FX_BAD_INPUT ? corrupt(name, error->message, error) : status;
}

FxStatus fx_pack_check_assets(const FxPlan *plan, FxError *error) {
    for (uint32_t i = 0; i < plan->assets.count; i++)
        if (plan->assets.items[i].size) /* they all lie in one file */
            return fx_mapping_check(plan->assets.items[i].data, error);
    return FX_OK;
}
