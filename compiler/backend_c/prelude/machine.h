/* Vector types, and ways to name the instructions that vector extensions cannot spell. Most are
 * assembly because GCC and Clang name their builtins differently, and because the intrinsics
 * headers take longer to read than most kernels take to compile. */
#if FX_LANES > 1

typedef uint32_t Words __attribute__((vector_size(4 * FX_LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * FX_LANES)));
typedef float Floats __attribute__((vector_size(4 * FX_LANES)));
typedef Words Unaligned __attribute__((aligned(4), may_alias));

/* f(0, a), f(1, a) and so on, for every lane. */
#define FX_FOUR(f, a, n) f(n, a), f(n + 1, a), f(n + 2, a), f(n + 3, a)
#if FX_LANES == 4
#define FX_EACH(f, a) FX_FOUR(f, a, 0)
#elif FX_LANES == 8
#define FX_EACH(f, a) FX_FOUR(f, a, 0), FX_FOUR(f, a, 4)
#else
#define FX_EACH(f, a) FX_FOUR(f, a, 0), FX_FOUR(f, a, 4), FX_FOUR(f, a, 8), FX_FOUR(f, a, 12)
#endif

#define FX_SAME(lane, a) a
#define v_words(a) ((Word)(a) - (Words){0})
#define v_floats(a) ((float)(a) - (Floats){0})

#define FX_SSE2 (FX_LANES == 4 && __SSE2__)
#define FX_AVX2 (FX_LANES == 8 && __AVX2__)
#define FX_AVX512 (FX_LANES == 16 && __AVX512F__ && __AVX512DQ__ && __AVX512CD__)
#define FX_NEON (FX_LANES == 4 && __aarch64__)

#if __aarch64__
#define FX_REGISTER "w"
#else
#define FX_REGISTER "v"
#endif
/* Offered the choice, Clang always goes through memory. */
#if __clang__ || !(FX_AVX2 || FX_AVX512)
#define FX_OPERAND FX_REGISTER
#else
#define FX_OPERAND "vm"
#endif

#define FX_UNARY(Result, name, Type, code)                        \
    FX_INLINE Result name(Type a) {                               \
        Result result;                                            \
        __asm__(code : "=" FX_REGISTER(result) : FX_REGISTER(a)); \
        return result;                                            \
    }
#define FX_BINARY(Type, name, code)                                              \
    FX_INLINE Type name(Type a, Type b) {                                        \
        Type result;                                                             \
        __asm__(code : "=" FX_REGISTER(result) : FX_REGISTER(a), FX_OPERAND(b)); \
        return result;                                                           \
    }

#endif
