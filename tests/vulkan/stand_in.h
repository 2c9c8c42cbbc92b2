/* What the stand-ins for libvulkan.so.1 share. Each changes a few calls, and passes the rest on to
 * the next loader: another stand-in, or the real one. loaders.sh builds them. */
#ifndef FX_TESTS_VULKAN_STAND_IN_H
#define FX_TESTS_VULKAN_STAND_IN_H

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#ifndef NEXT_LOADER
#define NEXT_LOADER getenv("FX_REAL_LOADER")
#endif

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name);

static inline PFN_vkVoidFunction find_next(VkInstance instance, const char *name) {
    void *loader = dlopen(NEXT_LOADER, RTLD_NOW | RTLD_LOCAL);
    return ((PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr"))(instance, name);
}

/* In vkGetInstanceProcAddr: gives own_CALL for vkCALL, and keeps the next loader's as real_CALL. */
#define STAND_IN_FOR(call)                                     \
    if (strcmp(name, "vk" #call) == 0) {                       \
        real_##call = (PFN_vk##call)find_next(instance, name); \
        return (PFN_vkVoidFunction)own_##call;                 \
    }

#endif
