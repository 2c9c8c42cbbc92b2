/* The reference solver: with one lane, each operation on lanes (v_*) is the plain one. */
#if FX_LANES == 1

typedef Word Words;
typedef float Floats;
typedef bool Mask;

#define v_words(a) (a)
#define v_floats(a) (a)
#define v_mask(a) (a)
#define v_from(a) (a)
#define v_lane(a, lane) (a)
#define v_lanes(mask) ((Word)(mask))
#define v_any(mask) (mask)
#define v_count(mask) ((Word)(mask))
#define v_least(a) (a)
#define v_greatest(a) (a)
#define v_union(a) (a)
#define v_add_where(mask, a, b) ((mask) ? (a) + (b) : (a))
#define v_fadd_where v_add_where
#define v_count_where(mask, a) ((a) + (mask))
#define v_unless(a, b) ((a) & !(b))

#define v_as_float s_as_float
#define v_as_word s_as_word
#define v_hide s_hide
#define v_fadd s_fadd
#define v_fsub s_fsub
#define v_fmul s_fmul
#define v_fdiv s_fdiv
#define v_fsqrt s_fsqrt
#define v_fneg s_fneg
#define v_fabs s_fabs
#define v_ffloor s_ffloor
#define v_fmin s_fmin
#define v_fmax s_fmax
#define v_feq s_feq
#define v_fne s_fne
#define v_flt s_flt
#define v_fle s_fle
#define v_stof s_stof
#define v_utof s_utof
#define v_ftos s_ftos
#define v_ftou s_ftou
#define v_non_finite s_non_finite
#define v_bits s_bits
#define v_from_bits s_from_bits
#define v_canonical s_canonical
#define v_add s_add
#define v_sub s_sub
#define v_mul s_mul
#define v_sdiv s_sdiv
#define v_udiv s_udiv
#define v_srem s_srem
#define v_urem s_urem
#define v_and s_and
#define v_or s_or
#define v_xor s_xor
#define v_shl s_shl
#define v_shr s_shr
#define v_sar s_sar
#define v_smin s_smin
#define v_smax s_smax
#define v_umin s_umin
#define v_umax s_umax
#define v_eq s_eq
#define v_ne s_ne
#define v_slt s_slt
#define v_sle s_sle
#define v_ult s_ult
#define v_ule s_ule
#define v_both s_both
#define v_either s_either
#define v_differ s_differ
#define v_not s_not
#define v_sdiv_by s_sdiv
#define v_udiv_by s_udiv
#define v_srem_by s_srem
#define v_urem_by s_urem
#define v_shl_by s_shl
#define v_shr_by s_shr
#define v_sar_by s_sar
#define v_select_words s_select
#define v_select_floats s_select
#define v_select_mask s_select

#define v_load s_load
#define v_gather s_load
#define v_store(place, count, a) (*(place) = (a))

#endif
