// Moves a tile's pairs to their places by one digit, keeping the order of equals.
//
// A round takes one item an invocation. Each sets its own bit in its digit's mask, and the bits
// below its own count the equals before it. Rounds take turns with two sets of masks, so clearing
// one needs no barrier of its own.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"
#include "group_scan.glsl"

// The last pass writes only the indices, to the order.
PARAMETERS(uint count; uint tiles; uint shift; uint is_last; uint order; uint tile_size;)
layout(binding = 1) readonly buffer Source { uvec2 source_pairs[]; };
layout(binding = 2) readonly buffer Table { uint table[]; };
layout(binding = 3) writeonly buffer Target { uvec2 target_pairs[]; };
layout(binding = 4) writeonly buffer Order { uint order_words[]; };

const uint MASK_WORDS = FX_SHADER_GROUP / 32;
const uint SIDE = MASK_WORDS * FX_SORT_DIGITS;
shared uint masks[2 * SIDE];
shared uint places[FX_SORT_DIGITS];

// Where the tile's first item with each digit goes. An invocation takes two digits.
void find_places() {
    const uint low = 2 * LANE, totals = FX_SORT_DIGITS * tiles;
    const uint lows = table[totals + low], highs = table[totals + low + 1];
    const uint start = group_scan(lows + highs) - lows - highs;
    places[low] = start + table[low * tiles + GROUP];
    places[low + 1] = start + lows + table[(low + 1) * tiles + GROUP];
}

void main() {
    for (uint i = LANE; i < 2 * SIDE; i += FX_SHADER_GROUP)
        masks[i] = 0;
    find_places();
    barrier();

    const uint own_word = LANE / 32;
    const uint own_bit = 1u << (LANE % 32);
    const uint end = min((GROUP + 1) * tile_size, count);
    uint side = 0;
    for (uint first = GROUP * tile_size; first < end; first += FX_SHADER_GROUP) {
        const bool is_live = first + LANE < end;
        const uvec2 pair = source_pairs[min(first + LANE, end - 1)];
        const uint digit = (pair.x >> shift) % FX_SORT_DIGITS;
        const uint own_mask = side + own_word * FX_SORT_DIGITS + digit;
        if (is_live)
            atomicOr(masks[own_mask], own_bit);
        barrier();

        uint before = 0, equals = 0;
        for (uint word = 0; word < MASK_WORDS; word++) {
            const uint mask = masks[side + word * FX_SORT_DIGITS + digit];
            const uint below = word < own_word ? ~0u : word == own_word ? own_bit - 1 : 0;
            before += bitCount(mask & below);
            equals += bitCount(mask);
        }
        const uint place = places[digit] + before;
        barrier();

        if (is_live) {
            atomicAnd(masks[own_mask], 0);
            if (before + 1 == equals)
                places[digit] = place + 1;
            if (is_last != 0)
                order_words[order + place] = pair.y;
            else
                target_pairs[place] = pair;
        }
        side ^= SIDE;
    }
}
