/* How library code fails: it returns a status and leaves one sentence for the user. */
#ifndef FX_BASE_ERROR_H
#define FX_BASE_ERROR_H

/* The values are the tools' exit codes. */
typedef enum {
    FX_OK = 0,
    FX_BAD_INPUT = 1, /* the input is wrong, or a check found a difference */
    FX_BAD_USAGE = 2, /* the request is wrong */
    FX_MACHINE = 3,   /* a device, the disk, memory or the C compiler failed */
} FxStatus;

typedef struct {
    char message[2048];
} FxError;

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
