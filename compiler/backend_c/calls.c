/* C for functions and their calls.
 *
 * One result is returned. Several are left in a struct of the caller's, and read from there at each
 * use: no vector register outlives a call anyway, and so they cost the register allocator nothing.
 */
#include "compiler/backend_c/emitter.h"

/* What a function takes before its parameters, if it runs an instruction of one of `kinds`. */
static const struct {
    uint32_t kinds;
    const char *parameters, *arguments; /* null stands for the caller's mask */
    bool is_per_lane;
} contexts[] = {
    {FX_KIND(UNIFORM) | FX_KIND(LOAD) | FX_KIND(COUNT) | FX_KIND(CANONICAL),
     "const FxNativeWork *work", "work", false},
    {FX_KIND(INDEX), "Word x", "x", true},
    {FX_KIND(INDEX), "Word y, Word z", "y, z", false},
    {FX_KIND(IF) | FX_KIND(LOOP) | FX_KIND(COUNT) | FX_KIND(CANONICAL), "Mask live", NULL, true},
};

static void list(FxEmitter *emitter, FxText *text, const char *item, bool is_per_lane) {
    fx_text_print(text, "%s%s", text->size ? ", " : "",
                  is_per_lane ? fx_twins_item(emitter, item) : item);
}

static bool varies(const FxEmitter *emitter, uint32_t parameter) {
    return emitter->lanes.facts[parameter].shape != FX_LANE_UNIFORM;
}

bool fx_emit_returns_value(const FxEmitter *emitter, uint32_t results) {
    return results == 1 && !emitter->twins.count;
}

static const char *argument(FxEmitter *emitter, uint32_t value, uint32_t parameter) {
    const char *expression = fx_emit_like(emitter, value, parameter);
    if (!emitter->lanes.facts[value].may_fold)
        return expression;
    const bool is_vector = emitter->lanes.facts[parameter].shape == FX_LANE_VARYING;
    return fx_format(emitter->arena, "%c_hide(%s)", is_vector ? 'v' : 's', expression);
}

void fx_emit_call(FxEmitter *emitter, uint32_t at) {
    const FxInst *code = emitter->lanes.code;
    const FxFact *call = &emitter->lanes.facts[at];
    const uint32_t function = code[at].number;
    emitter->may_idle[function] |= emitter->mask.may_be_empty;
    FxText arguments = fx_text(emitter->arena);
    for (size_t i = 0; i < FX_COUNT_OF(contexts); i++)
        if (emitter->lanes.facts[function].kinds & contexts[i].kinds)
            list(emitter, &arguments,
                 contexts[i].arguments ? contexts[i].arguments : emitter->mask.name,
                 contexts[i].is_per_lane);
    for (uint32_t i = 1; at + i < call->middle; i++)
        list(emitter, &arguments, argument(emitter, code[at + i].operands[0], function + i),
             varies(emitter, function + i));
    if (fx_emit_returns_value(emitter, call->end - call->middle)) {
        fx_emit_line(emitter, "const %s v%u = FX_OWN(function%u)(%s);",
                     fx_emit_type(emitter, call->middle), call->middle, function, arguments.data);
        return;
    }
    if (call->end > call->middle) {
        fx_emit_line(emitter, "FX_OWN(Results%u) results%u;", function, at);
        list(emitter, &arguments, fx_format(emitter->arena, "&results%u", at), false);
    }
    fx_emit_line(emitter, "FX_OWN(function%u)(%s);", function, arguments.data);
}

static const char *returned_type(const FxEmitter *emitter, uint32_t given) {
    return fx_emit_type(emitter, emitter->lanes.code[given].operands[0]);
}

static void open_function(FxEmitter *emitter, uint32_t at, uint32_t returns) {
    const FxFact *fact = &emitter->lanes.facts[at];
    FxText parameters = fx_text(emitter->arena);
    for (size_t i = 0; i < FX_COUNT_OF(contexts); i++)
        if (fact->kinds & contexts[i].kinds)
            list(emitter, &parameters, contexts[i].parameters, contexts[i].is_per_lane);
    for (uint32_t value = at + 1; value < fact->middle; value++)
        list(emitter, &parameters,
             fx_format(emitter->arena, "%s v%u", fx_emit_type(emitter, value), value),
             varies(emitter, value));
    const bool returns_value = fx_emit_returns_value(emitter, fact->end - returns);
    if (fact->end > returns && !returns_value) {
        fx_emit_line(emitter, "typedef struct {");
        for (uint32_t given = returns; given < fact->end; given++)
            fx_emit_line(emitter, "%s v%u;", returned_type(emitter, given), given);
        fx_emit_line(emitter, "} FX_OWN(Results%u);", at);
        list(emitter, &parameters,
             fx_format(emitter->arena, "FX_OWN(Results%u) *restrict results", at), false);
    }
    fx_emit_line(emitter, "FX_OUTLINE %s FX_OWN(function%u)(%s) {",
                 returns_value ? returned_type(emitter, returns) : "void", at,
                 parameters.size ? parameters.data : "void");
}

void fx_emit_function(FxEmitter *emitter, uint32_t at) {
    const FxInst *code = emitter->lanes.code;
    const FxFact *fact = &emitter->lanes.facts[at];
    const uint32_t returns = fx_lanes_first_return(&emitter->lanes, at);
    open_function(emitter, at, returns);
    const uint32_t counters = fx_emit_locals(emitter, fact->middle, returns);
    fx_emit_masked(emitter, (FxMask){"live", emitter->may_idle[at]}, fact->middle, returns);
    fx_emit_counts(emitter, counters);
    for (uint32_t given = returns; given < fact->end; given++) {
        const char *name = fx_emit_name(emitter, code[given].operands[0]);
        if (fx_emit_returns_value(emitter, fact->end - returns))
            fx_emit_line(emitter, "return %s;", name);
        else
            fx_emit_line(emitter, "results->v%u = %s;", given, name);
    }
    fx_emit_line(emitter, "}");
}
