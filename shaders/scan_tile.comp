// The way down of a scan: each tile's running sums, from the scanned sums of the tiles.
// An invocation reads its run whole before it writes it, so the target may be the source.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "group_scan.glsl"

PARAMETERS(uint source; uint source_count; uint sums; uint target; uint target_count;)
layout(binding = 1) readonly buffer Source { uint source_words[]; };
layout(binding = 2) readonly buffer Sums { uint sum_words[]; };
layout(binding = 3) writeonly buffer Target { uint target_words[]; };

void main() {
    const uint first = ELEMENT * FX_SCAN_RUN;
    uint before[FX_SCAN_RUN];
    uint sum = 0;
    for (uint i = 0; i < FX_SCAN_RUN; i++) {
        before[i] = sum;
        if (first + i < source_count)
            sum += source_words[source + first + i];
    }
    uint start = group_scan(sum) - sum;
    if (GROUP != 0)
        start += sum_words[sums + GROUP];
    for (uint i = 0; i < FX_SCAN_RUN; i++)
        if (first + i < target_count)
            target_words[target + first + i] = start + before[i];
}
