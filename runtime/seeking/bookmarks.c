/* Bookmarks: copies of a simulation's state on the device, at the steps that seeks leave from or go
 * through. */
#include "runtime/player_parts.h"

#include <stdlib.h>

enum {
    /* How far behind a reader may be for the steps between to be kept. The other bookmarks are left
     * for readers that are further off. */
    LONGEST_WAIT = FX_USUAL_BOOKMARKS - 4
};

/* A system's front and back buffers, in turn. */
static FxDeviceBuffer *live_buffer(const FxPlayer *player, uint32_t system, uint32_t nth) {
    const FxState state = player->plan->systems.items[system].state.items[nth / 2];
    return player->slots[nth % 2 ? state.back : state.front].buffer;
}

static void free_bookmark(FxPlayer *player, FxBookmark *bookmark) {
    for (FxDeviceBuffer **buffer = bookmark->buffers; *buffer; buffer++)
        player->device->calls->free_buffer(player->device, *buffer);
    free((void *)bookmark->buffers);
}

FxBookmark *fx_bookmark_before(FxPlayer *player, uint32_t system, uint32_t step) {
    FxBookmarks *kept = &player->simulations[system].bookmarks;
    FxBookmark *best = NULL;
    for (FxBookmark *one = kept->items; one < kept->items + kept->count; one++)
        if (one->step <= step && (!best || one->step > best->step))
            best = one;
    return best;
}

static void measure_bookmarks(FxPlayer *player, uint32_t system) {
    FxBookmarks *kept = &player->simulations[system].bookmarks;
    kept->buffer_count = 2 * player->plan->systems.items[system].state.count;
    kept->bytes = 0;
    for (uint32_t i = 0; i < kept->buffer_count; i++) {
        const FxDeviceBuffer *live = live_buffer(player, system, i);
        kept->bytes += sizeof(uint32_t) * live->length * live->columns;
    }
}

/* False if there is no room, which only makes seeks slower. */
static bool add_bookmark(FxPlayer *player, uint32_t system) {
    FxBookmarks *kept = &player->simulations[system].bookmarks;
    measure_bookmarks(player, system);
    if (kept->count == FX_MAX_BOOKMARKS || !fx_budget_allows_bookmark(player, system) ||
        player->held_bytes + 2 * kept->bytes > player->memory_limit / player->memory_copies)
        return false;
    FxBookmark made = {
        .step = FX_NONE,
        .buffers = (FxDeviceBuffer **)calloc(kept->buffer_count + 1, sizeof(FxDeviceBuffer *))};
    if (!made.buffers)
        return false;
    for (uint32_t i = 0; i < kept->buffer_count; i++) {
        const FxDeviceBuffer *live = live_buffer(player, system, i);
        FxDeviceBuffer *buffer;
        FxError refusal;
        if (player->device->calls->new_buffer(player->device, live->length, live->columns, &buffer,
                                              &refusal) != FX_OK) {
            free_bookmark(player, &made);
            return false;
        }
        made.buffers[i] = buffer;
    }
    fx_resources_hold(player, kept->bytes);
    kept->items[kept->count++] = made;
    return true;
}

void fx_bookmarks_make(FxPlayer *player, uint32_t system) {
    FxBookmarks *kept = &player->simulations[system].bookmarks;
    if (kept->count && kept->is_made)
        return;
    kept->is_made = true;
    while (kept->count < FX_USUAL_BOOKMARKS && add_bookmark(player, system))
        continue;
    fx_budget_enforce(player);
}

/* Once a system has had to go back, a reader may be in several places, and so come back too. */
static bool is_spent(const FxBookmarks *kept, const FxBookmark *bookmark) {
    return !kept->is_made && bookmark->is_awaited && bookmark->step < kept->spent_before;
}

/* The steps that a bookmark saves, over how long it has lain idle. */
static double worth(FxPlayer *player, uint32_t system, const FxBookmark *bookmark) {
    const FxBookmarks *kept = &player->simulations[system].bookmarks;
    if (bookmark->step == FX_NONE || is_spent(kept, bookmark))
        return -1;
    const FxBookmark *before =
        bookmark->step ? fx_bookmark_before(player, system, bookmark->step - 1) : NULL;
    const uint64_t idle = kept->jumps - bookmark->last_use;
    return (bookmark->step - (before ? before->step : 0)) / (double)(idle + 1);
}

static FxBookmark *least_worth(FxPlayer *player, uint32_t system, const FxBookmark *spared) {
    FxBookmarks *kept = &player->simulations[system].bookmarks;
    FxBookmark *least = NULL;
    for (FxBookmark *one = kept->items; one < kept->items + kept->count; one++)
        if (one != spared && (!least || worth(player, system, one) < worth(player, system, least)))
            least = one;
    return least;
}

void fx_bookmarks_clear(FxBookmarks *kept, uint32_t from) {
    for (uint32_t i = 0; i < kept->count; i++)
        if (kept->items[i].step >= from)
            kept->items[i].step = FX_NONE;
}

void fx_bookmarks_trim(FxPlayer *player, uint32_t system, uint32_t count) {
    FxBookmarks *kept = &player->simulations[system].bookmarks;
    kept->is_made &= count > 0;
    while (kept->count > count) {
        FxBookmark *least = least_worth(player, system, NULL);
        free_bookmark(player, least);
        *least = kept->items[--kept->count];
        player->held_bytes -= kept->bytes;
    }
}

static FxStatus copy_state(FxPlayer *player, uint32_t system, FxBookmark *bookmark,
                           bool is_restoring, FxError *error) {
    const FxBookmarks *kept = &player->simulations[system].bookmarks;
    bookmark->last_use = kept->jumps;
    for (uint32_t i = 0; i < kept->buffer_count; i++) {
        FxDeviceBuffer *live = live_buffer(player, system, i);
        for (uint32_t column = 0; live->length && column < live->columns; column++) {
            const FxDeviceColumn ends[] = {{bookmark->buffers[i], column}, {live, column}};
            FX_TRY(player->device->calls->copy(player->device, ends[is_restoring],
                                               ends[!is_restoring], error));
        }
    }
    return FX_OK;
}

/* Whether the step that a system is at is whole, and has no bookmark yet. */
static bool is_unsaved(FxPlayer *player, uint32_t system) {
    const FxSimulation *simulation = &player->simulations[system];
    if (simulation->step == FX_NONE || simulation->step < simulation->whole_at)
        return false;
    const FxBookmark *bookmark = fx_bookmark_before(player, system, simulation->step);
    return !bookmark || bookmark->step != simulation->step;
}

static FxStatus save_in(FxPlayer *player, uint32_t system, FxBookmark *bookmark, bool is_awaited,
                        FxError *error) {
    if (!bookmark)
        return FX_OK;
    bookmark->step = player->simulations[system].step;
    bookmark->is_awaited = is_awaited;
    return copy_state(player, system, bookmark, false, error);
}

/* Whether a reader may be going round more places than there are bookmarks. */
static bool is_crowded(const FxPlayer *player, uint32_t system, const FxBookmark *least) {
    const FxBookmarks *kept = &player->simulations[system].bookmarks;
    return player->dry_run.links[system].readers.count && kept->is_made && least &&
           least->step != FX_NONE && kept->jumps - least->last_use < kept->count;
}

FxStatus fx_bookmark_save(FxPlayer *player, uint32_t system, const FxBookmark *spared,
                          FxError *error) {
    FxBookmarks *kept = &player->simulations[system].bookmarks;
    if (!is_unsaved(player, system))
        return FX_OK;
    FxBookmark *least = least_worth(player, system, spared);
    if (is_crowded(player, system, least) && add_bookmark(player, system))
        least = &kept->items[kept->count - 1];
    return save_in(player, system, least, false, error);
}

/* A spent one, or else a new one, or else one that has lain idle for longer than it saves. Those
 * from which the readers will go on are left alone. */
static FxBookmark *room_for_awaited(FxPlayer *player, uint32_t system) {
    FxSimulation *simulation = &player->simulations[system];
    FxBookmarks *kept = &simulation->bookmarks;
    FxBookmark *least = NULL;
    double lowest = 1;
    for (FxBookmark *one = kept->items; one < kept->items + kept->count; one++) {
        const double its = worth(player, system, one);
        if (its < lowest && (one->step < kept->spent_before || one->step > simulation->step)) {
            least = one;
            lowest = its;
        }
    }
    if (lowest < 0 || (least && kept->count >= FX_USUAL_BOOKMARKS) || !add_bookmark(player, system))
        return least;
    return &kept->items[kept->count - 1];
}

FxStatus fx_bookmark_if_awaited(FxPlayer *player, uint32_t system, FxError *error) {
    FxSimulation *simulation = &player->simulations[system];
    const uint32_t awaited = fx_chains_awaited(player, system);
    if (awaited == FX_NONE)
        return FX_OK;
    const FxBookmark *first = fx_bookmark_before(player, system, awaited);
    simulation->bookmarks.spent_before = first ? first->step : 0;
    if (simulation->step < awaited || simulation->step - awaited >= LONGEST_WAIT ||
        !is_unsaved(player, system))
        return FX_OK;
    if (simulation->step == awaited)
        simulation->bookmarks.spent_before = awaited;
    return save_in(player, system, room_for_awaited(player, system), true, error);
}

FxStatus fx_bookmark_restore(FxPlayer *player, uint32_t system, FxBookmark *bookmark,
                             FxError *error) {
    FxSimulation *simulation = &player->simulations[system];
    simulation->step = simulation->whole_at = bookmark->step;
    return copy_state(player, system, bookmark, true, error);
}
