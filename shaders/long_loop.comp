// Counts the iterations that the driver lets a long loop take.
#version 450
#extension GL_GOOGLE_include_directive : require
#define GROUP_SIZE 1
#include "common.glsl"

PARAMETERS(uint count;)
layout(binding = 1) writeonly buffer Result { uint iterations; };

void main() {
    for (uint i = 0; i < count; i++)
        iterations = i + 1;
}
