/* The parent's side of the protocol. A round trip takes longer than a small pass, so requests are
 * queued, and the parent waits only for what it must know, or when it has run far enough ahead. */
#ifndef FX_RUNTIME_CONFINED_QUEUE_H
#define FX_RUNTIME_CONFINED_QUEUE_H

#include "runtime/confined/channel.h"
#include "runtime/confined/process.h"
#include "runtime/device.h"

/* A timed request that the child has not yet reported on. */
typedef struct {
    FxTimeAccount account;
    double *element_nanoseconds; /* what such work took last, to be brought up to date */
    uint32_t elements;
} FxQueued;

typedef struct {
    FxChild child;
    FxTimeAccount account; /* of the requests to come */
    bool has_accounts;     /* some queued request has one */
    bool is_shut;          /* as of the last answer */
    double nanoseconds;    /* that the queued requests are expected to take */
    uint32_t count;
    FxQueued queued[FX_MAX_TIMED];
    FxChannel channel;
} FxChildQueue;

void fx_queue_put(FxChildQueue *queue, FxRequest request);
/* Ends a timed request, once all that follows it has been put. It may wait. */
FxStatus fx_queue_expect(FxChildQueue *queue, double *element_nanoseconds, uint32_t elements,
                         FxError *error);
/* Waits for the answer to the last request, and gets the `size` bytes that follow it. */
FxStatus fx_queue_answer(FxChildQueue *queue, void *result, size_t size, FxError *error);
/* Waits for all that is queued. */
FxStatus fx_queue_wait(FxChildQueue *queue, FxError *error);

#endif
