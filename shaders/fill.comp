// Sets every element of a column to one word.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

PARAMETERS(uint count; uint target; uint word;)
layout(binding = 1) writeonly buffer Target { uint target_words[]; };

void main() {
    if (ELEMENT < count)
        target_words[target + ELEMENT] = word;
}
