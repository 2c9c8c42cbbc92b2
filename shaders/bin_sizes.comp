// Counts the items of each bin into a zeroed column. Its scan is the bins' starts.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

PARAMETERS(uint count; uint keys; uint sizes; uint bins;)
layout(binding = 1) readonly buffer Keys { uint key_words[]; };
layout(binding = 2) buffer Sizes { uint size_words[]; };

void main() {
    if (ELEMENT >= count)
        return;
    const uint key = key_words[keys + ELEMENT];
    if (key < bins)
        atomicAdd(size_words[sizes + key], 1);
}
