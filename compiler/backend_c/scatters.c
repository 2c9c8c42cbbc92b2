/* C for a kernel's scatters: a slab for each column, and a bundle if they make one. */
#include "compiler/backend_c/emitter.h"

enum {
    MIN_BUNDLE = 8,
    MAX_BUNDLE = 64, /* FX_BUNDLE_ENTRIES of the prelude */
};

static const char *slab_of(FxEmitter *emitter, uint32_t at) {
    const FxInst *inst = &emitter->lanes.code[at];
    return fx_format(emitter->arena, "slab%u_%u", inst->number, inst->column);
}

/* The first scatter to each column. All of a column's have one op. */
static FxWords distinct_scatters(const FxEmitter *emitter) {
    const FxInst *code = emitter->lanes.code;
    FxWords found = {0};
    for (uint32_t at = 0; at < emitter->lanes.count; at++) {
        bool is_new = code[at].kind == FX_INST_SCATTER;
        for (uint32_t i = 0; is_new && i < found.count; i++)
            is_new = code[found.items[i]].number != code[at].number ||
                     code[found.items[i]].column != code[at].column;
        if (is_new)
            FX_PUSH(emitter->arena, found, at);
    }
    return found;
}

/* The operand of a sum that is the same throughout the kernel, or FX_NONE. */
static uint32_t fixed_operand(const FxInst *code, uint32_t value) {
    for (uint32_t i = 0; i < 2 && code[value].kind == FX_INST_OP && code[value].op == FX_OP_ADD;
         i++) {
        const FxInstKind kind = code[code[value].operands[i]].kind;
        if (kind == FX_INST_CONSTANT || kind == FX_INST_UNIFORM)
            return i;
    }
    return FX_NONE;
}

/* A scatter's index is a value and an expression that is the same throughout the kernel. */
typedef struct {
    uint32_t base;
    const char *offset;
} Index;

static Index index_of(FxEmitter *emitter, uint32_t scatter) {
    const FxInst *code = emitter->lanes.code;
    Index index = {code[scatter].operands[0], "0u"};
    for (uint32_t i; (i = fixed_operand(code, index.base)) != FX_NONE;) {
        const uint32_t *operands = code[index.base].operands;
        index.offset =
            fx_format(emitter->arena, "%s + %s", index.offset, fx_emit_name(emitter, operands[i]));
        index.base = operands[1 - i];
    }
    return index;
}

/* All the scatters, if they are adds outside all blocks and from one base. Otherwise none. */
static FxWords find_bundle(FxEmitter *emitter) {
    const FxInst *code = emitter->lanes.code;
    FxWords found = {0};
    uint32_t block_end = 0;
    for (uint32_t at = 0; at < emitter->lanes.count; at++) {
        if (at >= block_end && (code[at].kind == FX_INST_IF || code[at].kind == FX_INST_LOOP))
            block_end = emitter->lanes.facts[at].end;
        if (code[at].kind != FX_INST_SCATTER)
            continue;
        FX_PUSH(emitter->arena, found, at);
        if (at < block_end || code[at].op != FX_OP_ADD ||
            index_of(emitter, at).base != index_of(emitter, found.items[0]).base)
            return (FxWords){0};
    }
    return found.count >= MIN_BUNDLE && found.count <= MAX_BUNDLE ? found : (FxWords){0};
}

static void open_bundle(FxEmitter *emitter) {
    fx_emit_line(emitter, "const Entry entries[] = {");
    for (uint32_t i = 0; i < emitter->bundle.count; i++) {
        const uint32_t at = emitter->bundle.items[i];
        fx_emit_line(emitter, "{&%s, %s},", slab_of(emitter, at), index_of(emitter, at).offset);
    }
    fx_emit_line(emitter, "};");
    fx_emit_line(emitter, "Bundle bundle;");
    fx_emit_line(emitter, "s_open_bundle(&bundle, entries, %u);", emitter->bundle.count);
}

void fx_emit_open_scatters(FxEmitter *emitter) {
    const FxWords scatters = distinct_scatters(emitter);
    uint32_t bits = 0;
    while (1U << bits < scatters.count)
        bits++;
    for (uint32_t i = 0; i < scatters.count; i++) {
        const FxInst *inst = &emitter->lanes.code[scatters.items[i]];
        fx_emit_line(emitter, "Slab %s = s_slab(work->window, %u, %u, column%u_%u, length%u);",
                     slab_of(emitter, scatters.items[i]), i, bits, inst->number, inst->column,
                     inst->number);
    }
    emitter->bundle = find_bundle(emitter);
    if (emitter->bundle.count > 0)
        open_bundle(emitter);
}

/* Each four words are set aside as soon as they are known, which frees their registers. */
static void add_to_bundle(FxEmitter *emitter, uint32_t at) {
    const FxInst *code = emitter->lanes.code;
    const FxWords *bundle = &emitter->bundle;
    uint32_t nth = 0;
    while (bundle->items[nth] != at)
        nth++;
    const bool is_last = nth + 1 == bundle->count;
    if (nth == 0)
        fx_emit_line(emitter, "Spilled turned[%u];", (bundle->count + 3) / 4 * 4);
    if (nth % 4 < 3 && !is_last)
        return;
    const uint32_t first = nth - nth % 4;
    const char *words[4];
    for (uint32_t i = 0; i < 4; i++)
        words[i] = first + i > nth
                       ? "v_words(0u)"
                       : fx_emit_vector(emitter, code[bundle->items[first + i]].operands[1]);
    fx_emit_line(emitter, "v_transpose(turned + %u, %s, %s, %s, %s);", first, words[0], words[1],
                 words[2], words[3]);
    if (is_last)
        fx_emit_line(emitter, "v_add_bundle(&bundle, %u, %s, %s, turned);", bundle->count,
                     emitter->mask.name, fx_emit_vector(emitter, index_of(emitter, at).base));
}

void fx_emit_scatter(FxEmitter *emitter, uint32_t at) {
    const FxInst *inst = &emitter->lanes.code[at];
    if (emitter->bundle.count == 0)
        fx_emit_line(emitter, "v_scatter_%s(&%s, %s, %s, %s);", fx_ops[inst->op].name,
                     slab_of(emitter, at), emitter->mask.name,
                     fx_emit_vector(emitter, inst->operands[0]),
                     fx_emit_vector(emitter, inst->operands[1]));
    else
        add_to_bundle(emitter, at);
}

void fx_emit_close_scatters(FxEmitter *emitter) {
    if (emitter->bundle.count > 0)
        fx_emit_line(emitter, "s_close_bundle(&bundle, %u);", emitter->bundle.count);
    const FxWords scatters = distinct_scatters(emitter);
    for (uint32_t i = 0; i < scatters.count; i++)
        fx_emit_line(emitter, "s_close_slab_%s(&%s);",
                     fx_ops[emitter->lanes.code[scatters.items[i]].op].name,
                     slab_of(emitter, scatters.items[i]));
}
