// sort_count.comp for a driver on a CPU, where barriers and shared memory cost more than scattered
// access. A tile is a run of items that one invocation walks alone.
#version 450
#extension GL_GOOGLE_include_directive : require
#define GROUP_SIZE FX_RUN_GROUP
#include "common.glsl"

PARAMETERS(uint count; uint tiles; uint shift; uint is_last; uint order; uint run;)
layout(binding = 1) readonly buffer Pairs { uvec2 pairs[]; };
layout(binding = 2) buffer Table { uint table[]; };

void main() {
    const uint tile = ELEMENT;
    if (tile >= tiles)
        return;
    for (uint digit = 0; digit < FX_SORT_DIGITS; digit++)
        table[digit * tiles + tile] = 0;
    const uint end = min((tile + 1) * run, count);
    for (uint i = tile * run; i < end; i++)
        table[(pairs[i].x >> shift) % FX_SORT_DIGITS * tiles + tile]++;
}
