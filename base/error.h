/* How library code fails: it returns a status and leaves one sentence for the user. */
#ifndef FX_BASE_ERROR_H
#define FX_BASE_ERROR_H

#include "api/basics.h"

#define FX_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

void fx_error_set(FxError *error, const char *format, ...) FX_PRINTF(2);

/* Sets the message and gives `status`. */
#define FX_FAIL(error, status, ...) (fx_error_set(error, __VA_ARGS__), (FxStatus)(status))

/* Returns from the calling function unless `call` gives FX_OK. */
#define FX_TRY(call)                      \
    do {                                  \
        const FxStatus fx_tried = (call); \
        if (fx_tried != FX_OK)            \
            return fx_tried;              \
    } while (0)

#endif
