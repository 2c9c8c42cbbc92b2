// sort_move.comp for the tiles of run_count.comp.
#version 450
#extension GL_GOOGLE_include_directive : require
#define GROUP_SIZE FX_RUN_GROUP
#include "common.glsl"

PARAMETERS(uint count; uint tiles; uint shift; uint is_last; uint order; uint run;)
layout(binding = 1) readonly buffer Source { uvec2 source_pairs[]; };
layout(binding = 2) buffer Table { uint table[]; };
layout(binding = 3) writeonly buffer Target { uvec2 target_pairs[]; };
layout(binding = 4) writeonly buffer Order { uint order_words[]; };

uint take_place(uint key, uint tile) {
    return table[(key >> shift) % FX_SORT_DIGITS * tiles + tile]++;
}

// The branch is outside the loops because such a driver may run both arms under a mask.
void main() {
    const uint tile = ELEMENT;
    const uint end = min((tile + 1) * run, count);
    if (is_last != 0) {
        for (uint i = tile * run; i < end; i++) {
            const uvec2 pair = source_pairs[i];
            order_words[order + take_place(pair.x, tile)] = pair.y;
        }
    } else {
        for (uint i = tile * run; i < end; i++) {
            const uvec2 pair = source_pairs[i];
            target_pairs[take_place(pair.x, tile)] = pair;
        }
    }
}
