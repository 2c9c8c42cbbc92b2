// Counts one digit in each tile. For the first, it makes the pairs too, and empties the rows that
// sort_move.comp will count into.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "common.glsl"
#include "sort_keys.glsl"

SORT_PARAMETERS
layout(binding = 1) readonly buffer Keys { uint key_words[]; };
layout(binding = 2) readonly buffer Ties { uint tie_words[]; };
layout(binding = 3) buffer Pairs { uvec2 pairs[]; };
layout(binding = 4) writeonly buffer Table { uint table[]; };

const uint AT_ONCE = 4; // loads that an invocation has under way
shared uint counts[FX_SORT_DIGITS];

void main() {
    for (uint value = LANE; value < FX_SORT_DIGITS; value += FX_SHADER_GROUP)
        counts[value] = 0;
    barrier();
    const uint end = min((GROUP + 1) * tile_size, count);
    for (uint first = GROUP * tile_size + LANE; first < end; first += AT_ONCE * FX_SHADER_GROUP) {
        uint found[AT_ONCE];
        [[unroll]] for (uint k = 0; k < AT_ONCE; k++) {
            const uint i = min(first + k * FX_SHADER_GROUP, end - 1);
            found[k] = digit == 0 ? LOW_HALF(i) : pairs[i].x;
        }
        [[unroll]] for (uint k = 0; k < AT_ONCE; k++) {
            const uint i = first + k * FX_SHADER_GROUP;
            if (i < end && digit == 0)
                pairs[i] = uvec2(found[k], i);
            if (i < end)
                atomicAdd(counts[DIGIT_OF(found[k], digit)], 1);
        }
    }
    barrier();
    for (uint value = LANE; value < FX_SORT_DIGITS; value += FX_SHADER_GROUP) {
        table[ROW(digit, GROUP) + value] = counts[value];
        for (uint later = 1; counts_next != 0 && later < digits; later++)
            table[ROW(later, GROUP) + value] = 0;
    }
}
