// Makes the (key, index) pairs that a radix sort moves. An item's rank is the 64-bit number with
// its bin above its tie; the key is its low half, and once those are in order, its high half.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

// No bins means no keys to read, and no tie bits no ties.
PARAMETERS(uint count; uint keys; uint bins; uint ties; uint tie_bits; uint is_high;)
layout(binding = 1) readonly buffer Keys { uint key_words[]; };
layout(binding = 2) readonly buffer Ties { uint tie_words[]; };
layout(binding = 3) buffer Pairs { uvec2 pairs[]; };

uint bin_of(uint index) {
    return bins == 0 ? 0 : min(key_words[keys + index], bins);
}

uint low_half(uint index) {
    const uint bin = bin_of(index);
    if (tie_bits == 0)
        return bin;
    const bool is_left_over = bins != 0 && bin == bins;
    const uint tie = is_left_over ? 0 : tie_words[ties + index] & (~0u >> (32 - tie_bits));
    return (bin << (tie_bits - 1)) << 1 | tie;
}

void main() {
    if (ELEMENT >= count)
        return;
    if (is_high != 0)
        pairs[ELEMENT].x = bin_of(pairs[ELEMENT].y) >> (32 - tie_bits);
    else
        pairs[ELEMENT] = uvec2(low_half(ELEMENT), ELEMENT);
}
