/* glTF 2 made plain for Assimp, which takes every accessor for floats and knows nothing of meshopt
 * or instancing. Each array is decoded into a buffer of its own, and each instance becomes a node.
 * Materials, skins, animations and Draco streams pass as they are. */
#include "base/utf8.h"
#include "compiler/assets/model/gltf_data.h"
#include "compiler/limits.h"

#include <errno.h>
#include <string.h>

enum {
    TRIANGLES = 4, /* a primitive's mode, which strips and fans follow */
    CHUNK_HEAD = 8,
    GLB_HEAD = 12
};

static const char draco[] = "KHR_draco_mesh_compression";
static const char instancing[] = "EXT_mesh_gpu_instancing";

typedef struct {
    FxGltf gltf;
    FxGltfTable meshes, nodes;
    cJSON *views, *buffers; /* of the plain form */
    FxGltfArray *arrays;    /* of each accessor, once it is plain */
    bool is_short_of_memory;
} Rewriter;

static void add(Rewriter *rewriter, cJSON *holder, const char *key, cJSON *item) {
    if (key)
        cJSON_DeleteItemFromObjectCaseSensitive(holder, key);
    if (!(key ? cJSON_AddItemToObject(holder, key, item) : cJSON_AddItemToArray(holder, item))) {
        cJSON_Delete(item);
        rewriter->is_short_of_memory = true;
    }
}

static void add_count(Rewriter *rewriter, cJSON *holder, const char *key, size_t count) {
    add(rewriter, holder, key, cJSON_CreateNumber((double)count));
}

/* Gives `holder` a view of a new buffer. */
static void add_view(Rewriter *rewriter, cJSON *holder, FxBytes content) {
    FxModelSource *source = rewriter->gltf.source;
    const uint32_t number = source->buffers.count;
    FX_PUSH(source->scratch, source->buffers, content);
    cJSON *buffer = cJSON_CreateObject();
    add(rewriter, buffer, "uri", cJSON_CreateString(fx_format(source->scratch, "%u", number)));
    add_count(rewriter, buffer, "byteLength", content.size);
    add(rewriter, rewriter->buffers, NULL, buffer);
    cJSON *view = cJSON_CreateObject();
    add_count(rewriter, view, "buffer", number);
    add_count(rewriter, view, "byteLength", content.size);
    add(rewriter, rewriter->views, NULL, view);
    add_count(rewriter, holder, "bufferView", number);
}

static FxStatus keep_view(Rewriter *rewriter, cJSON *holder) {
    const cJSON *number = fx_gltf_get(holder, "bufferView");
    FxBytes content;
    if (number) {
        FX_TRY(fx_gltf_view(&rewriter->gltf, number, &content));
        add_view(rewriter, holder, content);
    }
    return FX_OK;
}

/* Makes the accessor that a number refers to plain, unless it is already. */
static FxStatus make_plain(Rewriter *rewriter, const cJSON *number, size_t type,
                           FxGltfArray *array) {
    FxGltf *gltf = &rewriter->gltf;
    size_t index;
    FX_TRY(fx_gltf_index(gltf, &gltf->accessors, number, &index));
    cJSON *accessor = gltf->accessors.items[index];
    FxGltfArray *plain = &rewriter->arrays[index];
    if (!plain->bytes.data) {
        FX_TRY(fx_gltf_read(gltf, accessor, type, plain));
        static const char *const stale[] = {"byteOffset", "normalized", "sparse"};
        for (size_t i = 0; i < FX_COUNT_OF(stale); i++)
            cJSON_DeleteItemFromObjectCaseSensitive(accessor, stale[i]);
        add_count(rewriter, accessor, "componentType", type);
        add_view(rewriter, accessor, plain->bytes);
    }
    *array = *plain;
    if (fx_gltf_count(fx_gltf_get(accessor, "componentType"), type) != type)
        return FX_GLTF_DAMAGED(gltf, "an accessor is used for two kinds of thing");
    return FX_OK;
}

static const cJSON *accessor_of(const Rewriter *rewriter, const cJSON *number) {
    const size_t index = fx_gltf_count(number, UINT32_MAX);
    return index < rewriter->gltf.accessors.count ? rewriter->gltf.accessors.items[index] : NULL;
}

static size_t length_of(const Rewriter *rewriter, const cJSON *number) {
    return fx_gltf_count(fx_gltf_get(accessor_of(rewriter, number), "count"), 0);
}

/* Those that are in `packed`, a Draco stream's, are left to Assimp. */
static FxStatus plain_attributes(Rewriter *rewriter, const cJSON *attributes, const cJSON *packed,
                                 size_t count) {
    const cJSON *attribute;
    cJSON_ArrayForEach(attribute, attributes) {
        const char *name = attribute->string ? attribute->string : "";
        const bool is_vector = strcmp(name, "POSITION") == 0 || strcmp(name, "NORMAL") == 0;
        const cJSON *type = fx_gltf_get(accessor_of(rewriter, attribute), "componentType");
        if (fx_gltf_get(packed, name)) {
            if (is_vector && fx_gltf_count(type, 0) != FX_GLTF_FLOAT)
                return FX_FAIL(rewriter->gltf.source->error, FX_BAD_INPUT,
                               "it uses Draco together with KHR_mesh_quantization, a form that is "
                               "not read; save it with only one of them");
            continue;
        }
        FxGltfArray array;
        FX_TRY(make_plain(rewriter, attribute,
                          strncmp(name, "JOINTS_", 7) == 0 ? FX_GLTF_U16 : FX_GLTF_FLOAT, &array));
        if (array.count != count || (is_vector && array.width != 3))
            return FX_GLTF_DAMAGED(&rewriter->gltf, "a mesh's %.40s does not fit its vertices",
                                   name);
    }
    return FX_OK;
}

static FxStatus plain_primitive(Rewriter *rewriter, const cJSON *primitive) {
    cJSON *stream = fx_gltf_extension(primitive, draco);
    const cJSON *attributes = fx_gltf_get(primitive, "attributes");
    const size_t count = length_of(rewriter, fx_gltf_get(attributes, "POSITION"));
    FX_TRY(keep_view(rewriter, stream));
    FX_TRY(plain_attributes(rewriter, attributes, fx_gltf_get(stream, "attributes"), count));
    const cJSON *target;
    cJSON_ArrayForEach(target, fx_gltf_get(primitive, "targets")) {
        FX_TRY(plain_attributes(rewriter, target, NULL, count));
    }
    const cJSON *number = fx_gltf_get(primitive, "indices");
    if (!number || stream)
        return FX_OK;
    FxGltfArray indices;
    FX_TRY(make_plain(rewriter, number, FX_GLTF_U32, &indices));
    for (size_t i = 0; i < indices.count; i++)
        if (((const uint32_t *)indices.bytes.data)[i] >= count)
            return FX_GLTF_DAMAGED(&rewriter->gltf, "a face has a vertex that its mesh lacks");
    return FX_OK;
}

/* Assimp needs the matrices, which may be left out, and finds a joint by its name, which need not
 * be its own. It makes up a name for a node that has none. */
static FxStatus plain_skin(Rewriter *rewriter, cJSON *skin) {
    FxGltf *gltf = &rewriter->gltf;
    size_t count = 0;
    const cJSON *joint;
    cJSON_ArrayForEach(joint, fx_gltf_get(skin, "joints")) {
        size_t index;
        FX_TRY(fx_gltf_index(gltf, &rewriter->nodes, joint, &index));
        cJSON_DeleteItemFromObjectCaseSensitive(rewriter->nodes.items[index], "name");
        count++;
    }
    const cJSON *number = fx_gltf_get(skin, "inverseBindMatrices");
    if (number) {
        FxGltfArray matrices;
        FX_TRY(make_plain(rewriter, number, FX_GLTF_FLOAT, &matrices));
        return matrices.count >= count && matrices.width == 16
                   ? FX_OK
                   : FX_GLTF_DAMAGED(gltf, "a skin has fewer matrices than joints");
    }
    float *identities = FX_NEW(gltf->source->scratch, float, 16 * count);
    for (size_t i = 0; i < 16 * count; i++)
        identities[i] = i % 16 % 5 == 0;
    cJSON *accessors = fx_gltf_get(gltf->root, "accessors");
    cJSON *accessor = cJSON_CreateObject();
    add(rewriter, accessor, "type", cJSON_CreateString("MAT4"));
    add_count(rewriter, accessor, "componentType", FX_GLTF_FLOAT);
    add_count(rewriter, accessor, "count", count);
    add_view(rewriter, accessor, (FxBytes){identities, 16 * count * sizeof *identities});
    add_count(rewriter, skin, "inverseBindMatrices", (size_t)cJSON_GetArraySize(accessors));
    add(rewriter, accessors, NULL, accessor);
    return FX_OK;
}

static FxStatus plain_animation(Rewriter *rewriter, const cJSON *animation) {
    const cJSON *sampler;
    cJSON_ArrayForEach(sampler, fx_gltf_get(animation, "samplers")) {
        FxGltfArray array;
        FX_TRY(make_plain(rewriter, fx_gltf_get(sampler, "input"), FX_GLTF_FLOAT, &array));
        FX_TRY(make_plain(rewriter, fx_gltf_get(sampler, "output"), FX_GLTF_FLOAT, &array));
    }
    return FX_OK;
}

static FxStatus plain_arrays(Rewriter *rewriter) {
    const cJSON *root = rewriter->gltf.root;
    cJSON *item;
    for (uint32_t i = 0; i < rewriter->meshes.count; i++)
        cJSON_ArrayForEach(item, fx_gltf_get(rewriter->meshes.items[i], "primitives")) {
            FX_TRY(plain_primitive(rewriter, item));
        }
    cJSON_ArrayForEach(item, fx_gltf_get(root, "skins")) {
        FX_TRY(plain_skin(rewriter, item));
    }
    cJSON_ArrayForEach(item, fx_gltf_get(root, "animations")) {
        FX_TRY(plain_animation(rewriter, item));
    }
    cJSON_ArrayForEach(item, fx_gltf_get(root, "images")) {
        FX_TRY(keep_view(rewriter, item));
    }
    return FX_OK;
}

/* A picture in KTX2, WebP or AVIF is named by an extension. */
static void plain_textures(Rewriter *rewriter) {
    cJSON *texture;
    cJSON_ArrayForEach(texture, fx_gltf_get(rewriter->gltf.root, "textures")) {
        const cJSON *extension;
        cJSON_ArrayForEach(extension, fx_gltf_get(texture, "extensions")) {
            if (!fx_gltf_get(texture, "source") && fx_gltf_get(extension, "source"))
                add_count(rewriter, texture, "source",
                          fx_gltf_count(fx_gltf_get(extension, "source"), 0));
        }
    }
}

/* Assimp keeps a skin and morph weights with the mesh, so a node that has them gets its own. */
static void give_own_mesh(Rewriter *rewriter, cJSON *node, const cJSON *mesh, size_t number) {
    cJSON *own = cJSON_Duplicate(mesh, true);
    if (fx_gltf_get(node, "weights"))
        add(rewriter, own, "weights", cJSON_Duplicate(fx_gltf_get(node, "weights"), true));
    add(rewriter, fx_gltf_get(rewriter->gltf.root, "meshes"), NULL, own);
    add_count(rewriter, node, "mesh", number);
}

static const cJSON *instances_of(const cJSON *node) {
    return fx_gltf_get(fx_gltf_extension(node, instancing), "attributes");
}

static size_t count_instances(const Rewriter *rewriter, const cJSON *node) {
    return instances_of(node) ? length_of(rewriter, instances_of(node)->child) : 1;
}

/* `first` is the number that the next node gets. */
static FxStatus add_instances(Rewriter *rewriter, cJSON *node, size_t first) {
    static const struct {
        const char *attribute, *key;
        size_t width;
    } parts[] = {
        {"TRANSLATION", "translation", 3}, {"ROTATION", "rotation", 4}, {"SCALE", "scale", 3}};
    const size_t count = count_instances(rewriter, node);
    FxGltfArray arrays[FX_COUNT_OF(parts)] = {0};
    for (size_t k = 0; k < FX_COUNT_OF(parts); k++) {
        const cJSON *number = fx_gltf_get(instances_of(node), parts[k].attribute);
        if (number)
            FX_TRY(make_plain(rewriter, number, FX_GLTF_FLOAT, &arrays[k]));
        if (number && (arrays[k].count != count || arrays[k].width != parts[k].width))
            return FX_GLTF_DAMAGED(&rewriter->gltf, "a node's %s does not fit its instances",
                                   parts[k].attribute);
    }
    if (!fx_gltf_get(node, "children"))
        add(rewriter, node, "children", cJSON_CreateArray());
    for (size_t i = 0; i < count && !rewriter->is_short_of_memory; i++) {
        cJSON *child = cJSON_CreateObject();
        add_count(rewriter, child, "mesh", fx_gltf_count(fx_gltf_get(node, "mesh"), 0));
        for (size_t k = 0; k < FX_COUNT_OF(parts); k++)
            if (arrays[k].count)
                add(rewriter, child, parts[k].key,
                    cJSON_CreateFloatArray((const float *)arrays[k].bytes.data + i * parts[k].width,
                                           (int)parts[k].width));
        add(rewriter, fx_gltf_get(rewriter->gltf.root, "nodes"), NULL, child);
        add_count(rewriter, fx_gltf_get(node, "children"), NULL, first + i);
    }
    cJSON_DeleteItemFromObjectCaseSensitive(node, "mesh");
    return FX_OK;
}

static FxStatus plain_nodes(Rewriter *rewriter) {
    size_t meshes = rewriter->meshes.count;
    size_t nodes = rewriter->nodes.count;
    for (uint32_t i = 0; i < rewriter->nodes.count; i++) {
        cJSON *node = rewriter->nodes.items[i];
        const cJSON *number = fx_gltf_get(node, "mesh");
        if (number && (fx_gltf_get(node, "skin") || fx_gltf_get(node, "weights")))
            give_own_mesh(rewriter, node, rewriter->meshes.items[fx_gltf_count(number, 0)],
                          meshes++);
        if (number && instances_of(node)) {
            FX_TRY(add_instances(rewriter, node, nodes));
            nodes += count_instances(rewriter, node);
        }
    }
    return FX_OK;
}

static double count_triangles(const Rewriter *rewriter, const cJSON *mesh) {
    size_t triangles = 0;
    const cJSON *primitive;
    cJSON_ArrayForEach(primitive, fx_gltf_get(mesh, "primitives")) {
        const cJSON *indices = fx_gltf_get(primitive, "indices");
        const cJSON *positions = fx_gltf_get(fx_gltf_get(primitive, "attributes"), "POSITION");
        const size_t corners = length_of(rewriter, indices ? indices : positions);
        const size_t mode = fx_gltf_count(fx_gltf_get(primitive, "mode"), TRIANGLES);
        triangles += mode == TRIANGLES                 ? corners / 3
                     : mode > TRIANGLES && corners > 2 ? corners - 2
                                                       : 0;
    }
    return (double)triangles;
}

/* Before any array is decoded. A node with two parents would be drawn more often than is counted.
 */
static FxStatus check_nodes(const Rewriter *rewriter) {
    const FxGltf *gltf = &rewriter->gltf;
    bool *has_parent = FX_NEW(gltf->source->scratch, bool, rewriter->nodes.count);
    double triangles = 0;
    size_t instances = 0;
    for (uint32_t i = 0; i < rewriter->nodes.count; i++) {
        const cJSON *node = rewriter->nodes.items[i];
        const cJSON *child;
        size_t index;
        cJSON_ArrayForEach(child, fx_gltf_get(node, "children")) {
            FX_TRY(fx_gltf_index(gltf, &rewriter->nodes, child, &index));
            if (has_parent[index])
                return FX_GLTF_DAMAGED(gltf, "node %zu has two parents", index);
            has_parent[index] = true;
        }
        if (!fx_gltf_get(node, "mesh"))
            continue;
        FX_TRY(fx_gltf_index(gltf, &rewriter->meshes, fx_gltf_get(node, "mesh"), &index));
        instances += count_instances(rewriter, node);
        triangles += (double)count_instances(rewriter, node) *
                     count_triangles(rewriter, rewriter->meshes.items[index]);
    }
    FX_TRY(fx_model_check_triangles(gltf->source, triangles));
    if (instances > FX_MAX_MODEL_INSTANCES)
        return FX_FAIL(gltf->source->error, FX_BAD_INPUT,
                       "it places %zu meshes, and a model places at most %d", instances,
                       FX_MAX_MODEL_INSTANCES);
    return FX_OK;
}

/* Those that only change how a surface is textured or lit leave its shape and colours readable. */
static FxStatus check_extensions(const FxGltf *gltf) {
    static const char *const known[] = {draco,
                                        instancing,
                                        "KHR_mesh_quantization",
                                        "EXT_meshopt_compression",
                                        "KHR_meshopt_compression",
                                        "_texture_",
                                        "_materials_",
                                        "_lights_",
                                        "KHR_technique"};
    const cJSON *required;
    cJSON_ArrayForEach(required, fx_gltf_get(gltf->root, "extensionsRequired")) {
        bool is_known = false;
        for (size_t i = 0; i < FX_COUNT_OF(known); i++)
            is_known |= strstr(fx_gltf_string(required), known[i]) != NULL;
        if (!is_known)
            return FX_FAIL(gltf->source->error, FX_BAD_INPUT,
                           "it needs the glTF extension %.100s, a form that is not read; save it "
                           "without that",
                           fx_gltf_string(required));
    }
    return FX_OK;
}

static FxStatus out_of_memory(const FxModelSource *source) {
    return FX_FAIL(source->error, FX_MACHINE, "there is not enough memory to read it");
}

static FxStatus rewrite(Rewriter *rewriter) {
    FxGltf *gltf = &rewriter->gltf;
    FxModelSource *source = gltf->source;
    FX_TRY(check_extensions(gltf));
    fx_gltf_open(gltf);
    rewriter->meshes = fx_gltf_table(gltf, "meshes");
    rewriter->nodes = fx_gltf_table(gltf, "nodes");
    rewriter->arrays = FX_NEW(source->scratch, FxGltfArray, gltf->accessors.count);
    FX_TRY(check_nodes(rewriter));
    FX_TRY(plain_arrays(rewriter));
    FX_TRY(plain_nodes(rewriter));
    plain_textures(rewriter);
    add(rewriter, gltf->root, "bufferViews", cJSON_Duplicate(rewriter->views, true));
    add(rewriter, gltf->root, "buffers", cJSON_Duplicate(rewriter->buffers, true));
    char *text = rewriter->is_short_of_memory ? NULL : cJSON_PrintUnformatted(gltf->root);
    if (!text)
        return out_of_memory(source);
    source->content = (FxBytes){fx_arena_string(source->scratch, text, strlen(text)), strlen(text)};
    source->form = FX_MODEL_GLTF;
    cJSON_free(text);
    return FX_OK;
}

static uint32_t word_at(FxBytes content, size_t offset) {
    uint32_t word = 0;
    if (offset + sizeof word <= content.size)
        memcpy(&word, (const char *)content.data + offset, sizeof word);
    return word;
}

static FxStatus split_glb(FxGltf *gltf, FxBytes *json) {
    const FxBytes file = gltf->source->content;
    FxBytes *const chunks[] = {json, &gltf->binary};
    const size_t size = word_at(file, 8);
    size_t at = GLB_HEAD;
    for (size_t i = 0; i < FX_COUNT_OF(chunks) && (i == 0 || at < size); i++) {
        *chunks[i] = (FxBytes){NULL, word_at(file, at)};
        if (at + CHUNK_HEAD + chunks[i]->size > file.size)
            return FX_GLTF_DAMAGED(gltf, "it is cut short, at %zu bytes", file.size);
        chunks[i]->data = (const char *)file.data + at + CHUNK_HEAD;
        at += CHUNK_HEAD + chunks[i]->size;
    }
    return FX_OK;
}

static FxStatus unread_version(const FxModelSource *source, const char *version) {
    return FX_FAIL(source->error, FX_BAD_INPUT,
                   "it is glTF %.20s, a form that is not read; save it as glTF 2", version);
}

/* The JSON of version 1 is left to Assimp. */
FxStatus fx_gltf_prepare(FxModelSource *source) {
    Rewriter rewriter = {.gltf.source = source};
    FxGltf *gltf = &rewriter.gltf;
    const bool is_binary = word_at(source->content, 0) == word_at((FxBytes){"glTF", 4}, 0);
    if (is_binary && word_at(source->content, 4) == 1)
        return unread_version(source, "1 in binary");
    FxBytes json;
    bool is_whole;
    if (is_binary)
        FX_TRY(split_glb(gltf, &json));
    else
        json = fx_utf8_from_file(source->scratch, source->content, &is_whole);
    errno = 0;
    gltf->root = cJSON_ParseWithLength(json.data, json.size);
    if (!gltf->root)
        return errno == ENOMEM ? out_of_memory(source)
                               : FX_GLTF_DAMAGED(gltf, "its JSON is cut short, or is not JSON");
    const char *version = fx_gltf_string(fx_gltf_get(fx_gltf_get(gltf->root, "asset"), "version"));
    rewriter.views = cJSON_CreateArray();
    rewriter.buffers = cJSON_CreateArray();
    FxStatus status = FX_OK;
    if (version[0] == '2')
        status = rewrite(&rewriter);
    else if (version[0] > '2')
        status = unread_version(source, version);
    cJSON_Delete(rewriter.views);
    cJSON_Delete(rewriter.buffers);
    cJSON_Delete(gltf->root);
    return status;
}
