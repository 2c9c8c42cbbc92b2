#include "runtime/vulkan/readback.h"

#include "runtime/vulkan/kernel.h"

#include <string.h>

enum {
    STAGED_WORDS = 1 << 21
};

static void clear_reports(FxVulkanReadback *readback) {
    for (uint32_t i = 0; i < FX_VULKAN_REPORTS; i++)
        fx_vulkan_fill_words(readback->queue, (FxVulkanPlace){&readback->reports[i], 0}, 0,
                             FX_SPIRV_REPORT_WORDS);
    memset(readback->totals, 0, sizeof readback->totals);
}

FxStatus fx_vulkan_readback_open(FxVulkanReadback *readback, FxError *error) {
    for (uint32_t i = 0; i < FX_VULKAN_REPORTS; i++) {
        FX_TRY(fx_vulkan_allocate(readback->context, FX_MEMORY_DEVICE, FX_SPIRV_REPORT_WORDS,
                                  &readback->reports[i], error));
        FX_TRY(fx_vulkan_allocate(readback->context, FX_MEMORY_DOWNLOAD, FX_SPIRV_REPORT_WORDS,
                                  &readback->reported[i], error));
    }
    clear_reports(readback);
    return FX_OK;
}

void fx_vulkan_readback_close(FxVulkanReadback *readback) {
    if (!readback->context)
        return;
    fx_vulkan_release(readback->context, &readback->columns);
    fx_vulkan_release(readback->context, &readback->staging);
    for (uint32_t i = 0; i < FX_VULKAN_REPORTS; i++) {
        fx_vulkan_release(readback->context, &readback->reports[i]);
        fx_vulkan_release(readback->context, &readback->reported[i]);
    }
}

FxVulkanMemory *fx_vulkan_next_report(FxVulkanReadback *readback, bool is_chained) {
    readback->has_news = true;
    readback->next_report += !is_chained;
    return &readback->reports[readback->next_report % FX_VULKAN_REPORTS];
}

static uint64_t counter_in(const uint32_t *report, size_t counter) {
    const uint32_t *halves = report + FX_SPIRV_COUNTERS + 2 * counter;
    return (uint64_t)halves[1] << 32 | halves[0];
}

void fx_vulkan_add_report(FxVulkanReadback *readback, const uint32_t *report) {
    readback->was_cut_short |= report[FX_SPIRV_CUT_SHORT] != 0;
    for (size_t i = 0; i < FX_MAX_COUNTERS; i++)
        readback->counters[i] += counter_in(report, i);
}

static void take_reports(FxVulkanReadback *readback) {
    for (size_t i = 0; i < FX_MAX_COUNTERS; i++) {
        readback->counters[i] -= readback->totals[i];
        readback->totals[i] = 0;
    }
    for (size_t nth = 0; nth < FX_VULKAN_REPORTS; nth++) {
        const uint32_t *report = readback->reported[nth].mapped;
        fx_vulkan_add_report(readback, report);
        for (size_t i = 0; i < FX_MAX_COUNTERS; i++)
            readback->totals[i] += counter_in(report, i);
    }
    if (readback->was_cut_short)
        clear_reports(readback);
}

/* Waits for all work, and takes in what its kernels reported. */
static FxStatus collect_reports(FxVulkanReadback *readback, FxError *error) {
    const bool has_news = readback->has_news;
    readback->has_news = false;
    for (uint32_t i = 0; has_news && i < FX_VULKAN_REPORTS; i++)
        fx_vulkan_copy_words(readback->queue, (FxVulkanPlace){&readback->reported[i], 0},
                             (FxVulkanPlace){&readback->reports[i], 0}, FX_SPIRV_REPORT_WORDS);
    fx_vulkan_wait(readback->queue);
    FX_TRY(fx_vulkan_status(readback->queue, error));
    if (has_news)
        take_reports(readback);
    return readback->was_cut_short ? fx_vulkan_fail_cut_short(readback->context, error) : FX_OK;
}

FxStatus fx_vulkan_finish(FxVulkanReadback *readback, uint64_t counters[FX_MAX_COUNTERS],
                          FxError *error) {
    const FxStatus status = collect_reports(readback, error);
    for (uint32_t i = 0; i < FX_MAX_COUNTERS; i++) {
        counters[i] += readback->counters[i];
        readback->counters[i] = 0;
    }
    readback->was_cut_short = false;
    return status;
}

FxStatus fx_vulkan_read(FxVulkanReadback *readback, FxVulkanPlace source, uint32_t count,
                        uint32_t *words, FxError *error) {
    FxVulkanMemory *staging = &readback->staging;
    for (uint32_t done = 0; done < count; done += STAGED_WORDS) {
        const uint32_t part = count - done < STAGED_WORDS ? count - done : STAGED_WORDS;
        FX_TRY(fx_vulkan_reserve(readback->queue, FX_MEMORY_DOWNLOAD, part, staging, error));
        fx_vulkan_copy_words(readback->queue, (FxVulkanPlace){staging, 0},
                             (FxVulkanPlace){source.memory, source.word + done}, part);
        FX_TRY(collect_reports(readback, error));
        memcpy(words + done, staging->mapped, part * sizeof *words);
    }
    return FX_OK;
}

static uint32_t start_of(const FxVulkanReadback *readback, uint32_t read) {
    return read ? readback->reads[read - 1].end : 0;
}

/* Keeps the first `used` words. */
static FxStatus widen(FxVulkanReadback *readback, uint32_t used, uint64_t words, FxError *error) {
    if (words <= readback->columns.size || !used)
        return fx_vulkan_reserve(readback->queue, FX_MEMORY_DOWNLOAD, words, &readback->columns,
                                 error);
    FxVulkanMemory wider;
    FX_TRY(fx_vulkan_allocate(readback->context, FX_MEMORY_DOWNLOAD, words, &wider, error));
    fx_vulkan_wait(readback->queue);
    memcpy(wider.mapped, readback->columns.mapped, used * sizeof *wider.mapped);
    fx_vulkan_release(readback->context, &readback->columns);
    readback->columns = wider;
    return FX_OK;
}

FxStatus fx_vulkan_start_read(FxVulkanReadback *readback, FxVulkanPlace source, uint32_t count,
                              FxError *error) {
    const uint32_t start = start_of(readback, readback->started);
    FX_TRY(widen(readback, start, (uint64_t)start + count, error));
    fx_vulkan_copy_words(readback->queue, (FxVulkanPlace){&readback->columns, start}, source,
                         count);
    FX_TRY(fx_vulkan_status(readback->queue, error));
    readback->reads[readback->started].ticket = fx_vulkan_ticket(readback->queue);
    readback->reads[readback->started++].end = start + count;
    return FX_OK;
}

FxStatus fx_vulkan_end_read(FxVulkanReadback *readback, const uint32_t **words, FxError *error) {
    const uint32_t oldest = readback->ended++;
    if (readback->ended == readback->started)
        readback->ended = readback->started = 0;
    fx_vulkan_wait_for(readback->queue, readback->reads[oldest].ticket);
    *words = readback->columns.mapped + start_of(readback, oldest);
    return fx_vulkan_status(readback->queue, error);
}
