#include "tools/fxplay/record/capture.h"

#include "tools/common/pose.h"
#include "tools/common/sequence.h"
#include "tools/fxplay/plan.h"
#include "tools/fxplay/record/particle_track.h"

#include <string.h>

#define NUMBERS(name, width) \
    { name, FX_PART_F64, width, false }
#define TEXT(name) \
    { name, FX_PART_STRING, 1, false }
#define LIST(name) \
    { name, FX_PART_F64, 1, true }
#define POSED TEXT("name"), NUMBERS("position", 3), NUMBERS("residue", 3), NUMBERS("rotation", 4)

/* Each function below sets its class's components in this order. */
static const FxComponent film_parts[] = {
    TEXT("name"),
    {"size", FX_PART_U32, 2, false},
    NUMBERS("time", 1),
    {"shot", FX_PART_I32, 1, false},
    {"from", FX_PART_I32, 1, false},
    NUMBERS("blend", 1),
    TEXT("transition"),
};
static const FxComponent camera_parts[] = {POSED, NUMBERS("fov", 1), NUMBERS("focus", 1),
                                           NUMBERS("aperture", 1)};
static const FxComponent group_parts[] = {POSED, NUMBERS("scale", 3), NUMBERS("shear", 3),
                                          NUMBERS("time", 1)};
static const FxComponent value_parts[] = {TEXT("name"), LIST("value"), LIST("range"), TEXT("text")};

static const FxClass classes[FX_ENTITY_KIND_COUNT] = {
    [FX_ENTITY_FILM] = {"film", film_parts, FX_COUNT_OF(film_parts), 0},
    [FX_ENTITY_CAMERA] = {"camera", camera_parts, FX_COUNT_OF(camera_parts), 0},
    [FX_ENTITY_GROUP] = {"group", group_parts, FX_COUNT_OF(group_parts), 0},
    [FX_ENTITY_SIMULATION] = {"simulation", group_parts, FX_COUNT_OF(group_parts), 0},
    [FX_ENTITY_PARAM] = {"param", value_parts, FX_COUNT_OF(value_parts), 0},
    [FX_ENTITY_SIGNAL] = {"signal", value_parts, 2, 0},
};

static const FxComponent source_parts[] = {TEXT("name"), {"fingerprint", FX_PART_U64, 2, false}};
static const FxClass source_class = {"source", source_parts, FX_COUNT_OF(source_parts), 0};

/* Beside each entity, whose object is its index plus 1. */
typedef struct {
    bool is_shown, exists;
    double place[FX_PLACE_SIZE];
    FxParticleTrack *particle_track;
} Follower;

struct FxCapture {
    FxSession *session;
    FxEntities entities;
    Follower *followers;
    FxRecorder *recorder;
    bool has_classes;
    uint32_t next_object;
    FxPlanSample sample;
};

FxStatus fx_capture_plan(FxSession *session, FxCapture **capture, FxError *error) {
    FxCapture *made = *capture = FX_NEW(session->arena, FxCapture, 1);
    made->session = session;
    FX_TRY(fx_entities_find(session, &made->entities, error));
    made->followers = FX_NEW(session->arena, Follower, made->entities.count);
    made->next_object = made->entities.count + 1;
    const char *path = session->options->record;
    fx_sequence_sweep(&(FxSequence){.path = path}, &(FxWords){&(uint32_t){0}, 1, 1});
    return fx_recorder_open(path, &(FxRecordSettings){.fps = session->film.fps}, &made->recorder,
                            error);
}

bool fx_capture_needs_device(const FxCapture *capture) {
    for (uint32_t i = 0; i < capture->entities.count; i++)
        if (capture->entities.items[i].kind == FX_ENTITY_SIMULATION)
            return true;
    return false;
}

/* By these, fxtrack knows the files that it must not replace. Only a pack that names its release
 * has a true list of them. */
static FxStatus record_sources(FxCapture *capture, FxError *error) {
    FxRecorder *recorder = capture->recorder;
    uint32_t class_number = FX_NONE;
    FxSourceFile source;
    for (uint32_t i = 0; (source = fx_pack_source(capture->session->pack, i)).name; i++) {
        if (i == 0)
            FX_TRY(fx_recorder_add_class(recorder, &source_class, &class_number, error));
        const uint32_t object = capture->next_object++;
        FX_TRY(fx_recorder_create(recorder, object, class_number, error));
        FX_TRY(fx_recorder_set(recorder, object, 0, source.name, strlen(source.name), error));
        FX_TRY(fx_recorder_set(recorder, object, 1, &source.fingerprint, sizeof(FxHash), error));
    }
    return FX_OK;
}

static FxStatus add_classes(FxCapture *capture, FxError *error) {
    FxSession *session = capture->session;
    capture->has_classes = true;
    for (uint32_t kind = 0; kind < FX_ENTITY_KIND_COUNT; kind++)
        FX_TRY(fx_recorder_add_class(capture->recorder, &classes[kind], &(uint32_t){0}, error));
    for (uint32_t i = 0; i < capture->entities.count; i++)
        if (capture->entities.items[i].kind == FX_ENTITY_SIMULATION &&
            !capture->entities.items[i].is_copy)
            FX_TRY(fx_particle_track_open(session, capture->recorder, &capture->entities.items[i],
                                          i + 1, &capture->followers[i].particle_track, error));
    return FX_OK;
}

/* Layers that show a simulation in one place and at one time share its particles. */
static bool is_repeat(const FxCapture *capture, uint32_t index) {
    const FxEntity *entities = capture->entities.items;
    for (uint32_t i = 0; entities[index].is_copy && i < index; i++) {
        bool is_same =
            entities[i].output == entities[index].output && capture->followers[i].is_shown;
        for (uint32_t part = 0; part < FX_PLACE_SIZE; part++)
            is_same &= capture->followers[i].place[part] == capture->followers[index].place[part];
        if (is_same)
            return true;
    }
    return false;
}

/* A frame is recorded as it is at the middle of its shutter's time. That is the first sample of a
 * shutter which is as many times as long as it has samples. */
static FxStatus locate(FxCapture *capture, uint32_t frame, FxError *error) {
    const FxSession *session = capture->session;
    FxFilm film = session->film;
    film.shutter.open *= film.shutter.samples;
    FX_TRY(fx_plan_sample(session, &film, frame, 0, &capture->sample, error));
    fx_player_set_input(session->player, "scene_time", capture->sample.time.real);
    const FxOutput *places = fx_pack_find_output(session->pack, "places");
    if (places)
        FX_TRY(fx_player_run_sample(session->player, places, &film, frame, 0, NULL, error));
    for (uint32_t i = 0; i < capture->entities.count; i++) {
        const FxWords *firsts = &capture->entities.items[i].places;
        Follower *follower = &capture->followers[i];
        const FxSpace plain = fx_space_of(&fx_plain_pose);
        memcpy(follower->place + FX_PLACE_AXES, &plain, sizeof plain);
        follower->place[FX_PLACE_TIME] = capture->sample.time.real;
        follower->is_shown = !firsts->count;
        for (uint32_t k = 0; k < firsts->count && !follower->is_shown; k++) {
            for (uint32_t part = 0; part < FX_PLACE_SIZE; part++)
                follower->place[part] = fx_player_number(
                    session->player, fx_output_field(places, firsts->items[k] + part));
            follower->is_shown = follower->place[FX_PLACE_IS_SHOWN] != 0;
        }
        follower->is_shown = follower->is_shown && !is_repeat(capture, i);
    }
    return FX_OK;
}

static FxBytes text_of(const char *text) {
    return (FxBytes){text, text ? strlen(text) : 0};
}

static FxBytes numbers_of(const double *numbers, size_t count) {
    return (FxBytes){numbers, count * sizeof *numbers};
}

/* Sets those after the name that the class has. */
static FxStatus set_all(FxCapture *capture, uint32_t index, const FxBytes *values, size_t count,
                        FxError *error) {
    for (uint32_t i = 1;
         i <= count && i < classes[capture->entities.items[index].kind].component_count; i++)
        FX_TRY(fx_recorder_set(capture->recorder, index + 1, i, values[i - 1].data,
                               values[i - 1].size, error));
    return FX_OK;
}

static FxStatus set_film(FxCapture *capture, uint32_t index, FxError *error) {
    const FxPlanSample *sample = &capture->sample;
    const uint32_t size[] = {capture->session->film.width, capture->session->film.height};
    const FxBytes values[] = {{size, sizeof size},
                              numbers_of(&sample->time.real, 1),
                              {&sample->shot.word, sizeof(uint32_t)},
                              {&sample->from.word, sizeof(uint32_t)},
                              numbers_of(&sample->blend.real, 1),
                              text_of(sample->transition)};
    return set_all(capture, index, values, FX_COUNT_OF(values), error);
}

static FxStatus set_place(FxCapture *capture, uint32_t index, FxError *error) {
    const Follower *follower = &capture->followers[index];
    const double *lens = follower->place + FX_PLACE_LENS;
    const double *time = follower->place + FX_PLACE_TIME;
    FxSpace space;
    memcpy(&space, follower->place + FX_PLACE_AXES, sizeof space);
    const FxPose pose = fx_pose_of(&space);
    const bool is_camera = capture->entities.items[index].kind == FX_ENTITY_CAMERA;
    const FxBytes values[] = {numbers_of(pose.position, 3),
                              numbers_of(follower->place + FX_PLACE_RESIDUE, 3),
                              numbers_of(pose.rotation, 4),
                              is_camera ? numbers_of(lens, 1) : numbers_of(pose.scale, 3),
                              is_camera ? numbers_of(lens + 1, 1) : numbers_of(pose.shear, 3),
                              numbers_of(is_camera ? lens + 2 : time, 1)};
    FX_TRY(set_all(capture, index, values, FX_COUNT_OF(values), error));
    return follower->particle_track ? fx_particle_track_record(follower->particle_track, *time,
                                                               &capture->next_object, error)
                                    : FX_OK;
}

static FxStatus set_value(FxCapture *capture, uint32_t index, FxError *error) {
    const FxSession *session = capture->session;
    const FxEntity *entity = &capture->entities.items[index];
    FxParamInfo param = {0};
    if (entity->output) {
        FX_TRY(
            fx_player_run(session->player, entity->output, capture->sample.time.real, NULL, error));
        for (; param.width < 4 && fx_output_field(entity->output, param.width); param.width++)
            param.values[param.width] =
                fx_player_number(session->player, fx_output_field(entity->output, param.width));
    } else {
        param = fx_pack_param(session->pack, fx_pack_find_param(session->pack, entity->name));
        fx_player_param(session->player, entity->name, param.values);
    }
    const double range[] = {param.low, param.high};
    const FxBytes values[] = {numbers_of(param.values, param.width),
                              numbers_of(range, param.has_range ? 2 : 0), text_of(param.text)};
    return set_all(capture, index, values, FX_COUNT_OF(values), error);
}

static FxStatus follow(FxCapture *capture, uint32_t index, FxError *error) {
    const FxEntity *entity = &capture->entities.items[index];
    Follower *follower = &capture->followers[index];
    const bool existed = follower->exists;
    follower->exists = follower->is_shown;
    if (!follower->is_shown) {
        if (existed && follower->particle_track)
            FX_TRY(fx_particle_track_hide(follower->particle_track, error));
        return existed ? fx_recorder_destroy(capture->recorder, index + 1, error) : FX_OK;
    }
    if (entity->is_copy && !follower->particle_track) /* not sooner, since most only ever repeat */
        FX_TRY(fx_particle_track_open(capture->session, capture->recorder, entity, index + 1,
                                      &follower->particle_track, error));
    if (!existed) {
        FX_TRY(fx_recorder_create(capture->recorder, index + 1, entity->kind, error));
        FX_TRY(fx_recorder_set(capture->recorder, index + 1, 0, entity->name, strlen(entity->name),
                               error));
    }
    if (entity->kind == FX_ENTITY_FILM)
        return set_film(capture, index, error);
    return entity->kind < FX_ENTITY_PARAM ? set_place(capture, index, error)
                                          : set_value(capture, index, error);
}

FxStatus fx_capture_frame(FxCapture *capture, uint32_t frame, FxError *error) {
    FX_TRY(locate(capture, frame, error));
    const bool is_first = !capture->has_classes;
    if (is_first)
        FX_TRY(add_classes(capture, error));
    for (uint32_t i = 0; i < capture->entities.count; i++)
        FX_TRY(follow(capture, i, error));
    if (is_first && fx_pack_release(capture->session->pack))
        FX_TRY(record_sources(capture, error));
    return fx_recorder_submit(capture->recorder, frame, error);
}

FxStatus fx_capture_finish(FxCapture *capture, FxError *error) {
    if (!capture->has_classes)
        FX_TRY(add_classes(capture, error));
    return fx_recorder_finish(capture->recorder, error);
}

void fx_capture_close(FxCapture *capture) {
    if (capture)
        fx_recorder_free(capture->recorder);
}
