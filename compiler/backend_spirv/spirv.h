/* The SPIR-V back end: a kernel as a Vulkan compute module. */
#ifndef FX_COMPILER_BACKEND_SPIRV_SPIRV_H
#define FX_COMPILER_BACKEND_SPIRV_SPIRV_H

#include "compiler/ir/kernel/kernel.h"

FxBytes fx_spirv_emit(FxArena *arena, const FxKernel *whole);

/* These two are SPIRV-Tools. An invalid module of ours is a bug in the compiler. */
FxStatus fx_spirv_validate(FxBytes module, FxError *error);
FxStatus fx_spirv_disassemble(FxBytes module, FxText *text, FxError *error);

#endif
