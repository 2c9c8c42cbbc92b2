#include "tools/fxplay/preview/slider.h"

#include "base/color.h"
#include "tools/common/print.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A range is of use if it is at most this many times the one about the value. */
static const double widest_range = 12;

static double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

FxSlider fx_slider(FxParamInfo param, const double values[4]) {
    FxSlider slider = {param, .is_color = strcmp(param.type, "color") == 0, .high = 1};
    memcpy(slider.values, values, sizeof slider.values);
    if (slider.is_color || param.notation == FX_AS_BOOL)
        return slider;
    double reach = 0;
    bool is_signed = param.width > 1;
    for (uint32_t i = 0; i < param.width; i++) {
        reach = fmax(reach, 2 * fmax(fabs(values[i]), fabs(param.values[i])));
        is_signed |= fmin(values[i], param.values[i]) <= 0;
    }
    const double low = param.has_range ? param.low : param.notation == FX_AS_UINT ? 0 : -DBL_MAX;
    const double high = param.has_range ? param.high : DBL_MAX;
    const bool is_whole = param.notation != FX_AS_FLOAT;
    const bool is_useful = high - low <= (reach > 0 ? widest_range * reach : 1e4);
    reach = is_whole ? clamp(reach, 10, INT32_MAX) : reach > 0 ? fmin(reach, 1e300) : 1;
    slider.low = is_useful ? low : fmax(low, is_signed ? -reach : 0);
    slider.high = is_useful ? high : fmin(high, reach);
    if (is_whole) {
        slider.low = ceil(slider.low);
        slider.high = floor(slider.high);
    }
    return slider;
}

/* The channel of a colour's part that is nearest to it. */
static uint8_t channel_of(const FxSlider *slider, uint32_t track) {
    const double part = clamp(slider->values[track], 0, 1);
    const double encoded = track == 3          ? part
                           : part <= 0.0031308 ? part * 12.92
                                               : 1.055 * pow(part, 1 / 2.4) - 0.055;
    return (uint8_t)lround(encoded * 255);
}

static double part_of(uint8_t channel, uint32_t track) {
    return track == 3 ? channel / 255.0 : fx_srgb_decode(channel);
}

double fx_slider_place(const FxSlider *slider, uint32_t track) {
    if (slider->is_color)
        return channel_of(slider, track) / 255.0;
    const double span = slider->high - slider->low;
    return span > 0 ? clamp((slider->values[track] - slider->low) / span, 0, 1) : 0;
}

/* To a power of ten, of which a track has from 100 to 1000. It goes by way of text, so it is the
 * very double that the compiler reads. */
static double round_to_span(double value, double span) {
    const int exponent = (int)floor(log10(span)) - 2;
    char text[64];
    snprintf(text, sizeof text, "%.0fe%d", value / pow(10, exponent), exponent);
    return strtod(text, NULL) + 0.0;
}

bool fx_slider_move(FxSlider *slider, uint32_t track, double place) {
    const double before = slider->values[track];
    const double span = slider->high - slider->low;
    double value = slider->low + clamp(place, 0, 1) * span;
    if (slider->is_color)
        value = part_of((uint8_t)lround(value * 255), track);
    else if (slider->param.notation != FX_AS_FLOAT)
        value = round(value) + 0.0;
    else if (span > 0)
        value = clamp(round_to_span(value, span), slider->low, slider->high);
    slider->values[track] = value;
    return value != before;
}

bool fx_slider_is_moved(const FxSlider *slider) {
    for (uint32_t i = 0; i < slider->param.width; i++)
        if (slider->values[i] != slider->param.values[i])
            return true;
    return false;
}

/* A float's dot keeps the param's type. */
static FxValueText format_value(double value, bool needs_dot) {
    FxValueText number = fx_scalar_text(FX_AS_FLOAT, fx_float(value));
    const size_t length = strlen(number.text);
    if (needs_dot && !strpbrk(number.text, ".e"))
        snprintf(number.text + length, sizeof number.text - length, ".0");
    return number;
}

static bool is_hex_color(const FxSlider *slider) {
    for (uint32_t i = 0; slider->is_color && i < slider->param.width; i++)
        if (part_of(channel_of(slider, i), i) != slider->values[i])
            return false;
    return slider->is_color;
}

FxSliderText fx_slider_value(const FxSlider *slider) {
    const FxParamInfo *param = &slider->param;
    const bool is_hex = is_hex_color(slider);
    const uint32_t count = param->width - (is_hex && slider->values[3] == 1);
    const bool has_brackets = count > 1 && !is_hex;
    FxSliderText value;
    char *const end = value.text + sizeof value.text;
    char *at = stpcpy(value.text, is_hex             ? "#"
                                  : slider->is_color ? "color("
                                  : has_brackets     ? "("
                                                     : "");
    for (uint32_t i = 0; i < count; i++) {
        const FxValueText number = format_value(slider->values[i], param->notation == FX_AS_FLOAT);
        const char *gap = i ? ", " : "";
        const size_t room = (size_t)(end - at);
        if (is_hex)
            at += snprintf(at, room, "%02x", channel_of(slider, i));
        else if (param->notation == FX_AS_BOOL)
            at += snprintf(at, room, "%s%s", gap, slider->values[i] != 0 ? "true" : "false");
        else if (param->notation == FX_AS_UINT)
            at += snprintf(at, room, "%s0x%x", gap, (uint32_t)slider->values[i]);
        else
            at += snprintf(at, room, "%s%s", gap, number.text);
    }
    stpcpy(at, has_brackets ? ")" : "");
    return value;
}

static FxValueText bound(double value) {
    if (fabs(value) == FLT_MAX)
        return value < 0 ? (FxValueText){"-unbounded"} : (FxValueText){"unbounded"};
    return format_value(value, false);
}

FxSliderText fx_slider_line(const FxSlider *slider) {
    const FxParamInfo *param = &slider->param;
    char range[96] = "";
    if (param->has_range)
        snprintf(range, sizeof range, " in %s..%s", bound(param->low).text,
                 bound(param->high).text);
    FxSliderText line;
    const char *dot = strrchr(param->name, '.');
    snprintf(line.text, sizeof line.text, "param %.96s = %.116s%s%s%.*s",
             dot ? dot + 1 : param->name, fx_slider_value(slider).text, range, dot ? " // in " : "",
             dot ? (int)MIN(dot - param->name, 64) : 0, param->name);
    return line;
}
