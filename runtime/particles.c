/* The columns that stdlib/film/export.fx makes of a simulation, as rows. */
#include "api/particles.h"

#include "runtime/player_parts.h"

#include <string.h>

/* A particle's id is its row. */
static const struct {
    const char *name;
    size_t offset;
} columns[] = {
    {"x", offsetof(FxParticle, position[0])},  {"y", offsetof(FxParticle, position[1])},
    {"z", offsetof(FxParticle, position[2])},  {"vx", offsetof(FxParticle, velocity[0])},
    {"vy", offsetof(FxParticle, velocity[1])}, {"vz", offsetof(FxParticle, velocity[2])},
    {"age", offsetof(FxParticle, age)},        {"group", offsetof(FxParticle, group)},
};

/* The simulation's name, or null if the output is anything else. */
static const char *simulation_of(const FxOutput *output) {
    static const char prefix[] = "node.";
    bool has_rows = output->is_array && strncmp(output->name, prefix, sizeof prefix - 1) == 0 &&
                    fx_output_find_field(output, "live");
    for (size_t i = 0; i < FX_COUNT_OF(columns); i++)
        has_rows = has_rows && fx_output_find_field(output, columns[i].name);
    return has_rows ? output->name + sizeof prefix - 1 : NULL;
}

static FxStatus find_simulation(const FxPlan *plan, const char *name, const FxOutput **output,
                                FxError *error) {
    const char *joint = "; it has ";
    for (uint32_t i = 0; i < plan->outputs.count; i++) {
        *output = &plan->outputs.items[i];
        const char *own = simulation_of(*output);
        if (own && strcmp(own, name) == 0)
            return FX_OK;
    }
    fx_error_set(error, "the scene has no simulation '%s'", name);
    for (uint32_t i = 0; i < plan->outputs.count; i++) {
        const char *own = simulation_of(&plan->outputs.items[i]);
        if (!own)
            continue;
        fx_error_set(error, "%s%s%s", error->message, joint, own);
        joint = ", ";
    }
    return FX_BAD_USAGE;
}

FxStatus fx_player_particles(FxPlayer *player, const char *name, double time, FxParticle *particles,
                             uint32_t room, uint32_t *count, FxError *error) {
    const FxOutput *output;
    uint32_t extent[3];
    *count = 0;
    FX_TRY(find_simulation(player->plan, name, &output, error));
    FX_TRY(fx_player_run(player, output, time, NULL, error));
    fx_player_extent(player, output, extent);
    const uint32_t rows = extent[0] * extent[1] * extent[2];
    FX_TRY(fx_resources_stage(player, rows, error));
    uint32_t *words = player->staging;
    FX_TRY(fx_player_read(player, fx_output_find_field(output, "live"), words, error));
    for (uint32_t row = 0; row < rows; row++) {
        if (words[row] && *count < room)
            particles[*count].id = row;
        *count += words[row] != 0;
    }
    const uint32_t filled = *count < room ? *count : room;
    for (size_t i = 0; filled && i < FX_COUNT_OF(columns); i++) {
        FX_TRY(fx_player_read(player, fx_output_find_field(output, columns[i].name), words, error));
        for (uint32_t k = 0; k < filled; k++)
            memcpy((char *)&particles[k] + columns[i].offset, &words[particles[k].id],
                   sizeof *words);
    }
    return FX_OK;
}
