// Turns the counts of each value of a digit into the number in the tiles before, and notes their
// total. One workgroup a value.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "group_scan.glsl"
#include "sort_keys.glsl"

SORT_PARAMETERS
layout(binding = 1) buffer Table { uint table[]; };

void main() {
    const uint share = (tiles - 1) / FX_SHADER_GROUP + 1;
    const uint first = LANE * share, end = min(first + share, tiles);
    uint own = 0;
    for (uint tile = first; tile < end; tile++)
        own += table[ROW(digit, tile) + GROUP];
    uint sum = group_scan(own) - own;
    for (uint tile = first; tile < end; tile++) {
        const uint here = table[ROW(digit, tile) + GROUP];
        table[ROW(digit, tile) + GROUP] = sum;
        sum += here;
    }
    if (LANE == FX_SHADER_GROUP - 1)
        table[ROW(digit, tiles) + GROUP] = sum;
}
