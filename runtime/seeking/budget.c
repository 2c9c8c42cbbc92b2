/* The memory that seeking may take, and how bookmarks and checkpoints share it. */
#include "runtime/player_parts.h"

enum {
    /* A frame that shows two times of a simulation would replay it each time with fewer. */
    FREE_BOOKMARKS = 2,
    BOOKMARKS_SHARE = 4 /* they get one part in this many of a budget that checkpoints use too */
};

/* What the bookmarks of a player that keeps no checkpoints may take, until it sheds. */
static const uint64_t usual_budget = (uint64_t)1 << 30;

static uint64_t bookmark_bytes(const FxPlayer *player) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < player->plan->systems.count; i++) {
        const FxBookmarks *kept = &player->simulations[i].bookmarks;
        if (kept->count > FREE_BOOKMARKS)
            bytes += (kept->count - FREE_BOOKMARKS) * kept->bytes;
    }
    return bytes;
}

uint64_t fx_budget_used(const FxPlayer *player) {
    uint64_t bytes = bookmark_bytes(player);
    for (uint32_t i = 0; i < player->plan->systems.count; i++)
        bytes += player->simulations[i].checkpoint_bytes;
    return bytes;
}

static uint64_t bookmark_budget(const FxSeeking *seeking) {
    if (!seeking->has_budget)
        return usual_budget;
    return seeking->keeps_checkpoints ? seeking->budget / BOOKMARKS_SHARE : seeking->budget;
}

bool fx_budget_allows_bookmark(const FxPlayer *player, uint32_t system) {
    const FxBookmarks *kept = &player->simulations[system].bookmarks;
    return kept->count < FREE_BOOKMARKS ||
           bookmark_bytes(player) + kept->bytes <= bookmark_budget(&player->seeking);
}

void fx_budget_enforce(FxPlayer *player) {
    for (uint32_t most = FX_MAX_BOOKMARKS;
         bookmark_bytes(player) > bookmark_budget(&player->seeking); most--)
        for (uint32_t i = 0; i < player->plan->systems.count; i++)
            fx_bookmarks_trim(player, i, most);
    while (fx_budget_used(player) > player->seeking.budget && fx_checkpoints_thin(player))
        continue;
}

bool fx_budget_free_bookmarks(FxPlayer *player) {
    bool has_freed = false;
    for (uint32_t i = 0; i < player->plan->systems.count; i++) {
        has_freed |= player->simulations[i].bookmarks.count != 0;
        fx_bookmarks_trim(player, i, 0);
    }
    return has_freed;
}

void fx_player_set_checkpoint_budget(FxPlayer *player, uint64_t bytes) {
    player->seeking.keeps_checkpoints = true;
    player->seeking.full_budget = bytes;
    fx_player_regrow(player);
    fx_budget_enforce(player);
}

uint64_t fx_player_shed(FxPlayer *player) {
    const uint64_t before = fx_budget_used(player);
    player->seeking.has_budget = true;
    player->seeking.budget = before / 2;
    fx_budget_enforce(player);
    return before - fx_budget_used(player);
}

void fx_player_regrow(FxPlayer *player) {
    player->seeking.has_budget = player->seeking.keeps_checkpoints;
    player->seeking.budget = player->seeking.full_budget;
    for (uint32_t i = 0; i < player->plan->systems.count; i++)
        player->simulations[i].bookmarks.is_made = false;
}

FxCacheStats fx_player_cache_stats(const FxPlayer *player) {
    FxCacheStats stats = player->seeking.totals;
    stats.bytes = fx_budget_used(player);
    for (uint32_t i = 0; i < player->plan->systems.count; i++)
        stats.checkpoints += player->simulations[i].checkpoints.count;
    return stats;
}
