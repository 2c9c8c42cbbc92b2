/* What the lockstep device found, in the plan's names. */
#include "runtime/player_parts.h"
#include "runtime/verify/lockstep.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char text[48];
} WordText;

static WordText word_text(FxNotation notation, uint32_t word) {
    WordText result;
    float real;
    memcpy(&real, &word, sizeof real);
    const double whole = notation == FX_AS_INT ? (double)(int32_t)word : (double)word;
    if (notation == FX_AS_FLOAT)
        snprintf(result.text, sizeof result.text, "0x%08x (%.9g)", word, (double)real);
    else
        snprintf(result.text, sizeof result.text, "0x%08x (%.0f)", word, whole);
    return result;
}

static void explain_counter(const FxPlan *plan, const FxDifference *found, FxError *error) {
    fx_error_set(error, "the count of '%s' differs: %" PRIu64 " on %s, %" PRIu64 " on %s",
                 found->element < plan->counters.count ? plan->counters.items[found->element] : "?",
                 found->values[0], found->devices[0], found->values[1], found->devices[1]);
}

static void explain_column(const FxBuffer *buffer, const FxDifference *found, FxError *error) {
    const FxColumnInfo *column = &buffer->columns.items[found->column.column];
    char name[128];
    if (column->name && *column->name)
        snprintf(name, sizeof name, "'%s'", column->name);
    else
        snprintf(name, sizeof name, "%u", found->column.column);
    fx_error_set(error,
                 "array '%s', column %s, element %u differs: %s on %s, %s on %s; so do %u more of "
                 "its %u elements",
                 buffer->name, name, found->element,
                 word_text(column->notation, (uint32_t)found->values[0]).text, found->devices[0],
                 word_text(column->notation, (uint32_t)found->values[1]).text, found->devices[1],
                 found->count - 1, found->column.buffer->length);
}

bool fx_difference_explain(const FxPlayer *player, FxError *error) {
    FxDifference found;
    if (!fx_lockstep_take_difference(player->device, &found))
        return false;
    if (!found.column.buffer) {
        explain_counter(player->plan, &found, error);
        return true;
    }
    /* Of the buffers that share the storage, it is the one that was changed last. */
    uint32_t latest = FX_NONE;
    for (uint32_t i = 0; i < player->plan->buffers.count; i++)
        if (player->slots[i].buffer == found.column.buffer &&
            (latest == FX_NONE || player->changed_at[i] > player->changed_at[latest]))
            latest = i;
    if (latest != FX_NONE)
        explain_column(&player->plan->buffers.items[latest], &found, error);
    return true;
}
