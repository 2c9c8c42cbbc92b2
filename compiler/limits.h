/* The limits on what fxc takes in, which docs/limits.md lists. Each is far above real use, and is
 * there so that a runaway input is refused at once, before it takes the machine's memory. */
#ifndef FX_COMPILER_LIMITS_H
#define FX_COMPILER_LIMITS_H

enum {
    /* Source */
    FX_MAX_SOURCE_MIB = 16,          /* a scene with all that it imports */
    FX_MAX_TOKENS = 4 * 1000 * 1000, /* in one file */
    FX_MAX_FILES = 4000,             /* imports and assets */
    FX_MAX_DECLARATIONS = 100 * 1000,
    FX_MAX_LOCALS = 1000,     /* parameters and variables of one declaration */
    FX_MAX_BRACKETS = 250,    /* that are open at once */
    FX_MAX_NESTING = 4000,    /* operators, calls and statements inside each other */
    FX_MAX_KEYS = 150 * 1000, /* in one call */

    /* Expansion */
    FX_MAX_STEPS = 25 * 1000 * 1000,
    FX_MAX_GRAPH_NODES = 4 * 1000 * 1000,
    FX_MAX_CALL_DEPTH = 100 * 1000,
    FX_STACK_MIB = 256, /* for those calls; a build with large frames meets this first */
    FX_MAX_ITERATIONS = 1000 * 1000, /* of a loop, with those around it */
    FX_MAX_WRITTEN_NUMBERS = 256,    /* in a list that is written at an index that varies */

    /* Assets */
    FX_MAX_FILE_GIB = 1024,
    FX_MAX_ASSET_GIB = 16, /* all of a scene's, once decoded */
    FX_MAX_IMAGE_PIXELS = 1000 * 1000 * 1000,
    FX_MAX_IMAGE_FILE_SIDE = 250 * 1000,
    FX_MAX_SVG_MIB = 512,
    FX_MAX_MODEL_TRIANGLES = 20 * 1000 * 1000,
    FX_MAX_MODEL_VERTICES = 3 * FX_MAX_MODEL_TRIANGLES,
    FX_MAX_MODEL_INSTANCES = 1000 * 1000, /* of meshes in a glTF */
    FX_MAX_GLTF_GIB = 4,                  /* of its arrays, once decoded */
    FX_MAX_VIDEO_MIB = 8000,              /* in the pack; format/stream.h limits its frames' size */
    FX_MAX_VIDEO_FRAMES = 1 << 24,
    FX_MAX_TEXT_EMS = 4096,         /* wide or high, so that places in it are exact as floats */
    FX_MAX_TEXT_AREA = 1 << 20,     /* in square ems */
    FX_MAX_TEXT_PICTURES = 256,     /* glyphs in colour, each of which is a flat layer */
    FX_MAX_TEXT_LAYOUTS = 512,      /* for a width that varies; more are thinned out */
    FX_MAX_LAYOUT_GLYPHS = 1 << 18, /* in all of those; likewise */
    FX_MAX_GLYPH_CURVES = 1 << 14,
    FX_MAX_COLOR_GLYPH_EMS = 8,
    FX_MAX_FONT_MIB = 1024, /* that a WOFF file unpacks to */
    FX_MAX_FONT_FACES = 1024,
    FX_MAX_TRACK_HOURS = 6,
    FX_MAX_TRACK_CHANNELS = 64,
    FX_MAX_DATA_ROWS = 1 << 22, /* of a table, or points of a cloud */
    FX_MAX_DATA_COLUMNS = 1000,
    FX_MAX_DATA_CELLS = 300 * 1000 * 1000,
    FX_MAX_LUT_MIB = 1024,
    FX_MAX_LUT_1D_SIZE = 65536,
    FX_MAX_LUT_3D_SIZE = 256,
};

#endif
