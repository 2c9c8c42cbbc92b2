/* Links against a search of every pair. */
#include "tests/stdlib/ink.h"

#include <math.h>
#include <stdlib.h>

enum {
    THREE_EACH,
    FORTY_IN_ALL,
    OPAQUE
};
enum {
    NODES = 60
};

typedef struct {
    int show;
    double radius, fade;
    int first; /* the lowest id that is selected */
} Rule;

typedef struct {
    int from, to;
    double length, ending;
} Link;

typedef struct {
    Vec places[NODES];
    Link links[NODES * NODES];
    size_t count;
} Network;

static int open_scene(void **state) {
    *state = stage_open_file("tests/stdlib/scenes/links.fx", NULL);
    return 0;
}

static int by_length(const void *a, const void *b) {
    const double difference = ((const Link *)a)->length - ((const Link *)b)->length;
    return (difference > 0) - (difference < 0);
}

static double gap(const Network *network, int a, int b) {
    return vec_length(vec_sub(network->places[a], network->places[b]));
}

/* The distance to the nearest particle that is too many. */
static double rival_of(const Network *network, Rule rule, int id) {
    Link sorted[NODES];
    for (int other = 0; other < NODES; other++)
        sorted[other].length = other == id || other < rule.first ? 1e9 : gap(network, id, other);
    qsort(sorted, NODES, sizeof *sorted, by_length);
    return fmin(sorted[rule.show == THREE_EACH ? 3 : 6].length, rule.radius);
}

static Network *search(Stage *stage, Rule rule, double time) {
    Network *network = FX_NEW(&stage->arena, Network, 1);
    const Table nodes = stage_read(stage, "nodes", time);
    for (uint32_t id = 0; id < NODES; id++)
        network->places[id] = cell_vec(nodes, id, "");
    double rivals[NODES];
    for (int id = 0; id < NODES; id++)
        rivals[id] = rival_of(network, rule, id);
    for (int a = rule.first; a < NODES; a++)
        for (int b = a + 1; b < NODES; b++) {
            const Link link = {a, b, gap(network, a, b), fmin(rivals[a], rivals[b])};
            if (link.length < link.ending)
                network->links[network->count++] = link;
        }
    qsort(network->links, network->count, sizeof(Link), by_length);
    if (rule.show == FORTY_IN_ALL && network->count > 40) {
        network->count = 40;
        for (size_t i = 0; i < 40; i++)
            network->links[i].ending = fmin(network->links[i].ending, network->links[40].length);
    }
    return network;
}

static double unit_clamped(double x) {
    return fmin(fmax(x, 0), 1);
}

static double strength_of(Link link, Rule rule) {
    return (1 - rule.fade * link.length / rule.radius) *
           unit_clamped(5 * (1 - link.length / link.ending));
}

/* Red and green, as x and y, of a link two pixels wide. */
static Vec link_light(const Network *network, Link link, Rule rule, Vec at) {
    const Vec from = on_sheet(network->places[link.from]);
    const Vec span = vec_sub(on_sheet(network->places[link.to]), from);
    const double along = vec_dot(vec_sub(at, from), vec_unit(span));
    const double across = fabs(vec_cross(vec_sub(at, from), vec_unit(span)).z);
    const double covered =
        unit_clamped(1.5 - across) *
        (unit_clamped(along + 0.5) - unit_clamped(along - vec_length(span) + 0.5));
    const double id = link.from + (link.to - link.from) * unit_clamped(along / vec_length(span));
    return vec_scale((Vec){1, id / NODES, 0}, 0.25 * covered * strength_of(link, rule));
}

/* Gives how many links there are. */
static size_t assert_network(Stage *stage, Rule rule, double time) {
    SET(stage, "radius", rule.radius);
    SET(stage, "fade", rule.fade);
    SET(stage, "first", rule.first);
    const Frame frame = draw_sheet(stage, rule.show, time);
    const Network *network = search(stage, rule, time);
    for (uint32_t i = 0; i < SHEET_WIDTH * SHEET_HEIGHT; i++) {
        Vec light = {0};
        for (size_t k = 0; k < network->count; k++)
            light = vec_add(light, link_light(network, network->links[k], rule, pixel_place(i)));
        assert_near(frame_light(frame, i % SHEET_WIDTH, i / SHEET_WIDTH, 0), fmin(light.x, 1),
                    0.006);
        assert_near(frame_light(frame, i % SHEET_WIDTH, i / SHEET_WIDTH, 1), fmin(light.y, 1),
                    0.006);
    }
    return network->count;
}

static void each_pair_that_chose_each_other_is_drawn_once(void **state) {
    assert_in_range(assert_network(*state, (Rule){THREE_EACH, 26, 1, 0}, 0), 50, 90);
    assert_in_range(assert_network(*state, (Rule){THREE_EACH, 1000, 0, 0}, 0.3), 50, 90);
    assert_in_range(assert_network(*state, (Rule){THREE_EACH, 9, 0.5, 0}, 0.8), 5, 40);
}

static void only_selected_particles_are_linked_or_are_rivals(void **state) {
    assert_in_range(assert_network(*state, (Rule){THREE_EACH, 26, 0, 35}, 0), 15, 37);
}

static void the_limit_keeps_the_shortest(void **state) {
    assert_int_equal(assert_network(*state, (Rule){FORTY_IN_ALL, 26, 0, 0}, 0), 40);
    assert_in_range(assert_network(*state, (Rule){FORTY_IN_ALL, 8, 0, 0}, 0), 5, 39);
}

static bool is_on_a_link(const Network *network, Rule rule, Vec at) {
    for (size_t i = 0; i < network->count; i++) {
        const Link link = network->links[i];
        const Vec from = on_sheet(network->places[link.from]);
        const Vec span = vec_sub(on_sheet(network->places[link.to]), from);
        const double along = vec_dot(vec_sub(at, from), span) / vec_dot(span, span);
        const double across = fabs(vec_cross(vec_sub(at, from), vec_unit(span)).z);
        if (along > 0 && along < 1 && across < 2 * strength_of(link, rule))
            return true;
    }
    return false;
}

static void opaque_links_thin_away(void **state) {
    Stage *stage = *state;
    const Rule rule = {THREE_EACH, 12, 0.8, 0};
    SET(stage, "radius", rule.radius);
    SET(stage, "fade", rule.fade);
    const Network *network = search(stage, rule, 0);
    double area = 0;
    for (uint32_t i = 0; i < SHEET_WIDTH * SHEET_HEIGHT; i++)
        for (int k = 0; k < 5; k++) {
            const Vec offset = {0.2 * k - 0.4, 0.2 * (2 * k % 5) - 0.4, 0};
            area += is_on_a_link(network, rule, vec_add(pixel_place(i), offset)) / 5.0;
        }
    const Frame frame = draw_sheet(stage, OPAQUE, 0);
    assert_ink(frame, area, 0.02);
    assert_near(ink_of(frame, 0).peak, 1, 0);
}

static int signature(const Network *network) {
    int sum = 0;
    for (size_t i = 0; i < network->count; i++)
        sum += network->links[i].from * NODES + network->links[i].to;
    return sum;
}

/* One that came or went at once would change its pixels by 0.25. */
static void links_come_and_go_gradually(void **state) {
    Stage *stage = *state;
    SET(stage, "fade", 0);
    for (int show = THREE_EACH; show <= FORTY_IN_ALL; show++) {
        const Rule rule = {show, 26, 0, 0};
        Frame before = draw_sheet(stage, show, 0);
        int known = signature(search(stage, rule, 0));
        int changes = 0;
        for (int i = 1; i <= 24; i++) {
            const Frame after = draw_sheet(stage, show, i / 50.0);
            const int now = signature(search(stage, rule, i / 50.0));
            assert_between(largest_change(before, after), 0, 0.09);
            changes += now != known;
            known = now;
            before = after;
        }
        assert_true(changes >= 2);
    }
}

static void no_radius_and_no_distance_give_no_links(void **state) {
    Stage *stage = *state;
    for (int show = THREE_EACH; show <= FORTY_IN_ALL; show++) {
        stage_reset(stage);
        SET(stage, "radius", 0);
        assert_blank(draw_sheet(stage, show, 0));
        SET(stage, "radius", 26);
        SET(stage, "extent", 0, 0, 0);
        assert_blank(draw_sheet(stage, show, 0));
    }
}

/* Closing the stage checks that all stayed finite. */
static void the_eye_may_be_among_them(void **state) {
    Stage *stage = *state;
    SET(stage, "extent", 30, 30, 30);
    SET(stage, "center", 0, 0, SHEET_DISTANCE);
    for (int i = 0; i < 4; i++)
        assert_between(ink_of(draw_sheet(stage, THREE_EACH, i), 0).total, 20, 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(each_pair_that_chose_each_other_is_drawn_once),
        STAGE_TEST(only_selected_particles_are_linked_or_are_rivals),
        STAGE_TEST(the_limit_keeps_the_shortest),
        STAGE_TEST(opaque_links_thin_away),
        STAGE_TEST(links_come_and_go_gradually),
        STAGE_TEST(no_radius_and_no_distance_give_no_links),
        STAGE_TEST(the_eye_may_be_among_them),
    };
    return RUN_STAGE_TESTS(tests, open_scene);
}
