// What a radix sort orders by. An item's rank is the 64-bit number with its bin above its tie. The
// key in its (key, index) pair is the low half, and once those are in order, the high half.
//
// No bins means no keys to read, and no tie bits no ties.
#define SORT_PARAMETERS                                                                         \
    PARAMETERS(uint count; uint tiles; uint tile_size; uint keys; uint bins; uint ties;         \
               uint tie_bits; uint order; uint digits; uint digit; uint counts_next;            \
               uint is_summed;)

#define DIGIT_OF(key, digit) (((key) >> (digit) * FX_SORT_DIGIT_BITS % 32) % FX_SORT_DIGITS)
#define BIN_OF(index) (bins == 0 ? 0 : min(key_words[keys + (index)], bins))
#define HIGH_HALF(index) (BIN_OF(index) >> (32 - tie_bits))

// A table has a row of counts for each tile, and then one for their totals. Where a digit is
// counted while the one before is moved, each has its own.
#define ROW(digit, tile) (((digit) * counts_next * (tiles + 1) + (tile)) * FX_SORT_DIGITS)

// The items past the last bin keep their order.
uint low_half(uint bin, uint tie, uint bins, uint tie_bits) {
    if (tie_bits == 0)
        return bin;
    const bool is_left_over = bins != 0 && bin == bins;
    return (bin << (tie_bits - 1)) << 1 | (is_left_over ? 0 : tie & (~0u >> (32 - tie_bits)));
}
#define LOW_HALF(index) \
    low_half(BIN_OF(index), tie_bits == 0 ? 0 : tie_words[ties + (index)], bins, tie_bits)
