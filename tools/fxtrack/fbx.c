/* A keyed scene as FBX. It is written here because Assimp's exporter leaves out cameras. */
#include "tools/common/tool.h"
#include "tools/fxtrack/animation.h"
#include "tools/fxtrack/fbx_records.h"

#include <math.h>

enum {
    /* Objects' ids. 0 is the root, and a node's model has FIRST_MODEL plus its index. */
    DOCUMENT = 1,
    STACK,
    LAYER,
    MARKER,
    FIRST_MODEL,
    /* The turns are about X, then Z, then Y. A camera then meets gimbal lock only if it looks
     * straight up or down. */
    ORDER_XZY = 1,
    LINEAR_KEY = 0x104,
};

static const double ticks_a_second = 46186158000;
static const double film_height = 1; /* inches */

static const struct {
    const char *name, *property, *parts[3];
} channel_names[FX_CHANNEL_COUNT] = {
    {"T", "Lcl Translation", {"d|X", "d|Y", "d|Z"}},
    {"R", "Lcl Rotation", {"d|X", "d|Y", "d|Z"}},
    {"S", "Lcl Scaling", {"d|X", "d|Y", "d|Z"}},
    {"FocalLength", "FocalLength", {"d|FocalLength"}},
};

typedef struct {
    int64_t child, parent;
    const char *property; /* of the parent, or null */
} Link;

typedef struct {
    FxTrackJob *job;
    FxKeyedScene scene;
    FxFbx fbx;
    int64_t next_id;
    FX_LIST(Link) links;
    FxText times, values;
} Writer;

static int64_t ticks_of(const Writer *writer, uint32_t frame) {
    return llround(fmin(fx_walk_seconds(&writer->job->walk, frame) * ticks_a_second, 9e18));
}

static void link_to(Writer *writer, int64_t child, int64_t parent, const char *property) {
    FX_PUSH(writer->job->arena, writer->links, (Link){child, parent, property});
}

static void put_int(FxFbx *fbx, const char *name, const char *type, int value) {
    fx_fbx_leaf(fbx, "P", "SSSSI", name, type, type[0] == 'i' ? "Integer" : "", "", value);
}

static void put_double(FxFbx *fbx, const char *name, double value) {
    fx_fbx_leaf(fbx, "P", "SSSSD", name, "double", "Number", "", value);
}

static void put_span(Writer *writer, const char *start, const char *stop) {
    fx_fbx_leaf(&writer->fbx, "P", "SSSSL", start, "KTime", "Time", "",
                ticks_of(writer, writer->scene.first_frame));
    fx_fbx_leaf(&writer->fbx, "P", "SSSSL", stop, "KTime", "Time", "",
                ticks_of(writer, writer->scene.last_frame));
}

/* Of the two sets of angles that give a rotation, and their whole turns, the nearest to `before`.
 */
static void to_angles(FxNodeKey *key, bool is_camera, const float before[3]) {
    FxPose pose = fx_plain_pose;
    for (int i = 0; i < 4; i++)
        pose.rotation[i] = key->parts[i];
    const FxSpace rotation = fx_space_of(&pose);
    /* FBX's cameras look along X. Readers disagree on PostRotation, so the turn is made here. */
    const double *back = rotation.axes[2];
    const double *x = is_camera ? (double[]){-back[0], -back[1], -back[2]} : rotation.axes[0];
    const double *y = rotation.axes[1];
    const double *z = rotation.axes[is_camera ? 0 : 2];
    const double level = hypot(x[0], x[2]);
    const bool is_locked = level < 1e-6;
    const double angles[3] = {is_locked ? 0 : atan2(-z[1], y[1]),
                              is_locked ? atan2(z[0], z[2]) : atan2(-x[2], x[0]),
                              atan2(x[1], level)};
    double least = INFINITY;
    for (int flipped = 0; flipped < 2; flipped++) {
        double steps[3];
        for (int i = 0; i < 3; i++) {
            const double degrees = angles[i] * (180 / M_PI);
            steps[i] = remainder(
                (flipped ? 180 + (i < 2 ? degrees : -degrees) : degrees) - before[i], 360);
        }
        for (int i = 0; i < 3 && fx_dot(steps, steps) < least; i++)
            key->parts[i] = (float)(before[i] + steps[i]);
        least = fx_dot(steps, steps);
    }
}

/* From quaternions to degrees, and from angles of view to millimetres. */
static void convert_keys(FxKeyedNode *node) {
    static const float level[3];
    FxNodeKeys *rotations = &node->channels[FX_CHANNEL_ROTATION];
    FxNodeKeys *zooms = &node->channels[FX_CHANNEL_FOV];
    for (uint32_t i = 0; i < rotations->count; i++)
        to_angles(&rotations->items[i], node->meaning == FX_IS_CAMERA,
                  i ? rotations->items[i - 1].parts : level);
    for (uint32_t i = 0; i < zooms->count; i++)
        zooms->items[i].parts[0] =
            (float)(25.4 * film_height / 2 / tan(zooms->items[i].parts[0] / 2.0));
}

static void put_curve(Writer *writer, const FxNodeKeys *keys, uint32_t part, int64_t id) {
    FxFbx *fbx = &writer->fbx;
    writer->times.size = writer->values.size = 0;
    for (uint32_t i = 0; i < keys->count; i++) {
        fx_text_append(&writer->times, &(int64_t){ticks_of(writer, keys->items[i].frame)},
                       sizeof(int64_t));
        fx_text_append(&writer->values, &keys->items[i].parts[part], sizeof(float));
    }
    fx_fbx_open(fbx, "AnimationCurve", "LNS", id, "", "AnimCurve", "");
    fx_fbx_leaf(fbx, "Default", "D", (double)keys->items[0].parts[part]);
    fx_fbx_leaf(fbx, "KeyVer", "I", 4008);
    fx_fbx_leaf(fbx, "KeyTime", "l", (FxBytes){writer->times.data, writer->times.size});
    fx_fbx_leaf(fbx, "KeyValueFloat", "f", (FxBytes){writer->values.data, writer->values.size});
    fx_fbx_leaf(fbx, "KeyAttrFlags", "i", (FxBytes){&(int32_t){LINEAR_KEY}, sizeof(int32_t)});
    fx_fbx_leaf(fbx, "KeyAttrDataFloat", "f", (FxBytes){(float[4]){0}, 4 * sizeof(float)});
    fx_fbx_leaf(fbx, "KeyAttrRefCount", "i", (FxBytes){&keys->count, sizeof keys->count});
    fx_fbx_close(fbx);
}

static void put_channel(Writer *writer, const FxKeyedNode *node, FxChannelKind kind,
                        int64_t owner) {
    FxFbx *fbx = &writer->fbx;
    const FxNodeKeys *keys = &node->channels[kind];
    const char *const *parts = channel_names[kind].parts;
    if (keys->count < 2)
        return;
    const int64_t id = writer->next_id++;
    fx_fbx_open(fbx, "AnimationCurveNode", "LNS", id, channel_names[kind].name, "AnimCurveNode",
                "");
    fx_fbx_open(fbx, "Properties70", "");
    for (uint32_t i = 0; i < 3 && parts[i]; i++)
        fx_fbx_leaf(fbx, "P", "SSSSD", parts[i], "Number", "", "A",
                    (double)keys->items[0].parts[i]);
    fx_fbx_close(fbx);
    fx_fbx_close(fbx);
    link_to(writer, id, LAYER, NULL);
    link_to(writer, id, owner, channel_names[kind].property);
    for (uint32_t i = 0; i < 3 && parts[i]; i++) {
        link_to(writer, writer->next_id, id, parts[i]);
        put_curve(writer, keys, i, writer->next_id++);
    }
}

static void put_attribute(Writer *writer, const FxKeyedNode *node, int64_t model) {
    FxFbx *fbx = &writer->fbx;
    const int64_t id = writer->next_id++;
    const char *type = node->meaning == FX_IS_CAMERA ? "Camera" : "Null";
    fx_fbx_open(fbx, "NodeAttribute", "LNS", id, node->name, "NodeAttribute", type);
    fx_fbx_open(fbx, "Properties70", "");
    if (node->meaning == FX_IS_CAMERA) {
        const double focal = node->channels[FX_CHANNEL_FOV].items[0].parts[0];
        const double film_width = film_height * writer->scene.aspect;
        put_double(fbx, "FilmWidth", film_width);
        put_double(fbx, "FilmHeight", film_height);
        put_double(fbx, "FilmAspectRatio", writer->scene.aspect);
        put_int(fbx, "ApertureMode", "enum", 3); /* the focal length decides */
        fx_fbx_leaf(fbx, "P", "SSSSD", "FocalLength", "Number", "", "A+", focal);
        fx_fbx_leaf(fbx, "P", "SSSSD", "FieldOfView", "FieldOfView", "", "A",
                    atan(25.4 * film_width / 2 / focal) * (360 / M_PI));
        put_double(fbx, "NearPlane", writer->scene.near_plane);
        put_double(fbx, "FarPlane", writer->scene.far_plane);
    }
    fx_fbx_close(fbx);
    fx_fbx_leaf(fbx, "TypeFlags", "S", type);
    fx_fbx_close(fbx);
    link_to(writer, id, model, NULL);
    put_channel(writer, node, FX_CHANNEL_FOV, id);
}

static void put_model(Writer *writer, FxKeyedNode *node, int64_t id) {
    FxFbx *fbx = &writer->fbx;
    const bool is_camera = node->meaning == FX_IS_CAMERA;
    const bool is_mesh = node->meaning == FX_IS_PARTICLE;
    convert_keys(node);
    fx_fbx_open(fbx, "Model", "LNS", id, node->name, "Model",
                is_camera ? "Camera"
                : is_mesh ? "Mesh"
                          : "Null");
    fx_fbx_leaf(fbx, "Version", "I", 232);
    fx_fbx_open(fbx, "Properties70", "");
    put_int(fbx, "RotationActive", "bool", 1);
    put_int(fbx, "RotationOrder", "enum", ORDER_XZY);
    put_int(fbx, "DefaultAttributeIndex", "int", 0);
    for (FxChannelKind kind = 0; kind < FX_CHANNEL_FOV; kind++) {
        const char *property = channel_names[kind].property;
        const float *parts = node->channels[kind].items[0].parts;
        fx_fbx_leaf(fbx, "P", "SSSSDDD", property, property, "",
                    node->channels[kind].count > 1 ? "A+" : "A", (double)parts[0], (double)parts[1],
                    (double)parts[2]);
    }
    fx_fbx_close(fbx);
    fx_fbx_close(fbx);
    link_to(writer, id, node->parent == FX_NONE ? 0 : FIRST_MODEL + (int64_t)node->parent, NULL);
    if (is_mesh)
        link_to(writer, MARKER, id, NULL);
    else
        put_attribute(writer, node, id);
    for (FxChannelKind kind = 0; kind < FX_CHANNEL_FOV; kind++)
        put_channel(writer, node, kind, id);
}

static void put_marker(Writer *writer) {
    FxFbx *fbx = &writer->fbx;
    double corners[3 * FX_COUNT_OF(fx_marker_corners)];
    int32_t faces[3 * FX_COUNT_OF(fx_marker_faces)];
    for (size_t i = 0; i < FX_COUNT_OF(corners); i++)
        corners[i] = fx_marker_corners[i / 3][i % 3] * writer->job->radius;
    for (size_t i = 0; i < FX_COUNT_OF(faces); i++) /* a face's last index is inverted */
        faces[i] = fx_marker_faces[i / 3][i % 3] ^ (i % 3 == 2 ? -1 : 0);
    fx_fbx_open(fbx, "Geometry", "LNS", (int64_t)MARKER, "particle", "Geometry", "Mesh");
    fx_fbx_leaf(fbx, "GeometryVersion", "I", 124);
    fx_fbx_leaf(fbx, "Vertices", "d", (FxBytes){corners, sizeof corners});
    fx_fbx_leaf(fbx, "PolygonVertexIndex", "i", (FxBytes){faces, sizeof faces});
    fx_fbx_close(fbx);
}

/* Y is up, and a unit is a metre, which editors take as it is. */
static void put_settings(Writer *writer) {
    static const char *const axes[] = {"CoordAxis", "UpAxis", "FrontAxis"};
    FxFbx *fbx = &writer->fbx;
    fx_fbx_open(fbx, "GlobalSettings", "");
    fx_fbx_leaf(fbx, "Version", "I", 1000);
    fx_fbx_open(fbx, "Properties70", "");
    for (int i = 0; i < 3; i++) {
        put_int(fbx, axes[i], "int", i);
        put_int(fbx, fx_format(writer->job->arena, "%sSign", axes[i]), "int", 1);
    }
    put_double(fbx, "UnitScaleFactor", 100);
    put_double(fbx, "OriginalUnitScaleFactor", 100);
    put_int(fbx, "TimeMode", "enum", 14); /* a rate of its own */
    put_double(fbx, "CustomFrameRate", 1 / fx_walk_seconds(&writer->job->walk, 1));
    put_span(writer, "TimeSpanStart", "TimeSpanStop");
    fx_fbx_close(fbx);
    fx_fbx_close(fbx);
    fx_fbx_open(fbx, "Documents", "");
    fx_fbx_leaf(fbx, "Count", "I", 1);
    fx_fbx_open(fbx, "Document", "LSS", (int64_t)DOCUMENT, "Scene", "Scene");
    fx_fbx_leaf(fbx, "RootNode", "L", (int64_t)0);
    fx_fbx_close(fbx);
    fx_fbx_close(fbx);
}

/* How many objects of each type follow. */
static void put_definitions(Writer *writer) {
    static const char *const types[] = {"GlobalSettings",     "AnimationStack", "AnimationLayer",
                                        "Geometry",           "Model",          "NodeAttribute",
                                        "AnimationCurveNode", "AnimationCurve"};
    int counts[FX_COUNT_OF(types)] = {1, 1, 1, writer->scene.has_particles,
                                      (int)writer->scene.nodes.count};
    for (uint32_t i = 0; i < writer->scene.nodes.count; i++) {
        const FxKeyedNode *node = &writer->scene.nodes.items[i];
        counts[5] += node->meaning != FX_IS_PARTICLE;
        for (FxChannelKind kind = 0; kind < FX_CHANNEL_COUNT; kind++) {
            counts[6] += node->channels[kind].count > 1;
            counts[7] += node->channels[kind].count < 2 ? 0 : kind == FX_CHANNEL_FOV ? 1 : 3;
        }
    }
    int total = 0;
    for (size_t i = 0; i < FX_COUNT_OF(types); i++)
        total += counts[i];
    fx_fbx_open(&writer->fbx, "Definitions", "");
    fx_fbx_leaf(&writer->fbx, "Version", "I", 100);
    fx_fbx_leaf(&writer->fbx, "Count", "I", total);
    for (size_t i = 0; i < FX_COUNT_OF(types); i++) {
        fx_fbx_open(&writer->fbx, "ObjectType", "S", types[i]);
        fx_fbx_leaf(&writer->fbx, "Count", "I", counts[i]);
        fx_fbx_close(&writer->fbx);
    }
    fx_fbx_close(&writer->fbx);
}

static void put_objects(Writer *writer) {
    FxFbx *fbx = &writer->fbx;
    fx_fbx_open(fbx, "Objects", "");
    fx_fbx_open(fbx, "AnimationStack", "LNS", (int64_t)STACK, "recording", "AnimStack", "");
    fx_fbx_open(fbx, "Properties70", "");
    put_span(writer, "LocalStart", "LocalStop");
    put_span(writer, "ReferenceStart", "ReferenceStop");
    fx_fbx_close(fbx);
    fx_fbx_close(fbx);
    fx_fbx_open(fbx, "AnimationLayer", "LNS", (int64_t)LAYER, "recording", "AnimLayer", "");
    fx_fbx_close(fbx);
    link_to(writer, LAYER, STACK, NULL);
    if (writer->scene.has_particles)
        put_marker(writer);
    writer->next_id = FIRST_MODEL + (int64_t)writer->scene.nodes.count;
    for (uint32_t i = 0; i < writer->scene.nodes.count; i++)
        put_model(writer, &writer->scene.nodes.items[i], FIRST_MODEL + (int64_t)i);
    fx_fbx_close(fbx);
    fx_fbx_open(fbx, "Connections", "");
    for (uint32_t i = 0; i < writer->links.count; i++) {
        const Link *link = &writer->links.items[i];
        fx_fbx_leaf(fbx, "C", link->property ? "SLLS" : "SLL", link->property ? "OP" : "OO",
                    link->child, link->parent, link->property);
    }
    fx_fbx_close(fbx);
}

FxStatus fx_export_fbx(FxTrackJob *job, FxError *error) {
    Writer writer = {job, .fbx = fx_fbx_begin(job->arena), .times = fx_text(job->arena),
                     .values = fx_text(job->arena)};
    FX_TRY(fx_tool_begin(&job->file, job->output, error));
    FX_TRY(fx_keyed_scene(job, &writer.scene, error));
    put_settings(&writer);
    put_definitions(&writer);
    put_objects(&writer);
    fx_fbx_end(&writer.fbx);
    if (writer.fbx.bytes.size > UINT32_MAX)
        return FX_FAIL(error, FX_BAD_USAGE, "an FBX file holds 4 GiB: use --frames or --limit");
    return fx_job_commit(job, &writer.fbx.bytes, error);
}
