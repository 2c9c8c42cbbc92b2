/* A simulation's particles, in the caller's memory. */
#ifndef FX_API_PARTICLES_H
#define FX_API_PARTICLES_H

#include "api/player.h"

typedef struct {
    uint32_t id;
    int32_t group;
    float position[3], velocity[3];
    float age; /* seconds */
} FxParticle;

/* Reads the simulation that the scene calls `name`, at its own time `time`. `count` gets the number
 * of particles that are alive, and the first `room` of those, in order of id, go to `particles`.
 * Attributes that the scene adds are fields of the output "node.NAME", whose extent is the most
 * particles that there can be. */
FxStatus fx_player_particles(FxPlayer *player, const char *name, double time, FxParticle *particles,
                             uint32_t room, uint32_t *count, FxError *error);

#endif
