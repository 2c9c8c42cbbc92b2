/* C for walks: see prelude/walks.h and prelude/queues.h. */
#include "compiler/backend_c/loops.h"

#include "compiler/ir/kernel/walks.h"

enum {
    BOUND_DEPTH = 3 /* of the ops between a load and the end of a walk */
};

/* The costs under which an if runs without asking whether any lane takes it. */
enum {
    MAX_LIKELY_GATE = 150, /* the sieve seldom lets an iteration by in vain */
    MAX_LIKELY_IF = 64,    /* in the gate, where a wrong guess throws much work away */
};

static void find_bound(FxEmitter *emitter, uint32_t value, uint32_t depth) {
    const FxInst *inst = &emitter->lanes.code[value];
    if (inst->kind == FX_INST_LOAD && inst->type == FX_WORD)
        fx_map_set(emitter->arena, &emitter->bounds, fx_pair(inst->number, inst->column), 0);
    for (uint32_t i = 0; inst->kind == FX_INST_OP && depth > 0 && i < fx_inst_arity(inst); i++)
        find_bound(emitter, inst->operands[i], depth - 1);
}

bool fx_emit_find_queues(FxEmitter *emitter, uint32_t first, uint32_t end) {
    bool has_queue = false;
    for (uint32_t at = first; at < end; at++) {
        const FxInst *inst = &emitter->lanes.code[at];
        if (inst->kind != FX_INST_LOOP || !fx_lanes_is_walk(&emitter->lanes, at) ||
            fx_walk_transpose(emitter->arena, &emitter->lanes, at).tests.count == 0)
            continue;
        has_queue = emitter->lanes.facts[at].has_queue = true;
        find_bound(emitter, inst->operands[1], BOUND_DEPTH);
    }
    return has_queue;
}

/* The body, after which the lanes that it stops are no longer able. */
static void emit_iteration(FxEmitter *emitter, const FxEmitLoop *loop, const char *walk,
                           const char *counters) {
    const uint32_t at = loop->at;
    fx_emit_line(emitter, "const Words each%u = %s;", at, counters);
    emitter->vectors[at] = fx_format(emitter->arena, "each%u", at);
    fx_emit_line(emitter, "const Mask m%u = v_takes(%s, able, each%u);", at, walk, at);
    if (loop->stop == FX_NONE) {
        fx_emit_iteration(emitter, loop);
        return;
    }
    const FxInst *stop = &emitter->lanes.code[loop->stop];
    const bool is_masked = stop->kind == FX_INST_MERGE &&
                           fx_lanes_is_false(&emitter->lanes, stop->operands[1]) &&
                           fx_lanes_keeps(&emitter->lanes, at, loop->stop, stop->operands[1]);
    fx_emit_iteration(emitter, loop);
    if (is_masked)
        fx_emit_line(emitter, "able = v_unless(able, stop%u);", at);
    else
        fx_emit_line(emitter, "able = v_unless(able, v_both(m%u, stop%u));", at, at);
}

static void emit_plain_walk(FxEmitter *emitter, const FxEmitLoop *loop) {
    const uint32_t at = loop->at;
    const char *from = fx_emit_vector(emitter, loop->from);
    const char *to = fx_emit_vector(emitter, loop->to);
    fx_emit_line(emitter, "for (Mask waiting = %s; v_any(waiting);) {",
                 fx_emit_lanes_with_iterations(emitter, loop, emitter->mask.name));
    fx_emit_line(emitter, "Walk walk;");
    fx_emit_line(emitter, "waiting = v_walk(&walk, waiting, %s, %s, %s);", from, to,
                 fx_emit_step(emitter, loop, true));
    fx_emit_line(emitter, "Mask able = v_walkers(&walk);");
    fx_emit_line(emitter, "for (Word n = 0; n < walk.count%s; n++) {",
                 loop->stop == FX_NONE ? "" : " && v_any(able)");
    fx_emit_line(emitter, "const Word v%u = walk.from + n * walk.step;", at);
    emit_iteration(emitter, loop, "&walk", fx_emit_vector(emitter, at));
    fx_emit_line(emitter, "}");
    fx_emit_line(emitter, "}");
}

/* Three arguments, of which those past the ball's axes are zero. */
static const char *point(FxEmitter *emitter, const FxBallTest *ball, const uint32_t *values) {
    const char *parts[3];
    for (uint32_t i = 0; i < 3; i++)
        parts[i] = i < ball->axes ? fx_emit_vector(emitter, values[i]) : "v_floats(0.0f)";
    return fx_format(emitter->arena, "%s, %s, %s", parts[0], parts[1], parts[2]);
}

static void emit_spreads(FxEmitter *emitter, const FxTransposed *sieve) {
    if (sieve->ball.axes > 0) {
        fx_emit_line(emitter, "Balls balls;");
        fx_emit_line(emitter, "v_place_balls(&balls, able, %s, %s);",
                     point(emitter, &sieve->ball, sieve->ball.center),
                     fx_emit_name(emitter, sieve->ball.limit));
        return;
    }
    for (uint32_t i = 0; i < sieve->spread.count; i++) {
        const uint32_t value = sieve->spread.items[i];
        const FxType type = emitter->lanes.code[value].type;
        fx_emit_line(emitter, "FX_SPREAD_%s(spread%u, %s)",
                     type == FX_BOOL    ? "MASK"
                     : type == FX_FLOAT ? "FLOATS"
                                        : "WORDS",
                     value, fx_emit_vector(emitter, value));
    }
}

static void emit_listing(FxEmitter *emitter, const FxEmitLoop *loop) {
    fx_emit_line(emitter, "last = v_list_walks(walks, last, %s, %s, %s, %s);",
                 fx_emit_lanes_with_iterations(emitter, loop, "able"),
                 fx_emit_vector(emitter, loop->from), fx_emit_vector(emitter, loop->to),
                 fx_emit_step(emitter, loop, true));
}

/* Lays the listed walks' iterations end to end in the queue, beside what the tests load at each. */
static void emit_staging(FxEmitter *emitter, uint32_t walk, const FxWords *loads) {
    for (uint32_t i = 0; i < loads->count; i++)
        fx_emit_line(emitter, "Stage stage%u;", loads->items[i]);
    fx_emit_line(emitter, "uint64_t staged = 0;");
    fx_emit_line(emitter, "while (cursor.walk < last && staged < enough%u) {", walk);
    fx_emit_line(emitter, "const Word first = s_first(cursor);");
    fx_emit_line(emitter, "const Words counters = v_add(cursor.walk->places, v_words(first));");
    fx_emit_line(emitter, "if (__builtin_expect(cursor.walk->step == 1, 1)) {");
    for (uint32_t is_strided = 0; is_strided < 2; is_strided++) {
        for (uint32_t i = 0; i < loads->count; i++) {
            const FxInst *load = &emitter->lanes.code[loads->items[i]];
            fx_emit_line(emitter, "v_stage_%s(stage%u + staged, column%u_%u, length%u, %s);",
                         is_strided ? "gather" : "load", loads->items[i], load->number,
                         load->column, load->number, is_strided ? "counters" : "first");
        }
        fx_emit_line(emitter, "staged += v_stage(&queue, staged, &cursor, counters, %s);",
                     is_strided ? "FX_LANES" : "FX_STRETCH");
        fx_emit_line(emitter, is_strided ? "}" : "} else {");
    }
    fx_emit_line(emitter, "}");
}

static void emit_statements(FxEmitter *emitter, const FxWords *values) {
    for (uint32_t i = 0; i < values->count; i++)
        fx_emit_statement(emitter, values->items[i]);
}

static void emit_any_passes(FxEmitter *emitter, const FxTransposed *sieve) {
    fx_emit_line(emitter, "Mask passed = v_mask(false);");
    fx_emit_line(emitter, "FX_FOR_LANES {");
    emit_statements(emitter, &sieve->own);
    const char *all = fx_emit_vector(emitter, sieve->tests.items[0]);
    for (uint32_t i = 1; i < sieve->tests.count; i++)
        all = fx_format(emitter->arena, "v_both(%s, %s)", all,
                        fx_emit_vector(emitter, sieve->tests.items[i]));
    fx_emit_line(emitter, "passed = v_either(passed, %s);", all);
    fx_emit_line(emitter, "}");
}

/* Sets `passed` for the iterations that some element passes. It ignores the elements' ranges, since
 * the tests fail most that is outside them anyway. */
static void emit_tests(FxEmitter *emitter, uint32_t walk, const FxTransposed *sieve) {
    const FxLanes plain = emitter->lanes;
    emitter->lanes = sieve->lanes;
    for (uint32_t i = 0; i < sieve->spread.count; i++)
        emitter->names[sieve->spread.items[i]] =
            fx_format(emitter->arena, "spread%u[lane]", sieve->spread.items[i]);
    fx_emit_line(emitter, "const Words v%u = v_get(queue.counters + n);", walk);
    for (uint32_t i = 0; i < sieve->fetched.count; i++) {
        const uint32_t load = sieve->fetched.items[i];
        fx_emit_line(emitter, "const %s v%u = %s(v_get(stage%u + n));", fx_emit_type(emitter, load),
                     load, plain.code[load].type == FX_FLOAT ? "v_as_float" : "", load);
    }
    emit_statements(emitter, &sieve->common);
    if (sieve->ball.axes > 0)
        fx_emit_line(emitter, "const Mask passed = v_near_balls(&balls, %s);",
                     point(emitter, &sieve->ball, sieve->ball.candidate));
    else
        emit_any_passes(emitter, sieve);
    for (uint32_t i = 0; i < sieve->spread.count; i++)
        emitter->names[sieve->spread.items[i]] = NULL;
    emitter->lanes = plain;
}

static void mark_likely(FxLanes *lanes, uint32_t gate) {
    for (uint32_t at = gate; at < lanes->facts[gate].middle; at++)
        if (lanes->code[at].kind == FX_INST_IF)
            lanes->facts[at].is_likely = fx_lanes_cost(lanes, at, lanes->facts[at].middle) <
                                         (at == gate ? MAX_LIKELY_GATE : MAX_LIKELY_IF);
}

/* Fills the queue from the listed walks, sifts it and runs it, until they are done. */
static void emit_listed_walks(FxEmitter *emitter, const FxEmitLoop *loop,
                              const FxTransposed *sieve) {
    const uint32_t at = loop->at;
    fx_emit_line(emitter, "for (Cursor cursor = {walks}; cursor.walk < last && v_any(able);) {");
    fx_emit_line(emitter, "Queue queue;");
    emit_staging(emitter, at, &sieve->fetched);
    fx_emit_line(emitter, "uint64_t queued = 0;");
    fx_emit_line(emitter, "for (uint64_t n = 0; n < staged; n += FX_LANES) {");
    emit_tests(emitter, at, sieve);
    fx_emit_line(emitter, "queued += v_keep(&queue, queued, n, staged, passed);");
    fx_emit_line(emitter, "}");

    mark_likely(&emitter->lanes, sieve->gate);
    fx_emit_line(emitter, "for (uint64_t n = 0; n < queued%s; n++) {",
                 loop->stop == FX_NONE ? "" : " && v_any(able)");
    fx_emit_line(emitter, "const Word v%u = queue.counters[n];", at);
    emit_iteration(emitter, loop, "s_walk_at(walks, queue.walks[n])",
                   "v_words_at(queue.counters + n)");
    fx_emit_line(emitter, "}");
    fx_emit_line(emitter, "}");
    fx_emit_line(emitter, "enough%u = s_enough(v_any(able));", at);
}

static void open_sifted(FxEmitter *emitter, const FxTransposed *sieve) {
    fx_emit_line(emitter, "{");
    fx_emit_line(emitter, "Mask able = %s;", emitter->mask.name);
    emit_spreads(emitter, sieve);
}

static void emit_sifted_walk(FxEmitter *emitter, const FxEmitLoop *loop,
                             const FxTransposed *sieve) {
    open_sifted(emitter, sieve);
    fx_emit_line(emitter, "Walk walks[FX_LANES], *last = walks;");
    emit_listing(emitter, loop);
    emit_listed_walks(emitter, loop, sieve);
    fx_emit_line(emitter, "}");
}

/* The walk's carries stand for the feeder's until the end. */
static void emit_fed_walk(FxEmitter *emitter, const FxEmitLoop *feeder, uint32_t walk,
                          const FxTransposed *sieve) {
    const FxEmitLoop loop = fx_emit_carries(emitter, walk);
    const char *goes_on = fx_format(emitter->arena, "n%u < (int32_t)%s", feeder->at,
                                    fx_emit_name(emitter, feeder->to));
    open_sifted(emitter, sieve);
    fx_emit_line(emitter, "for (int64_t n%u = (int32_t)%s; %s && v_any(able);) {", feeder->at,
                 fx_emit_name(emitter, feeder->from), goes_on);
    fx_emit_line(emitter, "Walk walks[FX_WALKS + FX_LANES], *last = walks;");
    fx_emit_line(emitter, "for (int n = 0; %s && s_lists_more(n, last - walks); n++, n%u += %s) {",
                 goes_on, feeder->at, fx_emit_step(emitter, feeder, false));
    fx_emit_line(emitter, "const Word v%u = (Word)n%u;", feeder->at, feeder->at);
    fx_emit_masked(emitter, (FxMask){"able", false}, feeder->body, walk);
    emit_listing(emitter, &loop);
    fx_emit_line(emitter, "}");
    emit_listed_walks(emitter, &loop, sieve);
    fx_emit_line(emitter, "}");
    fx_emit_masked(emitter, emitter->mask, loop.end + 1, feeder->end);
    for (uint32_t carry = feeder->at + 1; carry < feeder->body; carry++)
        fx_emit_line(emitter, "v%u = %s;", carry,
                     fx_emit_like(emitter, emitter->lanes.code[carry].operands[1], carry));
    fx_emit_line(emitter, "}");
}

bool fx_emit_walk(FxEmitter *emitter, const FxEmitLoop *loop) {
    const bool is_walk = fx_lanes_is_walk(&emitter->lanes, loop->at);
    const uint32_t walk = is_walk ? loop->at : fx_walk_fed_by(&emitter->lanes, loop->at);
    if (walk == FX_NONE)
        return false;
    const FxTransposed sieve = fx_walk_transpose(emitter->arena, &emitter->lanes, walk);
    if (sieve.tests.count > 0 && is_walk)
        emit_sifted_walk(emitter, loop, &sieve);
    else if (sieve.tests.count > 0)
        emit_fed_walk(emitter, loop, walk, &sieve);
    else if (is_walk)
        emit_plain_walk(emitter, loop);
    return is_walk || sieve.tests.count > 0;
}
