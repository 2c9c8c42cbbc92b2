/* The governor and the tiers, and the sampling of control groups from made-up files. */
#include "tools/fxplay/preview/governor.h"

#include "base/cores.h"
#include "tests/preview/folder.h"
#include "tools/common/load.h"

#include <math.h>

#define GIB ((uint64_t)1 << 30)

static const FxLoad calm = {0.74, 0.69, 0.5};

static FxGovernor after(FxGovernor governor, FxLoad load, uint32_t ticks) {
    for (uint32_t i = 0; i < ticks; i++)
        governor = fx_governor_next(governor, FX_TIER_BALANCED, load);
    return governor;
}

static void falls_at_each_limit(void **state) {
    (void)state;
    const FxGovernor start = {0};
    assert_int_equal(after(start, (FxLoad){0.849, 0.799, 1}, 100).level, 0);
    assert_int_equal(after(start, (FxLoad){0.85, 0.1, 0.5}, 1).level, 1);
    assert_int_equal(after(start, (FxLoad){0.1, 0.80, 0.5}, 1).level, 1);
    assert_int_equal(after(start, (FxLoad){0.1, 0.1, 1.01}, 1).level, 1);
    assert_int_equal(after(start, (FxLoad){0.1, 0.1, 2}, 1).level, 2);
    assert_int_equal(after(start, (FxLoad){1, 1, 50}, 100).level, 5);
    /* Catching up takes every core, and smaller pictures would not help it. */
    assert_int_equal(after(start, (FxLoad){1, 0.1, 0}, 100).level, 0);
}

static void rises_only_after_unbroken_calm(void **state) {
    (void)state;
    const FxGovernor low = {.level = 2};
    assert_int_equal(after(low, (FxLoad){0.75, 0.1, 0.5}, 100).level, 2);
    assert_int_equal(after(low, (FxLoad){0.1, 0.70, 0.5}, 100).level, 2);
    assert_int_equal(after(low, (FxLoad){0.1, 0.1, 0.9}, 100).level, 2);
    assert_int_equal(after(low, (FxLoad){0, 0.1, 0}, 100).level, 2);
    assert_int_equal(after(low, calm, 5).level, 2);
    assert_int_equal(after(low, calm, 6).level, 1);
    assert_int_equal(after(after(after(low, calm, 5), (FxLoad){0.8, 0.1, 0.5}, 1), calm, 5).level,
                     2);
    assert_int_equal(after(low, calm, 100).level, 0);
}

static void sheds_until_memory_is_calm(void **state) {
    (void)state;
    FxGovernor governor = after((FxGovernor){0}, (FxLoad){.memory = 0.8}, 1);
    assert_true(governor.must_shed && governor.is_frugal);
    governor = after(governor, (FxLoad){.memory = 0.75}, 50);
    assert_true(!governor.must_shed && governor.is_frugal);
    assert_false(after(governor, (FxLoad){.memory = 0.69}, 1).is_frugal);
    assert_false(after((FxGovernor){0}, (FxLoad){.memory = 0.75}, 1).is_frugal);
}

/* A machine whose cost is all in pixels. One level changes that by more than the gap between busy
 * and calm, so for some costs a rise is always a mistake. */
static void settles_on_a_steady_machine(void **state) {
    (void)state;
    for (int tenths = 2; tenths < 70; tenths++) {
        FxGovernor governor = {0};
        uint32_t overloads = 0;
        double load = 0;
        for (uint32_t tick = 0; tick < 1200; tick++) {
            const FxQuality quality =
                fx_governor_quality(governor, FX_TIER_BALANCED, (FxQuality){1000, 1000, 1});
            load = tenths / 10.0 * quality.width * quality.height / 1e6;
            overloads += tick >= 200 && load >= 0.85;
            governor = after(governor, (FxLoad){fmin(load, 1), 0.1, load}, 1);
        }
        assert_in_range(overloads, 0, 11);
        assert_true(governor.level == 0 || load > 0.45);
    }
}

static void tiers_bound_the_quality(void **state) {
    (void)state;
    const FxQuality full = {3840, 2160, 16};
    const FxQuality best[] = {{960, 540, 1}, {1920, 1080, 4}, {3840, 2160, 16}};
    for (FxTier tier = 0; tier < FX_TIER_COUNT; tier++) {
        const FxQuality quality = fx_governor_quality((FxGovernor){0}, tier, full);
        assert_memory_equal(&quality, &best[tier], sizeof quality);
        const FxQuality least =
            fx_governor_quality((FxGovernor){.level = 5}, tier, (FxQuality){1, 1, 9});
        assert_memory_equal(&least, (&(FxQuality){1, 1, 1}), sizeof least);
        assert_int_equal(fx_tier_checkpoint_bytes(tier, GIB / 2), GIB / 16);
    }
    assert_int_equal(fx_tier_for((FxHardware){2, 16 * GIB, false}), FX_TIER_POTATO);
    assert_int_equal(fx_tier_for((FxHardware){32, 2 * GIB, true}), FX_TIER_POTATO);
    assert_int_equal(fx_tier_for((FxHardware){8, 16 * GIB, false}), FX_TIER_BALANCED);
    assert_int_equal(fx_tier_for((FxHardware){2, 8 * GIB, true}), FX_TIER_BALANCED);
    assert_int_equal(fx_tier_for((FxHardware){8, 16 * GIB, true}), FX_TIER_WOW);
}

static void assert_memory(uint64_t bytes, double used) {
    assert_int_equal(fx_load_memory(".").bytes, bytes);
    assert_near(fx_load_memory(".").used, used, 1e-12);
}

static void reads_version_2_groups(void **state) {
    (void)state;
    assert_memory(UINT64_MAX, 0);
    put_file("proc/meminfo", "MemTotal: 1000 kB\nMemFree: 10 kB\nMemAvailable: 750 kB\n");
    put_file("proc/self/cgroup", "0::/job/step\n");
    put_file("sys/fs/cgroup/job/step/memory.max", "max\n");
    put_file("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
    assert_memory(1024000, 0.25);
    assert_near(fx_load_cores("."), fx_core_count(), 0);
    put_file("sys/fs/cgroup/job/memory.max", "2000\n");
    put_file("sys/fs/cgroup/job/memory.current", "1900\n");
    put_file("sys/fs/cgroup/job/memory.stat", "active_file 7\ninactive_file 300\n");
    put_file("sys/fs/cgroup/cpu.max", "50000 100000\n");
    assert_memory(2000, 0.8);
    assert_near(fx_load_cores("."), 0.5, 0);
}

/* As in a container, which names the host's group but sees only the top one. */
static void reads_version_1_groups(void **state) {
    (void)state;
    put_file("proc/meminfo", "MemTotal: 1000 kB\nMemAvailable: 900 kB\n");
    put_file("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/box/a\n3:memory:/box/a\n");
    put_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
    put_file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    put_file("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    assert_memory(1024000, 0.1);
    assert_near(fx_load_cores("."), fx_core_count(), 0);
    put_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "4000\n");
    put_file("sys/fs/cgroup/memory/memory.usage_in_bytes", "3000\n");
    put_file("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 1000\n");
    put_file("sys/fs/cgroup/cpu/box/cpu.cfs_quota_us", "25000\n");
    put_file("sys/fs/cgroup/cpu/box/cpu.cfs_period_us", "100000\n");
    assert_memory(4000, 0.5);
    assert_near(fx_load_cores("."), 0.25, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(falls_at_each_limit),
        cmocka_unit_test(rises_only_after_unbroken_calm),
        cmocka_unit_test(sheds_until_memory_is_calm),
        cmocka_unit_test(settles_on_a_steady_machine),
        cmocka_unit_test(tiers_bound_the_quality),
        TEST_IN_FOLDER(reads_version_2_groups),
        TEST_IN_FOLDER(reads_version_1_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
