import std.core.image (image_of_bytes, rasterise_drawing)
import std.core.intrinsics (
    Aside, as_data, carried_over, extended, input, note_of, noted, on_host, primitive,
)
import std.render.request (samples_per_frame)

row = map(4, fn(i) => i * 1.5)

unknown_op = primitive(.load, 1, 2)
untyped_op = primitive(.select, true, 1, 2)
too_few = primitive(.fadd, 1)
of_vectors = primitive(.fadd, (1, 2), 2)
of_floats = primitive(.add, 1.5, 2)
of_arrays = primitive(.not, row)
host_op = map(4, fn(i) => primitive(.sin, row[i]))

gives_text = map(4, fn(i) => on_host(row[i], fn() => "a"))
gives_vector = map(4, fn(i) => on_host(row[i], fn() => (1.0, 2.0)))
varying_data = as_data(time)

no_name = input("", 0)
other_rate = input("time", 0, .fixed)
feedback = carried_over(true, row, fn(before) => [before, before])
sampled = state(row, fn(before, step) => map(4, fn(i) => before[i] + samples_per_frame()))

escaping = map(4, fn(i) => noted(time, i))
no_attribute = update(noted(particle.age, 99), 1)
heat = attribute(0.0)
foreign_note = note_of(heat).note

empty_field = extended(record(), "", 1)
dotted_field = extended(record(a: (1, 2)), "a.x", 1)

chosen_array = time > 1 ? Aside([row]) : Aside([map(4, fn(i) => 9.0)])
lost_array = state(Aside([row]), fn(before, step) => Aside([]))
gained_array = state(Aside([row]), fn(before, step) => Aside([row, row]))

negative_side = rasterise_drawing("logo.svg", -5)
float_bytes = image_of_bytes(map((2, 2), fn(at) => 1.5))

main = scene(shots: [shot(duration: 1s)])
