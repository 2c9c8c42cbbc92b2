// Checks on arrays that a function is given, for what a parameter's type cannot say.
//
// Each stops the compile with an error at the user's call. `what` is the parameter's name.

/// Requires that an element of an array is a number, a vector or a colour.
fn require_numbers(element: any, what: string) {
    let kind = type_of(element)
    let kinds = flatten([
        ["bool", "int", "uint", "float", "color", "vec2", "vec3", "vec4"],
        [
            "ivec2",
            "ivec3",
            "ivec4",
            "uvec2",
            "uvec3",
            "uvec4",
            "bvec2",
            "bvec3",
            "bvec4",
        ],
    ])
    let is_number = len([for each in kinds if each == kind: each]) > 0
    return require(is_number, "`", what, "` must hold numbers, vectors or colours, not ", kind)
}

/// Requires that an array holds vec2 or vec3.
fn require_points(points: array, what: string = "positions") {
    let kind = type_of(points[0])
    let is_point = kind == "vec2" || kind == "vec3"
    return require(is_point, "`", what, "` must hold vec2 or vec3, not ", kind)
}

/// Requires that a value, if it is an array, has an element for each of `count` positions.
fn require_each(values: any, count: int, what: string) {
    let fits = type_of(values) == "array" ? len(values) == count : true
    return require(fits, "`", what, "` must have an element for each of the ", count, " positions")
}
