// sort_count.comp for a driver on a CPU, where barriers and shared memory cost more than scattered
// access. A tile is a run of items that one invocation walks alone, and the table is value by value
// so that one scan adds it up.
#version 450
#extension GL_GOOGLE_include_directive : require
#define GROUP_SIZE FX_RUN_GROUP
#include "common.glsl"
#include "sort_keys.glsl"

SORT_PARAMETERS
layout(binding = 1) readonly buffer Pairs { uvec2 pairs[]; };
layout(binding = 2) buffer Table { uint table[]; };

void main() {
    const uint tile = ELEMENT;
    if (tile >= tiles)
        return;
    for (uint value = 0; value < FX_SORT_DIGITS; value++)
        table[value * tiles + tile] = 0;
    const uint end = min((tile + 1) * tile_size, count);
    for (uint i = tile * tile_size; i < end; i++)
        table[DIGIT_OF(pairs[i].x, digit) * tiles + tile]++;
}
