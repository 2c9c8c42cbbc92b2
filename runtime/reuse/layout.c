#include "runtime/memory.h"
#include "runtime/player_parts.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_GAPS_TRIED = 32 /* for one temporary, which keeps the search linear */
};

static void find_written(const FxPlan *plan, bool *is_written) {
    for (uint32_t i = 0; i < plan->routines.count; i++) {
        for (uint32_t k = 0; k < plan->routines.items[i].passes.count; k++) {
            FxUse uses[FX_MAX_BINDINGS];
            const uint32_t count =
                fx_pass_uses(plan, &plan->routines.items[i].passes.items[k], uses);
            for (const FxUse *use = uses; use < uses + count; use++)
                is_written[use->buffer] |= use->is_changed;
        }
    }
    for (uint32_t i = 0; i < plan->systems.count; i++) {
        for (uint32_t k = 0; k < plan->systems.items[i].state.count; k++) {
            const FxState state = plan->systems.items[i].state.items[k];
            is_written[state.front] = is_written[state.back] = true;
        }
    }
}

bool fx_layout_new(FxPlayer *player) {
    FxLayout *layout = &player->layout;
    FxArena *arena = &player->arena;
    const uint32_t count = player->plan->buffers.count;
    *layout = (FxLayout){0};
    if (!FX_TABLE(arena, layout->usages.items, count) ||
        !FX_TABLE(arena, layout->blocks.items, count) ||
        !FX_TABLE(arena, layout->has_system, player->plan->systems.count) ||
        !FX_TABLE(arena, layout->usage_of, count) || !FX_TABLE(arena, layout->is_written, count) ||
        !FX_TABLE(arena, layout->by_birth, count) || !FX_TABLE(arena, layout->by_death, count) ||
        !FX_TABLE(arena, layout->gaps, 2 * (size_t)count))
        return false;
    find_written(player->plan, layout->is_written);
    return true;
}

void fx_layout_begin(FxPlayer *player) {
    FxLayout *layout = &player->layout;
    while (layout->usages.count)
        layout->usage_of[layout->usages.items[--layout->usages.count].buffer] = NULL;
    memset(layout->has_system, 0, player->plan->systems.count * sizeof *layout->has_system);
    layout->blocks.count = layout->blank_columns = 0;
    layout->bytes = 0;
}

/* A pass's place among those of all routines. Each routine has one more, for reading its outputs.
 */
static uint32_t moment_of(const FxPlayer *player, uint32_t routine, uint32_t pass) {
    return player->routines[routine].first_pass + routine + pass;
}

static void add_use(FxPlayer *player, uint32_t buffer, uint32_t first, uint32_t last,
                    bool needs_storage) {
    FxLayout *layout = &player->layout;
    FxUsage *usage = layout->usage_of[buffer];
    if (!usage) {
        usage = layout->usage_of[buffer] = &layout->usages.items[layout->usages.count++];
        *usage = (FxUsage){buffer, player->slots[buffer].length,
                           player->plan->buffers.items[buffer].columns.count, .first = first};
    }
    usage->last = last > usage->last ? last : usage->last;
    usage->has_storage |= needs_storage;
}

/* What is used within a repeat may be needed until `end`, where the outermost one ends. */
static void add_pass(FxPlayer *player, uint32_t routine, uint32_t index, uint32_t end) {
    const FxPass *pass = &player->plan->routines.items[routine].passes.items[index];
    if (pass->kind == FX_PASS_SEEK)
        fx_layout_add_system(player, pass->seek.system);
    FxUse uses[FX_MAX_BINDINGS];
    const uint32_t count = fx_pass_uses(player->plan, pass, uses);
    for (const FxUse *use = uses; use < uses + count; use++) {
        const uint32_t last = player->lifetimes[use->buffer].last;
        add_use(player, use->buffer, moment_of(player, routine, index),
                moment_of(player, routine, last < end ? last : end - 1),
                use->is_changed || pass->kind != FX_PASS_KERNEL ||
                    !player->layout.is_written[use->buffer]);
    }
}

static void add_passes(FxPlayer *player, uint32_t routine, FxPassRange range) {
    for (uint32_t at = range.first, end = at; at < range.end; at++) {
        if (at == end)
            end = fx_pass_end(&player->plan->routines.items[routine], at);
        add_pass(player, routine, at, end);
    }
}

void fx_layout_add_output(FxPlayer *player, const FxOutput *output, FxPassRanges ranges) {
    for (uint32_t i = 0; i < ranges.count; i++)
        add_passes(player, output->routine, ranges.items[i]);
    const uint32_t end = moment_of(player, output->routine,
                                   player->plan->routines.items[output->routine].passes.count);
    for (uint32_t i = 0; output->is_array && i < output->fields.count; i++)
        if (output->fields.items[i].column.buffer != FX_NONE)
            add_use(player, output->fields.items[i].column.buffer, end, end, true);
}

void fx_layout_add_state(FxPlayer *player, uint32_t system) {
    const FxSystem *own = &player->plan->systems.items[system];
    for (uint32_t i = 0; i < own->state.count; i++) {
        add_use(player, own->state.items[i].front, 0, 0, true);
        add_use(player, own->state.items[i].back, 0, 0, true);
    }
}

void fx_layout_add_system(FxPlayer *player, uint32_t system) {
    if (player->layout.has_system[system])
        return;
    player->layout.has_system[system] = true;
    const FxSystem *own = &player->plan->systems.items[system];
    const uint32_t routines[] = {own->start, own->advance};
    for (size_t i = 0; i < FX_COUNT_OF(routines); i++)
        add_passes(player, routines[i],
                   (FxPassRange){0, player->plan->routines.items[routines[i]].passes.count});
    fx_layout_add_state(player, system);
}

static int compare_words(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

/* Ties go by the buffer, so that every C library gives one order. */
static int compare_usages(const FxUsage *a, const FxUsage *b, uint32_t a_time, uint32_t b_time) {
    if (a->length != b->length)
        return compare_words(a->length, b->length);
    return a_time != b_time ? compare_words(a_time, b_time) : compare_words(a->buffer, b->buffer);
}

static int compare_births(const void *left, const void *right) {
    const FxUsage *a = *(FxUsage *const *)left;
    const FxUsage *b = *(FxUsage *const *)right;
    return compare_usages(a, b, a->first, b->first);
}

static int compare_deaths(const void *left, const void *right) {
    const FxUsage *a = *(FxUsage *const *)left;
    const FxUsage *b = *(FxUsage *const *)right;
    return compare_usages(a, b, a->last, b->last);
}

/* A simulation's passes run in the midst of whatever lives across a seek. */
static bool fits(FxGap gap, const FxUsage *usage, const FxLifetime *lifetime) {
    return (!*gap.next || (*gap.next)->first > usage->last) &&
           !(lifetime->spans_seek && gap.block->is_in_system) &&
           !(lifetime->is_in_system && gap.block->spans_seek);
}

/* Takes one of the `*count` gaps that have begun, or else makes a block. Those that have ended are
 * dropped on the way. */
static FxGap take_gap(FxLayout *layout, uint32_t *count, const FxUsage *usage,
                      const FxLifetime *lifetime) {
    for (uint32_t at = *count, tried = 0; at-- > 0 && tried < MAX_GAPS_TRIED;) {
        const FxGap gap = layout->gaps[at];
        const bool is_taken = fits(gap, usage, lifetime);
        if (is_taken || (*gap.next && (*gap.next)->first <= usage->first))
            layout->gaps[at] = layout->gaps[--*count];
        else
            tried++;
        if (is_taken)
            return gap;
    }
    FxBlock *block = &layout->blocks.items[layout->blocks.count++];
    *block = (FxBlock){.length = usage->length, .columns = usage->columns};
    return (FxGap){block, &block->first};
}

/* Temporaries of one length: a stretch of both orders, and the blocks from one on. */
typedef struct {
    uint32_t first, end;
    uint32_t first_block;
} Group;

/* Places those that have so many columns, and gives the most that any of the narrower has. */
static uint32_t place_width(FxPlayer *player, Group group, uint32_t columns) {
    FxLayout *layout = &player->layout;
    uint32_t count = 0;
    uint32_t narrower = 0;
    for (uint32_t i = group.first_block; i < layout->blocks.count; i++)
        layout->gaps[count++] = (FxGap){&layout->blocks.items[i], &layout->blocks.items[i].first};
    FxUsage *const *dead = layout->by_death + group.first;
    for (uint32_t i = group.first; i < group.end; i++) {
        FxUsage *usage = layout->by_birth[i];
        if (usage->columns < columns && usage->columns > narrower)
            narrower = usage->columns;
        if (usage->columns != columns)
            continue;
        for (; (*dead)->last < usage->first; dead++)
            if ((*dead)->block)
                layout->gaps[count++] = (FxGap){(*dead)->block, &(*dead)->next};
        const FxLifetime *lifetime = &player->lifetimes[usage->buffer];
        const FxGap gap = take_gap(layout, &count, usage, lifetime);
        usage->block = gap.block;
        usage->next = *gap.next;
        *gap.next = usage;
        gap.block->spans_seek |= lifetime->spans_seek;
        gap.block->is_in_system |= lifetime->is_in_system;
    }
    return narrower;
}

/* The widest go first, as the narrower ones can then alias them. */
static void place_temporaries(FxPlayer *player, uint32_t count) {
    FxLayout *layout = &player->layout;
    qsort((void *)layout->by_birth, count, sizeof *layout->by_birth, compare_births);
    qsort((void *)layout->by_death, count, sizeof *layout->by_death, compare_deaths);
    for (Group group = {0}; group.end < count;) {
        group = (Group){group.end, group.end, layout->blocks.count};
        while (group.end < count &&
               layout->by_birth[group.end]->length == layout->by_birth[group.first]->length)
            group.end++;
        for (uint32_t columns = UINT32_MAX; columns > 0;)
            columns = place_width(player, group, columns);
    }
}

void fx_layout_finish(FxPlayer *player) {
    FxLayout *layout = &player->layout;
    uint32_t count = 0;
    for (uint32_t i = 0; i < layout->usages.count; i++) {
        FxUsage *usage = &layout->usages.items[i];
        const FxLifetime *lifetime = &player->lifetimes[usage->buffer];
        if ((!usage->has_storage || lifetime->may_be_skipped) &&
            usage->columns > layout->blank_columns)
            layout->blank_columns = usage->columns;
        if (!usage->has_storage)
            continue;
        if (lifetime->routine == FX_NONE) {
            layout->bytes = fx_size_add(layout->bytes, fx_size_of(usage->length, usage->columns));
        } else {
            layout->by_birth[count] = layout->by_death[count] = usage;
            count++;
        }
    }
    place_temporaries(player, count);
    for (uint32_t i = 0; i < layout->blocks.count; i++) {
        const FxBlock *block = &layout->blocks.items[i];
        layout->bytes = fx_size_add(layout->bytes, fx_size_of(block->length, block->columns));
    }
}
