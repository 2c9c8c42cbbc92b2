/* The checks on a value that enters a parameter, and what is said when it fails them. */
#include "compiler/frontend/expander.h"

#include <float.h>
#include <string.h>

static void help_with_type(FxExpander *expander, const FxValue *value, const FxSyntax *type) {
    const FxTypeName *name = type->items.items[0]->type_name;
    const bool wants_number = name && name->class == FX_TYPE_NUMBER;
    if (value->kind == FX_VALUE_ENUM || value->kind == FX_VALUE_STRING) {
        FxSpelling spelling = {.word = value->text.name->text};
        for (uint32_t i = 0; i < type->items.count; i++) {
            const FxSyntax *choice = type->items.items[i];
            if (choice->kind == FX_SYNTAX_ENUM && choice->name == value->text.name)
                spelling = (FxSpelling){"", choice->name->text, 0};
            else if (choice->kind == FX_SYNTAX_ENUM)
                fx_spelling_offer(&spelling, choice->name->text);
        }
        if (spelling.best)
            fx_report_help(expander->diagnostics, "did you mean `.%s`?", spelling.best);
        else if (wants_number && name->number.is_color)
            fx_report_help(expander->diagnostics, "a colour is written without quotes: #b4e2ff");
    } else if (value->kind == FX_VALUE_FUNCTION && value->function.syntax->name) {
        const bool wants_enum = type->items.items[0]->kind == FX_SYNTAX_ENUM;
        fx_report_help(expander->diagnostics, "did you mean `%s%s%s`?", wants_enum ? "." : "",
                       value->function.syntax->name->text, wants_enum ? "" : "()");
    } else if (wants_number && value->kind == FX_VALUE_LIST) {
        fx_report_help(expander->diagnostics, "a vector has round brackets: (1, 2, 3)");
    } else if (wants_number && value->kind == FX_VALUE_NUMBER) {
        const FxNumberType has = value->number.type;
        if (has.width > name->number.width)
            fx_report_help(expander->diagnostics, "take a part of it, as `.%.*s`%s",
                           name->number.width, "xyz",
                           name->number.width == 1 ? ", or its `length`" : "");
        else if (name->number.notation == FX_AS_BOOL)
            fx_report_help(expander->diagnostics, "write true or false, or compare it: `... > 0`");
        else if (has.notation != name->number.notation)
            fx_report_help(expander->diagnostics, "convert it with `%s(...)`%s", name->name,
                           has.notation == FX_AS_FLOAT ? "; `/` gives a float, and `div` an int"
                                                       : "");
    }
}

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
    const char *subject = declared->kind == FX_SYNTAX_FUNCTION
                              ? "the result"
                              : fx_format(expander->arena, "`%s`", declared->name->text);
    fx_fail(expander, span, "%s must be %s, but this %s %s", subject, wanted, verb,
            fx_value_describe(expander->arena, value));
    help_with_type(expander, value, type);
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
        fx_bake(expander, value->number.parts[0], &scalar))
        return fx_scalar_number(scalar, value->number.type.notation);
    if (!fx_is_poison(value))
        fx_fail(expander, expression->span, "the ends of this range must be constant numbers");
    return __builtin_nan("");
}

void fx_declared_range(FxExpander *expander, const FxScope *scope, const FxSyntax *declared,
                       double ends[2]) {
    ends[0] = bound(expander, *scope, declared->other->value);
    ends[1] = bound(expander, *scope, declared->other->other);
}

static const FxValue *admit_range(FxExpander *expander, const FxScope *scope,
                                  const FxSyntax *declared, const FxValue *value, FxSpan span) {
    double ends[2];
    fx_declared_range(expander, scope, declared, ends);
    for (uint32_t i = 0; i < value->number.type.width; i++) {
        const FxNode *part = fx_node(expander->graph, value->number.parts[i]);
        const double number = fx_scalar_number(part->value, value->number.type.notation);
        if (!part->is_known || !(number < ends[0] || number > ends[1]))
            continue;
        const char *name = declared->name->text;
        if (ends[1] >= FLT_MAX)
            fx_fail(expander, span, "`%s` must be at least %.10g, but this is %.10g", name, ends[0],
                    number);
        else
            fx_fail(expander, span, "`%s` must be in %.10g..%.10g, but this is %.10g", name,
                    ends[0], ends[1], number);
        const FxSpan written = declared->other->span;
        if (memmem(written.source->text + written.start, written.end - written.start, "deg", 3))
            fx_report_help(expander->diagnostics,
                           "a bare angle is in radians; degrees are `%.10gdeg`", number);
        else
            fx_report_help(expander->diagnostics, "the nearest that it takes is %.10g",
                           ends[number > ends[1]]);
        return &fx_poison;
    }
    return value;
}

const FxValue *fx_admit(FxExpander *expander, FxScope *scope, const FxSyntax *declared,
                        const FxValue *value, FxSpan span) {
    const bool is_group = value->kind == FX_VALUE_LIST || value->kind == FX_VALUE_RECORD;
    if (is_group && !fx_spend(expander, span, value->group.size / 16))
        return &fx_poison;
    const FxValue *converted = fx_convert(expander, value, declared->type);
    if (!converted)
        return refuse_type(expander, declared, value, span);
    if (declared->flags & (FX_IS_CONST | FX_IS_FIXED | FX_IS_UNIFORM))
        converted = admit_rate(expander, declared, converted, span);
    if (declared->other && converted->kind == FX_VALUE_NUMBER)
        converted = admit_range(expander, scope, declared, converted, span);
    return converted;
}
