/* usage: radv PACK...
 * Prints the driver's version, and then a line of tab-separated figures for each of libfx's shaders
 * and each kernel of the packs. libfx makes the pipelines, so they are those that a GPU gets. */
#include "bench/radv/driver.h"
#include "format/pack.h"
#include "runtime/player_parts.h"
#include "runtime/vulkan/device.h"
#include "shaders/modules.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Late enough that a simulation has taken some steps. */
#define PLAYED_TIME 0.1
/* Of all a scene's repeats together. */
#define MOST_ITERATIONS 1000

static FxError error;
static const char *scene, *kernel_name;
static uint32_t scene_number = 1;
static uint32_t pipeline_count, iteration_count;
static const FxDeviceCalls *vulkan_calls;

static void must(FxStatus status) {
    if (status == FX_OK)
        return;
    fprintf(stderr, "%s: %s\n", scene, error.message);
    exit(EXIT_FAILURE);
}

/* A shader keeps its mark, so no scene lists it again. */
void on_pipeline(Figures *figures) {
    pipeline_count++;
    if (!kernel_name || figures->mark == 1 || figures->mark == scene_number)
        return;
    figures->mark = scene_number;
    printf("%s\t%s", scene, kernel_name);
#define X(field, name) printf("\t%" PRIu64, figures->field);
    FIGURES(X)
#undef X
    putchar('\n');
}

/* A layout may have more buffers than its shader. */
static void list_shaders(FxVulkanContext *context) {
    for (const FxShaderModule *shader = fx_shader_modules; shader->name; shader++) {
        FxVulkanProgram program;
        kernel_name = shader->name;
        must(fx_vulkan_load_shader(context, shader->name, FX_VULKAN_MAX_STORAGE, 1, &program,
                                   &error));
        fx_vulkan_unload(context, &program);
    }
}

static const char *first_pass_of(const FxPlan *plan, uint32_t kernel) {
    for (uint32_t i = 0; i < plan->routines.count; i++) {
        const FxRoutine *routine = &plan->routines.items[i];
        for (uint32_t at = 0; at < routine->passes.count; at++) {
            const FxPass *pass = &routine->passes.items[at];
            if (pass->kind == FX_PASS_KERNEL && pass->kernel.kernel == kernel)
                return pass->name;
        }
    }
    return NULL;
}

/* A kernel with too many buffers has no pipeline until it is dispatched. */
static void dispatch_once(FxArena *arena, FxDevice *device, FxDeviceKernel *kernel) {
    const FxKernelCode *code = kernel->code;
    FxDeviceBuffer **buffers = FX_NEW(arena, FxDeviceBuffer *, code->bindings.count);
    for (uint32_t i = 0; i < code->bindings.count; i++)
        must(device->calls->new_buffer(device, 1, code->bindings.items[i].columns, &buffers[i],
                                       &error));
    const FxDispatch work = {.kernel = kernel,
                             .extent = {1, 1, 1},
                             .buffers = buffers,
                             .uniforms = FX_NEW(arena, uint32_t, code->uniform_count + 1)};
    must(device->calls->dispatch(device, &work, &error));
    for (uint32_t i = 0; i < code->bindings.count; i++)
        device->calls->free_buffer(device, buffers[i]);
}

static void list_kernels(FxArena *arena, FxDevice *device, const FxPlan *plan) {
    for (uint32_t i = 0; i < plan->kernels.count; i++) {
        kernel_name = first_pass_of(plan, i);
        if (!kernel_name)
            continue;
        const uint32_t before = pipeline_count;
        FxDeviceKernel *kernel = NULL;
        must(device->calls->new_kernel(device, &plan->kernels.items[i], &kernel, &error));
        if (pipeline_count == before)
            dispatch_once(arena, device, kernel);
        if (pipeline_count == before)
            must(FX_FAIL(&error, FX_MACHINE, "%s has no pipeline", kernel_name));
        device->calls->free_kernel(device, kernel);
    }
}

/* No kernel runs, so no flag would stop a repeat, and nested ones may allow millions of iterations.
 */
static FxStatus begin_gate(FxDevice *device, FxDeviceColumn stop, bool *is_shut, FxError *failure) {
    const FxStatus status = vulkan_calls->begin_gate(device, stop, is_shut, failure);
    *is_shut |= ++iteration_count > MOST_ITERATIONS;
    return status;
}

/* For the pipelines that the device makes of its own accord. It closes the device. */
static void play(FxArena *arena, FxDevice *device, const FxPlan *plan) {
    const FxDeviceChoice choice = fx_device_choice(FX_DEVICE_VULKAN);
    FxPlayer *player = NULL;
    FxFilm film;
    iteration_count = 0;
    kernel_name = "(made in play)";
    must(fx_player_new(plan, &player, &error));
    fx_player_adopt(player, device, &choice, 0);
    must(fx_player_film(player, &film, &error));
    uint32_t *pixels = FX_NEW(arena, uint32_t, (size_t)film.width * film.height);
    must(fx_player_render(player, PLAYED_TIME, pixels, NULL, &error));
    fx_player_free(player);
}

int main(int count, char **arguments) {
    scene = "libfx";
    FxDevice *device = NULL;
    must(fx_vulkan_open(0, (FxVulkanOptions){0}, &device, &error));
    FxVulkanContext *context = fx_vulkan_context_of(device);
    vulkan_calls = device->calls;
    FxDeviceCalls calls = *vulkan_calls;
    calls.begin_gate = begin_gate;
    device->calls = &calls;
    const uint32_t version = context->properties.driverVersion;
    printf("Mesa %u.%u.%u\n", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
           VK_API_VERSION_PATCH(version));
    list_shaders(context);
    for (int i = 1; i < count; i++) {
        FxArena arena = {0};
        FxBytes bytes;
        FxPlan plan;
        scene = arguments[i];
        scene_number++;
        must(fx_file_read(&arena, scene, &bytes, &error));
        must(fx_pack_read(&arena, bytes, scene, &plan, &error));
        list_kernels(&arena, device, &plan);
        play(&arena, fx_vulkan_share(device), &plan);
        fx_arena_free(&arena);
    }
    device->calls->close(device);
    return 0;
}
