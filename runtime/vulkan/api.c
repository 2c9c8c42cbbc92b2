#include "runtime/vulkan/api.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LOADER "libvulkan.so.1"
#define HOW_TO_GET_A_DRIVER                                                                  \
    "install your GPU's driver (Debian: mesa-vulkan-drivers, which also works with no GPU, " \
    "or nvidia-vulkan-icd)"

static const char *result_text(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return "the machine is out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return "the device is out of memory";
    case VK_ERROR_DEVICE_LOST:
        return "the device was lost (it was reset or removed, or its driver crashed)";
    case VK_ERROR_TOO_MANY_OBJECTS:
        return "the driver allows no more objects";
    case VK_ERROR_LAYER_NOT_PRESENT:
        return "a layer that the environment asks for is not installed";
    default:
        return NULL;
    }
}

FxStatus fx_vulkan_check(VkResult result, const char *action, FxError *error) {
    if (result == VK_SUCCESS)
        return FX_OK;
    if (result_text(result))
        return FX_FAIL(error, FX_MACHINE, "Vulkan could not %s: %s", action, result_text(result));
    return FX_FAIL(error, FX_MACHINE, "Vulkan could not %s: the driver gave error %d", action,
                   (int)result);
}

static FxStatus no_driver(FxError *error) {
    return FX_FAIL(error, FX_MACHINE, "no Vulkan driver was found: " HOW_TO_GET_A_DRIVER);
}

static const char *const surface_extensions[] = {"VK_KHR_surface", "VK_KHR_xlib_surface",
                                                 "VK_KHR_xcb_surface", "VK_KHR_wayland_surface"};

/* Mesa connects to each kind of display that is asked for, and complains if Wayland is not there.
 */
static uint32_t offered_surfaces(PFN_vkGetInstanceProcAddr find, const char **names) {
    VkExtensionProperties offered[64];
    uint32_t count = FX_COUNT_OF(offered);
    const PFN_vkEnumerateInstanceExtensionProperties list =
        (PFN_vkEnumerateInstanceExtensionProperties)find(NULL,
                                                         "vkEnumerateInstanceExtensionProperties");
    const VkResult result = list(NULL, &count, offered);
    if (result < 0)
        return 0;
    uint32_t found = 0;
    for (uint32_t i = 0; i < FX_COUNT_OF(surface_extensions) - !getenv("WAYLAND_DISPLAY"); i++) {
        uint32_t at = 0;
        while (at < count && strcmp(offered[at].extensionName, surface_extensions[i]) != 0)
            at++;
        if (at < count)
            names[found++] = surface_extensions[i];
    }
    return found;
}

static FxStatus create_instance(FxVulkanApi *api, bool is_for_window, FxError *error) {
    const PFN_vkGetInstanceProcAddr find =
        (PFN_vkGetInstanceProcAddr)dlsym(api->library, "vkGetInstanceProcAddr");
    if (!find || !find(NULL, "vkEnumerateInstanceVersion"))
        return FX_FAIL(error, FX_MACHINE, "the Vulkan loader (" LOADER ") is older than 1.1");
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pEngineName = "libfx",
                                           .apiVersion = VK_API_VERSION_1_1};
    const char *extensions[FX_COUNT_OF(surface_extensions)];
    const uint32_t extension_count = is_for_window ? offered_surfaces(find, extensions) : 0;
    api->has_surfaces = extension_count > 0;
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .enabledExtensionCount = extension_count,
                                       .ppEnabledExtensionNames = extensions,
                                       .pApplicationInfo = &application};
    VkInstance instance = NULL;
    const VkResult result =
        ((PFN_vkCreateInstance)find(NULL, "vkCreateInstance"))(&info, NULL, &instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER || result == VK_ERROR_INITIALIZATION_FAILED)
        return no_driver(error);
    FX_TRY(fx_vulkan_check(result, "start", error));
    api->instance = instance;
#define X(name) api->name = (PFN_vk##name)find(instance, "vk" #name);
    FX_VULKAN_FUNCTIONS(X)
    FX_VULKAN_WINDOW_FUNCTIONS(X)
#undef X
    return FX_OK;
}

/* The loader's order will not do: Mesa puts the display's GPU first, which on a laptop with two is
 * the integrated one. */
static const VkPhysicalDeviceType types_by_speed[] = {
    VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
    VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, VK_PHYSICAL_DEVICE_TYPE_CPU,
    VK_PHYSICAL_DEVICE_TYPE_OTHER};

static FxStatus find_devices(FxVulkanApi *api, FxError *error) {
    VkPhysicalDevice listed[FX_MAX_VULKAN_DEVICES];
    uint32_t count = FX_MAX_VULKAN_DEVICES;
    const VkResult result = api->EnumeratePhysicalDevices(api->instance, &count, listed);
    /* The loader fails so when drivers are installed but none finds its hardware. */
    if (result == VK_ERROR_INITIALIZATION_FAILED || count == 0)
        return no_driver(error);
    if (result != VK_INCOMPLETE)
        FX_TRY(fx_vulkan_check(result, "list its devices", error));
    for (size_t rank = 0; rank < FX_COUNT_OF(types_by_speed); rank++) {
        for (uint32_t i = 0; i < count; i++) {
            VkPhysicalDeviceProperties properties;
            api->GetPhysicalDeviceProperties(listed[i], &properties);
            if (properties.deviceType == types_by_speed[rank] &&
                properties.apiVersion >= VK_API_VERSION_1_1)
                api->devices[api->device_count++] = listed[i];
        }
    }
    if (api->device_count == 0)
        return FX_FAIL(error, FX_MACHINE, "no Vulkan driver has version 1.1: " HOW_TO_GET_A_DRIVER);
    return FX_OK;
}

static FxStatus open_api(FxVulkanApi *api, bool is_for_window, FxError *error) {
    *api = (FxVulkanApi){.library = dlopen(LOADER, RTLD_NOW | RTLD_LOCAL)};
    if (!api->library)
        return FX_FAIL(error, FX_MACHINE,
                       "the Vulkan loader (" LOADER ") is missing: install it and a driver "
                       "(Debian: libvulkan1 and mesa-vulkan-drivers)");
    FxStatus status = create_instance(api, is_for_window, error);
    if (status == FX_OK)
        status = find_devices(api, error);
    if (status != FX_OK)
        fx_vulkan_api_close(api);
    return status;
}

FxStatus fx_vulkan_api_open(FxVulkanApi *api, FxError *error) {
    return open_api(api, false, error);
}

static VkPhysicalDeviceIDProperties identity_of(const FxVulkanApi *api, uint32_t index) {
    VkPhysicalDeviceIDProperties identity = {.sType =
                                                 VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &identity};
    api->GetPhysicalDeviceProperties2(api->devices[index], &properties);
    return identity;
}

FxStatus fx_vulkan_api_reopen_for_window(FxVulkanApi *api, uint32_t *index, FxError *error) {
    const VkPhysicalDeviceIDProperties wanted = identity_of(api, *index);
    fx_vulkan_api_close(api);
    FX_TRY(open_api(api, true, error));
    for (*index = 0; *index < api->device_count; ++*index) {
        const VkPhysicalDeviceIDProperties found = identity_of(api, *index);
        if (!memcmp(found.deviceUUID, wanted.deviceUUID, VK_UUID_SIZE) &&
            !memcmp(found.driverUUID, wanted.driverUUID, VK_UUID_SIZE))
            return FX_OK;
    }
    return FX_FAIL(error, FX_MACHINE, "the Vulkan device went away while it was being opened");
}

/* Lavapipe leaks what its globals hold each time that the loader unloads it. */
static void keep_lavapipe_loaded(void) {
    void *library = dlopen("libvulkan_lvp.so", RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    if (library)
        dlclose(library);
}

void fx_vulkan_api_close(FxVulkanApi *api) {
    if (api->instance) {
        keep_lavapipe_loaded();
        api->DestroyInstance(api->instance, NULL);
    }
    if (api->library)
        dlclose(api->library);
    *api = (FxVulkanApi){0};
}

FxStatus fx_vulkan_list(FxVulkanInfo infos[FX_MAX_VULKAN_DEVICES], uint32_t *count,
                        FxError *error) {
    FxVulkanApi api;
    *count = 0;
    FX_TRY(fx_vulkan_api_open(&api, error));
    for (uint32_t i = 0; i < api.device_count; i++) {
        VkPhysicalDeviceProperties properties;
        api.GetPhysicalDeviceProperties(api.devices[i], &properties);
        snprintf(infos[i].name, sizeof infos[i].name, "%s", properties.deviceName);
        infos[i].is_hardware = fx_vulkan_is_hardware(&properties);
    }
    *count = api.device_count;
    fx_vulkan_api_close(&api);
    return FX_OK;
}
