arithmetic = (7 + 2, 7 - 2, 7 * 2, 7 / 2)
whole = (div(7, 2), div(-7, 2), 7 % 3, -7 % 3)
by_zero = (div(7, 0), 7 % 0)
wraps = 2_147_483_647 + 1
bits = (6 & 3, 6 | 3, 6 ^ 3, ~6)
shifts = (1 << 4, -16 >> 2, int(0x8000_0000 >> 31))
ordered = ivec4(1 < 2, 2 <= 2, 1 > 2, 2.5 >= 3)
unsigned = ivec2(0xffff_ffff > 1, -1 > 1)
equal = ivec4(1 == 1.0, 1 != 1, (1, 2) == (1, 2), (1, 2) != (1, 3))
logic = ivec4(true && false, true || false, !true, true != true)
parts_compare = ivec3((1, 2, 3) < 2.5)
vectors = (1, 2, 3) * (2, 2, 0.5) + 1
swizzled = (1, 2, 3, 4).wzyx
channels = (#ff000000.r, #ff000000.g, #0000ff.b, #0000ff.a)
exact_rate = 30000/1001

// Precedence and grouping are C's.
products_first = (2 + 3 * 4, 10 - 4 - 3, 24 / 4 / 2, -2 * -3)
bits_last = (1 << 2 + 1, 1 | 2 & 0, 3 ^ 1 | 2, 1 ^ 3 & 2)
logic_last = ivec3(true || true && false, 1 < 2 == 2 < 3, !true || true)
choice_last = (false ? 1 : true ? 2 : 3, 1 > 2 ? 1 : 2 + 3, true ? 1 : 2.5)
skipped = none != none && none.x > 0 ? 1 : 2

main = scene(shots: [shot(duration: 1s)])
