/* Two vectors at once, for kernels whose loops wait on their own arithmetic, as a fractal's do.
 * While one vector waits, the processor works on the other. See FX_TWIN in prelude/scalar.h.
 *
 * The emitter writes for one vector. Here each statement about lanes is written again for the next
 * vector, with a `b` after each name that differs from lane to lane. The two share all branches and
 * all uniform values, as one vector of twice the lanes would. */
#include "compiler/backend_c/emitter.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    ITERATIONS = 8, /* that a loop is taken to run, if it may */
    /* Twins take twice as long to compile, so they are for short code that runs many times over. */
    LONGEST = 512,
    LEAST_REPEATS = 10,
};

static const char word_characters[] =
    "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

static bool is_uniform(const FxLanes *lanes, uint32_t value) {
    return lanes->facts[value].shape == FX_LANE_UNIFORM;
}

static bool has_one_counter(const FxLanes *lanes, uint32_t loop) {
    const FxInst *inst = &lanes->code[loop];
    return inst->number != FX_LOOP_SHARED && is_uniform(lanes, loop) &&
           is_uniform(lanes, inst->operands[1]);
}

/* About how many operations on vectors first..end run, given that of each earlier function. A loop
 * that gathers is bound by that, and counts once. */
static double operations_run(const FxLanes *lanes, double *of_function, uint32_t first,
                             uint32_t end, bool *gathers) {
    double total = 0;
    for (uint32_t at = first; at < end; at++) {
        const FxInst *inst = &lanes->code[at];
        if (inst->kind == FX_INST_LOOP || inst->kind == FX_INST_FUNCTION) {
            bool body_gathers = false;
            const double body =
                operations_run(lanes, of_function, at + 1, lanes->facts[at].end, &body_gathers);
            if (inst->kind == FX_INST_FUNCTION)
                of_function[at] = body;
            else
                total += body * (body_gathers ? 1 : fx_lanes_span(lanes, at, ITERATIONS));
            *gathers |= body_gathers;
            at = lanes->facts[at].end;
        } else if (inst->kind == FX_INST_CALL) {
            total += of_function[inst->number];
        } else if (inst->kind == FX_INST_LOAD) {
            *gathers |= lanes->facts[inst->operands[0]].shape == FX_LANE_VARYING;
        } else if (inst->kind == FX_INST_OP) {
            total += !is_uniform(lanes, at);
        }
    }
    return total;
}

bool fx_twins_pay(FxArena *arena, const FxLanes *lanes) {
    bool diverges = false;
    uint32_t written = 0;
    for (uint32_t at = 0; at < lanes->count; at++) {
        const FxInstKind kind = lanes->code[at].kind;
        if (kind == FX_INST_SCATTER || (kind == FX_INST_LOOP && !has_one_counter(lanes, at)))
            return false;
        diverges |= kind == FX_INST_LOOP && lanes->facts[at].diverges;
        written += kind == FX_INST_OP && !is_uniform(lanes, at);
    }
    if (!diverges || written > LONGEST)
        return false;
    bool gathers = false;
    double *of_function = FX_NEW(arena, double, lanes->count);
    const double run = operations_run(lanes, of_function, 0, lanes->count, &gathers);
    return run >= (double)LEAST_REPEATS * written;
}

static bool is_word(const char *word, size_t length, const char *name) {
    return length == strlen(name) && memcmp(word, name, length) == 0;
}

static bool is_per_lane(const FxLanes *lanes, const char *word, size_t length) {
    const size_t stem = strspn(word, "abcdefghijklmnopqrstuvwxyz");
    if (stem == length)
        return is_word(word, stem, "x") || is_word(word, stem, "live") ||
               is_word(word, stem, "place") || is_word(word, stem, "left");
    char *end;
    const unsigned long at = strtoul(word + stem, &end, 10);
    if (end != word + length)
        return false;
    if (is_word(word, stem, "stop"))
        return lanes->facts[at].diverges;
    if (!is_word(word, stem, "v") && !is_word(word, stem, "next"))
        return is_word(word, stem, "m") || is_word(word, stem, "pair");
    const FxInst *inst = &lanes->code[at];
    return !is_uniform(lanes, inst->kind == FX_INST_RETURN ? inst->operands[0] : (uint32_t)at);
}

/* Appends the twin of some code, and gives how many of its names differ. */
static uint32_t rename_lanes(const FxLanes *lanes, FxText *text, const char *code, size_t size) {
    uint32_t renamed = 0;
    for (const char *const end = code + size; code < end;) {
        const size_t length = strspn(code, word_characters);
        fx_text_append(text, code, length ? length : 1);
        if (length && is_per_lane(lanes, code, length)) {
            fx_text_append(text, "b", 1);
            renamed++;
        }
        code += length ? length : 1;
    }
    return renamed;
}

const char *fx_twins_item(FxEmitter *emitter, const char *item) {
    if (!emitter->has_twins)
        return item;
    FxText text = fx_text(emitter->arena);
    fx_text_print(&text, "%s FX_TWIN(, ", item);
    rename_lanes(&emitter->lanes, &text, item, strlen(item));
    fx_text_print(&text, ")");
    return text.data;
}

/* A test of a mask takes in both vectors. A statement has a twin if what it sets has one, or, if it
 * sets no name, if anything in it has. Calls and functions list their twins themselves. */
void fx_twins_extend_line(FxEmitter *emitter, size_t start) {
    FxText *text = &emitter->text;
    const char *line = fx_arena_string(emitter->arena, text->data + start, text->size - start);
    const size_t size = strlen(line);
    const char *test = strstr(line, "v_any(");
    if (test) {
        const char *mask = strchr(test, '(') + 1;
        const int length = (int)strspn(mask, word_characters);
        text->size = start + (size_t)(mask + length - line);
        fx_text_print(text, " FX_TWIN(| %.*sb)%s", length, mask, mask + length);
    } else if (line[size - 1] == ';' && !strstr(line, "FX_OWN")) {
        const char *value = strstr(line, " = ");
        const size_t target = value ? (size_t)(value - line) : size;
        FxText twin = fx_text(emitter->arena);
        const bool has_twin = rename_lanes(&emitter->lanes, &twin, line, target) > 0;
        const bool reads_twin = rename_lanes(&emitter->lanes, &twin, line + target, size - target);
        /* A vector under a name that is_per_lane does not know would serve for both. */
        assert(has_twin || !reads_twin || !strstr(line, "v_"));
        if (has_twin)
            fx_text_print(text, " FX_TWIN(%s)", twin.data);
    }
}
