/* A line sweeps down the glyph, through rows one unit high. In each, a curve is kept if there is no
 * ink on one side of it. Curves are cut only between rows, so each row still has as many that rise
 * as fall, however they touch or coincide. */
#include "compiler/assets/text/overlaps.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* Curves that are in one order at both ends of so many rows are taken not to cross in them. */
    STRIDE = 64,
    MAX_STEPS = 1 << 24,
};

typedef struct {
    const FxCurve *curve;
    int32_t bottom;
    int32_t kept_since; /* a row, or `bottom` while it is inside the ink */
    double x;
} Edge;

typedef struct {
    const FxCurve *curve;
    int32_t top, bottom;
} Part;

typedef struct {
    FxArena *arena;
    FX_LIST(Edge) active; /* from the left */
    FX_LIST(Part) parts;
    uint32_t steps;
} Sweep;

static double time_at(const FxCurve *curve, double y) {
    const double lead = curve->control[1] - curve->from[1];
    const double bend = curve->to[1] - curve->from[1] - 2 * lead;
    const double goal = y - curve->from[1];
    return goal != 0 ? fabs(goal) / (fabs(lead) + sqrt(fmax(lead * lead + bend * goal, 0))) : 0;
}

/* The curve's blossom: a point on it if the times are equal, and else the control point between. */
static double blossom(const FxCurve *curve, int axis, double s, double t) {
    return (1 - s) * (1 - t) * curve->from[axis] + (s + t - 2 * s * t) * curve->control[axis] +
           s * t * curve->to[axis];
}

static double x_in_row(const FxCurve *curve, int32_t row) {
    const double t = time_at(curve, row + 0.5);
    return blossom(curve, 0, t, t);
}

/* Rounding must not reorder curves that coincide. */
static bool is_right_of(double a, double b) {
    return a > b + 1e-6;
}

static void sort_row(Sweep *sweep, int32_t row) {
    Edge *edges = sweep->active.items;
    for (uint32_t i = 0; i < sweep->active.count; i++, sweep->steps++) {
        Edge edge = edges[i];
        edge.x = x_in_row(edge.curve, row);
        uint32_t at = i;
        for (; at && is_right_of(edges[at - 1].x, edge.x); at--, sweep->steps++)
            edges[at] = edges[at - 1];
        edges[at] = edge;
    }
}

static bool is_sorted_in(const Sweep *sweep, int32_t row) {
    double before = -INFINITY;
    for (uint32_t i = 0; i < sweep->active.count; i++) {
        const double x = x_in_row(sweep->active.items[i].curve, row);
        if (is_right_of(before, x))
            return false;
        before = x;
    }
    return true;
}

static void end_part(Sweep *sweep, Edge *edge, int32_t row) {
    if (edge->kept_since < row)
        FX_PUSH(sweep->arena, sweep->parts, (Part){edge->curve, edge->kept_since, row});
    edge->kept_since = edge->bottom;
}

/* Settles the rows from this one to the one that it gives, which is at most `end`. */
static int32_t pass_rows(Sweep *sweep, int32_t row, int32_t end) {
    sort_row(sweep, row);
    int winding = 0;
    for (uint32_t i = 0; i < sweep->active.count; i++) {
        Edge *edge = &sweep->active.items[i];
        const int before = winding;
        winding += edge->curve->to[1] > edge->curve->from[1] ? 1 : -1;
        if (before && winding)
            end_part(sweep, edge, row);
        else if (edge->kept_since > row)
            edge->kept_since = row;
        end = edge->bottom < end ? edge->bottom : end;
    }
    while (end - row > 1 && !is_sorted_in(sweep, end - 1))
        end = row + (end - row) / 2;
    uint32_t left = 0;
    for (uint32_t i = 0; i < sweep->active.count; i++)
        if (sweep->active.items[i].bottom > end)
            sweep->active.items[left++] = sweep->active.items[i];
        else
            end_part(sweep, &sweep->active.items[i], end);
    sweep->active.count = left;
    return end;
}

static FxCurve curve_of(Part part) {
    const FxCurve *whole = part.curve;
    const bool falls = whole->to[1] > whole->from[1];
    const double from = time_at(whole, falls ? part.top : part.bottom);
    const double to = time_at(whole, falls ? part.bottom : part.top);
    FxCurve curve;
    for (int axis = 0; axis < 2; axis++) {
        curve.from[axis] = (int32_t)lround(blossom(whole, axis, from, from));
        curve.control[axis] = (int32_t)lround(blossom(whole, axis, from, to));
        curve.to[axis] = (int32_t)lround(blossom(whole, axis, to, to));
    }
    return curve;
}

static int by_top(const void *left, const void *right) {
    const Part *a = left;
    const Part *b = right;
    return a->top != b->top ? a->top - b->top : (int)(a->curve - b->curve);
}

static int by_curve(const void *left, const void *right) {
    const Part *a = left;
    const Part *b = right;
    return a->curve != b->curve ? (int)(a->curve - b->curve) : a->top - b->top;
}

FxCurves fx_without_overlaps(FxArena *arena, FxCurves curves) {
    if (!curves.count)
        return curves;
    Part *wholes = FX_NEW(arena, Part, curves.count);
    for (uint32_t i = 0; i < curves.count; i++) {
        const FxCurve *curve = &curves.items[i];
        wholes[i] = curve->to[1] > curve->from[1] ? (Part){curve, curve->from[1], curve->to[1]}
                                                  : (Part){curve, curve->to[1], curve->from[1]};
    }
    qsort(wholes, curves.count, sizeof *wholes, by_top);
    Sweep sweep = {.arena = arena};
    const Part *const end = wholes + curves.count;
    int32_t row = wholes->top;
    for (const Part *next = wholes; next < end || sweep.active.count;) {
        for (; next < end && next->top == row; next++)
            FX_PUSH(arena, sweep.active,
                    (Edge){next->curve, next->bottom, .kept_since = next->bottom});
        row = pass_rows(&sweep, row,
                        next < end && next->top < row + STRIDE ? next->top : row + STRIDE);
        if (sweep.steps > MAX_STEPS)
            return curves;
    }
    qsort(sweep.parts.items, sweep.parts.count, sizeof(Part), by_curve);
    FxCurves kept = {0};
    for (uint32_t i = 0; i < sweep.parts.count; i++)
        FX_PUSH(arena, kept, curve_of(sweep.parts.items[i]));
    return kept;
}
