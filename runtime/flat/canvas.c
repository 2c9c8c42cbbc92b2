/* Running the built-in pack. It is one pass whose arrays all come from outside and change length,
 * so it needs none of a player: its kernel is dispatched from here. */
#include "runtime/flat/canvas.h"

#include "base/color.h"
#include "format/builtin.h"
#include "format/pack.h"
#include "runtime/device.h"
#include "runtime/flat/tiles.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

/* For every processor of its kind, and for x86-64-v3. */
FxNativeKernel fx_canvas_kernel, fx_canvas_kernel_wide;

enum {
    MAX_UNIFORMS = 1024, /* of that kernel */
};

typedef enum {
    DRAW_ITEMS,
    TILES,
    OUTLINES,
    TEXELS,
    LIGHTS,
    UNDER,
    RESULT,
    ARRAY_COUNT
} Array;

/* As stdlib/render/canvas.fx has them. */
static const char *const array_names[RESULT] = {"supplied:items",    "supplied:tiles",
                                                "supplied:outlines", "supplied:texels",
                                                "supplied:lights",   "supplied:under"};

/* An array on the device, and as many words on the host. It never shrinks. */
typedef struct {
    FxDeviceBuffer *buffer;
    void *words;
} Store;

struct FxCanvas {
    FxArena arena;
    FxPlan plan;
    FxScalar *registers;
    FxDevice *device;
    FxDeviceKernel *kernel;
    Store stores[ARRAY_COUNT];
    FxHash bitmaps; /* of those in TEXELS */
};

static FxStatus out_of_memory(FxError *error) {
    return FX_FAIL(error, FX_MACHINE, "out of memory for flat layers");
}

static FxStatus remake(FxCanvas *canvas, Store *store, uint32_t length, FxError *error) {
    FxDevice *device = canvas->device;
    FxDeviceBuffer *made;
    FX_TRY(device->calls->new_buffer(device, length, 1, &made, error));
    if (store->buffer)
        device->calls->free_buffer(device, store->buffer);
    store->buffer = made;
    return FX_OK;
}

static FxStatus reserve(FxCanvas *canvas, Array array, uint64_t length, FxError *error) {
    Store *store = &canvas->stores[array];
    if (store->buffer && length <= store->buffer->length)
        return FX_OK;
    /* These change a little from frame to frame. */
    length = array == DRAW_ITEMS || array == TILES ? 2 * length : length;
    void *words = length <= INT32_MAX ? calloc(length + 1, sizeof(uint32_t)) : NULL;
    const FxStatus status =
        words ? remake(canvas, store, (uint32_t)length, error) : out_of_memory(error);
    free(status == FX_OK ? store->words : words);
    if (status == FX_OK)
        store->words = words;
    return status;
}

static FxStatus upload(FxCanvas *canvas, Array array, FxError *error) {
    const Store *store = &canvas->stores[array];
    return canvas->device->calls->write(canvas->device, (FxDeviceColumn){store->buffer, 0},
                                        store->words, error);
}

static size_t expanded_size(FxBytes packed) {
    return (size_t)ZSTD_getFrameContentSize(packed.data, packed.size);
}

static FxStatus expand(FxBytes packed, void *bytes, FxError *error) {
    return !bytes || ZSTD_isError(
                         ZSTD_decompress(bytes, expanded_size(packed), packed.data, packed.size))
               ? out_of_memory(error)
               : FX_OK;
}

static FxStatus load_kernel(FxCanvas *canvas, FxError *error) {
    FxPlan *plan = &canvas->plan;
    const size_t size = expanded_size(fx_builtin_pack.pack);
    void *pack = fx_arena_try(&canvas->arena, size, 1);
    FX_TRY(expand(fx_builtin_pack.pack, pack, error));
    FX_TRY(fx_pack_read(&canvas->arena, (FxBytes){pack, size}, "the built-in pack", plan, error));
    canvas->registers = fx_arena_try(&canvas->arena, plan->register_count, sizeof(FxScalar));
    if (!canvas->registers)
        return out_of_memory(error);
    memcpy(canvas->registers, plan->values.items, plan->values.count * sizeof(FxScalar));
    FxKernelCode *code = &plan->kernels.items[0];
    for (FxTarget target = 0; target < FX_TARGET_COUNT; target++)
        code->linked[target] = fx_canvas_kernel;
#if defined __x86_64__
    code->linked[FX_TARGET_X86_64_V3] = code->linked[FX_TARGET_X86_64_V4] = fx_canvas_kernel_wide;
#endif
    FxDeviceKernel *kernel;
    FX_TRY(canvas->device->calls->new_kernel(canvas->device, code, &kernel, error));
    canvas->kernel = kernel;
    return FX_OK;
}

static void follow_steps(const uint8_t *steps, size_t count, uint16_t *numbers) {
    uint16_t pen[2] = {0};
    for (size_t i = 0; i < count; i++) {
        pen[i % 2] += (uint16_t)((steps[i] | steps[count + i] << 8) - FX_OUTLINE_STEP_BIAS);
        numbers[fx_outline_step_target(i)] = pen[i % 2];
    }
}

static FxStatus expand_outlines(FxCanvas *canvas, FxError *error) {
    const size_t size = expanded_size(fx_builtin_pack.outlines);
    FX_TRY(reserve(canvas, OUTLINES, size / sizeof(uint32_t), error));
    uint8_t *steps = malloc(size);
    const FxStatus status = expand(fx_builtin_pack.outlines, steps, error);
    if (status == FX_OK)
        follow_steps(steps, size / sizeof(uint16_t), (uint16_t *)canvas->stores[OUTLINES].words);
    free(steps);
    return status;
}

static FxStatus load_tables(FxCanvas *canvas, FxError *error) {
    FX_TRY(expand_outlines(canvas, error));
    FX_TRY(upload(canvas, OUTLINES, error));
    FX_TRY(reserve(canvas, LIGHTS, UINT8_MAX + 1, error));
    for (int byte = 0; byte <= UINT8_MAX; byte++)
        ((float *)canvas->stores[LIGHTS].words)[byte] = (float)fx_srgb_decode((uint8_t)byte);
    FX_TRY(upload(canvas, LIGHTS, error));
    FX_TRY(reserve(canvas, TEXELS, 1, error));
    return reserve(canvas, TILES, 1, error);
}

FxStatus fx_canvas_for(FxTarget target, uint32_t threads, FxCanvas **canvas, FxError *error) {
    *canvas = NULL;
    FxDevice *device;
    FX_TRY(fx_cpu_open(target, threads, &device, error));
    FxCanvas *made = calloc(1, sizeof *made);
    if (!made) {
        device->calls->close(device);
        return out_of_memory(error);
    }
    made->device = device;
    FxStatus status = load_kernel(made, error);
    if (status == FX_OK)
        status = load_tables(made, error);
    if (status == FX_OK)
        *canvas = made;
    else
        fx_canvas_free(made);
    return status;
}

FxStatus fx_canvas_new(uint32_t threads, FxCanvas **canvas, FxError *error) {
    return fx_canvas_for(fx_cpu_best_target(), threads, canvas, error);
}

void fx_canvas_free(FxCanvas *canvas) {
    if (!canvas)
        return;
    FxDevice *device = canvas->device;
    for (Store *store = canvas->stores; store < canvas->stores + ARRAY_COUNT; store++) {
        if (store->buffer)
            device->calls->free_buffer(device, store->buffer);
        free(store->words);
    }
    if (canvas->kernel)
        device->calls->free_kernel(device, canvas->kernel);
    device->calls->close(device);
    fx_arena_free(&canvas->arena);
    free(canvas);
}

static FxStatus upload_bitmaps(FxCanvas *canvas, const FxFlatList *list, FxError *error) {
    FxHash hash = {0};
    uint64_t length = list->bitmap_count;
    for (uint32_t i = 0; i < list->bitmap_count; i++) {
        hash = fx_hash_chain(hash, &list->bitmaps[i]->hash, sizeof hash);
        length += (uint64_t)list->bitmaps[i]->width * list->bitmaps[i]->height;
    }
    if (!length || fx_hash_equal(hash, canvas->bitmaps))
        return FX_OK;
    canvas->bitmaps = (FxHash){0};
    FX_TRY(reserve(canvas, TEXELS, length, error));
    uint32_t *words = canvas->stores[TEXELS].words;
    for (uint32_t i = 0, next = list->bitmap_count; i < list->bitmap_count; i++) {
        const uint32_t count = list->bitmaps[i]->width * list->bitmaps[i]->height;
        words[i] = next;
        memcpy(words + next, list->bitmaps[i]->pixels, count * sizeof *words);
        next += count;
    }
    FX_TRY(upload(canvas, TEXELS, error));
    canvas->bitmaps = hash;
    return FX_OK;
}

/* A float must tell one pixel's centre from the next. */
static FxStatus check_view(const FxFlatView *view, FxError *error) {
    const int64_t furthest = 1 << 22;
    if (!(view->scale > 0) || !isfinite(view->scale))
        return FX_FAIL(error, FX_BAD_USAGE, "a view's scale must be positive and finite");
    if (llabs(view->x) + view->width > furthest || llabs(view->y) + view->height > furthest ||
        (uint64_t)view->width * view->height > INT32_MAX)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "a view has under 2^31 pixels, all within 2^22 of the top left");
    return FX_OK;
}

/* Puts on the device all that the kernel reads but the pixels. `count` is of the draw items in
 * view. */
static FxStatus prepare(FxCanvas *canvas, const FxFlatList *list, const FxFlatView *view,
                        uint32_t *count, FxError *error) {
    *count = 0;
    FX_TRY(check_view(view, error));
    if (!view->width || !view->height)
        return FX_OK;
    FX_TRY(reserve(canvas, RESULT, (uint64_t)view->width * view->height, error));
    FX_TRY(
        reserve(canvas, DRAW_ITEMS, list->count * sizeof(FxDrawItem) / sizeof(float) + 1, error));
    FxDrawItem *draw_items = canvas->stores[DRAW_ITEMS].words;
    *count = fx_draw_items_place(list, view, draw_items);
    const Store *tiles = &canvas->stores[TILES];
    for (uint64_t length;
         (length = fx_draw_items_bin(draw_items, *count, view, tiles->words,
                                     tiles->buffer->length)) > tiles->buffer->length;)
        FX_TRY(reserve(canvas, TILES, length, error));
    FX_TRY(upload_bitmaps(canvas, list, error));
    if (!*count)
        return FX_OK;
    FX_TRY(upload(canvas, DRAW_ITEMS, error));
    return upload(canvas, TILES, error);
}

static Array array_of(const FxPlan *plan, uint32_t buffer) {
    const uint32_t asset = plan->buffers.items[buffer].asset;
    Array array = asset == FX_NONE ? RESULT : 0;
    while (array < RESULT && strcmp(array_names[array], plan->asset_names.items[asset]) != 0)
        array++;
    return array;
}

static FxStatus dispatch(FxCanvas *canvas, const FxFlatView *view, FxError *error) {
    const FxPlan *plan = &canvas->plan;
    const FxRoutine *routine = &plan->routines.items[0];
    const FxPass *pass = &routine->passes.items[0];
    const struct {
        const char *name;
        double value;
    } inputs[] = {
        {"left", view->x}, {"top", view->y}, {"width", view->width}, {"height", view->height}};
    for (uint32_t i = 0; i < plan->inputs.count; i++)
        for (size_t k = 0; k < FX_COUNT_OF(inputs); k++)
            if (strcmp(plan->inputs.items[i].name, inputs[k].name) == 0)
                canvas->registers[plan->inputs.items[i].target] = fx_float(inputs[k].value);
    FX_TRY(fx_bytecode_run(&plan->setup, canvas->registers, plan->assets.items, error));
    FX_TRY(fx_bytecode_run(&routine->code, canvas->registers, plan->assets.items, error));
    uint32_t uniforms[MAX_UNIFORMS];
    assert(pass->kernel.uniforms.count <= MAX_UNIFORMS);
    for (uint32_t i = 0; i < pass->kernel.uniforms.count; i++) {
        const FxUniform uniform = pass->kernel.uniforms.items[i];
        uniforms[i] = fx_scalar_to_device(uniform.type, canvas->registers[uniform.source]);
    }
    FxDeviceBuffer *buffers[FX_MAX_BINDINGS];
    for (uint32_t i = 0; i < pass->kernel.buffers.count; i++)
        buffers[i] = canvas->stores[array_of(plan, pass->kernel.buffers.items[i])].buffer;
    const FxDispatch work = {canvas->kernel, {view->width, view->height, 1}, buffers, uniforms};
    return canvas->device->calls->dispatch(canvas->device, &work, error);
}

static void copy_rows(const FxFlatView *view, uint32_t *to, size_t to_stride, const uint32_t *from,
                      size_t from_stride) {
    for (size_t row = 0; row < view->height; row++)
        memcpy(to + row * to_stride, from + row * from_stride, view->width * sizeof *to);
}

FxStatus fx_canvas_draw(FxCanvas *canvas, const FxFlatList *list, const FxFlatView *view,
                        uint32_t *pixels, size_t stride, FxError *error) {
    if (stride < view->width)
        return FX_FAIL(error, FX_BAD_USAGE, "rows of %u pixels cannot be %zu apart", view->width,
                       stride);
    uint32_t count;
    FX_TRY(prepare(canvas, list, view, &count, error));
    FX_TRY(reserve(canvas, UNDER, (uint64_t)view->width * view->height, error));
    if (!count)
        return FX_OK;
    const Store *under = &canvas->stores[UNDER];
    const Store *result = &canvas->stores[RESULT];
    copy_rows(view, under->words, view->width, pixels, stride);
    FX_TRY(upload(canvas, UNDER, error));
    FX_TRY(dispatch(canvas, view, error));
    FX_TRY(canvas->device->calls->read(canvas->device, (FxDeviceColumn){result->buffer, 0},
                                       result->words, error));
    copy_rows(view, pixels, stride, result->words, view->width);
    return FX_OK;
}
