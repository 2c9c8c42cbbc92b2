// Moves a tile's pairs to their places by one digit, keeping the order of equals. It can count the
// next digit where they land, and add up a small table for itself, and then a digit takes no other
// dispatch.
//
// A round takes one item an invocation. Each sets its own bit in the mask of its digit's value, and
// the bits below its own count the equals before it. Rounds take turns with two sets of masks, so
// clearing one needs no barrier of its own.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "common.glsl"
#include "group_scan.glsl"
#include "sort_keys.glsl"

// The last digit writes only the indices, to the order.
SORT_PARAMETERS
layout(binding = 1) readonly buffer Keys { uint key_words[]; };
layout(binding = 2) readonly buffer Source { uvec2 source_pairs[]; };
layout(binding = 3) writeonly buffer Target { uint target_words[]; };
layout(binding = 4) buffer Table { uint table[]; };

const uint MASK_WORDS = FX_SHADER_GROUP / 32;
const uint SIDE = MASK_WORDS * FX_SORT_DIGITS;
const uint AT_ONCE = 16; // rows that an invocation is loading
shared uint masks[2 * SIDE];
shared uint places[FX_SORT_DIGITS];

// An invocation takes two values.
uvec2 own_counts(uint tile) {
    const uint at = ROW(digit, tile) + 2 * LANE;
    return uvec2(table[at], table[at + 1]);
}

// Where the tile's first item with each value goes.
void find_places() {
    uvec2 earlier = uvec2(0), total = uvec2(0);
    if (is_summed != 0) {
        earlier = own_counts(GROUP);
        total = own_counts(tiles);
    }
    for (uint first = 0; is_summed == 0 && first < tiles; first += AT_ONCE) {
        [[unroll]] for (uint k = 0; k < AT_ONCE; k++) {
            const uvec2 counts = own_counts(min(first + k, tiles - 1));
            earlier += counts * uint(first + k < GROUP);
            total += counts * uint(first + k < tiles);
        }
    }
    const uint start = group_scan(total.x + total.y) - total.x - total.y;
    places[2 * LANE] = start + earlier.x;
    places[2 * LANE + 1] = start + total.x + earlier.y;
}

void put(uvec2 pair, uint place) {
    const uint next = digit + 1;
    if (next == digits) {
        target_words[order + place] = pair.y;
        return;
    }
    if (next * FX_SORT_DIGIT_BITS == 32)
        pair.x = HIGH_HALF(pair.y);
    target_words[2 * place] = pair.x;
    target_words[2 * place + 1] = pair.y;
    if (counts_next != 0)
        atomicAdd(table[ROW(next, place >> findLSB(tile_size)) + DIGIT_OF(pair.x, next)], 1);
}

void main() {
    const uint end = min((GROUP + 1) * tile_size, count);
    uvec2 coming = source_pairs[min(GROUP * tile_size + LANE, end - 1)];
    for (uint i = LANE; i < 2 * SIDE; i += FX_SHADER_GROUP)
        masks[i] = 0;
    find_places();
    barrier();

    const uint own_word = LANE / 32;
    const uint own_bit = 1u << (LANE % 32);
    uint side = 0;
    for (uint first = GROUP * tile_size; first < end; first += FX_SHADER_GROUP) {
        const bool is_live = first + LANE < end;
        const uvec2 pair = coming;
        coming = source_pairs[min(first + FX_SHADER_GROUP + LANE, end - 1)];
        const uint value = DIGIT_OF(pair.x, digit);
        const uint own_mask = side + own_word * FX_SORT_DIGITS + value;
        if (is_live)
            atomicOr(masks[own_mask], own_bit);
        barrier();

        uint before = 0, equals = 0;
        for (uint word = 0; word < MASK_WORDS; word++) {
            const uint mask = masks[side + word * FX_SORT_DIGITS + value];
            const uint below = word < own_word ? ~0u : word == own_word ? own_bit - 1 : 0;
            before += bitCount(mask & below);
            equals += bitCount(mask);
        }
        const uint place = places[value] + before;
        barrier();

        if (is_live) {
            atomicAnd(masks[own_mask], 0);
            if (before + 1 == equals)
                places[value] = place + 1;
            put(pair, place);
        }
        side ^= SIDE;
    }
}
