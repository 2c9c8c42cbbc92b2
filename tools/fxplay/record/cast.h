/* What a scene has for --record to follow: its things, each of which is one object of the
 * recording, and the places that its shots give them. */
#ifndef FX_TOOLS_FXPLAY_RECORD_CAST_H
#define FX_TOOLS_FXPLAY_RECORD_CAST_H

#include "tools/fxplay/session.h"

/* Each is a class of the recording, in this order. */
typedef enum {
    FX_THING_FILM,
    FX_THING_CAMERA,
    FX_THING_GROUP,
    FX_THING_SIMULATION,
    FX_THING_PARAM,
    FX_THING_SIGNAL,
    FX_THING_KIND_COUNT,
} FxThingKind;

/* The fields of a `Placing` in stdlib/places.fx. */
enum {
    FX_PLACE_IS_SHOWN,
    FX_PLACE_AXES, /* and then the origin */
    FX_PLACE_TIME = FX_PLACE_AXES + 12,
    FX_PLACE_RESIDUE,
    FX_PLACE_LENS = FX_PLACE_RESIDUE + 3,
    FX_PLACE_SIZE = FX_PLACE_LENS + 3,
};

typedef struct {
    FxThingKind kind;
    const char *name;
    const FxOutput *output; /* of a signal or simulation */
    bool is_copy;           /* a simulation as a later layer of a shot shows it */
    /* The first field of each of its places in the output "places". With any, it is there only
     * while one of them is shown. */
    FxWords places;
} FxThing;

typedef FX_LIST(FxThing) FxCast;

/* Those that --record-only chooses, or all. The film comes first. */
FxStatus fx_cast_find(const FxSession *session, FxCast *cast, FxError *error);

#endif
