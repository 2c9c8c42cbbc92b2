#include "runtime/player_parts.h"

#include <string.h>

enum {
    MOST_WORDS = 1 << 23, /* under way, unless they are one column's */
};

static void land(const FxLanding *landing, const uint32_t *words) {
    if (landing->take)
        landing->take(landing, words);
    else if (landing->length)
        memcpy(landing->to, words, landing->length * sizeof *words);
}

static FxStatus read_now(FxPlayer *player, FxDeviceColumn column, const FxLanding *landing,
                         FxError *error) {
    if (landing->take)
        FX_TRY(fx_resources_stage(player, landing->length, error));
    uint32_t *words = landing->take ? player->staging : landing->to;
    if (column.buffer->length)
        FX_TRY(player->device->calls->read(player->device, column, words, error));
    else if (landing->length)
        memset(words, 0, landing->length * sizeof *words);
    if (landing->take)
        landing->take(landing, words);
    return FX_OK;
}

FxStatus fx_readback_start(FxPlayer *player, FxDeviceColumn column, FxLanding landing,
                           FxError *error) {
    FxReadback *readback = &player->readback;
    FxDevice *device = player->device;
    const bool is_late = device->calls->start_read && column.buffer->length;
    if (!is_late || readback->count == FX_MAX_READS ||
        readback->words + landing.length > MOST_WORDS)
        FX_TRY(fx_readback_land(player, error));
    if (!is_late)
        return read_now(player, column, &landing, error);
    const FxStatus status = device->calls->start_read(device, column, error);
    if (status != FX_OK) { /* and the caller may free what the others land in */
        fx_readback_land(player, &(FxError){""});
        return status;
    }
    readback->landings[readback->count++] = landing;
    readback->words += landing.length;
    return FX_OK;
}

FxStatus fx_readback_land(FxPlayer *player, FxError *error) {
    FxReadback *readback = &player->readback;
    FxStatus status = FX_OK;
    for (uint32_t i = 0; i < readback->count; i++) {
        const uint32_t *words = NULL;
        const FxStatus ended = player->device->calls->end_read(player->device, &words, error);
        if (ended == FX_OK)
            land(&readback->landings[i], words);
        else
            status = ended;
    }
    readback->has_dropped |= status != FX_OK;
    readback->count = 0;
    readback->words = 0;
    return status;
}
