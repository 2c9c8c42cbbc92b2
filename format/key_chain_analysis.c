/* Which of a simulation's passes its state depends on, and a hash of what each runs. A plan numbers
 * the picture's buffers among the simulation's, so they are renumbered here in order of first
 * use. */
#include "base/mapping.h"
#include "format/key_chain.h"
#include "format/slice.h"

#include <math.h>

enum {
    USUAL_INTERVAL = 60, /* for a simulation that gives no rate */
    LONGEST_INTERVAL = 1 << 20
};

typedef struct {
    uint32_t needed_columns; /* the state needs those below this */
    uint32_t number;         /* from 1; 0 until it is met */
    uint32_t owner;          /* the system whose state it is, or FX_NONE */
    FxPart part;             /* of that */
} Buffer;

/* Its tables serve one system after another, and each leaves them as it found them. */
typedef struct {
    FxKeyChain *key_chain;
    FxArena *arena;
    Buffer *buffers;
    uint32_t *met; /* the buffers that have a number */
    uint32_t buffers_met;
    uint32_t *last_seeks; /* of each system, in the routine so far; or FX_NONE */
} Analysis;

static bool feeds_state(const Analysis *analysis, const FxRoutine *routine, const FxPassRole *roles,
                        uint32_t index) {
    const FxPass *pass = &routine->passes.items[index];
    for (uint32_t i = 1; pass->kind == FX_PASS_REPEAT && i <= pass->repeat.length; i++)
        if (roles[index + i].part == FX_PART_STATE)
            return true;
    FxUse uses[FX_MAX_BINDINGS];
    const uint32_t count = fx_pass_uses(analysis->key_chain->plan, pass, uses);
    for (uint32_t i = 0; i < count; i++)
        if (uses[i].is_changed && uses[i].first < analysis->buffers[uses[i].buffer].needed_columns)
            return true;
    return false;
}

/* Gives whether any more passes were found to be the state's. */
static bool claim_passes(Analysis *analysis, bool is_advance) {
    const FxRoutine *routine = fx_key_chain_routine(analysis->key_chain, is_advance);
    FxPassRole *roles = analysis->key_chain->roles[is_advance];
    bool has_grown = false;
    for (uint32_t i = routine->passes.count; i-- > 0;) {
        if (roles[i].part == FX_PART_STATE || !feeds_state(analysis, routine, roles, i))
            continue;
        roles[i].part = FX_PART_STATE;
        has_grown = true;
        FxUse uses[FX_MAX_BINDINGS];
        const uint32_t count =
            fx_pass_uses(analysis->key_chain->plan, &routine->passes.items[i], uses);
        for (const FxUse *use = uses; use < uses + count; use++) {
            uint32_t *needed = &analysis->buffers[use->buffer].needed_columns;
            *needed = use->first + use->count > *needed ? use->first + use->count : *needed;
        }
    }
    return has_grown;
}

static uint32_t number_of(Analysis *analysis, uint32_t buffer) {
    if (!analysis->buffers[buffer].number) {
        analysis->met[analysis->buffers_met] = buffer;
        analysis->buffers[buffer].number = ++analysis->buffers_met;
    }
    return analysis->buffers[buffer].number;
}

/* What sets a pass apart from others of its kind, beside its buffers and registers. */
static FxHash detail_of(const FxPlan *plan, const FxPass *pass, const FxPassRole *role) {
    uint64_t body = 0;
    switch (pass->kind) {
    case FX_PASS_KERNEL:
        return plan->kernels.items[pass->kernel.kernel].hash;
    case FX_PASS_FILL:
        return (FxHash){0, pass->fill.word};
    case FX_PASS_SORT:
        return (FxHash){pass->sort.keys.buffer != FX_NONE, pass->sort.tie_bits};
    case FX_PASS_DECODE:
        return fx_mapping_hash(plan->assets.items[pass->decode.stream]);
    case FX_PASS_REPEAT:
        for (uint32_t i = 1; i <= pass->repeat.length; i++)
            body += role[i].part <= role->part;
        return (FxHash){0, body};
    default:
        return (FxHash){0};
    }
}

static void find_forms(Analysis *analysis, bool is_advance, FxPart part) {
    const FxPlan *plan = analysis->key_chain->plan;
    const FxRoutine *routine = fx_key_chain_routine(analysis->key_chain, is_advance);
    uint32_t state_passes = 0;
    for (uint32_t i = 0; i < routine->passes.count; i++) {
        const FxPass *pass = &routine->passes.items[i];
        FxPassRole *role = &analysis->key_chain->roles[is_advance][i];
        state_passes += role->part == FX_PART_STATE;
        if (role->part != part)
            continue;
        uint32_t words[3 + 3 * FX_MAX_BINDINGS] = {is_advance, state_passes, pass->kind};
        uint32_t size = 3;
        FxUse uses[FX_MAX_BINDINGS];
        const uint32_t count = fx_pass_uses(plan, pass, uses);
        for (const FxUse *use = uses; use < uses + count; use++) {
            words[size++] = number_of(analysis, use->buffer);
            words[size++] = use->first;
            words[size++] = use->count;
        }
        role->form = fx_hash_chain(detail_of(plan, pass, role), words, size * sizeof *words);
    }
}

static void find_roles(Analysis *analysis) {
    const FxSystem *system = analysis->key_chain->system;
    for (uint32_t i = 0; i < system->state.count; i++)
        if (!system->state.items[i].is_derived)
            analysis->buffers[system->state.items[i].back].needed_columns = UINT32_MAX;
    for (bool has_grown = true; has_grown;) {
        has_grown = claim_passes(analysis, false);
        has_grown |= claim_passes(analysis, true);
    }
    for (FxPart part = 0; part < FX_PART_COUNT; part++) {
        for (uint32_t i = 0; i < system->state.count; i++) {
            if (fx_state_part(system->state.items[i]) != part)
                continue;
            number_of(analysis, system->state.items[i].front);
            number_of(analysis, system->state.items[i].back);
        }
        find_forms(analysis, false, part);
        find_forms(analysis, true, part);
    }
    while (analysis->buffers_met) {
        Buffer *buffer = &analysis->buffers[analysis->met[--analysis->buffers_met]];
        buffer->needed_columns = buffer->number = 0;
    }
}

static bool list_reads(const Analysis *analysis, const FxPass *pass, FxPassRole *role) {
    FxUse uses[FX_MAX_BINDINGS];
    const uint32_t count = fx_pass_uses(analysis->key_chain->plan, pass, uses);
    for (const FxUse *use = uses; use < uses + count; use++) {
        const Buffer *buffer = &analysis->buffers[use->buffer];
        if (buffer->owner == FX_NONE || analysis->last_seeks[buffer->owner] == FX_NONE)
            continue;
        if (!role->reads.items)
            role->reads.items = fx_arena_try(analysis->arena, count, sizeof(FxUpstreamRead));
        if (!role->reads.items)
            return false;
        role->reads.items[role->reads.count++] =
            (FxUpstreamRead){analysis->last_seeks[buffer->owner], buffer->part};
    }
    return true;
}

static bool find_reads(const Analysis *analysis, bool is_advance) {
    const FxRoutine *routine = fx_key_chain_routine(analysis->key_chain, is_advance);
    for (uint32_t i = 0; i < routine->passes.count; i++) {
        const FxPass *pass = &routine->passes.items[i];
        FxPassRole *role = &analysis->key_chain->roles[is_advance][i];
        if (!list_reads(analysis, pass, role))
            return false;
        if (pass->kind != FX_PASS_SEEK)
            continue;
        role->seek_before = analysis->last_seeks[pass->seek.system];
        analysis->last_seeks[pass->seek.system] = i;
        FxRecentKeys **recent = &analysis->key_chain->all[pass->seek.system].recent;
        if (!*recent)
            *recent = fx_arena_try(analysis->arena, FX_KEY_CHAIN_RECENT, sizeof **recent);
        if (!*recent)
            return false;
    }
    for (uint32_t i = 0; i < routine->passes.count; i++)
        if (routine->passes.items[i].kind == FX_PASS_SEEK)
            analysis->last_seeks[routine->passes.items[i].seek.system] = FX_NONE;
    return true;
}

static void find_pace(FxKeyChain *key_chain) {
    const FxSystem *system = key_chain->system;
    key_chain->interval = system->rate > 0
                              ? (uint32_t)fmin(fmax(round(system->rate), 1), LONGEST_INTERVAL)
                              : USUAL_INTERVAL;
    bool forgets = true;
    for (uint32_t i = 0; i < system->state.count; i++) {
        const FxState state = system->state.items[i];
        key_chain->has_history |= state.is_derived;
        forgets &= !state.is_derived || state.memory;
        if (state.is_derived && state.memory > key_chain->memory)
            key_chain->memory = state.memory;
    }
    if (!forgets)
        key_chain->memory = 0;
}

static bool analyse(Analysis *analysis, bool *is_varied) {
    FxKeyChain *key_chain = analysis->key_chain;
    is_varied[key_chain->system->step] = true;
    for (uint32_t is_advance = 0; is_advance < 2; is_advance++) {
        const FxRoutine *routine = fx_key_chain_routine(key_chain, is_advance);
        fx_bytecode_mark_written(&routine->code, is_varied);
        FxPassRole *roles = key_chain->roles[is_advance] =
            fx_arena_try(analysis->arena, routine->passes.count, sizeof *roles);
        if (!roles || !find_reads(analysis, is_advance))
            return false;
        for (uint32_t i = 0; i < routine->passes.count; i++)
            roles[i].part = FX_PART_HISTORY;
    }
    find_roles(analysis);
    find_pace(key_chain);
    return true;
}

static void find_owners(const Analysis *analysis, const FxPlan *plan) {
    for (uint32_t i = 0; i < plan->buffers.count; i++)
        analysis->buffers[i].owner = FX_NONE;
    for (uint32_t i = 0; i < plan->systems.count; i++) {
        analysis->last_seeks[i] = FX_NONE;
        for (uint32_t k = 0; k < plan->systems.items[i].state.count; k++) {
            const FxState state = plan->systems.items[i].state.items[k];
            analysis->buffers[state.front] = analysis->buffers[state.back] =
                (Buffer){.owner = i, .part = fx_state_part(state)};
        }
    }
}

bool fx_key_chains_new(FxKeyChain *key_chains, FxArena *arena, const FxPlan *plan,
                       FxScalar *registers) {
    FxArena scratch = {0};
    Analysis analysis = {
        .arena = arena,
        .buffers = fx_arena_try(&scratch, plan->buffers.count, sizeof(Buffer)),
        .met = fx_arena_try(&scratch, plan->buffers.count, sizeof(uint32_t)),
        .last_seeks = fx_arena_try(&scratch, plan->systems.count, sizeof(uint32_t)),
    };
    bool *is_varied = fx_arena_try(arena, plan->register_count, sizeof *is_varied);
    bool has_room = analysis.buffers && analysis.met && analysis.last_seeks && is_varied;
    if (has_room)
        find_owners(&analysis, plan);
    for (uint32_t i = 0; has_room && i < plan->systems.count; i++) {
        FxKeyChain *key_chain = analysis.key_chain = &key_chains[i];
        key_chain->all = key_chains;
        key_chain->plan = plan;
        key_chain->system = &plan->systems.items[i];
        key_chain->registers = registers;
        key_chain->is_varied = is_varied;
        has_room = analyse(&analysis, is_varied);
    }
    fx_arena_free(&scratch);
    return has_room;
}
