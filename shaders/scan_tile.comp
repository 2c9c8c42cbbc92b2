// The way down of a scan: each tile's running sums, from the sums of the tiles before it.
//
// An invocation adds up a run of words. They pass through shared memory both ways, so that
// neighbouring invocations read and write neighbouring words. The target may be the source.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "group_scan.glsl"

// Unless the sums `are_scanned`, each workgroup adds up those that it needs.
PARAMETERS(uint source; uint source_count; uint sums; uint target; uint target_count;
           uint are_scanned;)
layout(binding = 1) readonly buffer Source { uint source_words[]; };
layout(binding = 2) readonly buffer Sums { uint sum_words[]; };
layout(binding = 3) writeonly buffer Target { uint target_words[]; };

// A gap after each run keeps the runs' starts in different banks.
shared uint staged[FX_SHADER_GROUP * (FX_SCAN_RUN + 1)];
shared uint tile_start;

void main() {
    const uint first = GROUP * FX_SCAN_TILE;
    if (LANE == 0)
        tile_start = 0;
    for (uint i = LANE; i < FX_SCAN_TILE; i += FX_SHADER_GROUP)
        staged[i + i / FX_SCAN_RUN] =
            first + i < source_count ? source_words[source + first + i] : 0;
    uint earlier = 0;
    if (are_scanned == 0)
        for (uint tile = LANE; tile < GROUP; tile += FX_SHADER_GROUP)
            earlier += sum_words[sums + tile];
    else if (LANE == 0)
        earlier = sum_words[sums + GROUP];
    barrier();

    if (earlier != 0)
        atomicAdd(tile_start, earlier);
    const uint run = LANE * (FX_SCAN_RUN + 1);
    uint before[FX_SCAN_RUN];
    uint sum = 0;
    for (uint i = 0; i < FX_SCAN_RUN; i++) {
        before[i] = sum;
        sum += staged[run + i];
    }
    const uint run_start = group_scan(sum) - sum;
    const uint start = tile_start + run_start;
    for (uint i = 0; i < FX_SCAN_RUN; i++)
        staged[run + i] = start + before[i];
    barrier();

    for (uint i = LANE; i < FX_SCAN_TILE; i += FX_SHADER_GROUP)
        if (first + i < target_count)
            target_words[target + first + i] = staged[i + i / FX_SCAN_RUN];
}
