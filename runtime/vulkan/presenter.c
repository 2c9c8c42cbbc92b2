/* api/present.h. A presenter shares the player's device, and records its work in a queue of its
 * own, so the two threads meet only where they submit. */
#include "api/present.h"

#include "runtime/player_parts.h"
#include "runtime/vulkan/device.h"
#include "runtime/vulkan/swapchain.h"
#include "shaders/sizes.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_SIDE = 1 << 15
};

/* Pixels on the device. */
typedef struct {
    FxVulkanMemory memory;
    uint32_t width, height;
} Sheet;

/* All that goes with one device. */
typedef struct {
    FxDevice *device;
    FxVulkanContext *context;
    FxVulkanQueue *queue;
    FxVulkanProgram compose;
    FxVulkanSwapchain chain;
    Sheet picture, overlay, composed;
} Stage;

struct FxPresenter {
    FxMakeSurface *make_surface;
    void *context;
    pthread_mutex_t lock;
    Stage stage;
};

bool fx_player_is_on_gpu(const FxPlayer *player) {
    const FxVulkanContext *context = fx_vulkan_context_of(player->device);
    return context && fx_vulkan_is_hardware(&context->properties);
}

bool fx_player_can_present(const FxPlayer *player) {
    const FxVulkanContext *context = fx_vulkan_context_of(player->device);
    return context && context->can_present;
}

static void close_stage(Stage *stage) {
    if (!stage->device)
        return;
    fx_vulkan_context_idle(stage->context);
    fx_vulkan_swapchain_close(stage->context, &stage->chain);
    fx_vulkan_queue_close(stage->queue);
    fx_vulkan_unload(stage->context, &stage->compose);
    fx_vulkan_release(stage->context, &stage->picture.memory);
    fx_vulkan_release(stage->context, &stage->overlay.memory);
    fx_vulkan_release(stage->context, &stage->composed.memory);
    stage->device->calls->close(stage->device);
    *stage = (Stage){0};
}

/* No work may be using the sheet. Its memory only grows, and there is always some to bind. */
static FxStatus resize(Stage *stage, Sheet *sheet, uint32_t width, uint32_t height,
                       FxError *error) {
    const uint64_t words = (uint64_t)width * height + 1;
    if (words > sheet->memory.size) {
        fx_vulkan_release(stage->context, &sheet->memory);
        sheet->width = sheet->height = 0;
        FX_TRY(fx_vulkan_allocate(stage->context, FX_MEMORY_DEVICE, words, &sheet->memory, error));
    }
    sheet->width = width;
    sheet->height = height;
    return FX_OK;
}

static FxStatus open_stage(Stage *stage, FxPlayer *player, FxError *error) {
    if (!fx_player_can_present(player))
        return FX_FAIL(error, FX_MACHINE, "%s cannot show frames in a window by itself",
                       fx_player_device_name(player));
    close_stage(stage);
    stage->device = fx_vulkan_share(player->device);
    stage->context = fx_vulkan_context_of(stage->device);
    FxStatus status = fx_vulkan_queue_open(stage->context, NULL, &stage->queue, error);
    if (status == FX_OK)
        status = fx_vulkan_load_shader(stage->context, "compose.spv", 3, FX_SHADER_GROUP,
                                       &stage->compose, error);
    if (status != FX_OK)
        close_stage(stage);
    return status;
}

static FxStatus open_surface(FxPresenter *presenter, FxError *error) {
    Stage *stage = &presenter->stage;
    uint64_t handle = 0;
    if (!presenter->make_surface(presenter->context, stage->context->vk.instance, &handle))
        return FX_FAIL(error, FX_MACHINE, "Vulkan has no surface for this window");
    VkSurfaceKHR surface;
    memcpy(&surface, &handle, sizeof handle);
    const FxStatus status = fx_vulkan_swapchain_open(stage->context, surface, &stage->chain, error);
    if (status != FX_OK)
        fx_vulkan_swapchain_close(stage->context, &stage->chain);
    return status;
}

FxStatus fx_presenter_new(FxPlayer *player, FxMakeSurface *make_surface, void *context,
                          FxPresenter **presenter, FxError *error) {
    *presenter = NULL;
    FxPresenter *made = malloc(sizeof *made);
    if (!made)
        return FX_FAIL(error, FX_MACHINE, "out of memory");
    *made = (FxPresenter){make_surface, context, .lock = PTHREAD_MUTEX_INITIALIZER};
    FxStatus status = open_stage(&made->stage, player, error);
    if (status == FX_OK)
        status = open_surface(made, error);
    if (status == FX_OK)
        *presenter = made;
    else
        fx_presenter_free(made);
    return status;
}

void fx_presenter_free(FxPresenter *presenter) {
    if (presenter)
        close_stage(&presenter->stage);
    free(presenter);
}

static FxStatus keep(Stage *stage, FxPlayer *player, FxError *error) {
    const FxOutput *image = player->last;
    FxDeviceColumn source = {0};
    const FxPicturePlane *plane = fx_picture_plane(&player->plan->picture, "rgba8");
    if (plane && image == fx_plan_output(player->plan, "image"))
        source = fx_resources_column(player, fx_plan_field(image, plane->fields.items[0])->column);
    if (!source.buffer || !source.buffer->length)
        return FX_FAIL(error, FX_BAD_USAGE, "the player has not just made an opaque 8-bit image");
    if (player->device != stage->device || fx_vulkan_is_lost(stage->queue))
        FX_TRY(open_stage(stage, player, error));
    uint32_t extent[3];
    fx_player_extent(player, image, extent);
    FX_TRY(resize(stage, &stage->picture, extent[0], extent[1], error));
    FxVulkanQueue *queue = fx_vulkan_passes_of(player->device)->queue;
    fx_vulkan_copy_words(queue, (FxVulkanPlace){&stage->picture.memory, 0}, fx_vulkan_place(source),
                         extent[0] * extent[1]);
    return fx_player_finish(player, error);
}

FxStatus fx_presenter_keep(FxPresenter *presenter, FxPlayer *player, FxError *error) {
    pthread_mutex_lock(&presenter->lock);
    const FxStatus status = keep(&presenter->stage, player, error);
    pthread_mutex_unlock(&presenter->lock);
    return status;
}

static FxStatus send_overlay(Stage *stage, const FxWindowContent *content, FxError *error) {
    Sheet *overlay = &stage->overlay;
    const uint32_t width = content->width;
    const uint32_t height = content->overlay ? content->height : 0;
    const bool *is_changed =
        overlay->width == width && overlay->height == height ? content->changed_rows : NULL;
    FX_TRY(resize(stage, overlay, width, height, error));
    for (uint32_t row = 0; row < height; row++) {
        const uint32_t first = row;
        while (row < height && (!is_changed || is_changed[row]))
            row++;
        fx_vulkan_upload(stage->queue, (FxVulkanPlace){&overlay->memory, first * width},
                         content->overlay + (size_t)first * width, (row - first) * width);
    }
    return FX_OK;
}

static FxStatus compose(Stage *stage, const FxWindowContent *content, uint32_t image,
                        FxError *error) {
    const VkExtent2D size = stage->chain.extent;
    Sheet *picture = &stage->picture;
    FX_TRY(resize(stage, &stage->composed, size.width, size.height, error));
    FX_TRY(resize(stage, picture, picture->width, picture->height, error));
    const FxRectangle area = content->area;
    const uint32_t parameters[] = {
        size.width,     size.height,     stage->overlay.width, stage->overlay.height,
        area.x,         area.y,          area.width,           area.height,
        picture->width, picture->height, content->ground,      stage->chain.is_blue_first};
    const FxVulkanUse uses[] = {{&stage->composed.memory, true},
                                {&picture->memory, false},
                                {&stage->overlay.memory, false}};
    fx_vulkan_launch(stage->queue, &(FxVulkanLaunch){.program = &stage->compose,
                                                     .extent = {size.width * size.height, 1, 1},
                                                     .parameters = parameters,
                                                     .parameter_count = FX_COUNT_OF(parameters),
                                                     .uses = uses});
    fx_vulkan_fill_image(stage->queue, stage->chain.images[image], size, &stage->composed.memory);
    return FX_OK;
}

static FxStatus show(FxPresenter *presenter, const FxWindowContent *content, FxShowing *showing,
                     FxError *error) {
    Stage *stage = &presenter->stage;
    *showing = FX_DEVICE_GONE;
    if (!stage->device)
        return FX_OK;
    if (!stage->chain.surface)
        FX_TRY(open_surface(presenter, error));
    FX_TRY(send_overlay(stage, content, error));
    uint32_t image = 0;
    VkResult result = fx_vulkan_swapchain_acquire(
        stage->context, &stage->chain, (VkExtent2D){content->width, content->height}, &image);
    const FxStatus status = result == VK_SUCCESS ? compose(stage, content, image, error) : FX_OK;
    fx_vulkan_wait(stage->queue);
    FX_TRY(status);
    if (fx_vulkan_failure(stage->queue) != VK_SUCCESS)
        result = fx_vulkan_failure(stage->queue);
    if (result == VK_SUCCESS)
        result = fx_vulkan_swapchain_present(stage->context, &stage->chain, image);
    if (result == VK_ERROR_DEVICE_LOST)
        return FX_OK;
    *showing = result == VK_SUCCESS ? FX_SHOWN : FX_NOT_READY;
    return result == VK_NOT_READY ? FX_OK : fx_vulkan_check(result, "show the picture", error);
}

FxStatus fx_presenter_show(FxPresenter *presenter, const FxWindowContent *content,
                           FxShowing *showing, FxError *error) {
    if (content->width > MAX_SIDE || content->height > MAX_SIDE)
        return FX_FAIL(error, FX_BAD_USAGE, "a window of %u x %u is too large: the most is %d",
                       content->width, content->height, MAX_SIDE);
    pthread_mutex_lock(&presenter->lock);
    const FxStatus status = show(presenter, content, showing, error);
    pthread_mutex_unlock(&presenter->lock);
    return status;
}
