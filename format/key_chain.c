/* The keys of a simulation's steps: its host code runs, and what its passes take is hashed. */
#include "format/key_chain.h"

#include "base/mapping.h"
#include "format/slice.h"

#include <string.h>

/* A hash that takes words a few at a time. */
typedef struct {
    uint32_t words[128]; /* the first four are the hash so far */
    uint32_t count;
} Hasher;

static void hasher_start(Hasher *hasher, FxHash before) {
    memcpy(hasher->words, &before, sizeof before);
    hasher->count = sizeof before / sizeof *hasher->words;
}

static FxHash hasher_result(const Hasher *hasher) {
    return fx_hash(hasher->words, hasher->count * sizeof *hasher->words);
}

static void add_word(Hasher *hasher, uint32_t word) {
    if (hasher->count == FX_COUNT_OF(hasher->words))
        hasher_start(hasher, hasher_result(hasher));
    hasher->words[hasher->count++] = word;
}

static void add_hash(Hasher *hasher, FxHash hash) {
    for (uint32_t shift = 0; shift < 64; shift += 32) {
        add_word(hasher, (uint32_t)(hash.high >> shift));
        add_word(hasher, (uint32_t)(hash.low >> shift));
    }
}

static uint32_t length_of(const FxKeyChain *key_chain, uint32_t buffer) {
    const uint32_t word = key_chain->registers[key_chain->plan->buffers.items[buffer].length].word;
    return word > INT32_MAX ? 0 : word;
}

/* One that runs past the last register fails when it is played. */
static FxRegisterRun table_of(const FxKeyChain *key_chain, const FxPass *upload) {
    const FxRegister first = upload->upload.first.source;
    const uint32_t length = length_of(key_chain, upload->upload.target.buffer);
    return (FxRegisterRun){first, length <= key_chain->plan->register_count - first ? length : 0};
}

static void add_table(Hasher *hasher, const FxKeyChain *key_chain, const FxPass *upload) {
    const FxRegisterRun run = table_of(key_chain, upload);
    for (uint32_t i = 0; i < run.count; i++)
        add_word(hasher, fx_scalar_to_device(upload->upload.first.type,
                                             key_chain->registers[run.first + i]));
}

static FxHash base_of(const FxKeyChain *key_chain, const FxPass *pass, FxHash form) {
    const FxPlan *plan = key_chain->plan;
    Hasher hasher;
    hasher_start(&hasher, form);
    FxUse uses[FX_MAX_BINDINGS];
    const uint32_t count = fx_pass_uses(plan, pass, uses);
    for (const FxUse *use = uses; use < uses + count; use++) {
        const uint32_t asset = plan->buffers.items[use->buffer].asset;
        add_word(&hasher, length_of(key_chain, use->buffer));
        if (asset != FX_NONE)
            add_hash(&hasher, fx_mapping_hash(plan->assets.items[asset]));
    }
    if (pass->kind == FX_PASS_UPLOAD && pass->upload.is_fixed)
        add_table(&hasher, key_chain, pass);
    return hasher_result(&hasher);
}

void fx_key_chain_begin(FxKeyChain *key_chain) {
    Hasher shapes[FX_PART_COUNT];
    for (FxPart part = 0; part < FX_PART_COUNT; part++)
        hasher_start(&shapes[part], (FxHash){0, part});
    for (uint32_t i = 0; i < key_chain->system->state.count; i++) {
        const FxState state = key_chain->system->state.items[i];
        Hasher *shape = &shapes[fx_state_part(state)];
        add_word(shape, length_of(key_chain, state.front));
        add_word(shape, key_chain->plan->buffers.items[state.front].columns.count);
    }
    for (uint32_t is_advance = 0; is_advance < 2; is_advance++) {
        const FxRoutine *routine = fx_key_chain_routine(key_chain, is_advance);
        for (uint32_t i = 0; i < routine->passes.count; i++) {
            FxPassRole *role = &key_chain->roles[is_advance][i];
            role->base = base_of(key_chain, &routine->passes.items[i], role->form);
            add_hash(&shapes[role->part], role->form);
        }
    }
    for (FxPart part = 0; part < FX_PART_COUNT; part++)
        key_chain->shapes.of[part] = hasher_result(&shapes[part]);
    key_chain->latest = key_chain->anchors[0] = key_chain->shapes;
    key_chain->anchor_count = 1;
    key_chain->stride = key_chain->interval;
    key_chain->made = 0;
    if (key_chain->recent)
        memset(key_chain->recent, 0, FX_KEY_CHAIN_RECENT * sizeof *key_chain->recent);
}

static bool run_agrees(const FxKeyChain *key_chain, const FxScalar *registers, FxRegisterRun run) {
    for (uint32_t i = run.first; i - run.first < run.count; i++)
        if (!key_chain->is_varied[i] && registers[i].raw != key_chain->registers[i].raw)
            return false;
    return true;
}

static bool pass_agrees(const FxKeyChain *key_chain, const FxScalar *registers,
                        const FxPass *pass) {
#define AGREES(source) run_agrees(key_chain, registers, (FxRegisterRun){source, 1})
    const FxPlan *plan = key_chain->plan;
    bool agrees = pass->guard == FX_NONE || AGREES(pass->guard);
    FxUse uses[FX_MAX_BINDINGS];
    const uint32_t count = fx_pass_uses(plan, pass, uses);
    for (const FxUse *use = uses; use < uses + count; use++)
        agrees &= AGREES(plan->buffers.items[use->buffer].length);
    if (pass->kind == FX_PASS_REPEAT)
        return agrees && AGREES(pass->repeat.limit);
    if (pass->kind == FX_PASS_SEEK)
        return agrees && AGREES(pass->seek.step);
    if (pass->kind == FX_PASS_UPLOAD)
        return agrees && run_agrees(key_chain, registers, table_of(key_chain, pass));
    if (pass->kind != FX_PASS_KERNEL)
        return agrees;
    for (uint32_t i = 0; i < plan->kernels.items[pass->kernel.kernel].dimensions; i++)
        agrees &= AGREES(pass->kernel.extent[i]);
    for (uint32_t i = 0; i < pass->kernel.uniforms.count; i++)
        agrees &= AGREES(pass->kernel.uniforms.items[i].source);
    return agrees;
#undef AGREES
}

bool fx_key_chain_agrees(const FxKeyChain *key_chain, const FxScalar *registers) {
    bool agrees = true;
    for (uint32_t i = 0; i < key_chain->system->state.count; i++) {
        const FxBuffer *front =
            &key_chain->plan->buffers.items[key_chain->system->state.items[i].front];
        agrees &= run_agrees(key_chain, registers, (FxRegisterRun){front->length, 1});
    }
    for (uint32_t is_advance = 0; is_advance < 2; is_advance++) {
        const FxRoutine *routine = fx_key_chain_routine(key_chain, is_advance);
        for (uint32_t i = 0; i < routine->code.count; i++) {
            FxRegisterRun runs[3];
            const uint32_t count = fx_instruction_reads(routine->code.items[i], runs);
            for (uint32_t k = 0; k < count; k++)
                agrees &= run_agrees(key_chain, registers, runs[k]);
        }
        for (uint32_t i = 0; i < routine->passes.count; i++)
            agrees &= pass_agrees(key_chain, registers, &routine->passes.items[i]);
    }
    return agrees;
}

static void add_pass(Hasher *hasher, const FxKeyChain *key_chain, const FxPass *pass) {
    const FxScalar *registers = key_chain->registers;
    if (pass->kind == FX_PASS_REPEAT)
        add_word(hasher, registers[pass->repeat.limit].word);
    if (pass->kind == FX_PASS_UPLOAD && !pass->upload.is_fixed)
        add_table(hasher, key_chain, pass);
    if (pass->kind != FX_PASS_KERNEL)
        return;
    for (uint32_t i = 0; i < key_chain->plan->kernels.items[pass->kernel.kernel].dimensions; i++)
        add_word(hasher, registers[pass->kernel.extent[i]].word);
    for (uint32_t i = 0; i < pass->kernel.uniforms.count; i++) {
        const FxUniform uniform = pass->kernel.uniforms.items[i];
        add_word(hasher, fx_scalar_to_device(uniform.type, registers[uniform.source]));
    }
}

/* If every seek before the pass was skipped, it throws away what it loads. */
static FxStatus add_read(Hasher *hasher, const FxKeyChain *key_chain, bool is_advance,
                         FxUpstreamRead read, FxError *error) {
    const FxPass *passes = fx_key_chain_routine(key_chain, is_advance)->passes.items;
    uint32_t at = read.seek;
    while (at != FX_NONE && !fx_pass_is_on(&passes[at], key_chain->registers))
        at = key_chain->roles[is_advance][at].seek_before;
    FxKeys keys = {0};
    if (at != FX_NONE) {
        const uint32_t step = fx_seek_step(&passes[at], key_chain->registers);
        FX_TRY(fx_key_chain_keys(&key_chain->all[passes[at].seek.system], step, &keys, error));
    }
    add_hash(hasher, keys.of[read.part]);
    return FX_OK;
}

/* Steps are scattered, so that two readers a fixed way apart do not always meet. */
static FxRecentKeys *recent_place(const FxKeyChain *key_chain, uint64_t made) {
    const uint64_t lap = made / FX_KEY_CHAIN_RECENT;
    return &key_chain->recent[(made + lap * (lap + 1) / 2 * 89) % FX_KEY_CHAIN_RECENT];
}

static FxStatus follow_step(FxKeyChain *key_chain, FxError *error) {
    const bool is_advance = key_chain->made > 0;
    const FxRoutine *routine = fx_key_chain_routine(key_chain, is_advance);
    key_chain->registers[key_chain->system->step] = fx_word((uint32_t)key_chain->made);
    FX_TRY(fx_bytecode_run(&routine->code, key_chain->registers, key_chain->plan->assets.items,
                           error));
    Hasher hashers[FX_PART_COUNT];
    for (FxPart part = 0; part < FX_PART_COUNT; part++)
        hasher_start(&hashers[part], key_chain->latest.of[part]);
    for (uint32_t i = 0; i < routine->passes.count; i++) {
        const FxPass *pass = &routine->passes.items[i];
        const FxPassRole *role = &key_chain->roles[is_advance][i];
        if (fx_pass_is_on(pass, key_chain->registers)) {
            add_hash(&hashers[role->part], role->base);
            add_pass(&hashers[role->part], key_chain, pass);
            for (uint32_t k = 0; k < role->reads.count; k++)
                FX_TRY(add_read(&hashers[role->part], key_chain, is_advance, role->reads.items[k],
                                error));
        } else if (pass->kind == FX_PASS_REPEAT) {
            i += pass->repeat.length;
        }
    }
    key_chain->latest.of[FX_PART_STATE] = hasher_result(&hashers[FX_PART_STATE]);
    add_hash(&hashers[FX_PART_HISTORY], key_chain->latest.of[FX_PART_STATE]);
    key_chain->latest.of[FX_PART_HISTORY] = hasher_result(&hashers[FX_PART_HISTORY]);
    key_chain->made++;
    if (key_chain->recent)
        *recent_place(key_chain, key_chain->made) =
            (FxRecentKeys){key_chain->made, key_chain->latest};
    return FX_OK;
}

/* When the table is full it keeps every other anchor, so its size never grows. */
static void add_anchor(FxKeyChain *key_chain) {
    if (key_chain->anchor_count == FX_KEY_CHAIN_ANCHORS) {
        key_chain->anchor_count /= 2;
        key_chain->stride *= 2;
        for (size_t i = 0; i < key_chain->anchor_count; i++)
            key_chain->anchors[i] = key_chain->anchors[2 * i];
    }
    key_chain->anchors[key_chain->anchor_count++] = key_chain->latest;
}

/* Goes on from the latest of the recent steps that is not past those wanted. */
static void recall(FxKeyChain *key_chain, uint64_t wanted) {
    for (uint64_t made = wanted; made > key_chain->made && wanted - made < FX_KEY_CHAIN_RECENT;
         made--) {
        const FxRecentKeys *recent = recent_place(key_chain, made);
        if (recent->made == made) {
            key_chain->made = made;
            key_chain->latest = recent->keys;
        }
    }
}

FxStatus fx_key_chain_keys(FxKeyChain *key_chain, uint32_t step, FxKeys *keys, FxError *error) {
    const uint64_t wanted = (uint64_t)step + 1;
    uint64_t anchor = wanted / key_chain->stride;
    if (anchor >= key_chain->anchor_count)
        anchor = key_chain->anchor_count - 1;
    if (key_chain->made > wanted || key_chain->made < anchor * key_chain->stride) {
        key_chain->made = anchor * key_chain->stride;
        key_chain->latest = key_chain->anchors[anchor];
    }
    if (key_chain->recent)
        recall(key_chain, wanted);
    while (key_chain->made < wanted) {
        FX_TRY(follow_step(key_chain, error));
        if (key_chain->made == key_chain->anchor_count * key_chain->stride)
            add_anchor(key_chain);
    }
    *keys = key_chain->latest;
    return FX_OK;
}
