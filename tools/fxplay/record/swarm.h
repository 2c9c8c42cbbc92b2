/* A simulation's particles, as objects of a class of their own. Each life is one object. */
#ifndef FX_TOOLS_FXPLAY_RECORD_SWARM_H
#define FX_TOOLS_FXPLAY_RECORD_SWARM_H

#include "api/record.h"
#include "tools/fxplay/record/cast.h"

typedef struct FxSwarm FxSwarm;

/* Adds the class. `parent` is the simulation's own object. */
FxStatus fx_swarm_open(FxSession *session, FxRecorder *recorder, const FxThing *simulation,
                       uint32_t parent, FxSwarm **swarm, FxError *error);
/* Records the particles at a source time. At first they take numbers from `*next_object` on. */
FxStatus fx_swarm_record(FxSwarm *swarm, double time, uint32_t *next_object, FxError *error);
/* Destroys them all. */
FxStatus fx_swarm_hide(FxSwarm *swarm, FxError *error);

#endif
