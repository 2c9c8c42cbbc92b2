#include "format/plan.h"

#include <string.h>

const FxOutput *fx_plan_output(const FxPlan *plan, const char *name) {
    for (uint32_t i = 0; i < plan->outputs.count; i++)
        if (strcmp(plan->outputs.items[i].name, name) == 0)
            return &plan->outputs.items[i];
    return NULL;
}

const FxField *fx_plan_field(const FxOutput *output, const char *name) {
    for (uint32_t i = 0; i < output->fields.count; i++)
        if (strcmp(output->fields.items[i].name, name) == 0)
            return &output->fields.items[i];
    return NULL;
}

bool fx_plan_has_build(const FxPlan *plan, FxTarget target) {
    for (uint32_t i = 0; i < plan->kernels.count; i++)
        if (!plan->kernels.items[i].native[target].size && !plan->kernels.items[i].linked[target])
            return false;
    return true;
}

bool fx_bindings_scatter(const FxBinding *bindings, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (bindings[i].access & FX_SCATTERS)
            return true;
    return false;
}

static FxUse reads(FxColumn column) {
    return (FxUse){column.buffer, column.column, 1, false};
}

static FxUse changes(FxColumn column) {
    return (FxUse){column.buffer, column.column, 1, true};
}

uint32_t fx_pass_uses(const FxPlan *plan, const FxPass *pass, FxUse uses[FX_MAX_BINDINGS]) {
    uint32_t count = 0;
    switch (pass->kind) {
    case FX_PASS_KERNEL:
        for (; count < pass->kernel.buffers.count; count++) {
            const FxBinding binding =
                plan->kernels.items[pass->kernel.kernel].bindings.items[count];
            uses[count] = (FxUse){pass->kernel.buffers.items[count], 0, binding.columns,
                                  (binding.access & (FX_WRITES | FX_SCATTERS)) != 0};
        }
        break;
    case FX_PASS_FILL:
        uses[count++] = changes(pass->fill.target);
        break;
    case FX_PASS_COPY:
        uses[count++] = changes(pass->copy.target);
        uses[count++] = reads(pass->copy.source);
        break;
    case FX_PASS_UPLOAD:
        uses[count++] = changes(pass->upload.target);
        break;
    case FX_PASS_SORT:
        uses[count++] = changes(pass->sort.order);
        if (pass->sort.keys.buffer != FX_NONE) {
            uses[count++] = changes(pass->sort.starts);
            uses[count++] = reads(pass->sort.keys);
        }
        if (pass->sort.ties.buffer != FX_NONE)
            uses[count++] = reads(pass->sort.ties);
        break;
    case FX_PASS_SCAN:
        uses[count++] = changes(pass->scan.target);
        uses[count++] = reads(pass->scan.source);
        break;
    case FX_PASS_DECODE:
        uses[count++] = changes(pass->decode.target);
        uses[count++] = reads(pass->decode.frame);
        break;
    case FX_PASS_SEEK:
        break;
    case FX_PASS_REPEAT:
        uses[count++] = reads(pass->repeat.stop);
        break;
    }
    return count;
}
