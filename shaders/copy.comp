// Copies a column.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

PARAMETERS(uint count; uint target; uint source;)
layout(binding = 1) writeonly buffer Target { uint target_words[]; };
layout(binding = 2) readonly buffer Source { uint source_words[]; };

void main() {
    if (ELEMENT < count)
        target_words[target + ELEMENT] = source_words[source + ELEMENT];
}
