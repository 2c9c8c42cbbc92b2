// sort_move.comp for the tiles of run_count.comp.
#version 450
#extension GL_GOOGLE_include_directive : require
#define GROUP_SIZE FX_RUN_GROUP
#include "common.glsl"
#include "sort_keys.glsl"

SORT_PARAMETERS
layout(binding = 1) readonly buffer Source { uvec2 source_pairs[]; };
layout(binding = 2) writeonly buffer Target { uint target_words[]; };
layout(binding = 3) buffer Table { uint table[]; };

uint take_place(uint key, uint tile) {
    return table[DIGIT_OF(key, digit) * tiles + tile]++;
}

// The branch is outside the loops because such a driver may run both arms under a mask.
void main() {
    const uint tile = ELEMENT;
    const uint end = min((tile + 1) * tile_size, count);
    if (digit + 1 == digits) {
        for (uint i = tile * tile_size; i < end; i++) {
            const uvec2 pair = source_pairs[i];
            target_words[order + take_place(pair.x, tile)] = pair.y;
        }
    } else {
        for (uint i = tile * tile_size; i < end; i++) {
            const uvec2 pair = source_pairs[i];
            const uint place = take_place(pair.x, tile);
            target_words[2 * place] = pair.x;
            target_words[2 * place + 1] = pair.y;
        }
    }
}
