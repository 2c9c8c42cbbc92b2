#include "runtime/cpu/pool.h"

#include "base/cores.h"
#include "runtime/cpu/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    /* Longer than the gap between two passes, and about what a sleep and a wake cost. */
    SPIN_NANOSECONDS = 100 * 1000,
    SPINS_A_LOOK = 64,
};

/* Each thread has the same share of every job, so it mostly finds in its own cache what it wrote
 * in the last. It starts at the front of that share, and any other that runs out takes the back. */
typedef struct {
    _Alignas(FX_CACHE_LINE) _Atomic uint64_t share; /* its end, above its first part */
    FxPool *pool;
    pthread_t id;
    uint32_t number;
} Worker;

typedef struct {
    pthread_cond_t condition;
    atomic_uint sleepers;
} Wakeup;

/* A job is over when its parts are, not when every worker has looked in, so a worker that is off
 * its core delays nobody. A thread reads the job only while it holds a part, which keeps it alive.
 */
struct FxPool {
    FxTask *task;
    void *context;
    atomic_uint unclaimed, unfinished;
    atomic_bool is_closing, is_resting;

    pthread_mutex_t lock;
    Wakeup work, done;
    bool is_crowded; /* there are more threads than cores */
    uint32_t size;
    Worker workers[]; /* the first stands for the caller */
};

uint64_t fx_pool_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static void relax(void) {
#if defined __x86_64__
    __builtin_ia32_pause();
#elif defined __aarch64__
    __asm__ volatile("yield");
#endif
}

static bool has_work(FxPool *pool) {
    return pool->unclaimed > 0 || pool->is_closing;
}

static bool is_done(FxPool *pool) {
    return pool->unfinished == 0;
}

static bool spin_until(FxPool *pool, bool (*holds)(FxPool *)) {
    const uint64_t deadline = fx_pool_nanoseconds() + SPIN_NANOSECONDS;
    do {
        for (uint32_t spin = 0; spin < SPINS_A_LOOK; spin++) {
            if (holds(pool))
                return true;
            relax();
        }
    } while (!pool->is_crowded && !pool->is_resting && fx_pool_nanoseconds() < deadline);
    return false;
}

/* A sleeper signs in before its last look, and a ringer looks for sleepers after its change. All
 * atomics are sequentially consistent, so one of them sees the other. */
static void wait_until(FxPool *pool, Wakeup *wakeup, bool (*holds)(FxPool *)) {
    if (spin_until(pool, holds))
        return;
    pthread_mutex_lock(&pool->lock);
    wakeup->sleepers++;
    if (!holds(pool))
        pthread_cond_wait(&wakeup->condition, &pool->lock);
    wakeup->sleepers--;
    pthread_mutex_unlock(&pool->lock);
}

static void wake(FxPool *pool, Wakeup *wakeup) {
    if (wakeup->sleepers == 0)
        return;
    pthread_mutex_lock(&pool->lock);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&wakeup->condition);
}

/* For a thread that has claimed a part, so there is one in some share. */
static uint32_t choose_part(FxPool *pool, uint32_t thread) {
    for (uint32_t owner = thread;; owner = (owner + 1) % pool->size) {
        _Atomic uint64_t *share = &pool->workers[owner].share;
        const uint64_t change = owner == thread ? 1 : -((uint64_t)1 << 32);
        for (uint64_t was = *share; (uint32_t)was < was >> 32;)
            if (atomic_compare_exchange_weak(share, &was, was + change))
                return owner == thread ? (uint32_t)was : (uint32_t)(was >> 32) - 1;
    }
}

static void take_parts(FxPool *pool, uint32_t thread) {
    for (unsigned left = pool->unclaimed; left > 0;) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1))
            continue;
        pool->task(pool->context, choose_part(pool, thread), thread);
        if (--pool->unfinished == 0)
            wake(pool, &pool->done);
        left = pool->unclaimed;
    }
}

static void *serve(void *argument) {
    const Worker *worker = argument;
    FxPool *pool = worker->pool;
    while (!pool->is_closing) {
        take_parts(pool, worker->number);
        wait_until(pool, &pool->work, has_work);
    }
    return NULL;
}

void fx_pool_run(FxPool *pool, FxTask *task, void *context, uint32_t parts) {
    if (parts <= 1 || pool->size == 1) {
        for (uint32_t part = 0; part < parts; part++)
            task(context, part, 0);
        return;
    }
    pool->task = task;
    pool->context = context;
    atomic_store_explicit(&pool->is_resting, false, memory_order_relaxed);
    for (uint32_t i = 0; i < pool->size; i++) {
        const uint64_t end = fx_part_start(parts, pool->size, i + 1);
        atomic_store_explicit(&pool->workers[i].share,
                              end << 32 | fx_part_start(parts, pool->size, i),
                              memory_order_relaxed);
    }
    pool->unfinished = parts;
    pool->unclaimed = parts;
    wake(pool, &pool->work);
    take_parts(pool, 0);
    while (!is_done(pool))
        wait_until(pool, &pool->done, is_done);
}

void fx_pool_sleep(FxPool *pool) {
    pool->is_resting = true;
}

/* Gives an errno value. Workers block signals, which are the host program's to handle. */
static int start_workers(FxPool *pool, uint32_t threads) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int cause = 0;
    while (pool->size < threads && !cause) {
        Worker *worker = &pool->workers[pool->size];
        *worker = (Worker){.pool = pool, .number = pool->size};
        cause = pthread_create(&worker->id, NULL, serve, worker);
        pool->size += !cause;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return cause;
}

FxStatus fx_pool_open(uint32_t threads, FxPool **pool, FxError *error) {
    const size_t size = sizeof(FxPool) + threads * sizeof(Worker);
    FxPool *made = aligned_alloc(FX_CACHE_LINE, size);
    if (!made)
        return FX_FAIL(error, FX_MACHINE, "out of memory for %u threads", threads);
    memset(made, 0, size);
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->work.condition, NULL);
    pthread_cond_init(&made->done.condition, NULL);
    made->is_crowded = threads > fx_core_count();
    made->size = 1;
    const int cause = start_workers(made, threads);
    if (cause) {
        fx_pool_close(made);
        return FX_FAIL(error, FX_MACHINE, "cannot start %u threads: %s", threads, strerror(cause));
    }
    *pool = made;
    return FX_OK;
}

void fx_pool_close(FxPool *pool) {
    pool->is_closing = true;
    wake(pool, &pool->work);
    for (uint32_t i = 1; i < pool->size; i++)
        pthread_join(pool->workers[i].id, NULL);
    pthread_cond_destroy(&pool->work.condition);
    pthread_cond_destroy(&pool->done.condition);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

uint32_t fx_pool_size(const FxPool *pool) {
    return pool->size;
}

uint32_t fx_pool_parts(const FxPool *pool, uint64_t count, uint32_t least, uint32_t each) {
    if (!pool || pool->size == 1 || count / least < 2)
        return 1;
    const uint32_t most = pool->size * each;
    return count / least < most ? (uint32_t)(count / least) : most;
}
