/* The keys of steps, by comparing two scenes: what must leave them alone, and what must not. */
#include "format/compare.h"
#include "tests/seeking/desk.h"

#include <math.h>

static FxArena arena;
static FxError error;

/* What a scene is made of. A null part is the usual one. */
typedef struct {
    const char *emitter, *forces, *settings, *layers, *shots;
} Parts;

static const char *either(const char *part, const char *usual) {
    return part ? part : usual;
}

static FxPlan *compile(Parts parts) {
    const char *source = fx_format(
        &arena,
        "road = path(shape: .spline, points: [(0, 0, 0), (30, 0, 0), (30, 40, 0), (0, 40, 9)])\n"
        "swarm = simulate(from: emitter(count: 500%s), forces: [%s]%s)\n"
        "layers = [%s]\n"
        "main = scene(fps: 30, shots: [%s])\n",
        either(parts.emitter, ""), either(parts.forces, "turbulence()"), either(parts.settings, ""),
        either(parts.layers, "points(swarm)"),
        either(parts.shots, "shot(duration: 10s, layers: layers)"));
    FxPlan *plan = compile_text(&arena, source, FX_STAGE_KERNELS);
    assert_int_equal(plan->systems.count, 1);
    return plan;
}

static FxSystemChange compare(const FxPlan *before, Parts after) {
    FxSystemChange change;
    assert_ok(fx_plans_compare(before, compile(after), &change, &error));
    return change;
}

static void assert_change(FxSystemChange change, FxHashClass kind, uint32_t step) {
    assert_string_equal(fx_hash_class_name(change.kind), fx_hash_class_name(kind));
    assert_int_equal(change.step, step);
}

static void nothing_in_the_picture_changes_a_key(void **state) {
    (void)state;
    static const char *const forces[] = {
        "flock(), follow_path(road), drag(keys(0s: 1, 2s: 3, at: particle.age))",
        "liquid(size: 90, cell: 10), obstacle(sphere(radius: 9))",
    };
    static const char *const layers[] = {
        "points(swarm, size: keys(0s: 4, 9s: 2, at: particle.age), color: #ff8800)",
        "surface(mandelbulb()), links(swarm), instances(swarm)",
        "curves(trails(swarm)), points(swarm)",
    };
    for (size_t i = 0; i < FX_COUNT_OF(forces); i++) {
        const FxPlan *plain = compile((Parts){.forces = forces[i]});
        for (size_t k = 0; k < FX_COUNT_OF(layers); k++) {
            const FxSystemChange change =
                compare(plain, (Parts){.forces = forces[i], .layers = layers[k]});
            if (strstr(layers[k], "trails"))
                assert_change(change, FX_DERIVED, 0);
            else
                assert_change(change, FX_APPEARANCE, FX_NONE);
        }
    }
}

static void whatever_reaches_the_state_does(void **state) {
    (void)state;
    static const struct {
        Parts before, after;
        FxHashClass kind;
        uint32_t step;
    } cases[] = {
        {{0}, {.emitter = ", speed: 2"}, FX_BEHAVIOUR, 0},
        {{0}, {.settings = ", pace: 2"}, FX_BEHAVIOUR, 1},
        {{0}, {.forces = "turbulence(), drag()"}, FX_TOPOLOGY, 0},
        /* A table, which a kernel may read anywhere. */
        {{.forces = "drag(keys(0s: 1, 8s: 3, at: particle.age))"},
         {.forces = "drag(keys(0s: 1, 8s: 4, at: particle.age))"},
         FX_BEHAVIOUR,
         1},
        /* A key that is added, and a number that becomes keyed. */
        {{.forces = "drag(keys(0s: 1, 2s: 3))"},
         {.forces = "drag(keys(0s: 1, 2s: 3, 5s: 3, 6s: 0))"},
         FX_BEHAVIOUR,
         5 * 60 + 2},
        {{.forces = "drag(2)"}, {.forces = "drag(keys(4s: 2, 5s: 1))"}, FX_BEHAVIOUR, 4 * 60 + 2},
        /* Too small to outlast rounding to a kernel's float. */
        {{.forces = "turbulence(strength: 2)"},
         {.forces = "turbulence(strength: 2.0000000001)"},
         FX_APPEARANCE,
         FX_NONE},
    };
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++)
        assert_change(compare(compile(cases[i].before), cases[i].after), cases[i].kind,
                      cases[i].step);
}

static void so_does_one_word_of_an_asset(void **state) {
    (void)state;
    const Parts parts = {.emitter = ", mask: image(\"assets/logo.png\")"};
    FxPlan *before = compile(parts);
    assert_change(compare(before, parts), FX_APPEARANCE, FX_NONE);
    FxBytes *asset = before->assets.items;
    uint32_t *words = fx_arena_copy(&arena, asset->data, asset->size, 1);
    words[asset->size / 8] ^= 1;
    asset->data = words;
    assert_change(compare(before, parts), FX_BEHAVIOUR, 0);
}

static void times_allow_for_warm_up_and_shots(void **state) {
    (void)state;
    Parts parts = {.forces = "drag(keys(3s: 1, 4s: 2))",
                   .settings = ", rate: 30, warmup: 2s",
                   .shots = "shot(duration: 5s), shot(duration: 4s, layers: layers)"};
    const FxPlan *before = compile(parts);
    parts.forces = "drag(keys(3s: 1, 4s: 5))";
    const FxSystemChange change = compare(before, parts);
    assert_change(change, FX_BEHAVIOUR, 5 * 30 + 2);
    assert_true(fabs(change.source_time - (3 + 2.0 / 30)) < 1e-9);
    assert_true(fabs(change.scene_time - (8 + 2.0 / 30)) < 1e-9);
}

/* Past FX_KEY_CHAIN_ANCHORS seconds the table of anchors is thinned. */
static void keys_are_the_same_in_any_order(void **state) {
    (void)state;
    const FxPlan *plan = compile((Parts){.settings = ", rate: 2"});
    FxScalar *registers = fx_arena_copy(&arena, plan->values.items, plan->register_count, 8);
    assert_ok(fx_bytecode_run(&plan->setup, registers, plan->assets.items, &error));
    FxDryRun dry_run;
    assert_true(fx_dry_run_new(&dry_run, &arena, plan));
    fx_dry_run_set_registers(&dry_run, registers);
    const uint32_t count = 9 * FX_KEY_CHAIN_ANCHORS;
    FxKeys *rising = FX_NEW(&arena, FxKeys, count);
    for (uint32_t step = 0; step < count; step++)
        assert_ok(fx_key_chain_keys(dry_run.key_chains, step, &rising[step], &error));
    for (uint32_t step = count; step-- > 1;) {
        FxKeys keys;
        assert_ok(fx_key_chain_keys(dry_run.key_chains, step, &keys, &error));
        assert_memory_equal(&keys, &rising[step], sizeof keys);
        assert_memory_not_equal(&keys, &rising[step - 1], sizeof keys);
    }
}

static int free_arena(void **state) {
    (void)state;
    fx_arena_free(&arena);
    return 0;
}

#define TEST(name) cmocka_unit_test_teardown(name, free_arena)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(nothing_in_the_picture_changes_a_key), TEST(whatever_reaches_the_state_does),
        TEST(so_does_one_word_of_an_asset),         TEST(times_allow_for_warm_up_and_shots),
        TEST(keys_are_the_same_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
