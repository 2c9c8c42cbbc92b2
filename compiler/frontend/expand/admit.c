/* The checks on a value that enters a parameter, and what is said when it fails them. */
#include "compiler/frontend/expand/expander.h"

#include <float.h>
#include <math.h>
#include <string.h>

static const FxValue *refuse_type(FxExpander *expander, const FxSyntax *declared,
                                  const FxValue *value, FxSpan span) {
    const FxSyntax *type = declared->type;
    const char *wanted = fx_type_describe(expander->arena, type);
    const char *verb = "is";
    if (value->kind == FX_VALUE_LIST && type->items.items[0]->kind == FX_SYNTAX_LIST) {
        type = type->items.items[0]->items.items[0];
        const FxValue *misfit = fx_convert_items(expander, value, type, &(FxValueList){0});
        value = misfit ? misfit : value;
        verb = "holds";
    }
    if (value->kind == FX_VALUE_ENUM && span.source->origin == FX_FROM_LIBRARY &&
        value->text.origin.source && value->text.origin.source->origin == FX_FROM_USER)
        span = value->text.origin;
    const char *subject = declared->kind == FX_SYNTAX_FUNCTION
                              ? "the result"
                              : fx_format(expander->arena, "`%s`", declared->name->text);
    fx_fail(expander, span, "%s must be %s, but this %s %s", subject, wanted, verb,
            fx_value_describe(expander->arena, value));
    fx_advise_on_type(expander, value, type);
    return &fx_poison;
}

static const FxValue *admit_rate(FxExpander *expander, const FxSyntax *declared,
                                 const FxValue *value, FxSpan span) {
    const FxValue *baked = declared->flags & FX_IS_CONST ? fx_bake_value(expander, value) : NULL;
    if (baked)
        return baked;
    const bool is_uniform = declared->flags & FX_IS_UNIFORM;
    const FxRate limit = is_uniform ? FX_RATE_TIME : FX_RATE_CONSTANT;
    FxWords leaves = {0};
    fx_value_leaves(expander->arena, value, FX_SCALARS, &leaves);
    for (uint32_t i = 0; i < leaves.count; i++) {
        const FxRef leaf = leaves.items[i];
        FxScalar scalar;
        if (declared->flags & FX_IS_CONST ? fx_bake(expander, leaf, &scalar)
                                          : fx_graph_on_host(expander->graph, leaf) &&
                                                fx_node(expander->graph, leaf)->rate <= limit)
            continue;
        const char *signal = fx_signal_in(expander, leaf, (FxRate)(limit + 1));
        fx_fail(expander, span, "`%s` %s, but this %s", declared->name->text,
                is_uniform ? "may vary only with time" : "must be constant",
                signal ? fx_format(expander->arena, "depends on `%s`", signal) : "varies");
        fx_report_help(expander->diagnostics, "use numbers and params%s",
                       is_uniform ? ", `time` and `keys`" : " only");
        return &fx_poison;
    }
    return value;
}

static double bound(FxExpander *expander, FxScope scope, const FxSyntax *expression) {
    const FxValue *value = fx_expand(expander, &scope, expression);
    FxScalar scalar;
    if (value->kind == FX_VALUE_NUMBER && value->number.type.width == 1 &&
        fx_bake(expander, value->number.parts[0], &scalar) &&
        !isnan(fx_scalar_number(scalar, value->number.type.notation)))
        return fx_scalar_number(scalar, value->number.type.notation);
    if (!fx_is_poison(value))
        fx_fail(expander, expression->span, "the ends of this range must be constant numbers");
    return NAN;
}

void fx_declared_range(FxExpander *expander, const FxScope *scope, const FxSyntax *declared,
                       double ends[2]) {
    ends[0] = bound(expander, *scope, declared->other->value);
    ends[1] = bound(expander, *scope, declared->other->other);
}

static bool is_in_degrees(FxSpan span) {
    return span.end - span.start > 3 && memcmp(span.source->text + span.end - 3, "deg", 3) == 0;
}

static void refuse_range(FxExpander *expander, const FxSyntax *declared, const double ends[2],
                         double number, FxSpan span) {
    const bool is_angle = is_in_degrees(declared->other->span);
    const char *unit = is_angle ? "deg" : "";
    const double scale = is_angle ? 180 / M_PI : 1;
    const char *wanted = ends[1] >= FLT_MAX && !(number > ends[1])
                             ? fx_format(expander->arena, "at least %.10g", ends[0])
                             : fx_format(expander->arena, "in %.10g%s..%.10g%s", ends[0] * scale,
                                         unit, ends[1] * scale, unit);
    if (isnan(number)) {
        fx_fail(expander, span, "`%s` must be %s, but this is not a number", declared->name->text,
                wanted);
        return;
    }
    fx_fail(expander, span, "`%s` must be %s, but this is %.10g%s", declared->name->text, wanted,
            number * scale, unit);
    if (is_angle && !is_in_degrees(span) && number >= ends[0] * scale && number <= ends[1] * scale)
        fx_report_help(expander->diagnostics, "a bare angle is in radians; degrees are `%.10gdeg`",
                       number);
    else
        fx_report_help(expander->diagnostics, "the nearest that it takes is %.10g%s",
                       ends[number > ends[1]] * scale, unit);
}

static const FxValue *admit_range(FxExpander *expander, const FxScope *scope,
                                  const FxSyntax *declared, const FxValue *value, FxSpan span) {
    double ends[2];
    fx_declared_range(expander, scope, declared, ends);
    if (isnan(ends[0]) || isnan(ends[1]))
        return &fx_poison;
    if (ends[0] > ends[1]) {
        fx_fail(expander, declared->other->span, "the range of `%s` is empty",
                declared->name->text);
        fx_report_help(expander->diagnostics, "the lower end comes first");
        return &fx_poison;
    }
    for (uint32_t i = 0; i < value->number.type.width; i++) {
        const FxNode *part = fx_node(expander->graph, value->number.parts[i]);
        const double number = fx_scalar_number(part->value, value->number.type.notation);
        if (part->is_known && !(number >= ends[0] && number <= ends[1])) {
            refuse_range(expander, declared, ends, number, span);
            return &fx_poison;
        }
    }
    return value;
}

const FxValue *fx_admit(FxExpander *expander, FxScope *scope, const FxSyntax *declared,
                        const FxValue *value, FxSpan span) {
    const FxValue *converted =
        fx_convert(expander, fx_weighed(expander, span, value), declared->type);
    if (!converted)
        return refuse_type(expander, declared, value, span);
    if (declared->flags & (FX_IS_CONST | FX_IS_FIXED | FX_IS_UNIFORM))
        converted = admit_rate(expander, declared, converted, span);
    if (declared->other && converted->kind == FX_VALUE_NUMBER)
        converted = admit_range(expander, scope, declared, converted, span);
    return converted;
}
