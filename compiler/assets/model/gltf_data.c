#include "compiler/assets/model/gltf_data.h"

#include "compiler/limits.h"

#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

cJSON *fx_gltf_get(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

cJSON *fx_gltf_extension(const cJSON *object, const char *name) {
    return fx_gltf_get(fx_gltf_get(object, "extensions"), name);
}

size_t fx_gltf_count(const cJSON *number, size_t fallback) {
    if (!number)
        return fallback;
    const double value = cJSON_GetNumberValue(number);
    return value >= 0 && value < UINT32_MAX && value == floor(value) ? (size_t)value : UINT32_MAX;
}

const char *fx_gltf_string(const cJSON *string) {
    return cJSON_IsString(string) ? string->valuestring : "";
}

static size_t count_in(const cJSON *object, const char *key, size_t fallback) {
    return fx_gltf_count(fx_gltf_get(object, key), fallback);
}

FxGltfTable fx_gltf_table(const FxGltf *gltf, const char *name) {
    const cJSON *array = fx_gltf_get(gltf->root, name);
    FxGltfTable table = {
        name, FX_NEW(gltf->source->scratch, cJSON *, (size_t)cJSON_GetArraySize(array)), 0};
    for (cJSON *item = cJSON_IsArray(array) ? array->child : NULL; item; item = item->next)
        table.items[table.count++] = item;
    return table;
}

FxStatus fx_gltf_index(const FxGltf *gltf, const FxGltfTable *table, const cJSON *number,
                       size_t *index) {
    *index = fx_gltf_count(number, UINT32_MAX);
    if (*index >= table->count || !cJSON_IsObject(table->items[*index]))
        return FX_GLTF_DAMAGED(gltf, "it refers to an item that its `%s` lack", table->name);
    return FX_OK;
}

void fx_gltf_open(FxGltf *gltf) {
    gltf->buffers = fx_gltf_table(gltf, "buffers");
    gltf->views = fx_gltf_table(gltf, "bufferViews");
    gltf->accessors = fx_gltf_table(gltf, "accessors");
    gltf->buffer_contents = FX_NEW(gltf->source->scratch, FxBytes, gltf->buffers.count);
    gltf->view_contents = FX_NEW(gltf->source->scratch, FxBytes, gltf->views.count);
}

/* A few bytes of a file can ask for any amount. */
static FxStatus make_room(FxGltf *gltf, size_t count, size_t size, uint8_t **room) {
    const size_t most = (size_t)FX_MAX_GLTF_GIB << 30;
    if (size && count > (most - gltf->decoded) / size)
        return FX_FAIL(gltf->source->error, FX_BAD_INPUT,
                       "a glTF's arrays hold at most %d GiB once decoded", FX_MAX_GLTF_GIB);
    gltf->decoded += count * size;
    *room = fx_arena_alloc(gltf->source->scratch, count * size + 1, 1);
    return FX_OK;
}

static FxStatus decode_data_uri(const FxGltf *gltf, const char *uri, FxBytes *content) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *text = strstr(uri, ";base64,");
    text = text ? text + strlen(";base64,") : uri;
    const size_t length = strspn(text, digits);
    if (text[length] && text[length] != '=')
        return FX_GLTF_DAMAGED(gltf, "a buffer in it is not base64");
    uint8_t values[256] = {0};
    for (uint8_t i = 0; digits[i]; i++)
        values[(uint8_t)digits[i]] = i;
    uint8_t *bytes = FX_NEW(gltf->source->scratch, uint8_t, length * 3 / 4 + 1);
    size_t size = 0;
    for (size_t i = 0, bits = 0; i < length; i++) {
        bits = bits << 6 | values[(uint8_t)text[i]];
        if (i % 4)
            bytes[size++] = (uint8_t)(bits >> (6 - 2 * (i % 4)));
    }
    *content = (FxBytes){bytes, size};
    return FX_OK;
}

static FxStatus load_buffer(FxGltf *gltf, const char *uri, FxBytes *content) {
    *content = gltf->binary;
    if (!*uri)
        return FX_OK;
    if (strncmp(uri, "data:", 5) == 0)
        return decode_data_uri(gltf, uri, content);
    FxModelSource *source = gltf->source;
    const char *path = fx_model_find(source->scratch, source->path, uri);
    if (!path)
        return FX_FAIL(source->error, FX_BAD_INPUT,
                       "cannot find its buffer \"%.300s\"; put that beside it, or save the model "
                       "as one GLB",
                       uri);
    return fx_model_read(source, path, content);
}

/* The bytes that a view, or its compressed form, takes of a buffer. */
static FxStatus slice(FxGltf *gltf, const cJSON *view, FxBytes *content) {
    size_t index;
    FX_TRY(fx_gltf_index(gltf, &gltf->buffers, fx_gltf_get(view, "buffer"), &index));
    const char *uri = fx_gltf_string(fx_gltf_get(gltf->buffers.items[index], "uri"));
    FxBytes *buffer = &gltf->buffer_contents[index];
    if (!buffer->data)
        FX_TRY(load_buffer(gltf, uri, buffer));
    const size_t offset = count_in(view, "byteOffset", 0);
    const size_t length = count_in(view, "byteLength", 0);
    if (!buffer->data || offset + length > buffer->size)
        return *uri && strncmp(uri, "data:", 5) != 0
                   ? FX_GLTF_DAMAGED(gltf, "its buffer \"%.300s\" is cut short", uri)
                   : FX_GLTF_DAMAGED(gltf, "a buffer in it is cut short");
    *content = (FxBytes){(const uint8_t *)buffer->data + offset, length};
    return FX_OK;
}

static FxStatus unread_meshopt(const FxGltf *gltf, const char *what, const char *name) {
    return FX_FAIL(gltf->source->error, FX_BAD_INPUT,
                   "it uses meshopt's %s %.40s, a form that is not read; save it with "
                   "EXT_meshopt_compression, or uncompressed",
                   what, name);
}

static FxStatus unfilter(const FxGltf *gltf, const char *filter, void *items, size_t count,
                         size_t stride) {
    if (strcmp(filter, "OCTAHEDRAL") == 0 && (stride == 4 || stride == 8))
        meshopt_decodeFilterOct(items, count, stride);
    else if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
        meshopt_decodeFilterQuat(items, count, stride);
    else if (strcmp(filter, "EXPONENTIAL") == 0)
        meshopt_decodeFilterExp(items, count, stride);
    else if (*filter && strcmp(filter, "NONE") != 0)
        return unread_meshopt(gltf, "filter", filter);
    return FX_OK;
}

/* The decoders assert the sizes that are tested here. */
static FxStatus decompress(FxGltf *gltf, const cJSON *packing, FxBytes *content) {
    FxBytes packed;
    FX_TRY(slice(gltf, packing, &packed));
    const size_t count = count_in(packing, "count", 0);
    const size_t stride = count_in(packing, "byteStride", 0);
    const char *mode = fx_gltf_string(fx_gltf_get(packing, "mode"));
    uint8_t *items;
    FX_TRY(make_room(gltf, count, stride, &items));
    *content = (FxBytes){items, count * stride};
    const bool is_index = stride == 2 || stride == 4;
    int fault = 1;
    if (strcmp(mode, "ATTRIBUTES") == 0 && stride && stride <= 256 && stride % 4 == 0) {
        fault = meshopt_decodeVertexBuffer(items, count, stride, packed.data, packed.size);
        if (!fault)
            return unfilter(gltf, fx_gltf_string(fx_gltf_get(packing, "filter")), items, count,
                            stride);
        if (packed.size && *(const uint8_t *)packed.data == 0xa1)
            return unread_meshopt(gltf, "vertex codec", "of version 1");
    } else if (strcmp(mode, "TRIANGLES") == 0 && is_index && count % 3 == 0) {
        fault = meshopt_decodeIndexBuffer(items, count, stride, packed.data, packed.size);
    } else if (strcmp(mode, "INDICES") == 0 && is_index) {
        fault = meshopt_decodeIndexSequence(items, count, stride, packed.data, packed.size);
    }
    return fault ? FX_GLTF_DAMAGED(gltf, "its meshopt data cannot be decoded") : FX_OK;
}

FxStatus fx_gltf_view(FxGltf *gltf, const cJSON *number, FxBytes *content) {
    size_t index;
    FX_TRY(fx_gltf_index(gltf, &gltf->views, number, &index));
    const cJSON *view = gltf->views.items[index];
    const cJSON *packing = fx_gltf_extension(view, "EXT_meshopt_compression");
    if (!packing)
        packing = fx_gltf_extension(view, "KHR_meshopt_compression");
    FxBytes *known = &gltf->view_contents[index];
    if (!known->data)
        FX_TRY(packing ? decompress(gltf, packing, known) : slice(gltf, view, known));
    *content = *known;
    return FX_OK;
}

/* Numbers as they lie in a view. */
typedef struct {
    const uint8_t *first;
    size_t type, stride;
} Elements;

static size_t size_of(size_t type) {
    return type == FX_GLTF_I8 || type == FX_GLTF_U8       ? 1
           : type == FX_GLTF_I16 || type == FX_GLTF_U16   ? 2
           : type == FX_GLTF_U32 || type == FX_GLTF_FLOAT ? 4
                                                          : 0;
}

static FxStatus locate(FxGltf *gltf, const cJSON *holder, size_t type, size_t count, size_t width,
                       Elements *elements) {
    const cJSON *number = fx_gltf_get(holder, "bufferView");
    FxBytes view;
    FX_TRY(fx_gltf_view(gltf, number, &view));
    const size_t size = width * size_of(type);
    const size_t given = count_in(gltf->views.items[fx_gltf_count(number, 0)], "byteStride", 0);
    const size_t stride = given ? given : size;
    const size_t offset = count_in(holder, "byteOffset", 0);
    if (!size || offset > view.size || (count && (count - 1) * stride + size > view.size - offset))
        return FX_GLTF_DAMAGED(gltf, "an accessor does not fit its view");
    *elements = (Elements){(const uint8_t *)view.data + offset, type, stride};
    return FX_OK;
}

static double number_at(Elements elements, size_t element, size_t part, bool is_normalized) {
    union {
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        uint32_t u32;
        float real;
    } number = {.u32 = 0};
    const size_t size = size_of(elements.type);
    memcpy(&number, elements.first + element * elements.stride + part * size, size);
    switch (elements.type) {
    case FX_GLTF_I8:
        return is_normalized ? fmax(number.i8 / 127.0, -1) : number.i8;
    case FX_GLTF_U8:
        return is_normalized ? number.u8 / 255.0 : number.u8;
    case FX_GLTF_I16:
        return is_normalized ? fmax(number.i16 / 32767.0, -1) : number.i16;
    case FX_GLTF_U16:
        return is_normalized ? number.u16 / 65535.0 : number.u16;
    case FX_GLTF_U32:
        return number.u32;
    default:
        return number.real;
    }
}

/* What an accessor is being read into. */
typedef struct {
    void *numbers;
    size_t type, width;
    bool is_normalized;
} Target;

static void copy_element(const Target *target, size_t to, Elements elements, size_t from) {
    for (size_t part = 0; part < target->width; part++) {
        const double number = number_at(elements, from, part, target->is_normalized);
        const uint32_t whole = number >= 0 && number <= UINT32_MAX ? (uint32_t)number : UINT32_MAX;
        const size_t at = to * target->width + part;
        if (target->type == FX_GLTF_FLOAT)
            ((float *)target->numbers)[at] = (float)number;
        else if (target->type == FX_GLTF_U32)
            ((uint32_t *)target->numbers)[at] = whole;
        else
            ((uint16_t *)target->numbers)[at] = (uint16_t)whole;
    }
}

static FxStatus apply_sparse(FxGltf *gltf, const cJSON *sparse, size_t type, size_t limit,
                             const Target *target) {
    const size_t count = count_in(sparse, "count", 0);
    const cJSON *indices = fx_gltf_get(sparse, "indices");
    Elements places;
    Elements values;
    FX_TRY(locate(gltf, indices, count_in(indices, "componentType", 0), count, 1, &places));
    FX_TRY(locate(gltf, fx_gltf_get(sparse, "values"), type, count, target->width, &values));
    for (size_t i = 0; i < count; i++) {
        const double place = number_at(places, i, 0, false);
        if (!(place >= 0 && place < (double)limit))
            return FX_GLTF_DAMAGED(gltf, "a sparse accessor sets an element that it lacks");
        copy_element(target, (size_t)place, values, i);
    }
    return FX_OK;
}

static size_t width_of(const char *shape) {
    static const struct {
        const char *shape;
        size_t width;
    } widths[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4},
                  {"MAT2", 4},   {"MAT3", 9}, {"MAT4", 16}};
    for (size_t i = 0; i < FX_COUNT_OF(widths); i++)
        if (strcmp(shape, widths[i].shape) == 0)
            return widths[i].width;
    return 0;
}

FxStatus fx_gltf_read(FxGltf *gltf, const cJSON *accessor, size_t type, FxGltfArray *array) {
    const size_t count = count_in(accessor, "count", 0);
    const size_t width = width_of(fx_gltf_string(fx_gltf_get(accessor, "type")));
    const size_t stored = count_in(accessor, "componentType", 0);
    if (!width || !size_of(stored))
        return FX_GLTF_DAMAGED(gltf, "an accessor has no known type");
    Elements elements = {0};
    if (fx_gltf_get(accessor, "bufferView"))
        FX_TRY(locate(gltf, accessor, stored, count, width, &elements));
    uint8_t *numbers;
    FX_TRY(make_room(gltf, count, width * size_of(type), &numbers));
    const Target target = {numbers, type, width, cJSON_IsTrue(fx_gltf_get(accessor, "normalized"))};
    for (size_t i = 0; elements.first && i < count; i++)
        copy_element(&target, i, elements, i);
    *array = (FxGltfArray){{numbers, count * width * size_of(type)}, count, width};
    const cJSON *sparse = fx_gltf_get(accessor, "sparse");
    return sparse ? apply_sparse(gltf, sparse, stored, count, &target) : FX_OK;
}
