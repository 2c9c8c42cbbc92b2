/* With AVX2, compilers make a constant vector by a broadcast, which in a function is up to three
 * more instructions at each call. A row of a table that they cannot see into is just an operand. */
#if FX_LANES > 1 && FX_AVX2

#define FX_ROW(word) \
    { FX_EACH(FX_SAME, word) }
#define FX_TABLE(...) static const Words FX_OWN(table)[] = {__VA_ARGS__};
#define FX_OPEN_TABLE                   \
    const Words *table = FX_OWN(table); \
    __asm__("" : "+r"(table));
#define v_table_words(row, a) table[row]
#define v_table_floats(row, a) ((Floats)table[row])

#else

#define FX_TABLE(...)
#define FX_OPEN_TABLE
#define v_table_words(row, a) v_words(a)
#define v_table_floats(row, a) v_floats(a)

#endif
