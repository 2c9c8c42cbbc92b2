/* From a plan to its manifest and sections, by the table of shapes. */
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

static cJSON *write_value(Writer *writer, const FxShape *shape, const char *value);

FxBytes fx_pack_padding(uint64_t size) {
    static const char zeros[FX_PACK_ALIGNMENT];
    return (FxBytes){zeros, -size % FX_PACK_ALIGNMENT};
}

static void add_piece(FxArena *arena, FxPieces *section, FxBytes piece) {
    if (piece.size)
        FX_PUSH(arena, section->list, piece);
    section->size += piece.size;
}

static cJSON *made(Writer *writer, cJSON *json) {
    if (!json)
        writer->failure = "out of memory";
    return json;
}

/* As raw text, which keeps cJSON's printing of doubles and the locale out of it. */
static cJSON *write_number(Writer *writer, uint64_t number) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    return made(writer, cJSON_CreateRaw(digits));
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
    made(writer, NULL);
}

static cJSON *write_range(Writer *writer, FxSection where, const void *data, size_t size) {
    if (!size)
        return NULL;
    FxPieces *section = &writer->sections[where];
    add_piece(writer->arena, section, fx_pack_padding(section->size));
    cJSON *range = made(writer, cJSON_CreateArray());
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

static cJSON *write_items(Writer *writer, const FxShape *shape, const char *items, uint32_t count) {
    cJSON *json = made(writer, shape->words ? cJSON_CreateObject() : cJSON_CreateArray());
    for (uint32_t i = 0; i < count; i++)
        add(writer, json, shape->words ? shape->words[i] : NULL,
            write_value(writer, shape->item, items + i * shape->item->size));
    return unless_empty(json);
}

static cJSON *write_record(Writer *writer, const FxShape *shape, const char *record) {
    cJSON *json = made(writer, cJSON_CreateObject());
    for (const FxMember *member = shape->members; member < shape->members + shape->count; member++)
        if (fx_member_exists(member, record))
            add(writer, json, member->key,
                write_value(writer, member->shape, record + member->offset));
    return unless_empty(json);
}

static cJSON *write_word(Writer *writer, const FxShape *shape, uint32_t word) {
    if (shape->kind != FX_SHAPE_CHOICE)
        return word == (shape->kind == FX_SHAPE_INDEX ? FX_NONE : 0) ? NULL
                                                                     : write_number(writer, word);
    if (word < shape->count)
        return made(writer, cJSON_CreateString(shape->words[word]));
    writer->failure = "the plan holds an unknown kind or type";
    return NULL;
}

static cJSON *write_string(Writer *writer, const FxShape *shape, const char *string) {
    if (!string || (shape->kind == FX_SHAPE_NAME && !*string))
        return NULL;
    return made(writer, cJSON_CreateString(string));
}

/* Null for a value that is its shape's default. */
static cJSON *write_value(Writer *writer, const FxShape *shape, const char *value) {
    union {
        uint32_t word;
        bool flag;
        const char *string;
        FxHash hash;
        FxScalar scalar;
        FxBytes bytes;
        FxAnyList list;
    } as = {0};
    if (shape->kind != FX_SHAPE_ARRAY && shape->kind != FX_SHAPE_RECORD)
        memcpy(&as, value, shape->size);
    switch (shape->kind) {
    case FX_SHAPE_NUMBER:
    case FX_SHAPE_INDEX:
    case FX_SHAPE_CHOICE:
        return write_word(writer, shape, as.word);
    case FX_SHAPE_FLAG:
        return as.flag ? made(writer, cJSON_CreateTrue()) : NULL;
    case FX_SHAPE_NAME:
    case FX_SHAPE_TEXT:
        return write_string(writer, shape, as.string);
    case FX_SHAPE_HASH:
        return made(writer, cJSON_CreateString(fx_hash_text(as.hash).text));
    case FX_SHAPE_REAL:
        return write_range(writer, shape->section, value, as.scalar.raw ? shape->size : 0);
    case FX_SHAPE_BYTES:
        return write_range(writer, shape->section, as.bytes.data, as.bytes.size);
    case FX_SHAPE_TABLE:
        return write_range(writer, shape->section, as.list.items,
                           as.list.count * shape->item->size);
    case FX_SHAPE_LIST:
        return write_items(writer, shape, as.list.items, as.list.count);
    case FX_SHAPE_ARRAY:
        return write_items(writer, shape, value, shape->count);
    case FX_SHAPE_RECORD:
        return write_record(writer, shape, value);
    }
    return NULL;
}

FxStatus fx_manifest_write(FxArena *arena, const FxPlan *plan, FxPieces sections[FX_SECTION_COUNT],
                           FxError *error) {
    Writer writer = {.arena = arena, .sections = sections};
    memset(sections, 0, FX_SECTION_COUNT * sizeof *sections);
    cJSON *json = write_value(&writer, &fx_plan_shape, (const char *)plan);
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
