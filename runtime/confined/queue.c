#include "runtime/confined/queue.h"

enum {
    /* A host that shows progress, or cancels a seek, is no further than this ahead of the work. */
    MOST_QUEUED_NANOSECONDS = 20 * 1000 * 1000
};

void fx_queue_put(FxChildQueue *queue, FxRequest request) {
    fx_channel_put(&queue->channel, &request, sizeof request);
}

FxStatus fx_queue_expect(FxChildQueue *queue, double *element_nanoseconds, uint32_t elements,
                         FxError *error) {
    queue->queued[queue->count++] = (FxQueued){queue->account, element_nanoseconds, elements};
    queue->has_accounts |= queue->account.pass != NULL;
    queue->nanoseconds += *element_nanoseconds * elements;
    const bool has_room =
        queue->count < FX_MAX_TIMED && queue->nanoseconds < MOST_QUEUED_NANOSECONDS;
    return has_room ? FX_OK : fx_queue_wait(queue, error);
}

static void take_times(FxChildQueue *queue) {
    for (const FxQueued *one = queue->queued; one < queue->queued + queue->count; one++) {
        uint64_t nanoseconds;
        if (!fx_channel_get(&queue->channel, &nanoseconds, sizeof nanoseconds))
            break;
        fx_time_account_add(one->account, (double)nanoseconds * 1e-9);
        if (nanoseconds && one->elements)
            *one->element_nanoseconds = (double)nanoseconds / one->elements;
    }
    queue->count = 0;
    queue->nanoseconds = 0;
    queue->has_accounts = false;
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
