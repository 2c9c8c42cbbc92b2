#include "tools/fxplay/record/particle_track.h"

#include <string.h>

enum {
    PARENT, /* the components that come before the output's fields */
    FIRST_COLUMN,
    /* Particles' numbers start at a multiple of this, so that adding a param to the scene does not
     * change every line of the text form. */
    NUMBER_STEP = 1000,
};

struct FxParticleTrack {
    FxSession *session;
    FxRecorder *recorder;
    const FxEntity *simulation;
    uint32_t parent, class_number, first_object;
    FX_LIST(FxComponent) components;
    FX_LIST(const FxField *) fields; /* the parts of those, and then "live" and the generation */
    uint32_t rows;
    uint32_t *words; /* a column for each field */
    uint32_t *lives; /* the generation that is recorded, from 1; or 0 */
};

/* The component that starts at a field: "tint" of 4 for "tint.r". A dot alone does not make a
 * field a part, since an attribute of a module has a name such as "forces.heat". */
static FxComponent component_at(FxArena *arena, const FxOutput *output, uint32_t first) {
    static const FxPartType types[] = {[FX_AS_BOOL] = FX_PART_U32,
                                       [FX_AS_INT] = FX_PART_I32,
                                       [FX_AS_UINT] = FX_PART_U32,
                                       [FX_AS_FLOAT] = FX_PART_F32};
    const FxField *field = fx_output_field(output, first);
    const char *name = fx_field_name(field);
    FxComponent component = {name, types[fx_field_notation(field)], 1, false};
    const int stem = (int)strlen(name) - 1;
    const char *vector = strcmp(name, "x") == 0    ? "position"
                         : strcmp(name, "vx") == 0 ? "velocity"
                         : stem > 0 && name[stem - 1] == '.' && strchr("xr", name[stem])
                             ? fx_format(arena, "%.*s", stem - 1, name)
                             : NULL;
    for (; vector && component.width < 4; component.width++) {
        const FxField *next = fx_output_field(output, first + component.width);
        const char part = (name[stem] == 'x' ? "xyzw" : "rgba")[component.width];
        if (!next || fx_field_notation(next) != fx_field_notation(field) ||
            strcmp(fx_field_name(next), fx_format(arena, "%.*s%c", stem, name, part)) != 0)
            break;
        component.name = vector;
    }
    return component;
}

static bool is_taken(const FxParticleTrack *particle_track, const char *name) {
    for (uint32_t i = 0; i < particle_track->components.count; i++)
        if (strcmp(particle_track->components.items[i].name, name) == 0)
            return true;
    return false;
}

FxStatus fx_particle_track_open(FxSession *session, FxRecorder *recorder,
                                const FxEntity *simulation, uint32_t parent,
                                FxParticleTrack **particle_track, FxError *error) {
    FxArena *arena = session->arena;
    FxParticleTrack *made = *particle_track = FX_NEW(arena, FxParticleTrack, 1);
    *made = (FxParticleTrack){session, recorder, simulation, .parent = parent};
    const FxField *live = fx_output_find_field(simulation->output, "live");
    const FxField *generation = fx_output_find_field(simulation->output, "fate.generation");
    if (!live)
        return FX_FAIL(error, FX_BAD_INPUT, "`%s` is not a simulation", simulation->name);
    FX_PUSH(arena, made->components, (FxComponent){"parent", FX_PART_U32, 1, false});
    const FxField *field;
    for (uint32_t i = 0; (field = fx_output_field(simulation->output, i));) {
        if (field == live || field == generation) {
            i++;
            continue;
        }
        FxComponent component = component_at(arena, simulation->output, i);
        for (uint32_t k = 0; k < component.width; k++)
            FX_PUSH(arena, made->fields, fx_output_field(simulation->output, i++));
        while (is_taken(made, component.name))
            component.name = fx_format(arena, "%s_", component.name);
        FX_PUSH(arena, made->components, component);
    }
    FX_PUSH(arena, made->fields, live);
    FX_PUSH(arena, made->fields, generation);
    const FxClass described = {fx_format(arena, "particles.%s", simulation->name),
                               made->components.items, made->components.count, 0};
    return fx_recorder_add_class(recorder, &described, &made->class_number, error);
}

static FxStatus take_numbers(FxParticleTrack *particle_track, uint32_t rows, uint32_t *next_object,
                             FxError *error) {
    *next_object += (NUMBER_STEP - *next_object % NUMBER_STEP) % NUMBER_STEP;
    if ((uint64_t)*next_object + rows > FX_MAX_OBJECTS + 1)
        return FX_FAIL(error, FX_BAD_INPUT,
                       "a recording holds %d objects, and `%s` takes it past that; choose "
                       "simulations with --record-only",
                       FX_MAX_OBJECTS, particle_track->simulation->name);
    particle_track->rows = rows;
    particle_track->first_object = *next_object;
    *next_object += rows;
    particle_track->words = FX_NEW(particle_track->session->arena, uint32_t,
                                   (size_t)rows * particle_track->fields.count);
    particle_track->lives = FX_NEW(particle_track->session->arena, uint32_t, rows);
    return FX_OK;
}

static FxStatus record_row(FxParticleTrack *particle_track, uint32_t row, uint32_t life,
                           FxError *error) {
    FxRecorder *recorder = particle_track->recorder;
    const uint32_t object = particle_track->first_object + row;
    if (particle_track->lives[row] && particle_track->lives[row] != life)
        FX_TRY(fx_recorder_destroy(recorder, object, error));
    if (life && particle_track->lives[row] != life) {
        FX_TRY(fx_recorder_create(recorder, object, particle_track->class_number, error));
        FX_TRY(fx_recorder_set(recorder, object, PARENT, &particle_track->parent, sizeof(uint32_t),
                               error));
    }
    particle_track->lives[row] = life;
    size_t at = row;
    for (uint32_t i = FIRST_COLUMN; life && i < particle_track->components.count; i++) {
        uint32_t parts[4];
        const uint32_t width = particle_track->components.items[i].width;
        for (uint32_t k = 0; k < width; k++, at += particle_track->rows)
            parts[k] = particle_track->words[at];
        FX_TRY(fx_recorder_set(recorder, object, i, parts, width * sizeof *parts, error));
    }
    return FX_OK;
}

static FxStatus read_rows(FxParticleTrack *particle_track, double time, uint32_t *next_object,
                          FxError *error) {
    FxPlayer *player = particle_track->session->player;
    uint32_t extent[3];
    FX_TRY(fx_player_run(player, particle_track->simulation->output, time, NULL, error));
    fx_player_extent(player, particle_track->simulation->output, extent);
    const uint32_t rows = extent[0] * extent[1] * extent[2];
    if (!particle_track->words)
        FX_TRY(take_numbers(particle_track, rows, next_object, error));
    if (rows != particle_track->rows)
        return FX_FAIL(error, FX_BAD_INPUT, "`%s` changes its size",
                       particle_track->simulation->name);
    for (size_t i = 0; i < particle_track->fields.count; i++)
        FX_TRY(fx_player_read(player, particle_track->fields.items[i],
                              particle_track->words + i * rows, error));
    return FX_OK;
}

FxStatus fx_particle_track_record(FxParticleTrack *particle_track, double time,
                                  uint32_t *next_object, FxError *error) {
    FxStatus status;
    do
        status = read_rows(particle_track, time, next_object, error);
    while (fx_session_retries(particle_track->session, &status, error));
    FX_TRY(status);
    const uint32_t rows = particle_track->rows;
    const uint32_t *live =
        particle_track->words + (size_t)(particle_track->fields.count - 2) * rows;
    const uint32_t *generations = live + rows;
    for (uint32_t row = 0; row < rows; row++)
        FX_TRY(record_row(particle_track, row, live[row] ? generations[row] + 1 : 0, error));
    return FX_OK;
}

FxStatus fx_particle_track_hide(FxParticleTrack *particle_track, FxError *error) {
    for (uint32_t row = 0; row < particle_track->rows; row++)
        FX_TRY(record_row(particle_track, row, 0, error));
    return FX_OK;
}
