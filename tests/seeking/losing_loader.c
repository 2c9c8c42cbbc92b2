/* A stand-in for libvulkan.so.1 that passes all on to $FX_REAL_LOADER, but loses the device at the
 * submissions that $FX_LOSE_AT lists, counted from 1 over the whole process. It writes
 * their number to $FX_COUNT_TO. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

static PFN_vkQueueSubmit real_submit;
static long submissions;

__attribute__((destructor)) static void write_count(void) {
    const char *path = getenv("FX_COUNT_TO");
    FILE *file = path ? fopen(path, "w") : NULL;
    if (file) {
        fprintf(file, "%ld\n", submissions);
        fclose(file);
    }
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence) {
    submissions++;
    char *end;
    for (const char *list = getenv("FX_LOSE_AT"); list && *list; list = end + (*end != '\0'))
        if (strtol(list, &end, 10) == submissions)
            return VK_ERROR_DEVICE_LOST;
    return real_submit(queue, count, infos, fence);
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name);
PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    void *loader = dlopen(getenv("FX_REAL_LOADER"), RTLD_NOW | RTLD_LOCAL);
    const PFN_vkVoidFunction found =
        ((PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr"))(instance, name);
    if (strcmp(name, "vkQueueSubmit") != 0)
        return found;
    real_submit = (PFN_vkQueueSubmit)found;
    return (PFN_vkVoidFunction)submit;
}
