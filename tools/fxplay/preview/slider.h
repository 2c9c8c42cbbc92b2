/* A param as a slider, with a track for each component. Every place on a track is a value that can
 * be written briefly, so the line that it prints gives exactly the picture on show. */
#ifndef FX_TOOLS_FXPLAY_PREVIEW_SLIDER_H
#define FX_TOOLS_FXPLAY_PREVIEW_SLIDER_H

#include "api/pack.h"

typedef struct {
    FxParamInfo param;
    bool is_color;
    double low, high; /* the ends of its tracks */
    double values[4];
} FxSlider;

typedef struct {
    char text[400];
} FxSliderText;

/* The param is a number or a vector. A range that is missing, or too wide to be of use, gives way
 * to one about its value. */
FxSlider fx_slider(FxParamInfo param, const double values[4]);

/* Places are from 0 to 1. A colour's are in sRGB. */
double fx_slider_place(const FxSlider *slider, uint32_t track);
/* Gives whether the value changed. */
bool fx_slider_move(FxSlider *slider, uint32_t track, double place);
/* Whether it differs from what was compiled. */
bool fx_slider_is_moved(const FxSlider *slider);

/* As a scene writes them: "(1.0, 2.5, 3.0)", and "param speed = 45.0 in 0..200". */
FxSliderText fx_slider_value(const FxSlider *slider);
FxSliderText fx_slider_line(const FxSlider *slider);

#endif
