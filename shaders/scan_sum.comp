// The way up of a scan: the sum of each tile of the source.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "group_scan.glsl"

PARAMETERS(uint source; uint source_count; uint sums;)
layout(binding = 1) readonly buffer Source { uint source_words[]; };
layout(binding = 2) writeonly buffer Sums { uint sum_words[]; };

void main() {
    const uint first = GROUP * FX_SCAN_TILE;
    const uint end = min(first + FX_SCAN_TILE, source_count);
    uint sum = 0;
    for (uint i = first + LANE; i < end; i += FX_SHADER_GROUP)
        sum += source_words[source + i];
    sum = group_scan(sum);
    if (LANE == FX_SHADER_GROUP - 1)
        sum_words[sums + GROUP] = sum;
}
