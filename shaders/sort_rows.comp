// Turns each digit's counts into the number of that digit in the tiles before, and puts its total
// after the table. One workgroup a digit.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "group_scan.glsl"

PARAMETERS(uint count; uint tiles;)
layout(binding = 1) buffer Table { uint table[]; };

shared uint round_total;

void main() {
    uint total = 0;
    for (uint first = 0; first < tiles; first += FX_SHADER_GROUP) {
        const bool is_live = first + LANE < tiles;
        const uint at = GROUP * tiles + first + LANE;
        const uint own = is_live ? table[at] : 0;
        const uint sum = group_scan(own);
        if (is_live)
            table[at] = total + sum - own;
        if (LANE == FX_SHADER_GROUP - 1)
            round_total = sum;
        barrier();
        total += round_total;
    }
    if (LANE == 0)
        table[FX_SORT_DIGITS * tiles + GROUP] = total;
}
