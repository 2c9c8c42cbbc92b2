/* The names of the release, the hash classes, the targets and owners. */
#include "format/plan.h"

#include <stdio.h>

const char *const fx_hash_class_names[FX_HASH_CLASS_COUNT] = {"topology", "behaviour", "derived",
                                                              "appearance"};
const char *const fx_target_names[FX_TARGET_COUNT] = {"scalar", "x86-64", "x86-64-v3", "x86-64-v4",
                                                      "arm64"};

const char *fx_version(void) {
    return PACKAGE_VERSION;
}

const char *fx_hash_class_name(FxHashClass hash_class) {
    return (uint32_t)hash_class < FX_HASH_CLASS_COUNT ? fx_hash_class_names[hash_class] : NULL;
}

const char *fx_target_name(FxTarget target) {
    return (uint32_t)target < FX_TARGET_COUNT ? fx_target_names[target] : NULL;
}

FxOwnerText fx_owner_text(const char *owner) {
    FxOwnerText result = {"the scene"};
    if (owner)
        snprintf(result.text, sizeof result.text, "`%.77s`", owner);
    return result;
}
