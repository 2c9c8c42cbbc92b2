/* Measures of what was drawn on black, for scenes that import scenes/sheet.fx. Places are in the
 * scene's own X and Y, since its camera shows a unit of the plane Z = 0 as one pixel. */
#ifndef FX_TESTS_STDLIB_INK_H
#define FX_TESTS_STDLIB_INK_H

#include "tests/stdlib/stage.h"

enum {
    SHEET_WIDTH = 160,
    SHEET_HEIGHT = 108,
    SHEET_DISTANCE = 54,
};

/* The sum of some linear light, its brightest pixel, and its mean place and variance about that. */
typedef struct {
    double total, peak;
    Vec center, variance;
} Ink;

/* Sets the scene's `show`, which picks a layer, and renders it. */
Frame draw_sheet(Stage *stage, int show, double time);
/* Where a point of the scene is seen on the plane, and where a pixel's centre is. */
Vec on_sheet(Vec point);
Vec pixel_place(uint32_t index);

/* The red light of the pixel that holds a place. */
double light_at(Frame frame, double x, double y);
Ink ink_of(Frame frame, uint32_t channel);
/* Of the red light less than `reach` from a place along each axis. */
Ink ink_near(Frame frame, Vec place, double reach);
double largest_change(Frame before, Frame after);
double distance_to_segment(Vec point, Vec from, Vec to);

#define assert_ink(frame, expected, part) \
    assert_near(ink_of(frame, 0).total, expected, (expected) * (part))
#define assert_blank(frame) assert_near(ink_of(frame, 0).total, 0, 0)

#endif
