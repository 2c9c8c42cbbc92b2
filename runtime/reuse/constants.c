#include "runtime/reuse/constants.h"

#include "format/slice.h"

#include <stdlib.h>

/* Longer arrays, and those that the frame's size decides, are worth more as storage to share. An
 * image of any other size is kept, since it may take long to draw again. */
enum {
    LONGEST_KEPT = 1 << 16
};

/* Everything starts as constant, until it is found to vary. */
typedef struct {
    const FxPlan *plan;
    const FxLifetime *lifetimes;
    bool *register_varies, *buffer_varies;
    bool *follows_frame; /* of the registers: whether an input reaches it */
    bool has_grown;
} Search;

static void mark_sources(Search *search) {
    const FxPlan *plan = search->plan;
    for (uint32_t i = 0; i < plan->inputs.count; i++) {
        search->register_varies[plan->inputs.items[i].target] |= !plan->inputs.items[i].is_fixed;
        search->follows_frame[plan->inputs.items[i].target] = true;
    }
    fx_bytecode_mark_dependent(&plan->setup, search->follows_frame);
    for (uint32_t i = 0; i < plan->routines.count; i++)
        fx_bytecode_mark_written(&plan->routines.items[i].code, search->register_varies);
    for (uint32_t i = 0; i < plan->systems.count; i++) {
        const FxSystem *system = &plan->systems.items[i];
        search->register_varies[system->step] = true;
        for (uint32_t k = 0; k < system->state.count; k++) {
            search->buffer_varies[system->state.items[k].front] = true;
            search->buffer_varies[system->state.items[k].back] = true;
        }
    }
}

static bool may_keep(const Search *search, const FxPass *pass, uint32_t buffer) {
    const FxPlan *plan = search->plan;
    const FxRegister length = plan->buffers.items[buffer].length;
    const bool is_image = pass->kind == FX_PASS_KERNEL &&
                          plan->kernels.items[pass->kernel.kernel].dimensions == 2 &&
                          !search->follows_frame[length];
    const bool is_short =
        length < plan->values.count && plan->values.items[length].word - 1 < LONGEST_KEPT;
    return search->lifetimes[buffer].routine != FX_NONE && (is_image || is_short);
}

static bool takes_varying_register(const Search *search, const FxPass *pass) {
    if (pass->kind != FX_PASS_KERNEL)
        return false;
    bool varies = false;
    for (uint32_t i = 0; i < search->plan->kernels.items[pass->kernel.kernel].dimensions; i++)
        varies |= search->register_varies[pass->kernel.extent[i]];
    for (uint32_t i = 0; i < pass->kernel.uniforms.count; i++)
        varies |= search->register_varies[pass->kernel.uniforms.items[i].source];
    return varies;
}

/* Gives whether a pass is constant so far. If it is not, what it changes varies. */
static bool propagate(Search *search, const FxPass *pass, bool is_repeated) {
    if (pass->kind == FX_PASS_SEEK || pass->kind == FX_PASS_REPEAT ||
        (pass->kind == FX_PASS_UPLOAD && pass->upload.is_fixed))
        return false;
    FxUse uses[FX_MAX_BINDINGS];
    const uint32_t count = fx_pass_uses(search->plan, pass, uses);
    bool varies = is_repeated || takes_varying_register(search, pass);
    for (uint32_t i = 0; i < count; i++)
        varies |= search->buffer_varies[uses[i].buffer] ||
                  (uses[i].is_changed && !may_keep(search, pass, uses[i].buffer));
    for (uint32_t i = 0; varies && i < count; i++) {
        search->has_grown |= uses[i].is_changed && !search->buffer_varies[uses[i].buffer];
        search->buffer_varies[uses[i].buffer] |= uses[i].is_changed;
    }
    return !varies;
}

static void propagate_all(Search *search, bool *is_constant) {
    for (uint32_t i = 0; i < search->plan->routines.count; i++) {
        const FxRoutine *routine = &search->plan->routines.items[i];
        for (uint32_t k = 0, repeat_end = 0; k < routine->passes.count; k++) {
            const FxPass *pass = &routine->passes.items[k];
            *is_constant++ = propagate(search, pass, k < repeat_end);
            if (pass->kind == FX_PASS_REPEAT && k >= repeat_end)
                repeat_end = k + 1 + pass->repeat.length;
        }
    }
}

bool fx_constants_find(const FxPlan *plan, FxLifetime *lifetimes, bool *is_constant) {
    bool *flags = calloc(2 * (size_t)plan->register_count + plan->buffers.count + 1, sizeof *flags);
    if (!flags)
        return false;
    Search search = {plan,
                     lifetimes,
                     flags,
                     .follows_frame = flags + plan->register_count,
                     .buffer_varies = flags + 2 * (size_t)plan->register_count,
                     .has_grown = true};
    mark_sources(&search);
    while (search.has_grown) {
        search.has_grown = false;
        propagate_all(&search, is_constant);
    }
    for (uint32_t i = 0; i < plan->buffers.count; i++)
        if (!search.buffer_varies[i])
            lifetimes[i] = (FxLifetime){.routine = FX_NONE};
    free(flags);
    return true;
}
