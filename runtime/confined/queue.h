/* The parent's side of the protocol. A round trip takes longer than a small pass, so requests are
 * queued, and the parent waits only for what it must know, or when it has run far enough ahead. */
#ifndef FX_RUNTIME_CONFINED_QUEUE_H
#define FX_RUNTIME_CONFINED_QUEUE_H

#include "runtime/confined/channel.h"
#include "runtime/confined/process.h"
#include "runtime/device.h"

/* A timed pass that the child has not yet reported on. */
typedef struct {
    FxTimeAccount account;
    double *rate; /* see fx_queue_pass */
    double size;
} FxTimedPass;

typedef struct {
    FxChild child;
    FxTimeAccount account; /* of the passes to come */
    uint32_t gates;        /* that have begun and not ended */
    bool is_shut;          /* one of them, as of the last answer */
    FxRequestKind last_kind;
    uint32_t untimed; /* passes since one was timed */

    /* Of what is queued. */
    uint32_t requests;
    double nanoseconds; /* a guess */
    bool has_accounts, has_started;
    uint32_t timed_count;
    FxTimedPass timed[FX_MAX_TIMED];

    FxChannel channel;
} FxChildQueue;

void fx_queue_put(FxChildQueue *queue, FxRequest request);
/* Likewise for a pass, but it first waits if enough is queued. `rate` is the nanoseconds that such
 * work takes an element, which the queue keeps up to date. It starts as 0. */
FxStatus fx_queue_pass(FxChildQueue *queue, FxRequest request, double *rate, uint32_t elements,
                       FxError *error);
/* For a rate that is about to be freed. */
void fx_queue_forget(FxChildQueue *queue, const double *rate);
/* Waits for the answer to the last request, and gets the `size` bytes that follow it. */
FxStatus fx_queue_answer(FxChildQueue *queue, void *result, size_t size, FxError *error);
/* Waits for all that is queued. */
FxStatus fx_queue_wait(FxChildQueue *queue, FxError *error);

#endif
