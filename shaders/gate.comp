// If a gate is shut, empties the grids of the indirect dispatches behind it. One workgroup.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

PARAMETERS(uint depth; uint first; uint end;)
layout(binding = 1) readonly buffer Gates { uint stops[]; };
layout(binding = 2) writeonly buffer Grids { uint grid_words[]; };

void main() {
    if (stops[depth] != 0)
        for (uint grid = first + LANE; grid < end; grid += FX_SHADER_GROUP)
            grid_words[3 * grid] = 0;
}
