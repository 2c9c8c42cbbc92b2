#include "tests/stdlib/ink.h"

#include <math.h>

Frame draw_sheet(Stage *stage, int show, double time) {
    /* Setting a param starts the simulations again. */
    if (stage_number(stage, "show", time) != show)
        SET(stage, "show", show);
    return stage_render(stage, SHEET_WIDTH, SHEET_HEIGHT, time);
}

Vec on_sheet(Vec point) {
    return vec_scale((Vec){point.x, point.y, 0}, SHEET_DISTANCE / (SHEET_DISTANCE - point.z));
}

Vec pixel_place(uint32_t index) {
    const uint32_t row = index / SHEET_WIDTH;
    return (Vec){index % SHEET_WIDTH + 0.5 - SHEET_WIDTH / 2.0, SHEET_HEIGHT / 2.0 - row - 0.5, 0};
}

static double channel_at(Frame frame, Vec place, uint32_t channel) {
    return frame_light(frame, (uint32_t)(place.x + SHEET_WIDTH / 2.0),
                       (uint32_t)(SHEET_HEIGHT / 2.0 - place.y), channel);
}

double light_at(Frame frame, double x, double y) {
    return channel_at(frame, (Vec){x, y, 0}, 0);
}

static Ink measured(Frame frame, uint32_t channel, Vec middle, double reach) {
    Ink ink = {0};
    Vec squares = {0};
    for (uint32_t i = 0; i < SHEET_WIDTH * SHEET_HEIGHT; i++) {
        const Vec at = pixel_place(i);
        if (fabs(at.x - middle.x) >= reach || fabs(at.y - middle.y) >= reach)
            continue;
        const double light = channel_at(frame, at, channel);
        ink.total += light;
        ink.peak = fmax(ink.peak, light);
        ink.center = vec_add(ink.center, vec_scale(at, light));
        squares = vec_add(squares, vec_scale((Vec){at.x * at.x, at.y * at.y, 0}, light));
    }
    if (ink.total > 0) {
        const Vec mean = vec_scale(ink.center, 1 / ink.total);
        ink.center = mean;
        ink.variance =
            vec_sub(vec_scale(squares, 1 / ink.total), (Vec){mean.x * mean.x, mean.y * mean.y, 0});
    }
    return ink;
}

Ink ink_of(Frame frame, uint32_t channel) {
    return measured(frame, channel, (Vec){0}, INFINITY);
}

Ink ink_near(Frame frame, Vec place, double reach) {
    return measured(frame, 0, place, reach);
}

double largest_change(Frame before, Frame after) {
    double largest = 0;
    for (uint32_t i = 0; i < SHEET_WIDTH * SHEET_HEIGHT; i++) {
        const Vec at = pixel_place(i);
        largest = fmax(largest, fabs(channel_at(after, at, 0) - channel_at(before, at, 0)));
    }
    return largest;
}

double distance_to_segment(Vec point, Vec from, Vec to) {
    const Vec span = vec_sub(to, from);
    const Vec offset = vec_sub(point, from);
    const double along = fmin(fmax(vec_dot(offset, span) / vec_dot(span, span), 0), 1);
    return vec_length(vec_sub(offset, vec_scale(span, along)));
}
