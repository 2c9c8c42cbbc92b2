/* The entities of a scene that --record follows, each of which is one object of the recording, and
 * where its shots place them. */
#ifndef FX_TOOLS_FXPLAY_RECORD_ENTITIES_H
#define FX_TOOLS_FXPLAY_RECORD_ENTITIES_H

#include "tools/fxplay/session.h"

/* Each is a class of the recording, in this order. */
typedef enum {
    FX_ENTITY_FILM,
    FX_ENTITY_CAMERA,
    FX_ENTITY_GROUP,
    FX_ENTITY_SIMULATION,
    FX_ENTITY_PARAM,
    FX_ENTITY_SIGNAL,
    FX_ENTITY_KIND_COUNT,
} FxEntityKind;

/* The fields of a `Placing` in stdlib/layers/placing.fx. */
enum {
    FX_PLACE_IS_SHOWN,
    FX_PLACE_AXES, /* and then the origin */
    FX_PLACE_TIME = FX_PLACE_AXES + 12,
    FX_PLACE_RESIDUE,
    FX_PLACE_LENS = FX_PLACE_RESIDUE + 3,
    FX_PLACE_SIZE = FX_PLACE_LENS + 3,
};

typedef struct {
    FxEntityKind kind;
    const char *name;
    const FxOutput *output; /* of a signal or simulation */
    bool is_copy;           /* a simulation as a later layer of a shot shows it */
    /* The first field of each of its places in the output "places". With any, it is there only
     * while one of them is shown. */
    FxWords places;
} FxEntity;

typedef FX_LIST(FxEntity) FxEntities;

/* Those that --record-only chooses, or all. The film comes first. */
FxStatus fx_entities_find(const FxSession *session, FxEntities *entities, FxError *error);

#endif
