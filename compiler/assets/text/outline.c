/* A glyph's outline as quadratic curves, each of which runs one way in x and one way in y. */
#include "compiler/assets/text/font_parts.h"
#include "compiler/assets/text/overlaps.h"
#include "compiler/limits.h"

#include <math.h>

enum {
    /* FreeType halves whole numbers to find the points that TrueType leaves out. */
    FRACTION_BITS = 4,
    MAX_CUBIC_PARTS = 16,
};

typedef struct {
    double at[2];
} Point;

typedef struct {
    FxArena *arena;
    double scale;
    Point pen;
    FxCurves curves;
} Tracer;

static Point between(Point a, Point b, double part) {
    return (Point){{a.at[0] + (b.at[0] - a.at[0]) * part, a.at[1] + (b.at[1] - a.at[1]) * part}};
}

static int32_t round_to_units(double value) {
    return (int32_t)fmin(fmax(floor(value + 0.5), INT16_MIN), INT16_MAX);
}

static uint32_t pair(int32_t low, int32_t high) {
    return (uint16_t)low | (uint32_t)(uint16_t)high << 16;
}

/* One that is level encloses no area, as that is summed. */
static void add_monotone(Tracer *tracer, Point from, Point control, Point to) {
    if (round_to_units(from.at[1]) == round_to_units(to.at[1]))
        return;
    FxCurve curve;
    for (int axis = 0; axis < 2; axis++) {
        curve.from[axis] = round_to_units(from.at[axis]);
        curve.to[axis] = round_to_units(to.at[axis]);
        curve.control[axis] =
            round_to_units(fmin(fmax(control.at[axis], fmin(curve.from[axis], curve.to[axis])),
                                fmax(curve.from[axis], curve.to[axis])));
    }
    FX_PUSH(tracer->arena, tracer->curves, curve);
}

/* Splits it where it turns back, on each axis from `axis` on. */
static void add_curve(Tracer *tracer, Point from, Point control, Point to, int axis) {
    if (axis == 2) {
        add_monotone(tracer, from, control, to);
        return;
    }
    const double leaving = control.at[axis] - from.at[axis];
    const double arriving = to.at[axis] - control.at[axis];
    if (leaving * arriving >= 0) {
        add_curve(tracer, from, control, to, axis + 1);
        return;
    }
    const double extremum = leaving / (leaving - arriving);
    const Point first = between(from, control, extremum);
    const Point second = between(control, to, extremum);
    const Point apex = between(first, second, extremum);
    add_curve(tracer, from, first, apex, axis + 1);
    add_curve(tracer, apex, second, to, axis + 1);
}

static Point point_of(const Tracer *tracer, const FT_Vector *vector) {
    return (Point){{(double)vector->x * tracer->scale, (double)-vector->y * tracer->scale}};
}

static int curve_to(Tracer *tracer, Point control, Point to) {
    add_curve(tracer, tracer->pen, control, to, 0);
    tracer->pen = to;
    return tracer->curves.count > FX_MAX_GLYPH_CURVES;
}

static int move_to(const FT_Vector *to, void *context) {
    Tracer *tracer = context;
    tracer->pen = point_of(tracer, to);
    return 0;
}

static int line_to(const FT_Vector *to, void *context) {
    Tracer *tracer = context;
    return curve_to(tracer, between(tracer->pen, point_of(tracer, to), 0.5), point_of(tracer, to));
}

static int conic_to(const FT_Vector *control, const FT_Vector *to, void *context) {
    return curve_to(context, point_of(context, control), point_of(context, to));
}

/* A quadratic strays from a cubic by sqrt(3) / 36 of the cubic's third difference, which falls with
 * the cube of the number of parts. They are made to stay within one unit. */
static int cubic_to(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to,
                    void *context) {
    Tracer *tracer = context;
    Point rest[] = {tracer->pen, point_of(tracer, first), point_of(tracer, second),
                    point_of(tracer, to)};
    double difference = 0;
    for (int axis = 0; axis < 2; axis++)
        difference +=
            fabs(rest[3].at[axis] - 3 * (rest[2].at[axis] - rest[1].at[axis]) - rest[0].at[axis]);
    int parts = 1;
    while (parts < MAX_CUBIC_PARTS && difference * sqrt(3) / 36 > parts * parts * parts)
        parts++;
    const Point end = rest[3];
    for (; parts > 0; parts--) {
        Point part[4];
        for (int level = 0; level < 4; level++) {
            part[level] = rest[0];
            for (int i = 0; i < 3 - level; i++)
                rest[i] = between(rest[i], rest[i + 1], 1.0 / parts);
        }
        const Point control =
            between(between(part[0], part[1], 1.5), between(part[3], part[2], 1.5), 0.5);
        curve_to(tracer, control, parts == 1 ? end : part[3]);
    }
    return tracer->curves.count > FX_MAX_GLYPH_CURVES;
}

void fx_ink_box_join(FxInkBox *box, FxInkBox more, const int32_t at[2]) {
    const bool was_empty = !fx_has_ink(*box);
    for (int axis = 0; axis < 2 && fx_has_ink(more); axis++) {
        if (was_empty || more.low[axis] + at[axis] < box->low[axis])
            box->low[axis] = more.low[axis] + at[axis];
        if (was_empty || more.high[axis] + at[axis] > box->high[axis])
            box->high[axis] = more.high[axis] + at[axis];
    }
}

static FxInkBox box_of(FxCurves curves) {
    FxInkBox box = {0};
    for (const FxCurve *curve = curves.items; curves.count--; curve++) {
        FxInkBox own;
        for (int axis = 0; axis < 2; axis++) {
            const bool rises = curve->from[axis] < curve->to[axis];
            own.low[axis] = rises ? curve->from[axis] : curve->to[axis];
            own.high[axis] = rises ? curve->to[axis] : curve->from[axis];
        }
        fx_ink_box_join(&box, own, (const int32_t[]){0, 0});
    }
    return box;
}

FxStatus fx_font_outline(FxFont *font, uint32_t glyph, FxWords *words, FxInkBox *box,
                         FxError *error) {
    static const FT_Outline_Funcs steps = {move_to, line_to, conic_to, cubic_to, FRACTION_BITS, 0};
    FX_TRY(fx_font_load_glyph(font, glyph, error));
    FxArena *arena = font->arena;
    Tracer tracer = {arena, .scale = (double)FX_EM / (font->face->units_per_EM << FRACTION_BITS)};
    if (font->calls.FT_Outline_Decompose(&font->face->glyph->outline, &steps, &tracer))
        return FX_FAIL(error, FX_BAD_INPUT, "the font's glyph %u is damaged, or has over %d curves",
                       glyph, FX_MAX_GLYPH_CURVES);
    const FxCurves curves = fx_without_overlaps(arena, tracer.curves);
    *box = box_of(curves);
    FX_PUSH(arena, *words, curves.count);
    for (int axis = 0; axis < 2; axis++)
        FX_PUSH(arena, *words, pair(box->low[axis], box->high[axis]));
    for (uint32_t i = 0; i < curves.count; i++) {
        const FxCurve *curve = &curves.items[i];
        for (int axis = 0; axis < 2; axis++)
            FX_PUSH(arena, *words, pair(curve->from[axis], curve->to[axis]));
        FX_PUSH(arena, *words, pair(curve->control[0], curve->control[1]));
    }
    return FX_OK;
}
