/* The array layer's functions, on the CPU and on Vulkan, against plain loops. */
#include "tests/stdlib/stage.h"

enum {
    COUNT = 5000,
    KEYS = 37,
    BINS = 30
};

static const char scene[] =
    "import std.core.intrinsics (OnDemand, on_host)\n"
    "import std.sim.dictionary (dictionary, lookup, shifted)\n"
    "keys = map(5000, fn(i) => (i * i + 3 * i) % 1009 % 37)\n"
    "ties = map(5000, fn(i) => i * 7 % 5)\n"
    "fn entry(i) => record(at: keys[i] - 2, value: i - 100)\n"
    "sums = scatter(40, .add, 5000, entry)\n"
    "least = scatter(40, .min, 5000, entry)\n"
    "most = scatter(40, .max, 5000, entry)\n"
    "pairs = scatter(2, .add, 5000, fn(i) => [record(at: 0, value: (1, 2)), record(at: i, value: "
    "(0, 5))])\n"
    "sorted = sort(keys)\n"
    "by_low_bits = sort(keys, bits: 2)\n"
    "places = invert(sorted)\n"
    "binned = bins(keys, 30, ties)\n"
    "order = binned.order\n"
    "starts = binned.starts\n"
    "scanned = scan(keys)\n"
    "total = reduce(5000, fn(i) => (keys[i], i), (0, 0), fn(a, b) => (a.x + b.x, max(a.y, b.y)))\n"
    "kept = compact(map(5000, fn(i) => keys[i] < 5)).indices\n"
    "owners = expand(ties, 10_010).owners\n"
    "grid = map((3, 4, 2), fn(at) => record(sum: at.x + 10 * at.y + 100 * at.z, odd: at.x == 1))\n"
    "reads = map(1, fn(i) => (grid[2, 3, 1].sum, int(grid[1, 0, 0].odd), grid[24 + i].sum, grid[i "
    "- 1].sum))\n"
    "listed = map(4, fn(i) => table([(1, 2), (time, 4), (5, 6)])[i])\n"
    "fn turn(x) => record(n: map(1, fn(i) => x.n[0] * 2), stop: map(1, fn(i) => x.n[0] >= 50))\n"
    "first = record(n: map(1, fn(i) => 1), stop: map(1, fn(i) => false))\n"
    "until_stop = repeat(20, first, turn).n\n"
    "until_limit = repeat(3, first, turn).n\n"
    "counter = state(map(2, fn(i) => i), fn(before, step) => map(2, fn(i) => before[i] + step))\n"
    "running = history(counter, fn(now) => now, fn(before, now, step) => map(2, fn(i) => before[i] "
    "+ now[i]))\n"
    "stepped = map(2, fn(i) {\n"
    "    let taken = at_step(counter, int(time))\n"
    "    return (taken.now[i], taken.before[i], at_step(running, int(time)).now[i])\n"
    "})\n"
    "unknown = signal(0)\n"
    "formula = unknown * unknown + int(time)\n"
    "bound = map(4, fn(i) => bind(formula, unknown, i) - bind(formula, [unknown, time], [1, 0]))\n"
    "sides = map(1, fn(i) => (on_host(time, fn() => -1), on_host(i, fn() => i + 7)))\n"
    "fn spares(a, b, c, d) => map(2, fn(i) => record(some: OnDemand([a(i), b(i), c(i)]), all: "
    "d(i)))\n"
    "fn spend(old, step) => spares(fn(i) => counted(old[i].some.items[0] + 1, \"error: unread\", "
    "true),\n"
    "    fn(i) => old[i].some.items[1] + 10, fn(i) => old[i].some.items[1], fn(i) => old[i].all + "
    "1)\n"
    "spare = state(spares(fn(i) => 0, fn(i) => i, fn(i) => 0, fn(i) => 100), spend)\n"
    "demanded = map(2, fn(i) {\n"
    "    let taken = at_step(spare, int(time))\n"
    "    return (taken.now[i].some.items[2], taken.before[i].some.items[2], taken.now[i].all)\n"
    "})\n"
    "books = map(2, fn(i) => i == 0 ? dictionary([1, 101, 201], [5, 6, 7]) : dictionary([102], "
    "[8]))\n"
    "looked_up = map(2, fn(i) {\n"
    "    let once = shifted(books[i], 100)\n"
    "    let twice = shifted(once, 100)\n"
    "    return [lookup(once, 1), lookup(once, 2), lookup(twice, 1), lookup(twice, 101)]\n"
    "})\n"
    "tallied = map(100, fn(i) => counted(counted(i, \"sum\", i), \"odd\", i % 2 == 1))\n"
    "long = map(2, fn(i) {\n"
    "    var sum = 0\n"
    "    for j in 0..len(keys) { sum += keys[j] * (i + 1) }\n"
    "    return sum\n"
    "})\n" EMPTY_MAIN;

static int key(int i) {
    return (i * i + 3 * i) % 1009 % KEYS;
}

static int tie(int i) {
    return i * 7 % 5;
}

static int key_total(void) {
    int total = 0;
    for (int i = 0; i < COUNT; i++)
        total += key(i);
    return total;
}

static int setup(void **state) {
    *state = stage_open(scene);
    return 0;
}

/* `expected` goes a row after a row. */
static void check(Stage *stage, const char *node, double time, const int *expected, int count) {
    const Table table = stage_read(stage, node, time);
    assert_int_equal(table.rows * table.columns, count);
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        const double got = cell_at(table, i / table.columns, i % table.columns);
        if (got != expected[i])
            fail_msg("number %u of %s is %g, not %d", i, node, got, expected[i]);
    }
}

#define CHECK(node, time, ...) \
    check(*state, node, time, (const int[]){__VA_ARGS__}, FX_COUNT_OF(((const int[]){__VA_ARGS__})))

static void scatter_combines_and_drops(void **state) {
    int sums[40] = {0};
    int least[40];
    int most[40];
    for (int at = 0; at < 40; at++) {
        least[at] = INT32_MAX;
        most[at] = INT32_MIN;
        for (int i = 0; i < COUNT; i++) {
            if (key(i) - 2 != at)
                continue;
            sums[at] += i - 100;
            least[at] = least[at] < i - 100 ? least[at] : i - 100;
            most[at] = i - 100;
        }
    }
    check(*state, "sums", 0, sums, 40);
    check(*state, "least", 0, least, 40);
    check(*state, "most", 0, most, 40);
    CHECK("pairs", 0, COUNT, 2 * COUNT + 5, 0, 5);
}

static void order_by(int modulus, int order[COUNT]) {
    int count = 0;
    for (int wanted = 0; wanted < modulus; wanted++)
        for (int i = 0; i < COUNT; i++)
            if (key(i) % modulus == wanted)
                order[count++] = i;
}

static void sort_is_stable(void **state) {
    int order[COUNT] = {0};
    int places[COUNT] = {0};
    order_by(4, order);
    check(*state, "by_low_bits", 0, order, COUNT);
    order_by(KEYS, order);
    check(*state, "sorted", 0, order, COUNT);
    for (int i = 0; i < COUNT; i++)
        places[order[i]] = i;
    check(*state, "places", 0, places, COUNT);
}

static void bins_order_by_key_then_tie(void **state) {
    int order[COUNT] = {0};
    int starts[BINS + 1];
    int count = 0;
    for (int bin = 0; bin <= BINS; bin++) {
        starts[bin] = count;
        for (int wanted = 0; wanted < 5; wanted++)
            for (int i = 0; i < COUNT; i++)
                if (key(i) < BINS ? key(i) == bin && tie(i) == wanted : bin == BINS && !wanted)
                    order[count++] = i;
    }
    check(*state, "starts", 0, starts, BINS + 1);
    check(*state, "order", 0, order, COUNT);
}

static void sums_and_what_follows_from_them(void **state) {
    int expected[2 * COUNT + 10] = {0};
    for (int i = 0; i < COUNT; i++)
        expected[i + 1] = expected[i] + key(i);
    check(*state, "scanned", 0, expected, COUNT + 1);
    CHECK("total", 0, key_total(), COUNT - 1);
    CHECK("long", 0, key_total(), 2 * key_total());

    int count = 0;
    for (int i = 0; i < COUNT; i++)
        if (key(i) < 5)
            expected[count++] = i;
    while (count < COUNT)
        expected[count++] = COUNT;
    check(*state, "kept", 0, expected, COUNT);

    count = 0;
    for (int i = 0; i < COUNT; i++)
        for (int slot = 0; slot < tie(i); slot++)
            expected[count++] = i;
    while (count < 2 * COUNT + 10)
        expected[count++] = COUNT;
    check(*state, "owners", 0, expected, count);
}

static void reads_outside_are_zero(void **state) {
    CHECK("reads", 0, 132, 1, 0, 0);
    CHECK("listed", 3, 1, 2, 3, 4, 5, 6, 0, 0);
}

static void repeat_ends_at_its_flag_or_limit(void **state) {
    CHECK("until_stop", 0, 128);
    CHECK("until_limit", 0, 8);
}

/* The counter is i + n(n + 1) / 2 at step n, and its history sums that over the steps. */
static void state_is_the_same_in_any_order_of_steps(void **state) {
    CHECK("stepped", 4, 10, 6, 20, 11, 7, 25);
    CHECK("stepped", 1, 1, 0, 1, 2, 1, 3);
    CHECK("stepped", 10, 55, 45, 220, 56, 46, 231);
}

static void bind_gives_each_use_its_own_values(void **state) {
    CHECK("bound", 7, 6, 7, 10, 15);
}

static void on_host_chooses_by_rate(void **state) {
    CHECK("sides", 2, 2, 7);
}

/* The second column is read only by the third's next value, and the first by nothing else. To
 * step that one would stop the run. */
static void a_column_on_demand_is_kept_only_if_it_is_read(void **state) {
    CHECK("demanded", 3, 20, 10, 103, 21, 11, 103);
}

static void a_shift_moves_the_keys_of_a_stored_dictionary(void **state) {
    CHECK("looked_up", 0, 6, 0, 7, 0, 0, 8, 0, 0);
}

static void counted_adds_an_int_as_it_is(void **state) {
    stage_read(*state, "tallied", 0);
    assert_int_equal(stage_counter(*state, "sum"), 4950);
    assert_int_equal(stage_counter(*state, "odd"), 50);
}

/* Their messages name lines of the library, so they are not among the cases. */
static void private_built_ins_refuse_what_scenes_pass_on(void **state) {
    (void)state;
    assert_refused(NULL,
                   "import std.core.text (Text, text_image)\n"
                   "x = text_image(Text(\"a\", [], 0, 1, 0, none))\n" EMPTY_MAIN,
                   "a text needs at least one font");
    assert_refused(
        NULL,
        "import std.render.shutter (accumulate_shutter)\n"
        "import std.render.region (region_size)\n"
        "fn all_of(value) => map(region_size, fn(at) => value)\n"
        "x = accumulate_shutter(1, fn(mean) => [all_of(vec3(0)), all_of(0.0), mean])\n" EMPTY_MAIN,
        "only arrays can be carried");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scatter_combines_and_drops),
        cmocka_unit_test(sort_is_stable),
        cmocka_unit_test(bins_order_by_key_then_tie),
        cmocka_unit_test(sums_and_what_follows_from_them),
        cmocka_unit_test(reads_outside_are_zero),
        cmocka_unit_test(repeat_ends_at_its_flag_or_limit),
        cmocka_unit_test(state_is_the_same_in_any_order_of_steps),
        cmocka_unit_test(bind_gives_each_use_its_own_values),
        cmocka_unit_test(on_host_chooses_by_rate),
        cmocka_unit_test(a_column_on_demand_is_kept_only_if_it_is_read),
        cmocka_unit_test(a_shift_moves_the_keys_of_a_stored_dictionary),
        cmocka_unit_test(counted_adds_an_int_as_it_is),
        cmocka_unit_test(private_built_ins_refuse_what_scenes_pass_on),
    };
    return RUN_STAGE_TESTS(tests, setup);
}
