// Counts each digit in each tile. The table is digit by digit, for sort_rows.comp to add up.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

PARAMETERS(uint count; uint tiles; uint shift; uint is_last; uint order; uint tile_size;)
layout(binding = 1) readonly buffer Pairs { uvec2 pairs[]; };
layout(binding = 2) writeonly buffer Table { uint table[]; };

shared uint counts[FX_SORT_DIGITS];

void main() {
    for (uint digit = LANE; digit < FX_SORT_DIGITS; digit += FX_SHADER_GROUP)
        counts[digit] = 0;
    barrier();
    const uint first = GROUP * tile_size;
    const uint end = min(first + tile_size, count);
    for (uint i = first + LANE; i < end; i += FX_SHADER_GROUP)
        atomicAdd(counts[(pairs[i].x >> shift) % FX_SORT_DIGITS], 1);
    barrier();
    for (uint digit = LANE; digit < FX_SORT_DIGITS; digit += FX_SHADER_GROUP)
        table[digit * tiles + GROUP] = counts[digit];
}
