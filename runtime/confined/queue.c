#include "runtime/confined/queue.h"

enum {
    /* A host that shows progress, or cancels a seek, is no further than this ahead of the work. */
    MAX_QUEUED_NANOSECONDS = 20 * 1000 * 1000,
    /* The child is set going on this much, and the rest is queued while it wakes and works. */
    HEAD_START_NANOSECONDS = 100 * 1000,
    UNTIMED_ELEMENT_NANOSECONDS = 1000,
    OVERHEAD_ELEMENTS = 256, /* what a pass costs beside its elements */
    /* Reading the clock would slow a pass shorter than this, so only a sample of those are timed.
     */
    MIN_TIMED_NANOSECONDS = 20 * 1000,
    MAX_UNTIMED = 16,
    USUAL_ITERATIONS = 8, /* of a repeat */
};

void fx_queue_put(FxChildQueue *queue, FxRequest request) {
    queue->requests++;
    queue->last_kind = request.kind;
    fx_channel_put(&queue->channel, &request, sizeof request);
}

FxStatus fx_queue_pass(FxChildQueue *queue, FxRequest request, double *rate, uint32_t elements,
                       FxError *error) {
    if (queue->timed_count == FX_MAX_TIMED || queue->nanoseconds >= MAX_QUEUED_NANOSECONDS)
        FX_TRY(fx_queue_wait(queue, error));
    if (queue->nanoseconds >= HEAD_START_NANOSECONDS && !queue->has_started) {
        fx_channel_flush(&queue->channel);
        queue->has_started = true;
    }
    const double size = (double)elements + OVERHEAD_ELEMENTS;
    const double nanoseconds = size * (*rate > 0 ? *rate : UNTIMED_ELEMENT_NANOSECONDS);
    queue->nanoseconds += queue->gates ? nanoseconds * USUAL_ITERATIONS : nanoseconds;
    queue->has_accounts |= queue->account.pass != NULL;
    request.is_timed = queue->account.pass || nanoseconds >= MIN_TIMED_NANOSECONDS ||
                       queue->untimed == MAX_UNTIMED;
    queue->untimed = request.is_timed ? 0 : queue->untimed + 1;
    if (request.is_timed)
        queue->timed[queue->timed_count++] = (FxTimedPass){queue->account, rate, size};
    fx_queue_put(queue, request);
    return FX_OK;
}

void fx_queue_forget(FxChildQueue *queue, const double *rate) {
    for (uint32_t i = 0; i < queue->timed_count; i++)
        if (queue->timed[i].rate == rate)
            queue->timed[i].rate = NULL;
}

static void take_times(FxChildQueue *queue) {
    for (const FxTimedPass *pass = queue->timed; pass < queue->timed + queue->timed_count; pass++) {
        uint64_t nanoseconds;
        if (!fx_channel_get(&queue->channel, &nanoseconds, sizeof nanoseconds))
            break;
        fx_time_account_add(pass->account, (double)nanoseconds * 1e-9);
        if (nanoseconds && pass->rate)
            *pass->rate = (double)nanoseconds / pass->size;
    }
    queue->requests = queue->timed_count = 0;
    queue->nanoseconds = 0;
    queue->has_accounts = queue->has_started = false;
}

/* The pack's code may have written it, and it goes to a terminal. */
static void take_message(FxChildQueue *queue, FxError *error) {
    if (!fx_channel_get(&queue->channel, error, sizeof *error))
        return;
    error->message[sizeof error->message - 1] = '\0';
    for (char *letter = error->message; *letter; letter++)
        if (*letter < ' ' || *letter > '~')
            *letter = '?';
}

FxStatus fx_queue_answer(FxChildQueue *queue, void *result, size_t size, FxError *error) {
    FxAnswer answer = {0};
    fx_channel_get(&queue->channel, &answer, sizeof answer);
    take_times(queue);
    queue->is_shut = answer.is_shut;
    if (answer.status == FX_OK)
        fx_channel_get(&queue->channel, result, size);
    else
        take_message(queue, error);
    if (!queue->channel.is_broken)
        return answer.status < FX_MACHINE ? (FxStatus)answer.status : FX_MACHINE;
    fx_child_stop(&queue->child);
    return fx_child_explain(&queue->child, error);
}

FxStatus fx_queue_wait(FxChildQueue *queue, FxError *error) {
    fx_queue_put(queue, (FxRequest){.kind = FX_REQUEST_WAIT});
    return fx_queue_answer(queue, NULL, 0, error);
}
