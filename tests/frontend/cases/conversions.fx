fn as_float(x: float) => x
fn as_vec3(x: vec3) => x
fn as_color(x: color) => x
fn as_list(x: [float]) => (len(x), sum(x))

to_float = int(type_of(as_float(2)) == "float")
to_vector = as_vec3(2)
to_color = as_color((0.25, 0.5, 2))
grey = as_color(0.5)
to_list = as_list(5)
flattened = as_list([1, [2, [], [3, 4]]])
truncated = (int(2.9), int(-2.9), int(1e20), int(true))
to_uint = (uint(-1), uint(3.5))
built = vec4(vec2(1), vec2((2, 3, 4)))
to_bool = ivec2(bool(0), bool(0.5))
display = decode_srgb((0.02, 0.5, 1))

main = scene(shots: [shot(duration: 1s)])
