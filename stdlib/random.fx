// Random numbers, even sequences and noise.
//
// They are functions of their arguments alone, so they have no state and no order.

/// Mixes the bits of a uint, so that each bit of the result depends on all of them.
componentwise fn hash(x: uint) {
    let a = (x ^ (x >> 16)) * 0x7feb352d
    let b = (a ^ (a >> 15)) * 0x846ca68b
    return b ^ (b >> 16)
}

// A hash of a hash and one more number.
private fn hash_in(key: uint, x: uint) => hash(key + (x + 1) * 0x9e3779b9)

// The `nth` random number of a key, at least 0 and under 1.
private fn draw(key: uint, nth: int) => float(int(hash_in(key, nth) >> 8)) * (1 / 16_777_216)

// A random unit vector. It takes two draws, from `nth` on.
private fn draw_direction(key: uint, nth: int) {
    let y = 2 * draw(key, nth) - 1
    let angle = 2 * pi * draw(key, nth + 1)
    let ring = sqrt(max(1 - y * y, 0))
    return (ring * cos(angle), y, ring * sin(angle))
}

private golden_ratio = (1 + sqrt(5)) / 2

// The `nth` of `count` unit vectors that spiral down evenly from the top of a sphere to `lowest`.
private fn spiral_direction(nth: int, count: int, lowest: float) {
    let y = mix(1, lowest, (nth + 0.5) / max(count, 1))
    let angle = 2 * pi * golden_ratio * nth
    let ring = sqrt(max(1 - y * y, 0))
    return (ring * cos(angle), y, ring * sin(angle))
}

// A word for a pixel, spread evenly over any small patch of them: Roberts's R2 sequence, which
// steps by the plastic number's two ratios.
private fn even_word(at: ivec2) => uint(at.x) * 0xc13fa9a9 + uint(at.y) * 0x91e10da6

private fn to_word(x: number) => type_of(x) == "float" ? floatBitsToUint(x) : uint(x)

private fn hash_number(key: uint, value: number) {
    var mixed = key
    for i in 0..len(value) {
        mixed = hash_in(mixed, to_word(value[i]))
    }
    return mixed
}

/// A number from 0 up to 1 that depends only on its arguments, which may be any numbers or vectors.
/// `random(7, particle.id)` differs by particle, and `random(7, particle.id, time)` by step too.
fn random(seed: number = 0, identity: number = 0, counter: number = 0) -> float {
    let key = hash_number(hash_number(hash_number(0, seed), identity), counter)
    // After some hours a float cannot tell one step's time from the next, but its fraction can.
    let is_timed = used(time, counter) && type_of(counter[0]) == "float"
    return draw(is_timed ? hash_number(key, fract(counter)) : key, 0)
}

private lattice_steps = uvec4(0x8da6b343, 0xd8163841, 0xcb1ab31f, 0x165667b1)

// Blends `at(hash, offset)` smoothly over the corners of the lattice cell around `origin + offset`.
// The origin's whole cells are counted apart, so the host can move it for days with no loss.
private fn blend_corners(origin: number, offset: number, seed: uint, at: function) {
    let p = surely(all(origin == 0)) ? offset : fract(origin) + offset
    let cell = floor(p)
    let inside = p - cell
    let weight = inside * inside * inside * (inside * (inside * 6 - 15) + 10)
    var base = hash(seed)
    for axis in 0..len(p) {
        base += uint(int(cell[axis]) + int(floor(origin[axis]))) * lattice_steps[axis]
    }
    var values = [for corner in 0..(1 << len(p)): corner_value(base, inside, corner, at)]
    for axis in 0..len(p) {
        let blend = fn(low, high) => low + (high - low) * weight[axis]
        values = [for i in 0..(len(values) >> 1): blend(values[2 * i], values[2 * i + 1])]
    }
    return values[0]
}

private fn corner_value(base: uint, inside: number, corner: int, at: function) {
    var key = base
    var offset = inside
    for axis in 0..len(inside) {
        if ((corner >> axis) & 1) == 1 {
            key += lattice_steps[axis]
            offset[axis] -= 1
        }
    }
    return at(hash(key), offset)
}

// The `nth` byte of a hash, from -1 to 1.
private fn signed_byte(bits: uint, nth: int) {
    return (float(int((bits >> (8 * nth)) & 255)) - 127.5) * (1 / 127.5)
}

/// Smooth noise between -1 and 1 over a number or a vector, with features about 1 apart.
fn noise(p: number, seed: int = 0) -> float => noise_past(zero_like(p), p * 1.0, seed)

/// Three independent smooth noises between -1 and 1, as a vector.
fn noise3(p: number, seed: int = 0) -> vec3 => noise3_past(zero_like(p), p * 1.0, seed)

private fn zero_like(p: number) {
    var zero = p * 1.0
    for axis in 0..len(p) {
        zero[axis] = 0
    }
    return zero
}

private fn noise_past(origin: number, p: number, seed: int) {
    let slopes = blend_corners(origin, p, seed, fn(bits, offset) {
        var sum = 0.35 * signed_byte(bits * 0x9e3779b9, 3)
        for axis in 0..len(offset) {
            sum += signed_byte(bits, axis) * offset[axis]
        }
        return sum
    })
    return clamp(slopes * 1.3, -1, 1)
}

private fn noise3_past(origin: number, p: number, seed: int) {
    let bytes = blend_corners(origin, p, seed, fn(bits, offset) {
        return vec3(ivec3(uvec3(bits, bits >> 8, bits >> 16) & 255))
    })
    return bytes * (1 / 127.5) - 1
}
