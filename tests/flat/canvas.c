/* The flat layers that a host draws. */
#include "runtime/flat/canvas.h"
#include "tests/common/random.h"
#include "tests/stdlib/stage.h"
#include "tests/stdlib/undithered.h"

#include <math.h>

enum {
    WIDTH = 83,
    HEIGHT = 50,
    PIXELS = WIDTH * HEIGHT,
};

static const FxFlatView whole = {0, 0, WIDTH, HEIGHT, 1};
static const FxColor white = {1, 1, 1, 1};
static FxError error;
static FxCanvas *canvas;
static FxFlatList *list;
static FxBitmap *card; /* red and green above, blue and clear below */

#define OK(call) assert_string_equal((call) == FX_OK ? "" : error.message, "")

static int open_canvas(void **state) {
    (void)state;
    OK(fx_canvas_new(2, &canvas, &error));
    OK(fx_flat_list_new(1, &list, &error));
    OK(fx_bitmap_new((uint32_t[]){0xff0000ff, 0xff00ff00, 0xffff0000, 0x00ffffff}, 2, 2, &card,
                     &error));
    return 0;
}

static int close_canvas(void **state) {
    (void)state;
    fx_bitmap_free(card);
    fx_flat_list_free(list);
    fx_canvas_free(canvas);
    return 0;
}

static const uint32_t *drawn_alone(FxFlatItem item, uint32_t ground) {
    static uint32_t pixels[PIXELS];
    for (int i = 0; i < PIXELS; i++)
        pixels[i] = ground;
    fx_flat_list_clear(list);
    OK(fx_flat_list_add(list, &item, &error));
    OK(fx_canvas_draw(canvas, list, &whole, pixels, WIDTH, &error));
    return pixels;
}

static uint32_t byte_at(uint32_t x, uint32_t y, double level) {
    return (uint32_t)lround(level + second_dither(x, y));
}

static float between(uint64_t *seed, float low, float high) {
    return low + (high - low) * (float)random_below(seed, 4096) / 4096;
}

static FxFlatItem random_item(uint64_t *seed, FxFlatKind kind) {
    FxFlatItem item = {kind, .bitmap = card, .text = "Wafté\n&Q"};
    item.x = between(seed, -10, WIDTH);
    item.y = between(seed, -10, HEIGHT);
    item.width = between(seed, kind == FX_FLAT_LINE ? -90 : 6, 90);
    item.height = between(seed, kind == FX_FLAT_LINE ? -60 : 6, 60);
    item.anchor_x = between(seed, 0, 1);
    item.anchor_y = between(seed, 0, 1);
    item.color = fx_color(random_word(seed));
    item.radius = between(seed, 0, 12);
    item.stroke = kind == FX_FLAT_LINE || random_below(seed, 2) ? between(seed, 1.5F, 5) : 0;
    item.size = between(seed, 5, 40);
    return item;
}

/* How far a point is outside a line or a rect. */
static double distance_to(const FxFlatItem *item, double x, double y) {
    x -= item->x;
    y -= item->y;
    const double width = item->width;
    const double height = item->height;
    if (item->kind == FX_FLAT_LINE) {
        const double along =
            fmin(fmax((x * width + y * height) / (width * width + height * height), 0), 1);
        return hypot(x - along * width, y - along * height) - item->stroke / 2;
    }
    const double radius = fmin(item->radius, fmin(width, height) / 2);
    x = fabs(x + (item->anchor_x - 0.5) * width) - width / 2 + radius;
    y = fabs(y + (item->anchor_y - 0.5) * height) - height / 2 + radius;
    const double outside = hypot(fmax(x, 0), fmax(y, 0)) + fmin(fmax(x, y), 0) - radius;
    return item->stroke > 0 ? fmax(outside, -outside - item->stroke) : outside;
}

static double share_covered(const FxFlatItem *item, int x, int y) {
    const double middle = distance_to(item, x + 0.5, y + 0.5);
    if (fabs(middle) > 1)
        return middle < 0;
    int count = 0;
    for (int row = 0; row < 16; row++)
        for (int column = 0; column < 16; column++)
            count += distance_to(item, x + (column + 0.5) / 16, y + (row + 0.5) / 16) < 0;
    return count / 256.0;
}

static void shapes_cover_what_sampling_says(void **state) {
    (void)state;
    double total = 0;
    for (uint64_t round = 0, seed = 1; round < 60; round++) {
        FxFlatItem item = random_item(&seed, round % 2 ? FX_FLAT_LINE : FX_FLAT_RECT);
        item.color = white;
        const uint32_t *pixels = drawn_alone(item, 0);
        for (int i = 0; i < PIXELS; i++) {
            const double expected = share_covered(&item, i % WIDTH, i / WIDTH);
            assert_near((pixels[i] >> 24) / 255.0, expected, 0.12);
            assert_true(pixels[i] >> 24 == 0 || (pixels[i] & 0xffffff) == 0xffffff);
            total += expected;
        }
    }
    assert_true(total > 5000);
}

static void blending_is_in_linear_light_with_straight_alpha(void **state) {
    (void)state;
    FxFlatItem item = {FX_FLAT_RECT, 1, 0, 10, 10, .color = {1, 0, 0, 0.5F}};
    const uint32_t half = byte_at(1, 0, srgb_level(0.5));
    assert_int_equal(drawn_alone(item, 0xffff0000)[1], 0xff000000 | half << 16 | half);
    assert_int_equal(drawn_alone(item, 0x00123456)[1], byte_at(1, 0, 127.5) << 24 | 0xff);
    assert_int_equal(drawn_alone(item, 0x00123456)[0], 0x00123456);
    /* Over 0.2 of blue, there is 0.5 of red and 0.1 of blue in 0.6. */
    assert_int_equal(drawn_alone(item, 0x33ff0000)[1],
                     0x99000000 | byte_at(1, 0, srgb_level(1.0 / 6)) << 16 |
                         byte_at(1, 0, srgb_level(5.0 / 6)));
    item.color = fx_color(0x204060ff);
    assert_int_equal(drawn_alone(item, 0xffffffff)[1], 0xff604020);
}

static void pictures_are_filtered_at_any_size(void **state) {
    (void)state;
    FxFlatItem item = {FX_FLAT_PICTURE, 0, 0, 40, 40, .color = white, .bitmap = card};
    const uint32_t *pixels = drawn_alone(item, 0);
    assert_int_equal(pixels[5 + 5 * WIDTH], 0xff0000ff);
    assert_int_equal(pixels[35 + 5 * WIDTH], 0xff00ff00);
    assert_int_equal(pixels[35 + 35 * WIDTH], 0);
    assert_int_equal(pixels[14 + 35 * WIDTH], 0xff0000 | byte_at(14, 35, 255 * (1 - 4.5 / 20))
                                                             << 24);
    uint32_t stripes[600];
    for (int i = 0; i < 600; i++)
        stripes[i] = i % 3 ? 0xff000000 : 0xffffffff;
    FxBitmap *fine;
    OK(fx_bitmap_new(stripes, 600, 1, &fine, &error));
    item = (FxFlatItem){FX_FLAT_PICTURE, 0, 0, 50, 1, .color = white, .bitmap = fine};
    pixels = drawn_alone(item, 0);
    for (uint32_t x = 0; x < 50; x++)
        assert_near(pixels[x] & 255, srgb_level(1.0 / 3) + second_dither(x, 0), 0.52);
    fx_bitmap_free(fine);
}

static void fill_list(uint64_t *seed) {
    fx_flat_list_clear(list);
    for (int i = 0; i < 24; i++) {
        const FxFlatItem item = random_item(seed, (FxFlatKind)(i % 4));
        OK(fx_flat_list_add(list, &item, &error));
    }
}

/* The parts are drawn by the narrow kernel, too. */
static void any_rectangle_has_the_pixels_of_the_whole(void **state) {
    (void)state;
    FxCanvas *narrow;
    OK(fx_canvas_for(FX_TARGET_SCALAR, 1, &narrow, &error));
    for (uint64_t round = 0, seed = 2; round < 20; round++) {
        fill_list(&seed);
        uint32_t all[PIXELS];
        uint32_t parts[PIXELS];
        for (int i = 0; i < PIXELS; i++)
            all[i] = parts[i] = random_word(&seed);
        const float scale = between(&seed, 0.5F, 2);
        OK(fx_canvas_draw(canvas, list, &(FxFlatView){-7, -3, WIDTH, HEIGHT, scale}, all, WIDTH,
                          &error));
        assert_memory_not_equal(all, parts, sizeof all);
        const uint32_t xs[] = {0, random_below(&seed, WIDTH), WIDTH};
        const uint32_t ys[] = {0, random_below(&seed, HEIGHT), HEIGHT};
        for (int i = 0; i < 4; i++) {
            const uint32_t *x = xs + i % 2;
            const uint32_t *y = ys + i / 2;
            const FxFlatView part = {(int32_t)*x - 7, (int32_t)*y - 3, x[1] - *x, y[1] - *y, scale};
            OK(fx_canvas_draw(i ? narrow : canvas, list, &part, &parts[*x + *y * WIDTH], WIDTH,
                              &error));
        }
        assert_memory_equal(all, parts, sizeof all);
    }
    fx_canvas_free(narrow);
}

static void bad_requests_are_refused_and_wild_ones_are_harmless(void **state) {
    (void)state;
    const FxFlatItem items[] = {
        {FX_FLAT_RECT, .x = NAN}, {.kind = FX_FLAT_LABEL}, {.kind = FX_FLAT_PICTURE}, {.kind = 9}};
    for (size_t i = 0; i < FX_COUNT_OF(items); i++)
        assert_int_equal(fx_flat_list_add(list, &items[i], &error), FX_BAD_USAGE);
    const FxFlatView views[] = {{0, 0, 1, 1, 0}, {INT32_MIN, 0, 1, 1, 1}, {0, 0, 2, 1, 1}};
    for (size_t i = 0; i < FX_COUNT_OF(views); i++)
        assert_int_equal(fx_canvas_draw(canvas, list, &views[i], (uint32_t[2]){0}, 1, &error),
                         FX_BAD_USAGE);
    FxBitmap *empty;
    assert_int_equal(fx_bitmap_new(NULL, 0, 4, &empty, &error), FX_BAD_USAGE);
    const float wild[] = {0, 1e-38F, 1e-12F, 1e-3F, -5, 7, 1e6F, -1e12F, 3e38F};
    for (uint64_t round = 0, seed = 4; round < 200; round++) {
        FxFlatItem item = random_item(&seed, (FxFlatKind)(round % 4));
        float *numbers[] = {&item.x,      &item.y,         &item.width,
                            &item.height, &item.radius,    &item.stroke,
                            &item.size,   &item.color.red, &item.color.alpha};
        for (int i = 0; i < 3; i++) {
            float *number = numbers[random_below(&seed, FX_COUNT_OF(numbers))];
            *number = wild[random_below(&seed, FX_COUNT_OF(wild))];
        }
        assert_int_equal(drawn_alone(item, 0xff000000)[round] >> 24, 255);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_cover_what_sampling_says),
        cmocka_unit_test(blending_is_in_linear_light_with_straight_alpha),
        cmocka_unit_test(pictures_are_filtered_at_any_size),
        cmocka_unit_test(any_rectangle_has_the_pixels_of_the_whole),
        cmocka_unit_test(bad_requests_are_refused_and_wild_ones_are_harmless),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}
