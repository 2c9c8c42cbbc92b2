#include "runtime/reuse/invariants.h"

#include "format/slice.h"

#include <stdlib.h>

/* Everything starts as invariant, until it is found to vary. */
typedef struct {
    const FxPlan *plan;
    const FxRoutine *routine;
    const FxLifetime *lifetimes;
    const bool *is_constant;
    bool *register_varies, *buffer_varies;
    bool has_grown;
} Search;

static void mark(Search *search, bool *varies) {
    search->has_grown |= !*varies;
    *varies = true;
}

static bool any_varies(const Search *search, FxRegister first, uint32_t count) {
    for (uint32_t i = first; i < search->plan->register_count && i - first < count; i++)
        if (search->register_varies[i])
            return true;
    return false;
}

static bool takes_varying_register(const Search *search, const FxPass *pass) {
    const FxPlan *plan = search->plan;
    if (pass->kind == FX_PASS_REPEAT)
        return search->register_varies[pass->repeat.limit];
    if (pass->kind == FX_PASS_UPLOAD) {
        const FxRegister length = plan->buffers.items[pass->upload.target.buffer].length;
        return any_varies(search, pass->upload.first.source,
                          length < plan->values.count ? plan->values.items[length].word
                                                      : UINT32_MAX);
    }
    if (pass->kind != FX_PASS_KERNEL)
        return false;
    bool varies = false;
    for (uint32_t i = 0; i < plan->kernels.items[pass->kernel.kernel].dimensions; i++)
        varies |= search->register_varies[pass->kernel.extent[i]];
    for (uint32_t i = 0; i < pass->kernel.uniforms.count; i++)
        varies |= search->register_varies[pass->kernel.uniforms.items[i].source];
    return varies;
}

/* What a pass leaves in a buffer that lasts may be for the next run to read. */
static bool pass_varies(const Search *search, uint32_t index) {
    const FxPass *pass = &search->routine->passes.items[index];
    if (search->is_constant[index])
        return false;
    FxUse uses[FX_MAX_BINDINGS];
    const uint32_t count = fx_pass_uses(search->plan, pass, uses);
    bool varies = takes_varying_register(search, pass);
    for (uint32_t i = 0; i < count; i++)
        varies |= search->buffer_varies[uses[i].buffer] ||
                  (uses[i].is_changed && pass->kind != FX_PASS_UPLOAD &&
                   search->lifetimes[uses[i].buffer].routine == FX_NONE);
    return varies;
}

/* A seek always runs. Its state is invariant, so long as its step is. */
static void propagate_seek(Search *search, const FxPass *pass) {
    const FxSystem *system = &search->plan->systems.items[pass->seek.system];
    for (uint32_t i = 0; search->register_varies[pass->seek.step] && i < system->state.count; i++) {
        mark(search, &search->buffer_varies[system->state.items[i].front]);
        mark(search, &search->buffer_varies[system->state.items[i].back]);
    }
}

static void propagate_passes(Search *search, bool *is_invariant) {
    const FxRoutine *routine = search->routine;
    for (uint32_t first = 0; first < routine->passes.count; first = fx_pass_end(routine, first)) {
        bool varies = routine->passes.items[first].kind == FX_PASS_SEEK;
        if (varies)
            propagate_seek(search, &routine->passes.items[first]);
        for (uint32_t at = first; at < fx_pass_end(routine, first); at++)
            varies |= pass_varies(search, at);
        is_invariant[first] = !varies;
        for (uint32_t at = first; varies && at < fx_pass_end(routine, first); at++) {
            FxUse uses[FX_MAX_BINDINGS];
            const uint32_t count = fx_pass_uses(search->plan, &routine->passes.items[at], uses);
            for (uint32_t i = 0; i < count; i++)
                if (uses[i].is_changed)
                    mark(search, &search->buffer_varies[uses[i].buffer]);
        }
    }
}

/* An invariant pass whose guard varies may first run in a later run than those before it. */
static void keep_results(const Search *search, const bool *is_invariant, FxLifetime *lifetimes) {
    const FxRoutine *routine = search->routine;
    for (uint32_t first = 0; first < routine->passes.count; first = fx_pass_end(routine, first)) {
        for (uint32_t at = first; at < fx_pass_end(routine, first); at++) {
            const FxPass *pass = &routine->passes.items[at];
            if (is_invariant[first] &&
                (pass->guard == FX_NONE || !search->register_varies[pass->guard]))
                continue;
            FxUse uses[FX_MAX_BINDINGS];
            const uint32_t count = fx_pass_uses(search->plan, pass, uses);
            for (uint32_t i = 0; i < count; i++)
                if (!search->buffer_varies[uses[i].buffer])
                    lifetimes[uses[i].buffer] = (FxLifetime){.routine = FX_NONE};
        }
    }
    /* An output is read after the last pass. */
    for (uint32_t i = 0; i < search->plan->buffers.count; i++)
        if (!search->buffer_varies[i] && lifetimes[i].routine != FX_NONE &&
            &search->plan->routines.items[lifetimes[i].routine] == routine &&
            lifetimes[i].last == routine->passes.count)
            lifetimes[i] = (FxLifetime){.routine = FX_NONE};
}

bool fx_invariants_find(const FxPlan *plan, uint32_t routine, const bool *input_varies,
                        const bool *is_constant, FxLifetime *lifetimes, bool *is_invariant) {
    bool *flags = calloc((size_t)plan->register_count + plan->buffers.count + 1, sizeof *flags);
    if (!flags)
        return false;
    Search search = {plan,  &plan->routines.items[routine], lifetimes, is_constant,
                     flags, flags + plan->register_count,   true};
    for (uint32_t i = 0; i < plan->inputs.count; i++)
        flags[plan->inputs.items[i].target] |= input_varies[i];
    fx_bytecode_mark_dependent(&search.routine->code, search.register_varies);
    while (search.has_grown) {
        search.has_grown = false;
        propagate_passes(&search, is_invariant);
    }
    keep_results(&search, is_invariant, lifetimes);
    free(flags);
    return true;
}
