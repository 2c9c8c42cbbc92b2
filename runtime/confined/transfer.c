#include "runtime/confined/transfer.h"

#include <stdatomic.h>
#include <sys/uio.h>

enum {
    MIN_PART = 1 << 17, /* of words: less is copied before a sleeping thread has woken */
    PARTS_A_THREAD = 4,
};

typedef struct {
    FxTransfer transfer;
    uint32_t parts;
    atomic_bool has_failed;
} Job;

static void copy_part(void *context, uint32_t part, uint32_t thread) {
    (void)thread;
    Job *job = context;
    const FxTransfer *transfer = &job->transfer;
    const uint32_t end = fx_part_start(transfer->count, job->parts, part + 1);
    for (uint32_t at = fx_part_start(transfer->count, job->parts, part); at < end;) {
        const size_t size = (end - at) * sizeof(uint32_t);
        const struct iovec ours = {transfer->ours + at, size};
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the child's address may be anything */
        const struct iovec theirs = {(void *)((uintptr_t)transfer->theirs + at * sizeof(uint32_t)),
                                     size};
        const ssize_t copied = (transfer->is_write ? process_vm_writev : process_vm_readv)(
            transfer->child, &ours, 1, &theirs, 1, 0);
        if (copied < (ssize_t)sizeof(uint32_t)) {
            job->has_failed = true;
            return;
        }
        at += (uint32_t)((size_t)copied / sizeof(uint32_t));
    }
}

bool fx_transfer_run(FxPool *pool, FxTransfer transfer) {
    Job job = {transfer, .parts = fx_pool_parts(pool, transfer.count, MIN_PART, PARTS_A_THREAD)};
    fx_pool_run(pool, copy_part, &job, job.parts);
    fx_pool_sleep(pool);
    return !job.has_failed;
}
