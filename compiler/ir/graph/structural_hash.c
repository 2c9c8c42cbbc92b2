#include "compiler/ir/graph/structural_hash.h"

/* A result's number among the live ones. All of a state's, tap's or bins' results count. */
static uint32_t rank(const FxWalk *walk, uint32_t owner, uint32_t result) {
    const FxNodeKind kind = fx_visited(walk, owner)->kind;
    const FxVisit *visit = &walk->visits.items[owner];
    if (visit->is_leaf || kind == FX_NODE_BINS || kind > FX_NODE_REPEAT)
        return result;
    uint32_t live = 0;
    for (uint32_t k = 0; k < result; k++)
        live += visit->results[k] != 0;
    return live;
}

static uint32_t number_of(const FxWalk *walk, uint32_t at) {
    const FxVisit *visit = &walk->visits.items[at];
    const FxNode *node = fx_visited(walk, at);
    if (node->kind == FX_NODE_PICK)
        return rank(walk, visit->operands[0], node->number);
    if (node->kind == FX_NODE_REPEAT)
        return rank(walk, at, node->number);
    if (visit->binder == FX_NONE)
        return node->number;
    const FxNodeKind binder = fx_visited(walk, visit->binder)->kind;
    if (binder == FX_NODE_LOOP && node->number)
        return 1 + rank(walk, visit->binder, node->number - 1);
    return binder == FX_NODE_REPEAT ? rank(walk, visit->binder, node->number) : node->number;
}

FxHash fx_structural_hash(const FxWalk *walk, FxDescribe *describe, void *context) {
    FxWords words = {0};
    for (uint32_t at = 0; at < walk->visits.count; at++) {
        const FxVisit *visit = &walk->visits.items[at];
        const FxNode *node = fx_visited(walk, at);
        FX_PUSH(walk->arena, words, visit->is_leaf ? FX_NODE_KIND_COUNT : node->kind);
        FX_PUSH(walk->arena, words, node->type);
        if (visit->is_leaf || node->kind <= FX_NODE_INPUT || node->kind == FX_NODE_ASSET ||
            node->kind == FX_NODE_COUNT) {
            const FxHash hash = describe(context, visit->ref);
            for (uint32_t shift = 0; shift < 64; shift += 32) {
                FX_PUSH(walk->arena, words, (uint32_t)(hash.high >> shift));
                FX_PUSH(walk->arena, words, (uint32_t)(hash.low >> shift));
            }
        } else {
            FX_PUSH(walk->arena, words, number_of(walk, at));
            FX_PUSH(walk->arena, words, visit->binder);
            if (node->kind == FX_NODE_SCATTER)
                FX_PUSH(walk->arena, words, rank(walk, at, node->results));
        }
        for (uint32_t i = 0; i < visit->operand_count; i++)
            if (visit->operands[i] != FX_NONE)
                FX_PUSH(walk->arena, words, visit->operands[i]);
        FX_PUSH(walk->arena, words, FX_NONE);
    }
    return fx_hash_chain(fx_hash(words.items, words.count * sizeof *words.items), walk->roots.items,
                         walk->roots.count * sizeof *walk->roots.items);
}
