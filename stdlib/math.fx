// Arithmetic and geometry, with GLSL's names.

/// Half a turn, in radians.
pi = 3.141592653589793

/// The largest float: the value of a limit that is not there.
unbounded = 3.4028234663852886e38

/// The lesser of two numbers.
componentwise fn min(a: number, b: number) {
    let kind = type_of(a + b)
    return primitive(kind == "float" ? .fmin : kind == "int" ? .smin : .umin, a, b)
}

/// The greater of two numbers.
componentwise fn max(a: number, b: number) {
    let kind = type_of(a + b)
    return primitive(kind == "float" ? .fmax : kind == "int" ? .smax : .umax, a, b)
}

/// x, held between two limits.
fn clamp(x: number, low: number = 0, high: number = 1) => min(max(x, low), high)

/// The size of x.
componentwise fn abs(x: number) => type_of(x) == "float" ? primitive(.fabs, x) : max(x, -x)

/// -1, 0 or 1.
componentwise fn sign(x: float) -> float => x > 0 ? 1.0 : x < 0 ? -1.0 : 0.0

/// The nearest whole number at or below x.
componentwise fn floor(x: float) => primitive(.ffloor, x)

/// The nearest whole number at or above x.
fn ceil(x: number) => -floor(-x)

/// The nearest whole number.
fn round(x: number) => floor(x + 0.5)

/// x less its floor.
fn fract(x: number) => x - floor(x)

/// The remainder of x by y, with the sign of y.
fn mod(x: number, y: number) => x - y * floor(x / y)

/// The quotient of two ints, rounded toward zero.
componentwise fn div(a: int | uint, b: int | uint) => primitive(type_of(a + b) == "int" ? .sdiv : .udiv, a, b)

/// The square root.
componentwise fn sqrt(x: float) => primitive(.fsqrt, x)

/// From a at t = 0 to b at t = 1.
fn mix(a: number, b: number, t: number) => a * (1 - t) + b * t

/// A smooth rise from 0 at `low` to 1 at `high`.
componentwise fn smoothstep(low: float, high: float, x: float) {
    let t = clamp((x - low) / (high - low))
    return t * t * (3 - 2 * t)
}

/// Whether every part of a vector of bools holds.
fn all(conditions: number) -> bool {
    var result = true
    for i in 0..len(conditions) {
        result = result && conditions[i]
    }
    return result
}

/// Whether some part of a vector of bools holds.
fn any(conditions: number) => !all(!conditions)

/// The sum of the products of two vectors' parts.
fn dot(a: number, b: number) {
    let products = a * b
    var sum = products[0]
    for i in 1..len(products) {
        sum += products[i]
    }
    return sum
}

/// The vector at right angles to both.
fn cross(a: vec3, b: vec3) => a.yzx * b.zxy - a.zxy * b.yzx

/// The length of a vector.
fn length(v: number) => sqrt(dot(v, v))

/// The vector of length 1 in the direction of v, or zero for zero.
fn normalize(v: number) {
    let size = length(v)
    return v * (size > 0 ? 1 / size : 0)
}

/// The bits of a float.
componentwise fn floatBitsToUint(x: float) => primitive(.bits, x)

/// The float with these bits.
componentwise fn uintBitsToFloat(x: uint) => primitive(.from_bits, x)
