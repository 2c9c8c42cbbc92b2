/* glTF 2.0 in one binary file. It is written here because Assimp's exporter leaves out cameras. */
#include "tools/common/print.h"
#include "tools/common/tool.h"
#include "tools/fxtrack/animation.h"

enum {
    GL_UNSIGNED_SHORT = 5123,
    GL_FLOAT = 5126,
};

static const char *const paths[] = {"translation", "rotation", "scale"};
static const uint32_t widths[FX_CHANNEL_COUNT] = {3, 4, 3, 1};
static const char pointer_extension[] = "KHR_animation_pointer";

/* Each has a view of its own. */
typedef struct {
    size_t offset, size;
    uint32_t type, count, width;
    bool has_bounds;
    float low, high; /* of each part */
} Accessor;

typedef struct {
    FxTrackJob *job;
    FxKeyedScene scene;
    FxJson json;
    FxText binary;
    FX_LIST(Accessor) accessors;
} Writer;

/* Of all that was appended to `binary` since the last. */
static uint32_t add_accessor(Writer *writer, Accessor accessor) {
    const uint32_t count = writer->accessors.count;
    if (count)
        accessor.offset =
            writer->accessors.items[count - 1].offset + writer->accessors.items[count - 1].size;
    accessor.size = writer->binary.size - accessor.offset;
    FX_PUSH(writer->job->arena, writer->accessors, accessor);
    return count;
}

static void put_floats(FxJson *json, const char *key, const float *parts, uint32_t count) {
    fx_json_open(json, key, '[');
    for (uint32_t i = 0; i < count; i++)
        fx_json_number(json, NULL, parts[i]);
    fx_json_close(json, ']');
}

static void put_children(Writer *writer, const char *key, uint32_t parent) {
    fx_json_open(&writer->json, key, '[');
    for (uint32_t i = 0; i < writer->scene.nodes.count; i++)
        if (writer->scene.nodes.items[i].parent == parent)
            fx_json_number(&writer->json, NULL, i);
    fx_json_close(&writer->json, ']');
}

/* Gives the number of cameras. */
static uint32_t put_nodes(Writer *writer) {
    FxJson *json = &writer->json;
    uint32_t cameras = 0;
    fx_json_open(json, "nodes", '[');
    for (uint32_t i = 0; i < writer->scene.nodes.count; i++) {
        const FxKeyedNode *node = &writer->scene.nodes.items[i];
        fx_json_open(json, NULL, '{');
        fx_json_string(json, "name", node->name);
        for (uint32_t k = 0; k < FX_COUNT_OF(paths); k++)
            put_floats(json, paths[k], node->channels[k].items[0].parts, widths[k]);
        if (node->meaning == FX_IS_CAMERA)
            fx_json_number(json, "camera", cameras++);
        else if (node->meaning == FX_IS_PARTICLE)
            fx_json_number(json, "mesh", 0);
        else if (node->meaning == FX_IS_OTHER)
            put_children(writer, "children", i);
        fx_json_close(json, '}');
    }
    fx_json_close(json, ']');
    return cameras;
}

static void put_cameras(Writer *writer) {
    FxJson *json = &writer->json;
    fx_json_open(json, "cameras", '[');
    for (uint32_t i = 0; i < writer->scene.nodes.count; i++) {
        const FxKeyedNode *node = &writer->scene.nodes.items[i];
        if (node->meaning != FX_IS_CAMERA)
            continue;
        fx_json_open(json, NULL, '{');
        fx_json_string(json, "name", node->name);
        fx_json_string(json, "type", "perspective");
        fx_json_open(json, "perspective", '{');
        fx_json_number(json, "aspectRatio", writer->scene.aspect);
        fx_json_number(json, "yfov", node->channels[FX_CHANNEL_FOV].items[0].parts[0]);
        fx_json_number(json, "znear", writer->scene.near_plane);
        fx_json_number(json, "zfar", writer->scene.far_plane);
        fx_json_close(json, '}');
        fx_json_close(json, '}');
    }
    fx_json_close(json, ']');
}

static void put_marker(Writer *writer) {
    FxJson *json = &writer->json;
    const float radius = (float)writer->job->radius;
    for (size_t i = 0; i < 3 * FX_COUNT_OF(fx_marker_corners); i++)
        fx_text_append(&writer->binary, &(float){fx_marker_corners[i / 3][i % 3] * radius},
                       sizeof(float));
    const uint32_t corners = add_accessor(
        writer,
        (Accessor){.type = GL_FLOAT, FX_COUNT_OF(fx_marker_corners), 3, true, -radius, radius});
    fx_text_append(&writer->binary, fx_marker_faces, sizeof fx_marker_faces);
    const uint32_t faces =
        add_accessor(writer, (Accessor){.type = GL_UNSIGNED_SHORT,
                                        .count = 3 * FX_COUNT_OF(fx_marker_faces),
                                        .width = 1});
    fx_text_print(&json->text,
                  ", \"meshes\": [{\"name\": \"particle\", \"primitives\": "
                  "[{\"attributes\": {\"POSITION\": %u}, \"indices\": %u}]}]",
                  corners, faces);
}

static void put_sampler(Writer *writer, const FxNodeKeys *keys, uint32_t width) {
    Accessor times = {.type = GL_FLOAT, .count = keys->count, .width = 1, .has_bounds = true};
    for (uint32_t i = 0; i < keys->count; i++) {
        times.high = (float)fx_walk_seconds(&writer->job->walk, keys->items[i].frame);
        times.low = i ? times.low : times.high;
        fx_text_append(&writer->binary, &times.high, sizeof times.high);
    }
    fx_json_open(&writer->json, NULL, '{');
    fx_json_number(&writer->json, "input", add_accessor(writer, times));
    for (uint32_t i = 0; i < keys->count; i++)
        fx_text_append(&writer->binary, keys->items[i].parts, width * sizeof(float));
    const Accessor values = {.type = GL_FLOAT, .count = keys->count, .width = width};
    fx_json_number(&writer->json, "output", add_accessor(writer, values));
    fx_json_close(&writer->json, '}');
}

static bool is_animated(const FxKeyedScene *scene, FxChannelKind first, FxChannelKind last) {
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        for (FxChannelKind k = first; k <= last; k++)
            if (scene->nodes.items[i].channels[k].count > 1)
                return true;
    return false;
}

static void put_animation(Writer *writer, const char *name, FxChannelKind first,
                          FxChannelKind last) {
    FxJson *json = &writer->json;
    FxText channels = fx_text(writer->job->arena);
    uint32_t samplers = 0;
    uint32_t cameras = 0;
    fx_json_open(json, NULL, '{');
    fx_json_string(json, "name", name);
    fx_json_open(json, "samplers", '[');
    for (uint32_t i = 0; i < writer->scene.nodes.count; i++) {
        const FxKeyedNode *node = &writer->scene.nodes.items[i];
        for (FxChannelKind k = first; k <= last; k++) {
            if (node->channels[k].count < 2)
                continue;
            put_sampler(writer, &node->channels[k], widths[k]);
            fx_text_print(&channels, "%s{\"sampler\": %u, \"target\": ", samplers ? ", " : "",
                          samplers);
            samplers++;
            if (k == FX_CHANNEL_FOV)
                fx_text_print(&channels,
                              "{\"path\": \"pointer\", \"extensions\": {\"%s\": "
                              "{\"pointer\": \"/cameras/%u/perspective/yfov\"}}}}",
                              pointer_extension, cameras);
            else
                fx_text_print(&channels, "{\"node\": %u, \"path\": \"%s\"}}", i, paths[k]);
        }
        cameras += node->meaning == FX_IS_CAMERA;
    }
    fx_json_close(json, ']');
    fx_text_print(&json->text, ", \"channels\": [%s]", channels.data);
    fx_json_close(json, '}');
}

/* A zoom needs an extension, so it is an animation of its own, which a reader can leave out. */
static void put_animations(Writer *writer) {
    const bool moves = is_animated(&writer->scene, FX_CHANNEL_POSITION, FX_CHANNEL_SCALE);
    const bool zooms = is_animated(&writer->scene, FX_CHANNEL_FOV, FX_CHANNEL_FOV);
    if (zooms) {
        fx_text_print(&writer->json.text, ", \"extensionsUsed\": [\"%s\"]", pointer_extension);
        fx_tool_say("warning: a camera's angle of view changes, which readers without %s ignore; "
                    "FBX keeps it",
                    pointer_extension);
    }
    if (!moves && !zooms)
        return;
    fx_json_open(&writer->json, "animations", '[');
    if (moves)
        put_animation(writer, "recording", FX_CHANNEL_POSITION, FX_CHANNEL_SCALE);
    if (zooms)
        put_animation(writer, "zoom", FX_CHANNEL_FOV, FX_CHANNEL_FOV);
    fx_json_close(&writer->json, ']');
}

static void put_accessors(Writer *writer) {
    static const char *const types[] = {NULL, "SCALAR", "VEC2", "VEC3", "VEC4"};
    FxJson *json = &writer->json;
    fx_json_open(json, "accessors", '[');
    for (uint32_t i = 0; i < writer->accessors.count; i++) {
        const Accessor *each = &writer->accessors.items[i];
        fx_json_open(json, NULL, '{');
        fx_json_number(json, "bufferView", i);
        fx_json_number(json, "componentType", each->type);
        fx_json_number(json, "count", each->count);
        fx_json_string(json, "type", types[each->width]);
        if (each->has_bounds) {
            put_floats(json, "min", (float[4]){each->low, each->low, each->low}, each->width);
            put_floats(json, "max", (float[4]){each->high, each->high, each->high}, each->width);
        }
        fx_json_close(json, '}');
    }
    fx_json_close(json, ']');
    fx_text_print(&json->text, ", \"bufferViews\": [");
    for (uint32_t i = 0; i < writer->accessors.count; i++)
        fx_text_print(&json->text, "%s{\"buffer\": 0, \"byteOffset\": %zu, \"byteLength\": %zu}",
                      i ? ", " : "", writer->accessors.items[i].offset,
                      writer->accessors.items[i].size);
    fx_text_print(&json->text, "], \"buffers\": [{\"byteLength\": %zu}]", writer->binary.size);
}

static void put_document(Writer *writer) {
    FxJson *json = &writer->json;
    fx_json_number(json, "scene", 0);
    fx_text_print(&json->text, ", \"asset\": {\"version\": \"2.0\", \"generator\": \"fxtrack\"}");
    fx_json_open(json, "scenes", '[');
    fx_json_open(json, NULL, '{');
    put_children(writer, "nodes", FX_NONE);
    fx_json_close(json, '}');
    fx_json_close(json, ']');
    if (put_nodes(writer))
        put_cameras(writer);
    if (writer->scene.has_particles)
        put_marker(writer);
    put_animations(writer);
    if (writer->accessors.count)
        put_accessors(writer);
    fx_json_end(json);
    fx_text_append(&json->text, "   ", -json->text.size % 4);
}

FxStatus fx_export_glb(FxTrackJob *job, FxError *error) {
    Writer writer = {job, .json = fx_json_begin_line(job->arena), .binary = fx_text(job->arena)};
    FX_TRY(fx_tool_begin(&job->file, job->output, error));
    FX_TRY(fx_keyed_scene(job, &writer.scene, error));
    put_document(&writer);
    const FxText *json = &writer.json.text;
    const size_t size = 20 + json->size + (writer.binary.size ? 8 + writer.binary.size : 0);
    if (size > UINT32_MAX)
        return FX_FAIL(error, FX_BAD_USAGE, "a GLB file holds 4 GiB: use --frames or --limit");
    FxText head = fx_text(job->arena);
    fx_text_append(&head, "glTF", 4);
    fx_text_append(&head, (uint32_t[]){2, (uint32_t)size, (uint32_t)json->size}, 12);
    fx_text_append(&head, "JSON", 4);
    fx_text_append(&head, json->data, json->size);
    if (writer.binary.size) {
        fx_text_append(&head, &(uint32_t){(uint32_t)writer.binary.size}, 4);
        fx_text_append(&head, "BIN", 4);
    }
    FX_TRY(fx_file_append(&job->file, (FxBytes){head.data, head.size}, error));
    return fx_job_commit(job, &writer.binary, error);
}
