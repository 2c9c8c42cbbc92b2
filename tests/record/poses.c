/* A pose gives back the axes that it was made from, however flat or mirrored they are. */
#include "tests/common/random.h"
#include "tests/runtime/sample.h"
#include "tools/common/pose.h"

#include <math.h>

static void keeps_any_axes(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        /* Few choices make axes that are zero, parallel or half a turn round. */
        const uint32_t choices = round % 2 ? 3 : 2001;
        FxSpace space = {.origin = {1, 2, 3}};
        for (int i = 0; i < 9; i++)
            space.axes[i / 3][i % 3] = 2.0 * random_below(&seed, choices) / (choices - 1) - 1;
        const FxPose pose = fx_pose_of(&space);
        const FxSpace again = fx_space_of(&pose);
        for (int i = 0; i < 9; i++)
            assert_true(fabs(again.axes[i / 3][i % 3] - space.axes[i / 3][i % 3]) < 1e-9);
        assert_memory_equal(again.origin, space.origin, sizeof space.origin);
    }
}

static void gives_the_usual_quaternion(void **state) {
    (void)state;
    const FxPose pose = fx_pose_of(&(FxSpace){.axes = {{0, 2, 0}, {-3, 0, 0}, {0, 0, 4}}});
    const double expected[] = {0, 0, M_SQRT1_2, M_SQRT1_2};
    for (int i = 0; i < 4; i++)
        assert_true(fabs(pose.rotation[i] - expected[i]) < 1e-15);
    assert_memory_equal(pose.scale, ((double[]){2, 3, 4}), sizeof pose.scale);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(keeps_any_axes),
                                       cmocka_unit_test(gives_the_usual_quaternion)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
