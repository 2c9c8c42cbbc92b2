/* Several vectors at once, for kernels that wait on their own arithmetic, as a fractal's loop and a
 * shader do. While one vector waits, the processor works on the others.
 *
 * The emitter writes for one vector. Here each statement about lanes is written again for the next
 * vectors, with `b`, `c` and so on after each name that differs from lane to lane. They share all
 * branches and all uniform values, as one vector of all their lanes would. A pair lies within a
 * block of FX_NATIVE_LANES, and a gang need not: see FX_TWIN and FX_GANG in prelude/scalar.h. */
#include "compiler/backend_c/emitter.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    ITERATIONS = 8, /* that a loop is taken to run, if it may */
    /* A pair takes twice as long to compile, so it is for short code that runs many times over. */
    LONGEST_PAIRED = 512,
    LEAST_REPEATS = 10,
    /* A gang is for a kernel that asks for one, if each element takes this many operations. */
    LEAST_GANG_WORK = 200,
    LARGEST_GANG = 6,
    LONGEST_GANG_CODE = 8000, /* in operations, of all its vectors */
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

typedef struct {
    bool can_share; /* whether vectors can have the same branches and counters */
    bool diverges;
    bool has_blocks;     /* whether a value is uniform only within a block, as x >> 4 is */
    uint32_t operations; /* on vectors, as they are written */
} Census;

static bool is_of_block(const FxLanes *lanes, uint32_t at) {
    bool has_varying = false;
    for (uint32_t k = 0; k < fx_inst_arity(&lanes->code[at]); k++)
        has_varying |= !is_uniform(lanes, lanes->code[at].operands[k]);
    return has_varying && is_uniform(lanes, at);
}

static Census take_census(const FxLanes *lanes) {
    Census census = {.can_share = true};
    for (uint32_t at = 0; at < lanes->count; at++) {
        const FxInstKind kind = lanes->code[at].kind;
        if (kind == FX_INST_SCATTER || (kind == FX_INST_LOOP && !has_one_counter(lanes, at)))
            census.can_share = false;
        census.diverges |= kind == FX_INST_LOOP && lanes->facts[at].diverges;
        census.has_blocks |= kind == FX_INST_OP && is_of_block(lanes, at);
        census.operations += kind == FX_INST_OP && !is_uniform(lanes, at);
    }
    return census;
}

FxTwins fx_choose_twins(FxArena *arena, const FxLanes *lanes, bool is_hot) {
    const Census census = take_census(lanes);
    if (!census.can_share || census.operations == 0)
        return (FxTwins){0};
    bool gathers = false;
    double *of_function = FX_NEW(arena, double, lanes->count);
    const double run = operations_run(lanes, of_function, 0, lanes->count, &gathers);
    const uint32_t room = LONGEST_GANG_CODE / census.operations;
    if (is_hot && !census.has_blocks && room > 1 && run >= LEAST_GANG_WORK)
        return (FxTwins){(room < LARGEST_GANG ? room : LARGEST_GANG) - 1, "FX_GANG"};
    const bool pairs = census.diverges && census.operations <= LONGEST_PAIRED &&
                       run >= (double)LEAST_REPEATS * census.operations;
    return (FxTwins){pairs, "FX_TWIN"};
}

void fx_emit_open_row(FxEmitter *emitter) {
    const FxTwins twins = emitter->twins;
    fx_emit_line(emitter, "for (Word x = work->first_x; x < end_x; x += FX_LANES%s) {",
                 twins.count ? fx_format(emitter->arena, " %s(* %u)", twins.macro, twins.count + 1)
                             : "");
    for (uint32_t twin = 1; twin <= twins.count; twin++)
        fx_emit_line(emitter, "%s(const Word x%c = x + %u * FX_LANES;)", twins.macro, 'a' + twin,
                     twin);
    fx_emit_line(emitter, "const Word place = x + width * row, left = end_x - %s;",
                 twins.count ? "s_umin(x, end_x)" : "x");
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
        return is_word(word, stem, "m") || is_word(word, stem, "pair") ||
               is_word(word, stem, "run");
    const FxInst *inst = &lanes->code[at];
    return !is_uniform(lanes, inst->kind == FX_INST_RETURN ? inst->operands[0] : (uint32_t)at);
}

/* Appends the twin of some code, and gives how many of its names differ. */
static uint32_t rename_lanes(const FxLanes *lanes, uint32_t twin, FxText *text, const char *code,
                             size_t size) {
    uint32_t renamed = 0;
    for (const char *const end = code + size; code < end;) {
        const size_t length = strspn(code, word_characters);
        fx_text_append(text, code, length ? length : 1);
        if (length && is_per_lane(lanes, code, length)) {
            fx_text_append(text, &(char){(char)('a' + twin)}, 1);
            renamed++;
        }
        code += length ? length : 1;
    }
    return renamed;
}

const char *fx_twins_item(FxEmitter *emitter, const char *item) {
    FxText text = fx_text(emitter->arena);
    fx_text_print(&text, "%s", item);
    for (uint32_t twin = 1; twin <= emitter->twins.count; twin++) {
        fx_text_print(&text, " %s(, ", emitter->twins.macro);
        rename_lanes(&emitter->lanes, twin, &text, item, strlen(item));
        fx_text_print(&text, ")");
    }
    return text.data;
}

static void add_statement(FxEmitter *emitter, uint32_t twin, const char *line) {
    const size_t size = strlen(line);
    const char *value = strstr(line, " = ");
    const size_t target = value ? (size_t)(value - line) : size;
    FxText text = fx_text(emitter->arena);
    const bool has_twin = rename_lanes(&emitter->lanes, twin, &text, line, target) > 0;
    const bool reads_twin =
        rename_lanes(&emitter->lanes, twin, &text, line + target, size - target);
    /* A vector under a name that is_per_lane does not know would serve for all. */
    assert(has_twin || !reads_twin || !strstr(line, "v_"));
    if (has_twin)
        fx_text_print(&emitter->text, " %s(%s)", emitter->twins.macro, text.data);
}

/* A test of a mask takes in all the vectors. A statement has twins if what it sets has them, or, if
 * it sets no name, if anything in it has. Calls and functions list their twins themselves. */
void fx_twins_extend_line(FxEmitter *emitter, size_t start) {
    FxText *text = &emitter->text;
    const FxTwins twins = emitter->twins;
    const char *line = fx_arena_string(emitter->arena, text->data + start, text->size - start);
    const char *test = strstr(line, "v_any(");
    if (test) {
        const char *mask = strchr(test, '(') + 1;
        const int length = (int)strspn(mask, word_characters);
        text->size = start + (size_t)(mask + length - line);
        for (uint32_t twin = 1; twin <= twins.count; twin++)
            fx_text_print(text, " %s(| %.*s%c)", twins.macro, length, mask, 'a' + twin);
        fx_text_print(text, "%s", mask + length);
    } else if (line[strlen(line) - 1] == ';' && !strstr(line, "FX_OWN")) {
        for (uint32_t twin = 1; twin <= twins.count; twin++)
            add_statement(emitter, twin, line);
    }
}
