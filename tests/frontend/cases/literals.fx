version 1

plain = (24_000, 1.5e-3, 2E3, .5)
units = (2s, 500ms, 90deg, 1_000.5ms)
signs = (-3, +3, - -3, 007)
hexadecimal = (0xff, 0xffff_ffff)
bare_dots = (1., 1.e2, 2.s, len([for i in 1..4: i]))
unsigned = (7u, 2891336453u, 0xffU, 0u - 1 >> 28)
past_an_int = 3_000_000_000
opaque = #b4e2ff
clear = #0A000080
truths = ivec2(true, false)
texts = ivec3("a\"b" == "a\"b", "a" == "b", "// not a comment" != "")
choices = ivec4(.box == .box, .box == .disc, none == none, 1 == none)
joined = ((1, 2), 3, 4.5,)
kinds = ivec3(type_of(1) == "int", type_of(1s) == "float", type_of((1, 2.0)) == "vec2")

main = scene(shots: [shot(duration: 1s)])
