/* Records a simulation's particles as objects of a class of their own: one object from each birth
 * to its death. */
#ifndef FX_TOOLS_FXPLAY_RECORD_PARTICLE_TRACK_H
#define FX_TOOLS_FXPLAY_RECORD_PARTICLE_TRACK_H

#include "api/record.h"
#include "tools/fxplay/record/entities.h"

typedef struct FxParticleTrack FxParticleTrack;

/* Adds the class. `parent` is the simulation's own object. */
FxStatus fx_particle_track_open(FxSession *session, FxRecorder *recorder,
                                const FxEntity *simulation, uint32_t parent,
                                FxParticleTrack **particle_track, FxError *error);
/* Records the particles at a source time. At first they take numbers from `*next_object` on. */
FxStatus fx_particle_track_record(FxParticleTrack *particle_track, double time,
                                  uint32_t *next_object, FxError *error);
/* Destroys them all. */
FxStatus fx_particle_track_hide(FxParticleTrack *particle_track, FxError *error);

#endif
