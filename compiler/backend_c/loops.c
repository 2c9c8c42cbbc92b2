/* C for loops: counted ones, and those where each lane has its own range. */
#include "compiler/backend_c/loops.h"

#include "compiler/ir/kernel/sieve.h"

static bool is_uniform(const FxEmitter *emitter, uint32_t value) {
    return emitter->lanes.facts[value].shape == FX_LANE_UNIFORM;
}

const char *fx_emit_step(FxEmitter *emitter, const FxEmitLoop *loop, bool as_vector) {
    const FxInst *step = &emitter->lanes.code[loop->step];
    const char *name = (as_vector ? fx_emit_vector : fx_emit_name)(emitter, loop->step);
    if (step->kind == FX_INST_CONSTANT && (int32_t)step->number > 0)
        return name;
    return fx_format(emitter->arena, as_vector ? "v_smax(%s, v_words(1u))" : "s_smax(%s, 1u)",
                     name);
}

void fx_emit_iteration(FxEmitter *emitter, const FxEmitLoop *loop) {
    FxLanes *lanes = &emitter->lanes;
    const bool diverges = lanes->facts[loop->at].diverges;
    const char **next = FX_NEW(emitter->arena, const char *, loop->body - loop->at);
    for (uint32_t carry = loop->at + 1; carry < loop->body; carry++) {
        const FxInst *inst = &lanes->code[carry];
        const char *value = fx_emit_like(emitter, inst->operands[1], carry);
        if (diverges && fx_lanes_is_exit_flag(lanes, carry))
            value = fx_format(emitter->arena, "v_either(v%u, v_both(%s, %s))", carry,
                              loop->mask.name, value);
        else if (diverges && !fx_lanes_is_scratch(lanes, carry) &&
                 !fx_lanes_keeps(lanes, loop->at, inst->operands[1], carry))
            value = fx_emit_select(emitter, inst->type, loop->mask.name, value,
                                   fx_emit_name(emitter, carry));
        next[carry - loop->at] = value;
    }
    fx_emit_masked(emitter, loop->mask, loop->body, loop->end);
    if (loop->stop != FX_NONE)
        fx_emit_line(emitter, "const %s stop%u = %s;", diverges ? "Mask" : "bool", loop->at,
                     (diverges ? fx_emit_vector : fx_emit_name)(emitter, loop->stop));
    for (uint32_t carry = loop->at + 1; carry < loop->body; carry++)
        fx_emit_line(emitter, "const %s next%u = %s;", fx_emit_type(emitter, carry), carry,
                     next[carry - loop->at]);
    for (uint32_t carry = loop->at + 1; carry < loop->body; carry++)
        fx_emit_line(emitter, "v%u = next%u;", carry, carry);
}

/* A counter of 64 bits cannot wrap. */
static void open_counted(FxEmitter *emitter, const FxEmitLoop *loop, const char *condition) {
    const uint32_t at = loop->at;
    fx_emit_line(emitter, "for (int64_t n%u = (int32_t)%s; n%u < (int32_t)%s%s; n%u += %s) {", at,
                 fx_emit_name(emitter, loop->from), at, fx_emit_name(emitter, loop->to), condition,
                 at, fx_emit_step(emitter, loop, false));
    fx_emit_line(emitter, "const Word v%u = (Word)n%u;", at, at);
}

static const char *while_any(FxEmitter *emitter, FxMask mask) {
    return fx_format(emitter->arena, " && v_any(%s)", mask.name);
}

/* With no lane live, a uniform range is one that no element asked for, and may be vast. */
static void emit_uniform(FxEmitter *emitter, const FxEmitLoop *loop) {
    open_counted(emitter, loop, loop->mask.may_be_empty ? while_any(emitter, loop->mask) : "");
    fx_emit_iteration(emitter, loop);
    if (loop->stop != FX_NONE)
        fx_emit_line(emitter, "if (stop%u) break;", loop->at);
    fx_emit_line(emitter, "}");
}

/* All lanes have one range, but each may stop early. */
static void emit_stopping(FxEmitter *emitter, const FxEmitLoop *loop) {
    const char *mask = loop->mask.name;
    fx_emit_line(emitter, "Mask %s = %s;", mask, emitter->mask.name);
    open_counted(emitter, loop, while_any(emitter, loop->mask));
    fx_emit_iteration(emitter, loop);
    fx_emit_line(emitter, "%s = v_unless(%s, stop%u);", mask, mask, loop->at);
    fx_emit_line(emitter, "}");
}

const char *fx_emit_lanes_with_iterations(FxEmitter *emitter, const FxEmitLoop *loop,
                                          const char *mask) {
    return fx_format(emitter->arena, "v_both(%s, v_slt(%s, %s))", mask,
                     fx_emit_vector(emitter, loop->from), fx_emit_vector(emitter, loop->to));
}

static void emit_ragged(FxEmitter *emitter, const FxEmitLoop *loop) {
    const uint32_t at = loop->at;
    const char *mask = loop->mask.name;
    const bool is_varying = emitter->lanes.facts[at].shape == FX_LANE_VARYING;
    fx_emit_line(emitter, "Mask %s = %s;", mask,
                 fx_emit_lanes_with_iterations(emitter, loop, emitter->mask.name));
    fx_emit_line(emitter, "for (%s v%u = %s; v_any(%s); v%u += %s) {", fx_emit_type(emitter, at),
                 at, fx_emit_like(emitter, loop->from, at), mask, at,
                 fx_emit_step(emitter, loop, is_varying));
    fx_emit_iteration(emitter, loop);
    if (loop->stop != FX_NONE)
        fx_emit_line(emitter, "%s = v_unless(%s, stop%u);", mask, mask, at);
    fx_emit_line(emitter, "%s = v_both(%s, v_goes_on(%s, %s, %s));", mask, mask,
                 fx_emit_vector(emitter, at), fx_emit_vector(emitter, loop->to),
                 fx_emit_step(emitter, loop, true));
    fx_emit_line(emitter, "}");
}

/* The first pass keeps one bit per iteration: testing again costs less than storing what it found.
 * This leaves open a loop over the iterations that passed. */
static void emit_sifting(FxEmitter *emitter, const FxEmitLoop *loop, const FxSieve *sieve) {
    const char *passed = loop->mask.name;
    for (uint32_t i = 0; i < sieve->tests.count; i++)
        passed = fx_format(emitter->arena, "v_both(%s, %s)", passed,
                           fx_emit_vector(emitter, sieve->tests.items[i]));
    fx_emit_line(emitter, "const int64_t step = %s;", fx_emit_step(emitter, loop, false));
    fx_emit_line(emitter, "Sieve sieve = 0;");
    fx_emit_line(
        emitter,
        "for (const int64_t end = s_sieve_end(n, (int32_t)%s, step); n < end; n += step) {",
        fx_emit_name(emitter, loop->to));
    fx_emit_line(emitter, "const Word v%u = (Word)n;", loop->at);
    fx_emit_masked(emitter, loop->mask, loop->body, sieve->gate);
    fx_emit_line(emitter, "sieve = 2 * sieve + v_any(%s);", passed);
    fx_emit_line(emitter, "}");
    fx_emit_line(emitter, "while (sieve) {");
    fx_emit_line(emitter, "const Word v%u = (Word)(n - step * s_take_oldest(&sieve));", loop->at);
}

/* As emit_sifting, with the iterations in the lanes. */
static void emit_flag_sifting(FxEmitter *emitter, const FxEmitLoop *loop, FxFlagTest test) {
    const FxInst *flags = &emitter->lanes.code[test.flags];
    fx_emit_line(emitter, "const Word first = (Word)n;");
    fx_emit_line(emitter, "const Word wanted = v_union(v_select_words(%s, %s, v_words(0u)));",
                 loop->mask.name, fx_emit_vector(emitter, test.wanted));
    fx_emit_line(emitter,
                 "Sieve sieve = s_sift_flags(column%u_%u, length%u, &n, (int32_t)%s, wanted);",
                 flags->number, flags->column, flags->number, fx_emit_name(emitter, loop->to));
    fx_emit_line(emitter, "for (; sieve; sieve &= sieve - 1) {");
    fx_emit_line(emitter, "const Word v%u = first + (Word)__builtin_ctzll(sieve);", loop->at);
}

/* A loop over one bin that all lanes share, such as a screen tile's. */
static void emit_sifted_uniform(FxEmitter *emitter, const FxEmitLoop *loop, const FxSieve *sieve) {
    fx_emit_line(emitter, "for (int64_t n = (int32_t)%s; n < (int32_t)%s%s;) {",
                 fx_emit_name(emitter, loop->from), fx_emit_name(emitter, loop->to),
                 loop->mask.may_be_empty ? while_any(emitter, loop->mask) : "");
    FxFlagTest test;
    const bool is_by_flags = fx_sieve_tests_flags(&emitter->lanes, loop->at, sieve, &test);
    const bool is_whole =
        is_by_flags && emitter->lanes.code[sieve->gate].operands[0] == sieve->tests.items[0];
    if (is_by_flags)
        emit_flag_sifting(emitter, loop, test);
    else
        emit_sifting(emitter, loop, sieve);
    emitter->lanes.facts[sieve->gate].is_likely = is_whole;
    fx_emit_iteration(emitter, loop);
    fx_emit_line(emitter, "}");
    fx_emit_line(emitter, "}");
}

FxEmitLoop fx_emit_carries(FxEmitter *emitter, uint32_t at) {
    const FxLanes *lanes = &emitter->lanes;
    const FxFact *fact = &lanes->facts[at];
    const uint32_t *range = lanes->code[at].operands;
    const uint32_t stop = lanes->code[fact->end].operands[0];
    const bool is_walk = fx_lanes_is_walk(lanes, at);
    const FxMask own = {fx_format(emitter->arena, "m%u", at), .may_be_empty = is_walk};
    const FxEmitLoop loop = {.at = at,
                             .body = fact->middle,
                             .end = fact->end,
                             .from = range[0],
                             .to = range[1],
                             .step = range[2],
                             .stop = fx_lanes_is_false(lanes, stop) ? FX_NONE : stop,
                             .mask = fact->diverges ? own : emitter->mask};
    for (uint32_t carry = at + 1; carry < loop.body; carry++)
        fx_emit_line(emitter, "%s v%u = %s;", fx_emit_type(emitter, carry), carry,
                     fx_emit_like(emitter, lanes->code[carry].operands[0], carry));
    return loop;
}

void fx_emit_loop(FxEmitter *emitter, uint32_t at) {
    const FxLanes *lanes = &emitter->lanes;
    const FxFact *fact = &lanes->facts[at];
    const FxEmitLoop loop = fx_emit_carries(emitter, at);
    if (fx_emit_walk(emitter, &loop))
        return;
    const bool may_sift =
        !fact->diverges && lanes->code[at].number == FX_LOOP_SHARED && loop.stop == FX_NONE;
    const FxSieve sieve = may_sift ? fx_sieve_find(emitter->arena, lanes, at) : (FxSieve){0};
    if (sieve.tests.count > 0)
        emit_sifted_uniform(emitter, &loop, &sieve);
    else if (!fact->diverges)
        emit_uniform(emitter, &loop);
    else if (is_uniform(emitter, at) && is_uniform(emitter, loop.to))
        emit_stopping(emitter, &loop);
    else
        emit_ragged(emitter, &loop);
}
