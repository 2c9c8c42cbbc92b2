/* From a plan to its manifest and sections, by the table of descriptors. */
#include "format/manifest.h"

#include <cJSON.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    FxArena *arena;
    FxPieces *sections;
    const char *failure;
} Writer;

static cJSON *write_value(Writer *writer, const FxDescriptor *descriptor, const char *value);

FxBytes fx_pack_padding(uint64_t size) {
    static const char zeros[FX_PACK_ALIGNMENT];
    return (FxBytes){zeros, -size % FX_PACK_ALIGNMENT};
}

static void add_piece(FxArena *arena, FxPieces *section, FxBytes piece) {
    if (piece.size)
        FX_PUSH(arena, section->list, piece);
    section->size += piece.size;
}

static cJSON *check_allocation(Writer *writer, cJSON *json) {
    if (!json)
        writer->failure = "out of memory";
    return json;
}

/* As raw text, which keeps cJSON's printing of doubles and the locale out of it. */
static cJSON *write_number(Writer *writer, uint64_t number) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    return check_allocation(writer, cJSON_CreateRaw(digits));
}

/* A default is left out of an object, and is null in an array, which has no `key`. */
static void add(Writer *writer, cJSON *parent, const char *key, cJSON *child) {
    if (key && !child)
        return;
    if (!child)
        child = cJSON_CreateNull();
    if (key ? cJSON_AddItemToObjectCS(parent, key, child) : cJSON_AddItemToArray(parent, child))
        return;
    cJSON_Delete(child);
    check_allocation(writer, NULL);
}

static cJSON *write_range(Writer *writer, FxSection where, const void *data, size_t size) {
    if (!size)
        return NULL;
    FxPieces *section = &writer->sections[where];
    add_piece(writer->arena, section, fx_pack_padding(section->size));
    cJSON *range = check_allocation(writer, cJSON_CreateArray());
    add(writer, range, NULL, write_number(writer, section->size));
    add(writer, range, NULL, write_number(writer, size));
    add_piece(writer->arena, section, (FxBytes){data, size});
    return range;
}

static cJSON *unless_empty(cJSON *json) {
    if (json && json->child)
        return json;
    cJSON_Delete(json);
    return NULL;
}

static cJSON *write_items(Writer *writer, const FxDescriptor *descriptor, const char *items,
                          uint32_t count) {
    cJSON *json =
        check_allocation(writer, descriptor->words ? cJSON_CreateObject() : cJSON_CreateArray());
    for (uint32_t i = 0; i < count; i++)
        add(writer, json, descriptor->words ? descriptor->words[i] : NULL,
            write_value(writer, descriptor->item, items + i * descriptor->item->size));
    return unless_empty(json);
}

static cJSON *write_record(Writer *writer, const FxDescriptor *descriptor, const char *record) {
    cJSON *json = check_allocation(writer, cJSON_CreateObject());
    for (const FxMember *member = descriptor->members;
         member < descriptor->members + descriptor->count; member++)
        if (fx_member_exists(member, record))
            add(writer, json, member->key,
                write_value(writer, member->descriptor, record + member->offset));
    return unless_empty(json);
}

static cJSON *write_word(Writer *writer, const FxDescriptor *descriptor, uint32_t word) {
    if (descriptor->kind != FX_DESCRIPTOR_CHOICE)
        return word == (descriptor->kind == FX_DESCRIPTOR_INDEX ? FX_NONE : 0)
                   ? NULL
                   : write_number(writer, word);
    if (word < descriptor->count)
        return check_allocation(writer, cJSON_CreateString(descriptor->words[word]));
    writer->failure = "the plan holds an unknown kind or type";
    return NULL;
}

static cJSON *write_string(Writer *writer, const FxDescriptor *descriptor, const char *string) {
    if (!string || (descriptor->kind == FX_DESCRIPTOR_NAME && !*string))
        return NULL;
    return check_allocation(writer, cJSON_CreateString(string));
}

/* Null for a value that is its descriptor's default. */
static cJSON *write_value(Writer *writer, const FxDescriptor *descriptor, const char *value) {
    union {
        uint32_t word;
        bool flag;
        const char *string;
        FxHash hash;
        FxScalar scalar;
        FxBytes bytes;
        FxAnyList list;
    } as = {0};
    if (descriptor->kind != FX_DESCRIPTOR_ARRAY && descriptor->kind != FX_DESCRIPTOR_RECORD)
        memcpy(&as, value, descriptor->size);
    switch (descriptor->kind) {
    case FX_DESCRIPTOR_NUMBER:
    case FX_DESCRIPTOR_INDEX:
    case FX_DESCRIPTOR_CHOICE:
        return write_word(writer, descriptor, as.word);
    case FX_DESCRIPTOR_FLAG:
        return as.flag ? check_allocation(writer, cJSON_CreateTrue()) : NULL;
    case FX_DESCRIPTOR_NAME:
    case FX_DESCRIPTOR_TEXT:
        return write_string(writer, descriptor, as.string);
    case FX_DESCRIPTOR_HASH:
        return check_allocation(writer, cJSON_CreateString(fx_hash_text(as.hash).text));
    case FX_DESCRIPTOR_REAL:
        return write_range(writer, descriptor->section, value,
                           as.scalar.raw ? descriptor->size : 0);
    case FX_DESCRIPTOR_BYTES:
        return write_range(writer, descriptor->section, as.bytes.data, as.bytes.size);
    case FX_DESCRIPTOR_TABLE:
        return write_range(writer, descriptor->section, as.list.items,
                           as.list.count * descriptor->item->size);
    case FX_DESCRIPTOR_LIST:
        return write_items(writer, descriptor, as.list.items, as.list.count);
    case FX_DESCRIPTOR_ARRAY:
        return write_items(writer, descriptor, value, descriptor->count);
    case FX_DESCRIPTOR_RECORD:
        return write_record(writer, descriptor, value);
    }
    return NULL;
}

FxStatus fx_manifest_write(FxArena *arena, const FxPlan *plan, FxPieces sections[FX_SECTION_COUNT],
                           FxError *error) {
    Writer writer = {.arena = arena, .sections = sections};
    memset(sections, 0, FX_SECTION_COUNT * sizeof *sections);
    cJSON *json = write_value(&writer, &fx_plan_descriptor, (const char *)plan);
    char *text = writer.failure ? NULL : cJSON_PrintUnformatted(json);
    cJSON_Delete(json);
    if (!text)
        return FX_FAIL(error, FX_MACHINE, "cannot make the pack: %s",
                       writer.failure ? writer.failure : "out of memory");
    const size_t size = strlen(text);
    add_piece(arena, &sections[FX_SECTION_MANIFEST],
              (FxBytes){fx_arena_string(arena, text, size), size});
    cJSON_free(text);
    return FX_OK;
}
