#include "tools/fxplay/selection.h"

#include "tools/fxplay/destination.h"

#include <stdlib.h>
#include <string.h>

static int by_value(const void *a, const void *b) {
    const uint32_t first = *(const uint32_t *)a;
    const uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void sort_without_repeats(FxWords *words) {
    if (words->count < 2)
        return;
    qsort(words->items, words->count, sizeof *words->items, by_value);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < words->count; i++)
        if (words->items[i] != words->items[kept - 1])
            words->items[kept++] = words->items[i];
    words->count = kept;
}

/* `blame` is the status if the film is too short. */
static FxStatus add_range(const FxSession *session, FxFrameRange range, FxStatus blame,
                          FxWords *frames, FxError *error) {
    const uint32_t count = session->film.frames;
    if (range.last >= count)
        return FX_FAIL(error, blame, "there is no frame %u: the film has frames 0 to %u",
                       range.last, count - 1);
    for (uint64_t frame = range.first; frame <= range.last; frame += range.stride)
        FX_PUSH(session->arena, *frames, (uint32_t)frame);
    return FX_OK;
}

static FxStatus choose(const FxSession *session, const FxListing *expected, FxWords *frames,
                       FxError *error) {
    const FxPlayOptions *options = session->options;
    if (options->frames.count) {
        for (uint32_t i = 0; i < options->frames.count; i++)
            FX_TRY(add_range(session, options->frames.items[i], FX_BAD_USAGE, frames, error));
        sort_without_repeats(frames);
        return FX_OK;
    }
    FxFrameRange range = {0, session->film.frames - 1, 1};
    if (options->has_time || (options->output && fx_is_still(options->output))) {
        FX_TRY(fx_session_start_frame(session, &range.first, error));
        range.last = range.first;
    } else if (options->expect) {
        for (uint32_t i = 0; i < expected->digests.count; i++) {
            range.first = range.last = expected->digests.items[i].frame;
            FX_TRY(add_range(session, range, FX_BAD_INPUT, frames, error));
        }
        return FX_OK;
    }
    return add_range(session, range, FX_BAD_USAGE, frames, error);
}

FxStatus fx_select_frames(const FxSession *session, const FxListing *expected, FxWords *frames,
                          FxError *error) {
    const FxPlayOptions *options = session->options;
    *frames = (FxWords){0};
    FX_TRY(choose(session, expected, frames, error));
    if (!options->chunk_count || !frames->count)
        return FX_OK;
    const uint64_t count = frames->count;
    const uint32_t first = (uint32_t)(count * options->chunk / options->chunk_count);
    const uint32_t end = (uint32_t)(count * (options->chunk + 1) / options->chunk_count);
    *frames = (FxWords){frames->items + first, end - first, end - first};
    return FX_OK;
}

const char *fx_frames_text(FxArena *arena, const FxWords *frames) {
    const uint32_t *items = frames->items;
    FxText text = fx_text(arena);
    for (uint32_t first = 0, last = 0; first < frames->count; first = ++last) {
        const uint32_t stride = first + 1 < frames->count ? items[first + 1] - items[first] : 0;
        while (last + 1 < frames->count && items[last + 1] - items[last] == stride)
            last++;
        if (stride > 1 && last == first + 1)
            last = first;
        fx_text_print(&text, "%s%u", first ? "," : "", items[first]);
        if (last > first)
            fx_text_print(&text, "-%u", items[last]);
        if (last > first && stride > 1)
            fx_text_print(&text, ":%u", stride);
    }
    return text.data;
}
