/* A player's buffers on its device. They follow the layout of the resident passes: when that
 * changes, what it lacks is freed first, and the rest is made only once it is known to fit. */
#include "base/mapping.h"
#include "runtime/memory.h"
#include "runtime/player_parts.h"

#include <math.h>

static uint64_t bytes_of(const FxDeviceBuffer *buffer) {
    return fx_size_of(buffer->length, buffer->columns);
}

static void release(FxPlayer *player, FxDeviceBuffer *buffer) {
    player->held_bytes -= bytes_of(buffer);
    player->device->calls->free_buffer(player->device, buffer);
}

void fx_storage_drop(FxPlayer *player, uint32_t buffer) {
    FxSlot *slot = &player->slots[buffer];
    if (!slot->buffer)
        return;
    if (!slot->is_alias)
        release(player, slot->buffer);
    slot->buffer = NULL;
    slot->is_alias = false;
    for (uint32_t column = 0; column < player->plan->buffers.items[buffer].columns.count; column++)
        slot->uploads[column] = NULL;
}

void fx_storage_free(FxPlayer *player) {
    for (uint32_t i = 0; i < player->plan->buffers.count; i++)
        fx_storage_drop(player, i);
    for (uint32_t i = 0; i < player->pool.count; i++)
        if (player->pool.blocks[i])
            release(player, player->pool.blocks[i]);
    if (player->pool.blank)
        release(player, player->pool.blank);
    player->pool.count = 0;
    player->pool.blank = NULL;
}

/* Whether a simulation that does not run keeps its state. Until the image has been drawn, and for
 * one that it never shows, there is no telling when it will be asked for. */
static bool keeps_state(const FxPlayer *player, uint32_t system, double time) {
    const FxShownSpan span = player->forecast.spans[system];
    return isnan(time) || span.first > span.last || player->simulations[system].is_steered ||
           fx_forecast_shows_again(player, system, time);
}

static void add_resident(FxPlayer *player) {
    fx_layout_begin(player);
    for (uint32_t i = 0; i < player->plan->outputs.count; i++) {
        const FxOutput *output = &player->plan->outputs.items[i];
        const FxResidency *residency = player->routines[output->routine].residency;
        if (residency && residency->is_wanted)
            fx_layout_add_output(player, output, residency->ranges);
    }
    for (uint32_t i = 0; i < player->baked.count; i++)
        fx_layout_add_system(player, player->baked.items[i]);
}

static bool is_idle(const FxPlayer *player, uint32_t system) {
    const FxSimulation *simulation = &player->simulations[system];
    return !player->layout.has_system[system] &&
           (simulation->step != FX_NONE || simulation->bookmarks.count);
}

/* The time from which to look ahead for the idle simulations, or NAN if all are to be kept. */
static double find_present(FxPlayer *player) {
    const FxOutput *image = fx_plan_output(player->plan, "image");
    const FxResidency *residency = image ? player->routines[image->routine].residency : NULL;
    bool has_idle = false;
    for (uint32_t i = 0; i < player->plan->systems.count; i++)
        has_idle |= is_idle(player, i);
    if (!has_idle || (!player->baked.count && !(residency && residency->is_wanted)))
        return NAN;
    /* A forecast spoils the layout. If it fails, so will the frame at fault. */
    const FxStatus status = fx_forecast_update(player, &(FxError){""});
    add_resident(player);
    if (status != FX_OK)
        return NAN;
    return player->baked.count ? INFINITY : residency->frame;
}

static void lay_out(FxPlayer *player) {
    add_resident(player);
    const double present = find_present(player);
    for (uint32_t i = 0; i < player->plan->systems.count; i++) {
        if (!is_idle(player, i))
            continue;
        if (keeps_state(player, i, present))
            fx_layout_add_state(player, i);
        else
            fx_system_forget(player, i);
    }
    fx_layout_finish(player);
}

static bool comes_before(const FxDeviceBuffer *made, const FxBlock *block) {
    return made->length != block->length ? made->length < block->length
                                         : made->columns > block->columns;
}

/* Gives each block the storage of an old one of its shape, if there is any, and frees the rest.
 * Both lists are in one order. */
static void recycle_blocks(FxPlayer *player) {
    FxBlockPool *pool = &player->pool;
    FxDeviceBuffer **old = pool->blocks;
    const uint32_t count = player->layout.blocks.count;
    const FxBlock *blocks = player->layout.blocks.items;
    pool->blocks = pool->spare;
    pool->spare = old;
    for (uint32_t i = 0; i < count; i++)
        pool->blocks[i] = NULL;
    for (uint32_t i = 0, next = 0; i < pool->count; i++) {
        if (!old[i])
            continue;
        while (next < count && !comes_before(old[i], &blocks[next]) &&
               (old[i]->length != blocks[next].length || old[i]->columns != blocks[next].columns))
            next++;
        if (next < count && !comes_before(old[i], &blocks[next]))
            pool->blocks[next++] = old[i];
        else
            release(player, old[i]);
    }
    pool->count = count;
}

/* What a lasting buffer held may have been the result of a pass that is thought to be done. */
static void free_unwanted(FxPlayer *player) {
    bool has_lost_results = false;
    for (uint32_t i = 0; i < player->plan->buffers.count; i++) {
        const FxSlot *slot = &player->slots[i];
        const FxUsage *usage = player->layout.usage_of[i];
        if (!slot->buffer || (usage && usage->has_storage && !usage->block && !slot->is_alias))
            continue;
        has_lost_results |= !slot->is_alias;
        fx_storage_drop(player, i);
    }
    if (has_lost_results)
        fx_routines_forget(player);
    recycle_blocks(player);
}

static uint64_t missing_bytes(const FxPlayer *player) {
    const FxLayout *layout = &player->layout;
    uint64_t made = 0;
    for (uint32_t i = 0; i < player->pool.count; i++)
        made += player->pool.blocks[i] ? bytes_of(player->pool.blocks[i]) : 0;
    for (uint32_t i = 0; i < layout->usages.count; i++) {
        const FxSlot *slot = &player->slots[layout->usages.items[i].buffer];
        made += slot->buffer && !slot->is_alias ? bytes_of(slot->buffer) : 0;
    }
    return layout->bytes - made;
}

static FxStatus make(FxPlayer *player, uint32_t length, uint32_t columns, FxDeviceBuffer **buffer,
                     FxError *error) {
    FxDeviceBuffer *made;
    FX_TRY(player->device->calls->new_buffer(player->device, length, columns, &made, error));
    fx_resources_hold(player, bytes_of(made));
    *buffer = made;
    return FX_OK;
}

static FxStatus make_alias(FxPlayer *player, const FxUsage *usage, FxError *error) {
    const FxBlock *block = usage->block;
    FxDeviceBuffer **made = &player->pool.blocks[block - player->layout.blocks.items];
    if (!*made)
        FX_TRY(make(player, block->length, block->columns, made, error));
    player->slots[usage->buffer].buffer = *made;
    player->slots[usage->buffer].is_alias = true;
    return FX_OK;
}

static FxStatus make_lasting(FxPlayer *player, const FxUsage *usage, FxError *error) {
    FxDeviceBuffer **buffer = &player->slots[usage->buffer].buffer;
    FX_TRY(make(player, usage->length, usage->columns, buffer, error));
    const uint32_t index = player->plan->buffers.items[usage->buffer].asset;
    if (index == FX_NONE || !usage->length)
        return FX_OK;
    const FxBytes asset = player->plan->assets.items[index];
    FxStatus status = fx_mapping_check(asset.data, error);
    if (status == FX_OK)
        status = player->device->calls->write(player->device, (FxDeviceColumn){*buffer, 0},
                                              asset.data, error);
    fx_mapping_release(asset);
    if (status != FX_OK)
        fx_storage_drop(player, usage->buffer);
    return status;
}

static FxStatus make_blank(FxPlayer *player, FxError *error) {
    FxDeviceBuffer **blank = &player->pool.blank;
    if (player->layout.blank_columns <= (*blank ? (*blank)->columns : 0))
        return FX_OK;
    if (*blank)
        release(player, *blank);
    *blank = NULL;
    return make(player, 0, player->layout.blank_columns, blank, error);
}

FxStatus fx_storage_check_fit(const FxPlayer *player, uint64_t bytes, FxError *error) {
    uint64_t need = 0;
    for (uint32_t copy = 0; copy < player->memory_copies; copy++)
        need = fx_size_add(need, bytes);
    if (need <= player->memory_limit)
        return FX_OK;
    return FX_FAIL(error, FX_MACHINE, "the scene needs %s of memory on %s, and the limit is %s",
                   fx_size_text(need).text, player->device->name,
                   fx_size_text(player->memory_limit).text);
}

static FxStatus make_missing(FxPlayer *player, uint64_t beside, FxError *error) {
    const uint64_t bytes = fx_size_add(player->held_bytes + beside, missing_bytes(player));
    FX_TRY(fx_storage_check_fit(player, bytes, error));
    for (uint32_t i = 0; i < player->layout.usages.count; i++) {
        const FxUsage *usage = &player->layout.usages.items[i];
        if (!usage->has_storage || player->slots[usage->buffer].buffer)
            continue;
        const FxStatus status = (usage->block ? make_alias : make_lasting)(player, usage, error);
        if (status != FX_OK)
            return FX_FAIL(error, status, "the scene needs %s: %s", fx_size_text(bytes).text,
                           error->message);
    }
    return make_blank(player, error);
}

FxStatus fx_storage_update(FxPlayer *player, uint64_t beside, FxError *error) {
    player->last = NULL;
    lay_out(player);
    free_unwanted(player);
    FxStatus status = make_missing(player, beside, error);
    if (status == FX_MACHINE && fx_budget_free_bookmarks(player))
        status = make_missing(player, beside, error);
    player->is_laid_out = status == FX_OK;
    return status;
}

bool fx_storage_is_current(const FxPlayer *player, uint32_t buffer) {
    const FxLifetime *lifetime = &player->lifetimes[buffer];
    return player->slots[buffer].buffer &&
           (!lifetime->may_be_skipped ||
            player->changed_at[buffer] > player->routines[lifetime->routine].began_at);
}
