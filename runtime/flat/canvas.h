/* A canvas on a device that something else owns, for drawing over a picture that stays there. */
#ifndef FX_RUNTIME_FLAT_CANVAS_H
#define FX_RUNTIME_FLAT_CANVAS_H

#include "api/flat.h"
#include "runtime/device.h"

/* Free it before the device is closed. */
FxStatus fx_canvas_on(FxDevice *device, FxCanvas **canvas, FxError *error);

/* Like fx_canvas_draw, but `under` holds the view's pixels, and is left as it is. `result` may be
 * that same column, or a longer one of the canvas's, which lasts until it next draws. */
FxStatus fx_canvas_paint(FxCanvas *canvas, const FxFlatList *list, const FxFlatView *view,
                         FxDeviceColumn under, FxDeviceColumn *result, FxError *error);

#endif
