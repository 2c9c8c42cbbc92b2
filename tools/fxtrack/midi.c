/* A standard MIDI file. Each life of a particle is a note, whose pitch is its height at birth and
 * whose loudness is its speed. Each part of a signal is a controller, and each shot a marker. A
 * first walk finds the ranges that those are scaled to. */
#include "tools/common/tool.h"
#include "tools/fxtrack/jobs.h"

#include <math.h>
#include <string.h>

enum {
    TICKS_A_BEAT = 960,
    TICKS_A_SECOND = 2 * TICKS_A_BEAT, /* at 120 beats a minute */
    LONGEST_WAIT = (1 << 28) - 1,
    NOTE_OFF = 0x80,
    NOTE_ON = 0x90,
    CONTROLLER = 0xb0,
    META_NAME = 0x03,
    META_MARKER = 0x06,
    META_END = 0x2f,
    META_TEMPO = 0x51,
    DRUM_CHANNEL = 9,
};

/* Those to which the standard gives no meaning. */
static const uint8_t free_controllers[] = {20,  21,  22,  23,  24,  25,  26,  27,  28,  29,
                                           30,  31,  102, 103, 104, 105, 106, 107, 108, 109,
                                           110, 111, 112, 113, 114, 115, 116, 117, 118, 119};

typedef struct {
    double low, high;
} Range;

typedef struct {
    FxText bytes;
    uint32_t tick;
    Range ranges[2]; /* of heights and speeds, or of a signal */
    uint8_t status, controller;
    int last_value;
} Track;

/* What an object is playing. */
typedef struct {
    uint16_t note_track, tracks[4]; /* 0 is none */
    uint8_t channel, pitch;
} Voice;

typedef struct {
    FxTrackJob *job;
    bool is_measuring;
    FX_LIST(Track) tracks;
    uint16_t *class_tracks;
    Voice *voices;         /* by object */
    uint32_t last_sounded; /* the highest object that has had a note */
    uint32_t controller_count;
    bool is_full;
    uint32_t tick, end; /* of the frame */
    double shot;
} Score;

static void put_quantity(FxText *bytes, uint32_t quantity) {
    for (int shift = 21; shift >= 0; shift -= 7)
        if (quantity >> shift || !shift)
            fx_text_append(bytes,
                           &(uint8_t){(uint8_t)((quantity >> shift & 127) | (shift ? 128 : 0))}, 1);
}

static void put_event(Track *track, uint32_t tick, const uint8_t *event, size_t size) {
    put_quantity(&track->bytes, tick - track->tick);
    fx_text_append(&track->bytes, event, size);
    track->tick = tick;
}

static void put_meta(Track *track, uint32_t tick, uint8_t kind, const char *text, size_t size) {
    put_event(track, tick, (uint8_t[]){0xff, kind}, 2);
    put_quantity(&track->bytes, (uint32_t)size);
    fx_text_append(&track->bytes, text, size);
}

static uint16_t add_track(Score *score, const char *name) {
    const Range none = {INFINITY, -INFINITY};
    Track track = {fx_text(score->job->arena), .ranges = {none, none}, .last_value = -1};
    put_meta(&track, 0, META_NAME, name, strlen(name));
    FX_PUSH(score->job->arena, score->tracks, track);
    return (uint16_t)(score->tracks.count - 1);
}

/* Widens the range to hold the value, and gives its place in it. The middle, if it has no width. */
static double share_of(Range *range, double value) {
    *range = (Range){fmin(range->low, value), fmax(range->high, value)};
    const double share = (value / 2 - range->low / 2) / (range->high / 2 - range->low / 2);
    return share >= 0 && share <= 1 ? share : 0.5;
}

static void end_note(Score *score, Voice *voice) {
    if (voice->note_track)
        put_event(&score->tracks.items[voice->note_track], score->tick,
                  (uint8_t[]){NOTE_OFF | voice->channel, voice->pitch, 0}, 3);
    voice->note_track = 0;
}

/* On a pentatonic scale, over five octaves from C2, so that any chord of them will do. */
static void begin_note(Score *score, const FxRecordedObject *object, FxParentSpace *parent) {
    static const uint8_t steps[] = {0, 2, 4, 7, 9};
    const FxSchema *schema = &score->job->schema;
    uint16_t *number = &score->class_tracks[object->class_number];
    *number =
        *number ? *number : add_track(score, schema->classes.items[object->class_number].label);
    Track *track = &score->tracks.items[*number];
    double position[3];
    double velocity[3];
    double group = 0;
    fx_schema_place(schema, object, FX_ROLE_POSITION, parent, position);
    fx_schema_place(schema, object, FX_ROLE_VELOCITY, parent, velocity);
    fx_schema_numbers(schema, object, FX_ROLE_GROUP, &group, 1);
    const long degree = lround(25 * share_of(&track->ranges[0], position[1]));
    const long loudness =
        lround(40 + 87 * share_of(&track->ranges[1], sqrt(fx_dot(velocity, velocity))));
    if (score->is_measuring)
        return;
    const uint8_t channel = (uint8_t)fmod(fabs(group), 15);
    Voice *voice = &score->voices[object->number];
    voice->note_track = *number;
    voice->channel = (uint8_t)(channel + (channel >= DRUM_CHANNEL));
    voice->pitch = (uint8_t)(36 + degree / 5 * 12 + steps[degree % 5]);
    score->last_sounded =
        object->number > score->last_sounded ? object->number : score->last_sounded;
    put_event(track, score->tick,
              (uint8_t[]){NOTE_ON | voice->channel, voice->pitch, (uint8_t)loudness}, 3);
}

/* 0 if the controllers of all sixteen channels are taken. */
static uint16_t add_controller(Score *score, const FxRecordedObject *object, const char *suffix) {
    const uint32_t channel = score->controller_count / (uint32_t)FX_COUNT_OF(free_controllers);
    score->is_full = channel == 16;
    if (score->is_full)
        return 0;
    FxSpareName spare;
    const char *name = fx_schema_name(&score->job->schema, object, &spare);
    const uint16_t number = add_track(score, fx_format(score->job->arena, "%s%s", name, suffix));
    Track *track = &score->tracks.items[number];
    track->status = (uint8_t)(CONTROLLER | channel);
    track->controller = free_controllers[score->controller_count++ % FX_COUNT_OF(free_controllers)];
    double range[2];
    if (fx_schema_numbers(&score->job->schema, object, FX_ROLE_RANGE, range, 2) == 2 &&
        fabs(range[0]) < 1e30 && fabs(range[1]) < 1e30)
        track->ranges[0] = (Range){range[0], range[1]};
    return number;
}

static void play_signal(Score *score, const FxRecordedObject *object) {
    static const char *const suffixes[] = {".x", ".y", ".z", ".w"};
    double parts[4];
    const uint32_t count = fx_schema_numbers(&score->job->schema, object, FX_ROLE_VALUE, parts, 4);
    uint16_t *numbers = score->voices[object->number].tracks;
    for (uint32_t i = 0; i < count; i++) {
        if (score->is_measuring && !numbers[i])
            numbers[i] = add_controller(score, object, count > 1 ? suffixes[i] : "");
        Track *track = &score->tracks.items[numbers[i]];
        if (!track->status)
            continue;
        const int value = (int)lround(127 * share_of(&track->ranges[0], parts[i]));
        if (score->is_measuring || value == track->last_value)
            continue;
        put_event(track, score->tick, (uint8_t[]){track->status, track->controller, (uint8_t)value},
                  3);
        track->last_value = value;
    }
}

static void mark_shot(Score *score, const FxRecordedObject *object) {
    double shot;
    if (!fx_schema_numbers(&score->job->schema, object, FX_ROLE_SHOT, &shot, 1) ||
        shot == score->shot)
        return;
    const char *text = fx_format(score->job->arena, "shot %.15g", shot);
    put_meta(&score->tracks.items[0], score->tick, META_MARKER, text, strlen(text));
    score->shot = shot;
}

static FxStatus play_frame(void *context, FxError *error) {
    Score *score = context;
    FxTrackJob *job = score->job;
    if (fx_walk_seconds(&job->walk, job->walk.frame + 1.0) * TICKS_A_SECOND > LONGEST_WAIT)
        return FX_FAIL(error, FX_BAD_INPUT, "frame %u is past the %d hours that MIDI can time",
                       job->walk.frame, LONGEST_WAIT / TICKS_A_SECOND / 3600);
    score->tick = (uint32_t)lround(fx_walk_seconds(&job->walk, job->walk.frame) * TICKS_A_SECOND);
    /* Ends come first, so that none cuts off a note of its pitch that has just begun. */
    for (FxRecordedObject object = {0}; fx_recording_next_change(job->walk.recording, &object);)
        if (object.is_destroyed && !score->is_measuring)
            end_note(score, &score->voices[object.number]);
    FxParentSpace parent = {0};
    for (FxRecordedObject object = {0}; fx_recording_next_change(job->walk.recording, &object);)
        if (object.is_created && fx_job_takes_particle(job, &object))
            begin_note(score, &object, &parent);
        else if (fx_is_there(&object) && fx_schema_is(&job->schema, &object, FX_IS_SIGNAL))
            play_signal(score, &object);
        else if (!score->is_measuring && fx_schema_is(&job->schema, &object, FX_IS_FILM))
            mark_shot(score, &object);
    score->end =
        (uint32_t)lround(fx_walk_seconds(&job->walk, job->walk.frame + 1.0) * TICKS_A_SECOND);
    return FX_OK;
}

static void put_big(FxText *bytes, size_t number, int size) {
    while (size--)
        fx_text_append(bytes, &(uint8_t){(uint8_t)(number >> 8 * size)}, 1);
}

FxStatus fx_export_midi(FxTrackJob *job, FxError *error) {
    FX_TRY(fx_job_needs(job, 1U << FX_IS_PARTICLE | 1U << FX_IS_SIGNAL | 1U << FX_IS_FILM,
                        "particles, signals or shots", error));
    Score score = {job, true,
                   .class_tracks = FX_NEW(job->arena, uint16_t, job->schema.classes.count),
                   .voices = FX_NEW(job->arena, Voice, FX_MAX_OBJECTS + 1), .shot = NAN};
    FX_TRY(fx_tool_begin(&job->file, job->output, error));
    add_track(&score, "shots");
    put_meta(&score.tracks.items[0], 0, META_TEMPO, "\x07\xa1\x20", 3);
    FX_TRY(fx_job_walk(job, play_frame, &score, error));
    score.is_measuring = false;
    FX_TRY(fx_job_walk(job, play_frame, &score, error));
    score.tick = score.end;
    for (uint32_t i = 1; i <= score.last_sounded; i++)
        end_note(&score, &score.voices[i]);
    if (score.is_full)
        fx_tool_say("warning: MIDI has controllers for only the first %u signals",
                    score.controller_count);
    FxText file = fx_text(job->arena);
    fx_text_append(&file, "MThd\0\0\0\6\0\1", 10);
    put_big(&file, score.tracks.count, 2);
    put_big(&file, TICKS_A_BEAT, 2);
    for (uint32_t i = 0; i < score.tracks.count; i++) {
        Track *track = &score.tracks.items[i];
        put_meta(track, score.end, META_END, "", 0);
        if (track->bytes.size > UINT32_MAX)
            return FX_FAIL(error, FX_BAD_USAGE,
                           "a MIDI track holds 4 GiB: use --frames or --limit");
        fx_text_append(&file, "MTrk", 4);
        put_big(&file, track->bytes.size, 4);
        fx_text_append(&file, track->bytes.data, track->bytes.size);
    }
    return fx_job_commit(job, &file, error);
}
