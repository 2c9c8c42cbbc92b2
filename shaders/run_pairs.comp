// Makes the pairs that run_move.comp moves, or at a later digit gives them their high halves.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "sort_keys.glsl"

SORT_PARAMETERS
layout(binding = 1) readonly buffer Keys { uint key_words[]; };
layout(binding = 2) readonly buffer Ties { uint tie_words[]; };
layout(binding = 3) buffer Pairs { uvec2 pairs[]; };

void main() {
    if (ELEMENT >= count)
        return;
    if (digit != 0)
        pairs[ELEMENT].x = HIGH_HALF(pairs[ELEMENT].y);
    else
        pairs[ELEMENT] = uvec2(LOW_HALF(ELEMENT), ELEMENT);
}
