/* A video of the particles as points, seen through a recorded camera. libfx's canvas draws them. */
#include "api/flat.h"
#include "tools/common/tool.h"
#include "tools/fxtrack/jobs.h"
#include "tools/media/video.h"

#include <math.h>
#include <string.h>

enum {
    BATCH = 1 << 16 /* points drawn at a time */
};

static const uint32_t background = 0xff140d0a;
static const uint32_t palette[] = {0xb4e2ffe6, 0xffb36be6, 0x9df0b0e6,
                                   0xff8fb8e6, 0xf4ee8ae6, 0xc3a4ffe6};

typedef struct {
    FxTrackJob *job;
    FxVideoSpec spec;
    FxVideo *video;
    FxCanvas *canvas;
    FxFlatList *list;
    uint32_t *pixels;
    uint16_t *samples; /* for a codec that takes 16 bits */
    FxSpace eye;       /* stays as it was while the camera is not there */
    double fov;
    bool has_seen_camera;
} Viewer;

static FxStatus open_video(Viewer *viewer, FxError *error) {
    FxTrackJob *job = viewer->job;
    uint32_t size[2];
    fx_job_size(job, size);
    viewer->spec.width = size[0];
    viewer->spec.height = size[1];
    FX_TRY(fx_video_open(job->arena, &viewer->spec, &viewer->video, error));
    const size_t words = (size_t)size[0] * size[1] + FX_VIDEO_PADDING_BYTES;
    viewer->pixels = FX_NEW(job->arena, uint32_t, words);
    if (viewer->spec.encoding.codec->samples == FX_SAMPLES_16)
        viewer->samples = FX_NEW(job->arena, uint16_t, 4 * words);
    FX_TRY(fx_canvas_new(0, &viewer->canvas, error));
    return fx_flat_list_new(BATCH, &viewer->list, error);
}

/* Positions are measured from the camera, which keeps them exact however far out it is. */
static void find_camera(Viewer *viewer) {
    FxTrackJob *job = viewer->job;
    FxRecordedObject object;
    if (!fx_job_find(job, FX_IS_CAMERA, job->camera, &object))
        return;
    fx_schema_set_origin(&job->schema, &object);
    FxPose pose = fx_schema_pose(&job->schema, &object);
    memcpy(pose.scale, fx_plain_pose.scale, sizeof pose.scale);
    viewer->eye = fx_space_of(&pose);
    fx_schema_numbers(&job->schema, &object, FX_ROLE_FOV, &viewer->fov, 1);
    viewer->has_seen_camera = true;
}

/* False if it is out of sight. Its size follows its distance, between a pixel and a small blob. */
static bool project(const Viewer *viewer, double point[3], FxFlatItem *item) {
    const double width = viewer->spec.width;
    const double height = viewer->spec.height;
    for (int i = 0; i < 3; i++)
        point[i] -= viewer->eye.origin[i];
    const double depth = -fx_dot(point, viewer->eye.axes[2]);
    const double scale = height / 2 / tan(viewer->fov / 2) / depth;
    const double x = width / 2 + fx_dot(point, viewer->eye.axes[0]) * scale;
    const double y = height / 2 - fx_dot(point, viewer->eye.axes[1]) * scale;
    const double radius = fmax(fmin(viewer->job->radius * scale, height / 50), 0.75);
    if (!(depth > 0 && x > -radius && x < width + radius && y > -radius && y < height + radius))
        return false;
    *item = (FxFlatItem){FX_FLAT_RECT,        (float)x, (float)y, (float)(2 * radius),
                         (float)(2 * radius), 0.5f,     0.5f,     .radius = (float)radius};
    return true;
}

static FxStatus draw_batch(Viewer *viewer, FxError *error) {
    const FxFlatView view = {0, 0, viewer->spec.width, viewer->spec.height, 1};
    FX_TRY(fx_canvas_draw(viewer->canvas, viewer->list, &view, viewer->pixels, view.width, error));
    fx_flat_list_clear(viewer->list);
    return FX_OK;
}

static FxStatus draw_points(Viewer *viewer, FxError *error) {
    FxTrackJob *job = viewer->job;
    FxColor colors[FX_COUNT_OF(palette)];
    for (size_t i = 0; i < FX_COUNT_OF(palette); i++)
        colors[i] = fx_color(palette[i]);
    FxParentSpace parent = {0};
    uint32_t count = 0;
    for (FxRecordedObject object = {0}; fx_recording_next_object(job->walk.recording, &object);) {
        double point[3];
        double group = 0;
        FxFlatItem item;
        if (!fx_is_there(&object) || !fx_job_takes_particle(job, &object))
            continue;
        fx_schema_place(&job->schema, &object, FX_ROLE_POSITION, &parent, point);
        if (!project(viewer, point, &item))
            continue;
        fx_schema_numbers(&job->schema, &object, FX_ROLE_GROUP, &group, 1);
        const size_t choices = FX_COUNT_OF(colors);
        item.color = colors[(size_t)fmod(fabs(group) + object.class_number, (double)choices)];
        FX_TRY(fx_flat_list_add(viewer->list, &item, error));
        if (++count % BATCH == 0)
            FX_TRY(draw_batch(viewer, error));
    }
    return draw_batch(viewer, error);
}

static FxStatus draw_frame(void *context, FxError *error) {
    Viewer *viewer = context;
    if (!viewer->video)
        FX_TRY(open_video(viewer, error));
    const size_t count = (size_t)viewer->spec.width * viewer->spec.height;
    for (size_t i = 0; i < count; i++)
        viewer->pixels[i] = background;
    find_camera(viewer);
    FX_TRY(draw_points(viewer, error));
    if (!viewer->samples)
        return fx_video_write(viewer->video, viewer->pixels, error);
    for (size_t i = 0; i < 4 * count; i++)
        viewer->samples[i] = (uint16_t)(((const uint8_t *)viewer->pixels)[i] * 257);
    return fx_video_write(viewer->video, viewer->samples, error);
}

static FxStatus draw_all(Viewer *viewer, FxError *error) {
    FxTrackJob *job = viewer->job;
    FX_TRY(fx_job_needs(job, 1U << FX_IS_PARTICLE, "particles", error));
    FX_TRY(fx_encoding_choose(job->output, &job->encoding, &viewer->spec.encoding, error));
    FX_TRY(fx_walk_frames(&job->walk, draw_frame, viewer, error));
    if (job->camera && !viewer->has_seen_camera)
        return FX_FAIL(error, FX_BAD_USAGE, "--camera: there is no camera '%s' in those frames",
                       job->camera);
    if (!viewer->has_seen_camera)
        fx_tool_say("warning: %s has no camera, so it is seen as by `orbit()`", job->input);
    return fx_video_finish(viewer->video, error);
}

FxStatus fx_export_points(FxTrackJob *job, FxError *error) {
    Viewer viewer = {job,
                     {job->output, .rate = fx_recording_info(job->walk.recording).settings.fps},
                     .eye = fx_space_of(&fx_plain_pose),
                     .fov = M_PI / 4};
    viewer.eye.origin[2] = 240;
    const FxStatus status = draw_all(&viewer, error);
    if (viewer.video)
        fx_video_close(viewer.video);
    fx_flat_list_free(viewer.list);
    fx_canvas_free(viewer.canvas);
    return status;
}
