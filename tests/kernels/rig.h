/* Every device that this machine has: each CPU target built by each C compiler, and each Vulkan
 * driver. A failure in here fails the running cmocka test. */
#ifndef FX_TESTS_KERNELS_RIG_H
#define FX_TESTS_KERNELS_RIG_H

#include "tests/kernels/job.h"

/* A cmocka group's setup and teardown. The state is the rig. $FX_TEST_DEVICE keeps only the devices
 * whose label contains it. */
int rig_open(void **state);
/* With each Vulkan driver a second time, as if it had the lowest of caps. */
int rig_open_with_cramped(void **state);
int rig_close(void **state);

typedef struct Rig Rig;

typedef struct {
    const char *name;
    FxKernel kernel;
    FX_LIST(Job) jobs;
    FX_LIST(const char *) rows; /* optional: what each y of the grid tests */
} Trial;

/* Runs every job on every device, and demands the words and counts that the reference gives. Jobs
 * of which the reference is unsure are left out; it returns how many. */
uint32_t rig_check(Rig *rig, const Trial *trial);

/* The run of the self-test kernel, with its answers still to be filled in. */
Job self_test_job(FxArena *arena, const FxSelfTest *test);

/* The seeds to try: $FX_TEST_SEEDS as "FIRST-LAST", or else 1 to `usual`. */
void seed_range(uint32_t usual, uint32_t *first, uint32_t *last);

#endif
