#include "tools/fxtrack/animation.h"

#include "tools/common/tool.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    /* Of particles, each of which is a node. */
    SLOW_IN_EDITORS = 5000,
    MAX_UNASKED = 100000,
};

static const double far_out = 1 << 20;  /* where floats are an eighth of a unit apart */
static const double pixel_angle = 1e-3; /* in radians, roughly */

const float fx_marker_corners[6][3] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                       {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
const uint16_t fx_marker_faces[8][3] = {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4},
                                        {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}};

typedef struct {
    FxTrackJob *job;
    FxKeyedScene *scene;
    uint32_t *node_of;        /* by object, plus 1 */
    uint32_t *holder_of;      /* by class, plus 1 */
    uint32_t before;          /* the frame before this one */
    bool has_limit;           /* of the user's own */
    double low[3], high[3];   /* of the box about every node in every frame */
    FX_LIST(FxPose) far_eyes; /* this frame's cameras that are far out */
    bool is_too_coarse;       /* a float's step is over a pixel, for something that one sees */
} Builder;

static const double nothing[4];

static void add_key(Builder *builder, FxKeyedNode *node, FxChannelKind channel,
                    const double *parts) {
    static const int widths[FX_CHANNEL_COUNT] = {3, 4, 3, 1};
    FxNodeKeys *keys = &node->channels[channel];
    FxNodeKey key = {.frame = builder->job->walk.frame};
    FxNodeKey held = keys->count ? keys->items[keys->count - 1] : key;
    double agreement = 0;
    for (int i = 0; channel == FX_CHANNEL_ROTATION && i < 4; i++)
        agreement += parts[i] * held.parts[i];
    for (int i = 0; i < widths[channel]; i++)
        key.parts[i] = (float)fmin(fmax(agreement < 0 ? -parts[i] : parts[i], -FLT_MAX), FLT_MAX);
    if (keys->count && memcmp(held.parts, key.parts, sizeof key.parts) == 0)
        return;
    const bool was_hidden = !keys->count && channel == FX_CHANNEL_SCALE &&
                            builder->job->walk.count && node->meaning != FX_IS_CAMERA &&
                            node->meaning != FX_IS_OTHER;
    if (was_hidden || held.frame < builder->before) {
        held.frame = builder->before;
        FX_PUSH(builder->job->arena, *keys, held);
    }
    FX_PUSH(builder->job->arena, *keys, key);
}

static void add_keys(Builder *builder, uint32_t index, FxPose pose, double fov) {
    FxKeyedNode *node = &builder->scene->nodes.items[index];
    const double *q = pose.rotation;
    const double length = hypot(hypot(q[0], q[1]), hypot(q[2], q[3]));
    for (int i = 0; i < 4; i++)
        pose.rotation[i] = isnormal(length) ? q[i] / length : fx_plain_pose.rotation[i];
    add_key(builder, node, FX_CHANNEL_POSITION, pose.position);
    add_key(builder, node, FX_CHANNEL_ROTATION, pose.rotation);
    add_key(builder, node, FX_CHANNEL_SCALE, pose.scale);
    add_key(builder, node, FX_CHANNEL_FOV, &(double){fmin(fmax(fov, 1e-7), 3.14)});
}

/* Gives its index, plus 1. */
static uint32_t add_node(Builder *builder, const char *name, FxMeaning meaning,
                         uint32_t class_number, uint32_t parent) {
    FxArena *arena = builder->job->arena;
    FX_PUSH(arena, builder->scene->nodes,
            (FxKeyedNode){fx_arena_string(arena, name, strlen(name)), meaning, class_number,
                          .parent = parent});
    return builder->scene->nodes.count;
}

/* An object that comes back with its number, class and name is the same node. */
static void find_node(Builder *builder, const FxRecordedObject *object) {
    const FxClassSchema *own = &builder->job->schema.classes.items[object->class_number];
    FxSpareName spare;
    const char *name = fx_schema_name(&builder->job->schema, object, &spare);
    uint32_t *known = &builder->node_of[object->number];
    if (*known && builder->scene->nodes.items[*known - 1].class_number == object->class_number &&
        strcmp(builder->scene->nodes.items[*known - 1].name, name) == 0)
        return;
    uint32_t *holder = &builder->holder_of[object->class_number];
    if (own->meaning == FX_IS_PARTICLE && !*holder) {
        *holder =
            add_node(builder, own->described->name, FX_IS_OTHER, object->class_number, FX_NONE);
        add_keys(builder, *holder - 1, fx_plain_pose, 0);
        builder->scene->has_particles = true;
    }
    *known = add_node(builder, name, own->meaning, object->class_number, *holder - 1);
}

static double distance(const double a[3], const double b[3]) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static void find_far_eyes(Builder *builder) {
    const FxTrackJob *job = builder->job;
    builder->far_eyes.count = 0;
    for (FxRecordedObject object = {0};
         !job->origin && fx_recording_next_object(job->walk.recording, &object);) {
        if (!fx_is_there(&object) || !fx_schema_is(&job->schema, &object, FX_IS_CAMERA))
            continue;
        const FxPose eye = fx_schema_pose(&job->schema, &object);
        if (distance(eye.position, nothing) > far_out)
            FX_PUSH(job->arena, builder->far_eyes, eye);
    }
}

static void measure(Builder *builder, const double position[3], bool is_camera) {
    for (int i = 0; i < 3; i++) {
        builder->low[i] = fmin(builder->low[i], position[i]);
        builder->high[i] = fmax(builder->high[i], position[i]);
    }
    for (uint32_t i = 0; i < builder->far_eyes.count && !is_camera; i++) {
        const double *eye = builder->far_eyes.items[i].position;
        builder->is_too_coarse |=
            distance(eye, nothing) * FLT_EPSILON > distance(eye, position) * pixel_angle;
    }
}

static void add_object(Builder *builder, const FxRecordedObject *object, FxParentSpace *parent) {
    FxTrackJob *job = builder->job;
    const uint32_t old = builder->node_of[object->number];
    const bool is_there = fx_is_there(object);
    const bool is_particle = is_there && fx_job_takes_particle(job, object);
    const bool is_node =
        is_particle || (is_there && (fx_schema_is(&job->schema, object, FX_IS_CAMERA) ||
                                     fx_schema_is(&job->schema, object, FX_IS_NODE)));
    if (is_node && object->is_created)
        find_node(builder, object);
    const bool has_gone = !is_node || old != builder->node_of[object->number];
    if (old && has_gone && builder->scene->nodes.items[old - 1].meaning != FX_IS_CAMERA)
        add_key(builder, &builder->scene->nodes.items[old - 1], FX_CHANNEL_SCALE, nothing);
    if (!is_node)
        return;
    FxPose pose = is_particle ? fx_plain_pose : fx_schema_pose(&job->schema, object);
    double fov = 0;
    if (is_particle)
        fx_schema_place(&job->schema, object, FX_ROLE_POSITION, parent, pose.position);
    else
        fx_schema_numbers(&job->schema, object, FX_ROLE_FOV, &fov, 1);
    measure(builder, pose.position, fx_schema_is(&job->schema, object, FX_IS_CAMERA));
    add_keys(builder, builder->node_of[object->number] - 1, pose, fov);
}

static FxStatus add_frame(void *context, FxError *error) {
    Builder *builder = context;
    const FxFrameWalk *walk = &builder->job->walk;
    if (!walk->count) {
        uint32_t size[2];
        fx_job_size(builder->job, size);
        builder->scene->aspect = (double)size[0] / size[1];
        builder->scene->first_frame = walk->frame;
    }
    find_far_eyes(builder);
    FxParentSpace parent = {0};
    for (FxRecordedObject object = {0}; fx_recording_next_object(walk->recording, &object);)
        add_object(builder, &object, &parent);
    builder->scene->last_frame = builder->before = walk->frame;
    if (builder->job->refused_count && !builder->has_limit)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "there are over %d particles, and this format has a node for each; --limit "
                       "says how many to keep, and ####.ply holds any number",
                       MAX_UNASKED);
    if (builder->is_too_coarse)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "in frame %u a camera is so far from the origin that this format's floats "
                       "would misplace what is near it; --origin camera keeps that exact",
                       walk->frame);
    return FX_OK;
}

FxStatus fx_keyed_scene(FxTrackJob *job, FxKeyedScene *scene, FxError *error) {
    static const char what[] = "cameras, groups or particles";
    *scene = (FxKeyedScene){0};
    FX_TRY(fx_job_needs(job, 1U << FX_IS_CAMERA | 1U << FX_IS_NODE | 1U << FX_IS_PARTICLE, what,
                        error));
    Builder builder = {job,
                       scene,
                       FX_NEW(job->arena, uint32_t, FX_MAX_OBJECTS + 1),
                       FX_NEW(job->arena, uint32_t, job->schema.classes.count),
                       .has_limit = job->limit != 0,
                       .low = {INFINITY, INFINITY, INFINITY},
                       .high = {-INFINITY, -INFINITY, -INFINITY}};
    job->limit = job->limit ? job->limit : MAX_UNASKED;
    FX_TRY(fx_job_walk(job, add_frame, &builder, error));
    if (!scene->nodes.count)
        return FX_FAIL(error, FX_BAD_INPUT, "%s has no %s in those frames", job->input, what);
    /* An editor's own objects may join these, so the usual planes only ever move apart. */
    const double span = fmin(distance(builder.low, builder.high) + 2 * job->radius, FLT_MAX / 2);
    scene->near_plane = fmin(0.1, span / 1000);
    scene->far_plane = fmax(100000, 2 * span);
    if (job->admitted_count > SLOW_IN_EDITORS && !builder.has_limit)
        fx_tool_say("an editor will be slow with a node for each of %u particles; --limit keeps "
                    "fewer",
                    job->admitted_count);
    return FX_OK;
}
