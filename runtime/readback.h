/* Columns on their way to the host. A GPU sends many for one wait, and can send a frame's while it
 * makes the next. Any other device hands each over at once. */
#ifndef FX_RUNTIME_READBACK_H
#define FX_RUNTIME_READBACK_H

#include "api/picture.h"
#include "runtime/device.h"

typedef struct FxLanding FxLanding;

/* What becomes of a column. */
struct FxLanding {
    /* Null: its words are copied to `to`. */
    void (*take)(const FxLanding *landing, const uint32_t *words);
    void *to;
    uint32_t length;
    /* For pixels: `area` of the frame goes to `to`, out of the `region` that the column holds. */
    size_t pixel_size, stride;
    FxRectangle area, region;
};

typedef struct {
    FxLanding landings[FX_MAX_READS];
    uint32_t count;
    uint64_t words;
    bool has_dropped; /* some never landed, since a draw was last started */
} FxReadback;

/* The column is read as it is now, and lands by the time that fx_readback_land returns. One that
 * has no elements stands for zeros. */
FxStatus fx_readback_start(FxPlayer *player, FxDeviceColumn column, FxLanding landing,
                           FxError *error);
/* After a failure too, none is under way. */
FxStatus fx_readback_land(FxPlayer *player, FxError *error);

#endif
