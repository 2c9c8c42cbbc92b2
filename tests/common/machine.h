/* What the tests need of the machine. Where something is missing they skip, unless $CI is set. */
#ifndef FX_TESTS_COMMON_MACHINE_H
#define FX_TESTS_COMMON_MACHINE_H

#include "base/arena.h"
#include "base/error.h"

#include <stdbool.h>

/* A file of the source tree, which is $FX_SOURCE or else the current folder. */
const char *source_path(FxArena *arena, const char *name);

bool is_installed(FxArena *arena, const char *program);

/* Lets the Vulkan loader find SwiftShader too, if it is installed. */
void add_swiftshader(void);
/* If there are none, the error says why. */
uint32_t count_vulkan_devices(FxError *error);

/* For a test that goes on without something; it fails in CI. */
void note_missing(const char *what);
/* For a test that cannot. */
void skip_without(const char *what);
/* For a program that cannot: gives its exit status. */
int status_without(const char *what);

#endif
