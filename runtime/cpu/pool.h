/* A persistent pool of threads that share out the parts of one job at a time. */
#ifndef FX_RUNTIME_CPU_POOL_H
#define FX_RUNTIME_CPU_POOL_H

#include "base/error.h"

#include <stdint.h>

typedef struct FxPool FxPool;

/* Parts that run at once have different thread numbers, which are under the pool's size. */
typedef void FxTask(void *context, uint32_t part, uint32_t thread);

/* The thread that calls fx_pool_run counts as one of `threads`. */
FxStatus fx_pool_open(uint32_t threads, FxPool **pool, FxError *error);
void fx_pool_close(FxPool *pool);
uint32_t fx_pool_size(const FxPool *pool);

/* Returns when every part is done. A lone part runs on the caller and disturbs no other thread, so
 * `pool` may then be null. */
void fx_pool_run(FxPool *pool, FxTask *task, void *context, uint32_t parts);

/* Sends idle threads to sleep now. They would otherwise spin for a while, in case a job follows. */
void fx_pool_sleep(FxPool *pool);

/* How many parts to make of `count` items: none under `least` items, and `each` a thread at most.
 */
uint32_t fx_pool_parts(const FxPool *pool, uint64_t count, uint32_t least, uint32_t each);

/* Where a part starts among `count` items. Part number `parts` starts at `count`. */
static inline uint32_t fx_part_start(uint32_t count, uint32_t parts, uint32_t part) {
    return (uint32_t)((uint64_t)count * part / parts);
}

/* A steady clock. */
uint64_t fx_pool_nanoseconds(void);

#endif
