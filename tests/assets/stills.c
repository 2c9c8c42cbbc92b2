/* Pictures in every usual form, against other programs' decoders: see save_stills.sh. */
#include "compiler/assets/image/image.h"
#include "tests/assets/files.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double level_of(double light) {
    light = fmin(light, 1);
    return 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055);
}

/* In levels of straight colour and of alpha. */
static double worst_error(const FxTexture *texture, FxBytes reference) {
    const size_t count = (size_t)texture->size.width * texture->size.height;
    if (reference.size != count * 4 * sizeof(uint16_t))
        return INFINITY;
    const uint16_t *expected = reference.data;
    double worst = 0;
    for (size_t i = 0; i < count; i++, expected += 4) {
        FxLight light;
        fx_texels_decode(&texture->codec, fx_texels_from(texture->texels, i), 1, &light);
        worst = fmax(worst, fabs(light[3] * 255.0 - expected[3] / 257.0));
        for (int c = 0; c < 3 && light[3] > 0; c++)
            worst = fmax(worst, fabs(level_of(light[c] / light[3]) - expected[c] / 257.0));
    }
    return worst;
}

static void every_form_agrees_with_another_decoder(void **state) {
    (void)state;
    const FxBytes matrix = file_content("matrix");
    char *rest = fx_arena_string(files_arena(), matrix.data, matrix.size);
    int count = 0;
    int wrong = 0;
    for (const char *name; (name = strtok_r(rest, " \n", &rest)); count++) {
        const FxBytes reference = file_content(strtok_r(rest, " ", &rest));
        const double tolerance = strtod(rest, &rest) + 0.001;
        FxError error = {0};
        const FxImageFile file = {files_arena(), name, file_content(name), 70, .error = &error};
        FxStill still;
        const double worst = fx_image_import(&file, &still) == FX_OK
                                 ? worst_error(&still.texture, reference)
                                 : INFINITY;
        if (worst > tolerance)
            print_error("%s is off by %.2f levels. %s\n", name, worst, error.message);
        wrong += worst > tolerance;
    }
    assert_int_equal(wrong, 0);
    assert_in_range(count, 150, 1000);
}

static FxLight light_in(const char *name, const char *layer, size_t x, size_t y) {
    FxError error;
    const FxImageFile file = {files_arena(), name, file_content(name), .error = &error, layer};
    FxStill still;
    if (fx_image_import(&file, &still) != FX_OK)
        fail_msg("%s", error.message);
    assert_int_equal(still.size.width, 12);
    assert_int_equal(still.warning != NULL, !layer && strcmp(name, "lights.exr") == 0);
    FxLight light;
    fx_texels_decode(&still.texture.codec, fx_texels_from(still.texture.texels, x + 12 * y), 1,
                     &light);
    return light;
}

static void an_exr_keeps_its_light_in_its_windows_and_layers(void **state) {
    (void)state;
    static const struct {
        const char *name;
        size_t x, y;
        FxLight light;
    } cases[] = {
        {"window.exr", 0, 7, {1e6F, 1, 0.25F, 0.5F}},
        {"window.exr", 5, 11, {1e6F, 1, 0.25F, 0.5F}},
        {"window.exr", 6, 11, {0}},
        {"window.exr", 5, 6, {0}},
        {"not_finite.exr", 0, 0, {0, 65504, 0, 1}},
        {"primaries.exr", 8, 0, {0, 0, 0, 1}},
        /* By the Academy's matrix from ACEScg to linear sRGB. */
        {"acescg.exr", 0, 0, {1.37334F, 0.43751F, 0.19976F, 1}},
        {"layers.exr", 0, 0, {0.5F, 0.25F, 0, 0.5F}},
        {"layers_dwa.exr", 0, 0, {0.5F, 0.25F, 0, 0.5F}},
        {"nuke.exr", 0, 0, {0.5F, 0.25F, 0, 0.5F}},
        {"karma.exr", 0, 0, {0.5F, 0.25F, 0, 0.5F}},
        {"lights.exr", 0, 0, {0.5F, 0.5F, 0.5F, 1}},
        {"depth.exr", 0, 0, {1e6F, 1e6F, 1e6F, 1}},
        {"parts.exr", 0, 0, {1, 0.5F, 0.25F, 1}},
    };
    for (size_t i = 0; i < FX_COUNT_OF(cases); i++) {
        const FxLight light = light_in(cases[i].name, NULL, cases[i].x, cases[i].y);
        const double share = strstr(cases[i].name, "dwa") ? 0.01 : 0.001;
        for (int c = 0; c < 4; c++)
            assert_near(light[c], cases[i].light[c], cases[i].light[c] * share + 1e-6);
    }
}

static void an_exr_gives_the_layer_that_is_named(void **state) {
    (void)state;
    assert_near(light_in("lights.exr", "key", 0, 0)[1], 1, 0.001);
    assert_near(light_in("karma.exr", "N", 0, 0)[2], 0.5, 0.001);
    assert_near(light_in("karma.exr", "C.G", 0, 0)[0], 0.25, 0.001);
    assert_near(light_in("layers.exr", "View.Depth.Z", 0, 0)[0], 1e6, 1e3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_agrees_with_another_decoder),
        cmocka_unit_test(an_exr_keeps_its_light_in_its_windows_and_layers),
        cmocka_unit_test(an_exr_gives_the_layer_that_is_named),
    };
    return RUN_WITH_FILES("stills", tests);
}
