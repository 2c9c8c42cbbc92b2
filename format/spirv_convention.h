/* How a kernel's SPIR-V module is called. Packs hold modules, so a change here is a new version of
 * the pack.
 *
 * A module is SPIR-V 1.3 for Vulkan 1.1, with one compute entry point, "main", and one descriptor
 * set. It declares no float controls: the device adds those that its driver offers. Nor does it
 * keep within any driver's limits on loops, buffers or uniforms.
 *
 * The device rewrites it to fit those, and relies on these:
 * - Only main has loops, scatters and tallies.
 * - Every loop is as compiler/backend_spirv/loop_construct.h makes it, with phis of scalars.
 * - No variable carries a value from one iteration to the next, except a tally for the report. That
 *   is one word, and only a tally has an initialiser.
 * - A buffer is reached by one OpAccessChain from its variable. */
#ifndef FX_FORMAT_SPIRV_CONVENTION_H
#define FX_FORMAT_SPIRV_CONVENTION_H

#include "format/plan.h"

enum {
    FX_SPIRV_HEADER_WORDS = 5
};

/* Specialisation constants. */
enum {
    FX_SPIRV_GROUP_SIZE = 0, /* three words: x, y and z */
    FX_SPIRV_FLUSH = 3,      /* a bool: flush subnormals after each operation */
    FX_SPIRV_TEXELS = 4,     /* a bool: loads in loops go through the texel buffers */
};

/* Descriptor bindings. */
enum {
    FX_SPIRV_PARAMETERS = 0,   /* a uniform buffer of words, padded to a multiple of four */
    FX_SPIRV_REPORT = 1,       /* a storage buffer of words */
    FX_SPIRV_FIRST_BUFFER = 2, /* a storage buffer for each of the kernel's bindings */
    /* From fx_spirv_first_texels, for some of the bindings that it only reads, the same words as a
     * storage texel buffer of R32_UINT. Drivers on a CPU gather from those, but load from storage a
     * lane at a time. */
    FX_SPIRV_MAX_TEXELS = 4, /* how many: all that Vulkan promises */
};

/* Words of the parameters. */
enum {
    FX_SPIRV_ORIGIN = 0, /* three: the element of invocation 0, as a grid may run in slices */
    FX_SPIRV_ZERO = 3,   /* 0, which the driver cannot know and so cannot fold */
    FX_SPIRV_EXTENT = 4, /* three */
    FX_SPIRV_SHAPES = 8, /* two a binding: its length, and the words from a column to the next.
                            Word 0 of every column can be read, even if the length is 0. */
    /* The uniforms follow, from fx_spirv_first_uniform. */
    FX_SPIRV_MAX_PARAMETERS = FX_SPIRV_SHAPES + 2 * FX_MAX_BINDINGS + FX_MAX_UNIFORMS,
};

/* Words of the report. */
enum {
    FX_SPIRV_CUT_SHORT = 0, /* made nonzero if a loop ended while its condition held */
    FX_SPIRV_COUNTERS = 1,  /* two a counter: low, then high */
    FX_SPIRV_REPORT_WORDS = FX_SPIRV_COUNTERS + 2 * FX_MAX_COUNTERS,
};

/* Descriptors and shapes have room for at least 28 bindings. */
static inline uint32_t fx_spirv_room(uint32_t bindings) {
    return bindings > 28 ? bindings : 28;
}

static inline uint32_t fx_spirv_first_texels(uint32_t bindings) {
    return FX_SPIRV_FIRST_BUFFER + fx_spirv_room(bindings);
}

static inline uint32_t fx_spirv_first_uniform(uint32_t bindings) {
    return FX_SPIRV_SHAPES + 2 * fx_spirv_room(bindings);
}

#endif
