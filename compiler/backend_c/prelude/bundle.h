/* Bundles: adds that each item makes at fixed offsets from one base, as a splat does. Items that
 * share a base are first summed in a row of a small cache, four words at once. Only when the row is
 * needed for another base does it go to the slabs, word by word. */
#ifndef FX_NO_BUNDLES

typedef struct {
    Slab *slab;
    Word offset;
} Entry;

#if FX_LANES == 1

typedef struct {
    const Entry *entries;
} Bundle;

FX_INLINE void s_open_bundle(Bundle *bundle, const Entry *entries, Word count) {
    bundle->entries = entries;
}

FX_INLINE void v_transpose(Spilled out[4], Words w, Words x, Words y, Words z) {
    out[0].all = w, out[1].all = x, out[2].all = y, out[3].all = z;
}

FX_INLINE void v_add_bundle(Bundle *bundle, Word count, Mask mask, Words base,
                            const Spilled *turned) {
    for (Word k = 0; k < count; k++)
        v_scatter_add(bundle->entries[k].slab, mask, base + bundle->entries[k].offset,
                      turned[k].all);
}

FX_INLINE void s_close_bundle(Bundle *bundle, Word count) {}

#else

#define FX_BUNDLE_ENTRIES 64u /* at most */
#define FX_BUNDLE_ROWS 512u
#define FX_BUNDLE_QUADS 2048u

typedef Word Quad __attribute__((vector_size(16), may_alias));

/* A base has the row that its low bits name. A row is empty if its base names another. For `span`
 * bases from `first`, every entry lies in its slab, that far beyond its place. */
typedef struct {
    Quad quads[FX_BUNDLE_QUADS];
    Word bases[FX_BUNDLE_ROWS];
    Word *places[FX_BUNDLE_ENTRIES];
    Word first, span;
    const Entry *entries;
} Bundle;

FX_INLINE Word s_quads(Word count) {
    return (count + 3) / 4;
}

FX_INLINE Word s_rows(Word count) {
    return s_umin(1u << (31 - __builtin_clz(FX_BUNDLE_QUADS / s_quads(count))), FX_BUNDLE_ROWS);
}

FX_INLINE void s_open_bundle(Bundle *bundle, const Entry *entries, Word count) {
    for (Word row = 0; row < s_rows(count); row++)
        bundle->bases[row] = row + 1;
    bundle->first = bundle->span = 0;
    bundle->entries = entries;
}

FX_INLINE bool s_slab_holds(const Slab *slab, Word index) {
    return index < slab->length && index - slab->first < slab->count;
}

FX_INLINE void s_add_to_slab(Slab *slab, Word index, Word word) {
    if (index >= slab->length)
        return;
    if (s_slab_holds(slab, index) || s_widen_slab(slab, index, index, 0u)) {
        slab->words[index & slab->ring] += word;
    } else if (word) {
        s_merge_add(slab->column + index, word);
        if (++slab->misses * 16 >= slab->count)
            s_close_slab_add(slab);
    }
}

/* Adds a row that is outside the bundle's span, and then finds the span about its base. */
FX_OUTLINE void s_add_row_slowly(Bundle *bundle, Word count, Word base, const Word *sums) {
    const Entry *const entries = bundle->entries;
    for (Word k = 0; k < count; k++)
        s_add_to_slab(entries[k].slab, base + entries[k].offset, sums[k]);
    Word below = ~0u, above = ~0u;
    bundle->span = 0;
    for (Word k = 0; k < count; k++) {
        const Slab *const slab = entries[k].slab;
        const Word index = base + entries[k].offset, at = index & slab->ring;
        if (!s_slab_holds(slab, index))
            return;
        const Word last = s_umin(slab->first + slab->count, slab->length) - 1;
        below = s_umin(below, s_umin(index - slab->first, at));
        above = s_umin(above, s_umin(last - index, slab->ring - at));
        bundle->places[k] = slab->words + at;
    }
    for (Word k = 0; k < 4 * s_quads(count); k++)
        bundle->places[k] = k < count ? bundle->places[k] - below : bundle->places[0];
    bundle->first = base - below;
    bundle->span = below + above + 1;
}

/* Hands a row's sums to the slabs, and gives the row to another base. */
FX_OUTLINE void s_renew_row(Bundle *bundle, Word count, Word rows, Word row, Word next) {
    const Word base = bundle->bases[row], quads = s_quads(count);
    const uintptr_t along = base - bundle->first;
    Quad *quad = bundle->quads + row * quads, *const end = quad + quads;
    const bool is_used = (base & (rows - 1)) == row;
    bundle->bases[row] = next;
    if (is_used && along < bundle->span) {
        for (Word *const *places = bundle->places; quad < end; quad++, places += 4) {
            _Pragma("GCC unroll 4") for (Word k = 0; k < 4; k++) places[k][along] +=
                ((const Word *)quad)[k];
            *quad = (Quad){0};
        }
    } else if (is_used) {
        s_add_row_slowly(bundle, count, base, (const Word *)quad);
    }
    for (; quad < end; quad++)
        *quad = (Quad){0};
}

/* In each four lanes, the low or the high two of two vectors, taken by turns or in pairs. */
#define FX_BY_TURNS(lane, high) (((lane) & -4) + high + ((lane) >> 1 & 1) + ((lane)&1) * FX_LANES)
#define FX_IN_PAIRS(lane, high) (((lane) & -4) + high + ((lane)&1) + ((lane) >> 1 & 1) * FX_LANES)
#if __clang__
#define v_zip(a, b, how, high) __builtin_shufflevector(a, b, FX_EACH(how, high))
#else
#define v_zip(a, b, how, high) __builtin_shuffle(a, b, (Words){FX_EACH(how, high)})
#endif

/* Lane n of four vectors becomes the quad n / 4 of `out[n % 4]`. */
FX_INLINE void v_transpose(Spilled out[4], Words w, Words x, Words y, Words z) {
    const Words a = v_zip(w, x, FX_BY_TURNS, 0), b = v_zip(y, z, FX_BY_TURNS, 0);
    const Words c = v_zip(w, x, FX_BY_TURNS, 2), d = v_zip(y, z, FX_BY_TURNS, 2);
    v_spill(out[0].each, v_zip(a, b, FX_IN_PAIRS, 0));
    v_spill(out[1].each, v_zip(a, b, FX_IN_PAIRS, 2));
    v_spill(out[2].each, v_zip(c, d, FX_IN_PAIRS, 0));
    v_spill(out[3].each, v_zip(c, d, FX_IN_PAIRS, 2));
}

/* `turned` is from v_transpose. */
FX_INLINE void v_add_bundle(Bundle *bundle, Word count, Mask mask, Words base,
                            const Spilled *turned) {
    const Word quads = s_quads(count), rows = s_rows(count), lanes = v_lanes(mask);
    Spilled bases;
    v_spill(bases.each, base);
    _Pragma("GCC unroll 16") for (Word lane = 0; lane < FX_LANES; lane++) {
        if (!(lanes >> lane & 1))
            continue;
        const Word row = bases.each[lane] & (rows - 1);
        if (__builtin_expect(bundle->bases[row] != bases.each[lane], 0))
            s_renew_row(bundle, count, rows, row, bases.each[lane]);
        Quad *const sums = bundle->quads + (uintptr_t)row * quads;
        _Pragma("GCC unroll 16") for (Word quad = 0; quad < quads; quad++) sums[quad] +=
            ((const Quad *)turned[4 * quad + lane % 4].each)[lane / 4];
    }
}

FX_INLINE void s_close_bundle(Bundle *bundle, Word count) {
    for (Word row = 0; row < s_rows(count); row++)
        s_renew_row(bundle, count, s_rows(count), row, row + 1);
}

#endif
#endif
