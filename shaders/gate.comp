// If a gate is shut, empties the grids of the indirect dispatches behind it. One workgroup.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// A gate that `is_new` keeps its flag as it is now, for the later batches that it reaches into.
PARAMETERS(uint depth; uint first; uint end; uint is_new; uint flag;)
layout(binding = 1) buffer Gates { uint stops[]; };
layout(binding = 2) writeonly buffer Grids { uint grid_words[]; };
layout(binding = 3) readonly buffer Flags { uint flag_words[]; };

void main() {
    const uint stop = is_new != 0 ? flag_words[flag] : stops[depth];
    if (is_new != 0 && LANE == 0)
        stops[depth] = stop;
    if (stop != 0)
        for (uint grid = first + LANE; grid < end; grid += FX_SHADER_GROUP)
            grid_words[3 * grid] = 0;
}
