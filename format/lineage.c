/* The keys of a simulation's steps: its host code runs, and what its passes take is hashed. */
#include "format/lineage.h"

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

static uint32_t length_of(const FxLineage *lineage, uint32_t buffer) {
    const uint32_t word = lineage->registers[lineage->plan->buffers.items[buffer].length].word;
    return word > INT32_MAX ? 0 : word;
}

/* One that runs past the last register fails when it is played. */
static FxRegisterRun table_of(const FxLineage *lineage, const FxPass *upload) {
    const FxRegister first = upload->upload.first.source;
    const uint32_t length = length_of(lineage, upload->upload.target.buffer);
    return (FxRegisterRun){first, length <= lineage->plan->register_count - first ? length : 0};
}

static void add_table(Hasher *hasher, const FxLineage *lineage, const FxPass *upload) {
    const FxRegisterRun run = table_of(lineage, upload);
    for (uint32_t i = 0; i < run.count; i++)
        add_word(hasher,
                 fx_scalar_to_device(upload->upload.first.type, lineage->registers[run.first + i]));
}

static FxHash base_of(const FxLineage *lineage, const FxPass *pass, FxHash form) {
    const FxPlan *plan = lineage->plan;
    Hasher hasher;
    hasher_start(&hasher, form);
    FxUse uses[FX_MAX_BINDINGS];
    const uint32_t count = fx_pass_uses(plan, pass, uses);
    for (const FxUse *use = uses; use < uses + count; use++) {
        const uint32_t asset = plan->buffers.items[use->buffer].asset;
        add_word(&hasher, length_of(lineage, use->buffer));
        if (asset != FX_NONE)
            add_hash(&hasher, fx_mapping_hash(plan->assets.items[asset]));
    }
    if (pass->kind == FX_PASS_UPLOAD && pass->upload.is_fixed)
        add_table(&hasher, lineage, pass);
    return hasher_result(&hasher);
}

void fx_lineage_begin(FxLineage *lineage) {
    Hasher shapes[FX_PART_COUNT];
    for (FxPart part = 0; part < FX_PART_COUNT; part++)
        hasher_start(&shapes[part], (FxHash){0, part});
    for (uint32_t i = 0; i < lineage->system->state.count; i++) {
        const FxState state = lineage->system->state.items[i];
        Hasher *shape = &shapes[fx_state_part(state)];
        add_word(shape, length_of(lineage, state.front));
        add_word(shape, lineage->plan->buffers.items[state.front].columns.count);
    }
    for (uint32_t is_advance = 0; is_advance < 2; is_advance++) {
        const FxRoutine *routine = fx_lineage_routine(lineage, is_advance);
        for (uint32_t i = 0; i < routine->passes.count; i++) {
            FxPassRole *role = &lineage->roles[is_advance][i];
            role->base = base_of(lineage, &routine->passes.items[i], role->form);
            add_hash(&shapes[role->part], role->form);
        }
    }
    for (FxPart part = 0; part < FX_PART_COUNT; part++)
        lineage->shapes.of[part] = hasher_result(&shapes[part]);
    lineage->latest = lineage->marks[0] = lineage->shapes;
    lineage->mark_count = 1;
    lineage->stride = lineage->interval;
    lineage->made = 0;
}

static bool run_agrees(const FxLineage *lineage, const FxScalar *registers, FxRegisterRun run) {
    for (uint32_t i = run.first; i - run.first < run.count; i++)
        if (!lineage->is_varied[i] && registers[i].raw != lineage->registers[i].raw)
            return false;
    return true;
}

static bool pass_agrees(const FxLineage *lineage, const FxScalar *registers, const FxPass *pass) {
#define AGREES(source) run_agrees(lineage, registers, (FxRegisterRun){source, 1})
    const FxPlan *plan = lineage->plan;
    bool agrees = pass->guard == FX_NONE || AGREES(pass->guard);
    FxUse uses[FX_MAX_BINDINGS];
    const uint32_t count = fx_pass_uses(plan, pass, uses);
    for (const FxUse *use = uses; use < uses + count; use++)
        agrees &= AGREES(plan->buffers.items[use->buffer].length);
    if (pass->kind == FX_PASS_REPEAT)
        return agrees && AGREES(pass->repeat.limit);
    if (pass->kind == FX_PASS_UPLOAD)
        return agrees && run_agrees(lineage, registers, table_of(lineage, pass));
    if (pass->kind != FX_PASS_KERNEL)
        return agrees;
    for (uint32_t i = 0; i < plan->kernels.items[pass->kernel.kernel].dimensions; i++)
        agrees &= AGREES(pass->kernel.extent[i]);
    for (uint32_t i = 0; i < pass->kernel.uniforms.count; i++)
        agrees &= AGREES(pass->kernel.uniforms.items[i].source);
    return agrees;
#undef AGREES
}

bool fx_lineage_agrees(const FxLineage *lineage, const FxScalar *registers) {
    bool agrees = true;
    for (uint32_t i = 0; i < lineage->system->state.count; i++) {
        const FxBuffer *front =
            &lineage->plan->buffers.items[lineage->system->state.items[i].front];
        agrees &= run_agrees(lineage, registers, (FxRegisterRun){front->length, 1});
    }
    for (uint32_t is_advance = 0; is_advance < 2; is_advance++) {
        const FxRoutine *routine = fx_lineage_routine(lineage, is_advance);
        for (uint32_t i = 0; i < routine->code.count; i++) {
            FxRegisterRun runs[3];
            const uint32_t count = fx_instruction_reads(routine->code.items[i], runs);
            for (uint32_t k = 0; k < count; k++)
                agrees &= run_agrees(lineage, registers, runs[k]);
        }
        for (uint32_t i = 0; i < routine->passes.count; i++)
            agrees &= pass_agrees(lineage, registers, &routine->passes.items[i]);
    }
    return agrees;
}

static void add_pass(Hasher *hasher, const FxLineage *lineage, const FxPass *pass) {
    const FxScalar *registers = lineage->registers;
    if (pass->kind == FX_PASS_REPEAT)
        add_word(hasher, registers[pass->repeat.limit].word);
    if (pass->kind == FX_PASS_UPLOAD && !pass->upload.is_fixed)
        add_table(hasher, lineage, pass);
    if (pass->kind != FX_PASS_KERNEL)
        return;
    for (uint32_t i = 0; i < lineage->plan->kernels.items[pass->kernel.kernel].dimensions; i++)
        add_word(hasher, registers[pass->kernel.extent[i]].word);
    for (uint32_t i = 0; i < pass->kernel.uniforms.count; i++) {
        const FxUniform uniform = pass->kernel.uniforms.items[i];
        add_word(hasher, fx_scalar_to_device(uniform.type, registers[uniform.source]));
    }
}

static FxStatus follow_step(FxLineage *lineage, FxError *error) {
    const bool is_advance = lineage->made > 0;
    const FxRoutine *routine = fx_lineage_routine(lineage, is_advance);
    lineage->registers[lineage->system->step] = fx_word((uint32_t)lineage->made);
    FX_TRY(fx_bytecode_run(&routine->code, lineage->registers, lineage->plan->assets.items, error));
    Hasher hashers[FX_PART_COUNT];
    for (FxPart part = 0; part < FX_PART_COUNT; part++)
        hasher_start(&hashers[part], lineage->latest.of[part]);
    for (uint32_t i = 0; i < routine->passes.count; i++) {
        const FxPass *pass = &routine->passes.items[i];
        const FxPassRole *role = &lineage->roles[is_advance][i];
        if (pass->guard == FX_NONE || lineage->registers[pass->guard].word) {
            add_hash(&hashers[role->part], role->base);
            add_pass(&hashers[role->part], lineage, pass);
        } else if (pass->kind == FX_PASS_REPEAT) {
            i += pass->repeat.length;
        }
    }
    lineage->latest.of[FX_PART_STATE] = hasher_result(&hashers[FX_PART_STATE]);
    add_hash(&hashers[FX_PART_HISTORY], lineage->latest.of[FX_PART_STATE]);
    lineage->latest.of[FX_PART_HISTORY] = hasher_result(&hashers[FX_PART_HISTORY]);
    lineage->made++;
    return FX_OK;
}

/* When the table is full it keeps every other mark, so its size never grows. */
static void leave_mark(FxLineage *lineage) {
    if (lineage->mark_count == FX_LINEAGE_MARKS) {
        lineage->mark_count /= 2;
        lineage->stride *= 2;
        for (size_t i = 0; i < lineage->mark_count; i++)
            lineage->marks[i] = lineage->marks[2 * i];
    }
    lineage->marks[lineage->mark_count++] = lineage->latest;
}

FxStatus fx_lineage_keys(FxLineage *lineage, uint32_t step, FxKeys *keys, FxError *error) {
    const uint64_t wanted = (uint64_t)step + 1;
    uint64_t mark = wanted / lineage->stride;
    if (mark >= lineage->mark_count)
        mark = lineage->mark_count - 1;
    if (lineage->made > wanted || lineage->made < mark * lineage->stride) {
        lineage->made = mark * lineage->stride;
        lineage->latest = lineage->marks[mark];
    }
    while (lineage->made < wanted) {
        FX_TRY(follow_step(lineage, error));
        if (lineage->made == lineage->mark_count * lineage->stride)
            leave_mark(lineage);
    }
    *keys = lineage->latest;
    return FX_OK;
}
