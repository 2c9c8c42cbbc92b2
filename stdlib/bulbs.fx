// Fractals of the points whose orbits under a power never escape.

// The trap holds the least of each |z| and of the squared length, until `trap_of` reads it.
private fn trapped(trap: vec4, z: vec3, square: float) => min(trap, vec4(abs(z), square))

private fn trap_of(trap: vec4) => vec4(trap.xyz, sqrt(trap.w))

// The radius past which an orbit has escaped: the power of it dwarfs what is added.
private fn bailout_for(power: float) => min(exp2(8 / power), 32)

// Gives `record(distance, trap)` for the starts whose orbits stay within `bailout` for `iterations`
// turns of `advance(z, squared length, growth)`, which gives `record(z, growth)`. The distance is
// the potential over its gradient, less the potential at which the last turn just escapes, so it
// passes through 0 at the surface with no step.
private fn escape(start: number, power: float, bailout: float, const iterations: int, advance: function) {
    var z = start
    var square = dot(z, z)
    var growth = 1.0
    var trap = vec4(1e18)
    var turns = 0.0
    for turn in range(0, iterations) {
        let next = advance(z, square, growth)
        trap = trapped(trap, (z.x, z.y, z[min(len(z), 3) - 1]), square)
        z = next.z
        growth = min(next.growth, 1e30)
        square = dot(z, z)
        turns += 1
        if square > bailout * bailout {
            break
        }
    }
    let last = turns > iterations - 1 ? 1 : turns > iterations - 2 ? 1 / power : turns > iterations - 3 ? 1 / (power * power) : 0
    let potential = 0.25 * log(square) - 0.5 * log(bailout) * last
    let estimate = potential * sqrt(max(square, 0.25)) / max(growth, 1e-20)
    return record(distance: max(estimate, -0.05), trap: trap_of(trap))
}

// A fractal that lies within `radius` of the origin, from `estimate(position)`. An estimate holds
// only nearby, so farther out it is taken at `near`, and the rest of the way is added.
private fn fractal(radius: float, near: float, estimate: function) {
    let square = dot(point, point)
    let is_far = square > near * near
    let found = estimate(is_far ? point * (near * inversesqrt(square)) : point)
    let distance = is_far ? max(found.distance, 0) + (sqrt(square) - near) : found.distance
    return with(field(distance, 0.002 * radius, radius), trap: found.trap)
}

private fn complex_product(a: vec2, b: vec2) => (a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x)

// z to a whole power from 1 to 63, by squaring. Its second part counts in units whose square is
// `-unit`, so that 1 gives the complex numbers.
private fn whole_power_of(z: vec2, const power: int, unit: float = 1) {
    var result = z
    for back in 1..bits_for(power + 1) {
        result = (result.x * result.x - result.y * result.y * unit, 2 * result.x * result.y)
        if (power >> bits_for(power + 1) - 1 - back & 1) == 1 {
            result = (result.x * z.x - result.y * z.y * unit, result.x * z.y + result.y * z.x)
        }
    }
    return result
}

// The three functions below give `record(around, up, slope)`: the cosine and sine of `power` times
// the angle about the pole; those of `power` times the other angle, times the radius to the power;
// and the radius to one less than the power.
private fn any_turns(z: vec3, square: float, power: float, form: enum) {
    let across = length(z.xy)
    let around = power * atan(z.y, z.x)
    let up = power * (form == .polar ? atan(across, z.z) : atan(z.z, across))
    let slope = exp2(log2(square) * ((power - 1) / 2))
    let radius = slope * sqrt(square)
    return record(around: (cos(around), sin(around)), up: (cos(up), sin(up)) * radius, slope: slope)
}

// An even power starts from doubled angles, for which no root need be waited for.
private fn whole_turns(z: vec3, square: float, const power: int, form: enum) {
    let x = abs(z.x) < 1e-15 ? 1e-15 : z.x
    let flat = x * x + z.y * z.y
    let across = sqrt(flat)
    let slope = whole_power(square, power - 1 >> 1) * (power % 2 == 0 ? sqrt(square) : 1)
    if power % 2 == 1 {
        let up = whole_power_of(form == .polar ? (z.z, across) : (across, z.z), power)
        return record(around: whole_power_of((x, z.y) * (1 / across), power), up: up, slope: slope)
    }
    let around = whole_power_of((x * x - z.y * z.y, 2 * x * z.y) * (1 / flat), power >> 1)
    let doubled = (form == .polar ? z.z * z.z - flat : flat - z.z * z.z, 2 * z.z)
    let up = whole_power_of(doubled, power >> 1, flat)
    return record(around: around, up: (up.x, up.y * across), slope: slope)
}

// Gives `record(z, slope)`. The pole is along z.
private fn bulb_raised(z: vec3, square: float, power: float, form: enum) {
    let is_whole = surely(floor(power) == power && power <= 32)
    let general = any_turns(z, square, power, form)
    let turns = !is_whole ? general : is_morphing ? general : whole_turns(z, square, int(power), form)
    let up = form == .polar ? turns.up.yx : turns.up
    return record(z: vec3(turns.around * up.x, up.y), slope: turns.slope)
}

/// The power of a vector that makes a Mandelbulb: its length is raised to `power`, and its two
/// angles about the z axis are multiplied by that. It is for the formula of a `user_bulb`.
fn bulb_power(z: vec3, power: float = 8 in 1..32, form: .polar | .latitude) -> vec3 {
    return bulb_raised(z, dot(z, z), power, form).z
}

// A bulb's own coordinates, whose pole is up.
private fn pole_up(position: vec3) => (position.x, -position.z, position.y)

/// The Mandelbulb: the points c from which z ^ `power` + c stays near for `iterations` turns. Its
/// pole is up, and its radius is about 1.1, rising to 2 at power 2. `form` says whether the angle
/// that is multiplied counts from the pole or from the equator. A whole power that is constant needs
/// no trigonometry, and is about three times as fast.
fn mandelbulb(
    power: float = 8 in 1.5..32,
    const iterations: int = 12 in 1..2000,
    form: .polar | .latitude,
) -> Shape {
    let radius = iterations < 4 ? bailout_for(power) : 1.02 * exp2(1 / (power - 1))
    return fractal(radius, 1.6 * radius, fn(position) {
        let c = pole_up(position)
        return escape(c, power, bailout_for(power), iterations, fn(z, square, growth) {
            let next = bulb_raised(z, square, power, form)
            return record(z: next.z + c, growth: next.slope * power * growth + 1)
        })
    })
}

/// A bulb of your own: the points c from which z = `step(z, c)` stays near for `iterations` turns,
/// starting at z = c. Its z axis is up, as a Mandelbulb's is. `power` is about the power of |z| that
/// `step` grows by, and the bulb is cut off at `radius`. If a formula twists space so much that its
/// surface has holes, raise `caution`, which shortens the steps of rays.
fn user_bulb(
    step: function,
    power: float = 8 in 1.5..32,
    const iterations: int = 12 in 1..2000,
    radius: float = 2 in 0.001..1000,
    caution: float = 1 in 1..100,
) -> Shape {
    require(type_of(step(point, point)) == "vec3", "`step` must be a `fn(z, c)` that gives a vec3")
    let bulb = fractal(radius, radius, fn(position) {
        let c = pole_up(position)
        let found = escape(c, power, max(bailout_for(power), radius), iterations, fn(z, square, growth) {
            // A step straight outward crosses none of the seams that angles have.
            let next = step(z, c)
            let apart = step(z * (1 + 1 / 1024), c) - next
            let slope = 1024 * sqrt(dot(apart, apart) / max(square, 1e-12))
            return record(z: next, growth: slope * growth + 1)
        })
        return with(found, distance: found.distance * (1 / caution))
    })
    return intersect([bulb, sphere(radius)])
}
