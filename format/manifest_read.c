/* From a manifest and its sections to a plan, by the table of descriptors. Nothing in them is
 * trusted.
 *
 * Throughout, a null `json` is an absent value, and `key` is the nearest name, for messages. */
#include "format/manifest.h"

#include <cJSON.h>
#include <string.h>

typedef struct {
    FxArena *arena;
    const FxBytes *sections;
    FxError *error;
} Reader;

static FxStatus read_value(const Reader *reader, const FxDescriptor *descriptor, const char *key,
                           const cJSON *json, char *value);

static FxStatus malformed(const Reader *reader, const char *key, const char *expected) {
    return FX_FAIL(reader->error, FX_BAD_INPUT, "\"%s\" in the manifest is not %s", key, expected);
}

static FxStatus allocate(const Reader *reader, size_t count, size_t size, char **memory) {
    *memory = fx_arena_try(reader->arena, count, size);
    return *memory ? FX_OK : FX_FAIL(reader->error, FX_MACHINE, "out of memory");
}

static bool is_whole(const cJSON *json, uint64_t most, uint64_t *number) {
    if (!json || !cJSON_IsNumber(json) ||
        !(json->valuedouble >= 0 && json->valuedouble <= (double)most))
        return false;
    *number = (uint64_t)json->valuedouble;
    return (double)*number == json->valuedouble;
}

static FxStatus read_word(const Reader *reader, const FxDescriptor *descriptor, const char *key,
                          const cJSON *json, char *value) {
    uint64_t number = descriptor->kind == FX_DESCRIPTOR_INDEX ? FX_NONE : 0;
    if (json && descriptor->kind == FX_DESCRIPTOR_CHOICE) {
        const char *word = cJSON_GetStringValue(json);
        while (word && number < descriptor->count && strcmp(word, descriptor->words[number]) != 0)
            number++;
        if (!word || number == descriptor->count)
            return malformed(reader, key, "a word that this version knows");
    } else if (json && !is_whole(json, UINT32_MAX, &number)) {
        return malformed(reader, key, "a whole number of 32 bits");
    }
    const uint32_t word = (uint32_t)number;
    memcpy(value, &word, sizeof word);
    return FX_OK;
}

static FxStatus read_string(const Reader *reader, const FxDescriptor *descriptor, const char *key,
                            const cJSON *json, char *value) {
    const char *string = descriptor->kind == FX_DESCRIPTOR_NAME ? "" : NULL;
    if (json) {
        if (!cJSON_IsString(json))
            return malformed(reader, key, "a string");
        const size_t size = strlen(json->valuestring) + 1;
        char *copy;
        FX_TRY(allocate(reader, size, 1, &copy));
        string = memcpy(copy, json->valuestring, size);
    }
    *(const char **)value = string;
    return FX_OK;
}

static FxStatus read_hash(const Reader *reader, const char *key, const cJSON *json, FxHash *hash) {
    static const char digits[] = "0123456789abcdef";
    if (!json)
        return FX_OK;
    const char *text = cJSON_GetStringValue(json);
    if (!text || strspn(text, digits) != 32 || text[32])
        return malformed(reader, key, "a hash");
    for (uint32_t i = 0; i < 32; i++) {
        uint64_t *half = i < 16 ? &hash->high : &hash->low;
        *half = *half << 4 | (uint64_t)(strchr(digits, text[i]) - digits);
    }
    return FX_OK;
}

static FxStatus read_range(const Reader *reader, const FxDescriptor *descriptor, const char *key,
                           const cJSON *json, char *value) {
    if (!json)
        return FX_OK;
    const FxBytes section = reader->sections[descriptor->section];
    uint64_t offset;
    uint64_t size;
    if (!cJSON_IsArray(json) || cJSON_GetArraySize(json) != 2 ||
        !is_whole(json->child, section.size, &offset) || offset % FX_PACK_ALIGNMENT ||
        !is_whole(json->child->next, section.size - offset, &size))
        return malformed(reader, key, "a range of its chunk");
    if (!size)
        return FX_OK;
    char *data = (char *)section.data + offset;
    if (descriptor->kind == FX_DESCRIPTOR_BYTES) {
        *(FxBytes *)value = (FxBytes){data, size};
    } else if (descriptor->kind == FX_DESCRIPTOR_REAL) {
        if (size != descriptor->size)
            return malformed(reader, key, "one double");
        memcpy(value, data, size);
    } else {
        const uint32_t count = (uint32_t)(size / descriptor->item->size);
        if (count * descriptor->item->size != size)
            return malformed(reader, key, "a table of whole rows");
        memcpy(value, &(FxAnyList){data, count, count}, sizeof(FxAnyList));
    }
    return FX_OK;
}

static FxStatus read_items(const Reader *reader, const FxDescriptor *descriptor, const char *key,
                           const cJSON *json, char *items, uint32_t count) {
    const cJSON *next = json ? json->child : NULL;
    for (uint32_t i = 0; i < count; i++) {
        const cJSON *item =
            descriptor->words ? cJSON_GetObjectItemCaseSensitive(json, descriptor->words[i]) : next;
        FX_TRY(read_value(reader, descriptor->item, key, item, items + i * descriptor->item->size));
        next = next ? next->next : NULL;
    }
    return FX_OK;
}

static FxStatus read_list(const Reader *reader, const FxDescriptor *descriptor, const char *key,
                          const cJSON *json, char *value) {
    if (!json)
        return FX_OK;
    if (!cJSON_IsArray(json))
        return malformed(reader, key, "an array");
    FxAnyList list = {0};
    list.count = list.capacity = (uint32_t)cJSON_GetArraySize(json);
    FX_TRY(allocate(reader, list.count, descriptor->item->size, &list.items));
    memcpy(value, &list, sizeof list);
    return read_items(reader, descriptor, key, json, list.items, list.count);
}

static FxStatus read_array(const Reader *reader, const FxDescriptor *descriptor, const char *key,
                           const cJSON *json, char *value) {
    if (json && descriptor->words && !cJSON_IsObject(json))
        return malformed(reader, key, "an object");
    if (json && !descriptor->words &&
        (!cJSON_IsArray(json) || (uint32_t)cJSON_GetArraySize(json) > descriptor->count))
        return malformed(reader, key, "an array of the right length");
    return read_items(reader, descriptor, key, json, value, descriptor->count);
}

static FxStatus read_record(const Reader *reader, const FxDescriptor *descriptor, const char *key,
                            const cJSON *json, char *record) {
    if (json && !cJSON_IsObject(json))
        return malformed(reader, key, "an object");
    for (const FxMember *member = descriptor->members;
         member < descriptor->members + descriptor->count; member++)
        if (fx_member_exists(member, record))
            FX_TRY(read_value(reader, member->descriptor, member->key,
                              cJSON_GetObjectItemCaseSensitive(json, member->key),
                              record + member->offset));
    return FX_OK;
}

/* `value` starts as zeros. The descriptors bound the depth, whatever the manifest holds. */
static FxStatus read_value(const Reader *reader, const FxDescriptor *descriptor, const char *key,
                           const cJSON *json, char *value) {
    if (cJSON_IsNull(json))
        json = NULL;
    switch (descriptor->kind) {
    case FX_DESCRIPTOR_NUMBER:
    case FX_DESCRIPTOR_INDEX:
    case FX_DESCRIPTOR_CHOICE:
        return read_word(reader, descriptor, key, json, value);
    case FX_DESCRIPTOR_FLAG:
        *(bool *)value = cJSON_IsTrue(json);
        return !json || cJSON_IsBool(json) ? FX_OK : malformed(reader, key, "true or false");
    case FX_DESCRIPTOR_NAME:
    case FX_DESCRIPTOR_TEXT:
        return read_string(reader, descriptor, key, json, value);
    case FX_DESCRIPTOR_HASH:
        return read_hash(reader, key, json, (FxHash *)value);
    case FX_DESCRIPTOR_REAL:
    case FX_DESCRIPTOR_BYTES:
    case FX_DESCRIPTOR_TABLE:
        return read_range(reader, descriptor, key, json, value);
    case FX_DESCRIPTOR_LIST:
        return read_list(reader, descriptor, key, json, value);
    case FX_DESCRIPTOR_ARRAY:
        return read_array(reader, descriptor, key, json, value);
    case FX_DESCRIPTOR_RECORD:
        return read_record(reader, descriptor, key, json, value);
    }
    return FX_OK;
}

FxStatus fx_manifest_read(FxArena *arena, const FxBytes sections[FX_SECTION_COUNT], FxPlan *plan,
                          FxError *error) {
    const Reader reader = {arena, sections, error};
    const FxBytes manifest = sections[FX_SECTION_MANIFEST];
    /* cJSON may look one byte past the length that it is given, so it gets a terminated copy. */
    char *text;
    FX_TRY(allocate(&reader, manifest.size + 1, 1, &text));
    memcpy(text, manifest.data, manifest.size);
    cJSON *json = strlen(text) == manifest.size ? cJSON_ParseWithOpts(text, NULL, true) : NULL;
    memset(plan, 0, sizeof *plan);
    const FxStatus status = cJSON_IsObject(json)
                                ? read_value(&reader, &fx_plan_descriptor, "", json, (char *)plan)
                                : FX_FAIL(error, FX_BAD_INPUT, "the manifest is not a JSON object");
    cJSON_Delete(json);
    return status;
}
