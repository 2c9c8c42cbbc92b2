// Exponentials and trigonometry. The host has its own, in double precision.

private fn sine_of_turns(turns: float) {
    let near = turns - round(turns)
    let x = 2 * pi * (abs(near) > 0.25 ? sign(near) * 0.5 - near : near)
    let s = x * x
    return x * (1 + s * (-1 / 6 + s * (1 / 120 + s * (-1 / 5040 + s * (1 / 362880 - s / 39916800)))))
}

/// The sine.
componentwise fn sin(x: float) => on_host(.sin, x, otherwise: sine_of_turns(x * (0.5 / pi)))

/// The cosine.
componentwise fn cos(x: float) => on_host(.cos, x, otherwise: sine_of_turns(x * (0.5 / pi) + 0.25))

/// The tangent.
fn tan(x: number) => sin(x) / cos(x)

private ln2 = 0.6931471805599453

private fn power_of_two(x: float) {
    let whole = round(clamp(x, -126, 127))
    let f = (clamp(x, -126, 127) - whole) * ln2
    let near = 1 + f * (1 + f * (0.5 + f * (1 / 6 + f * (1 / 24 + f * (1 / 120 + f * (1 / 720))))))
    return near * uintBitsToFloat((int(whole) + 127) << 23)
}

private fn binary_log(x: float) {
    let bits = int(floatBitsToUint(x))
    let exponent = (bits - int(0x3f3504f3)) >> 23
    let m = uintBitsToFloat(bits - (exponent << 23))
    let z = (m - 1) / (m + 1)
    let s = z * z
    return exponent + z * (2 / ln2) * (1 + s * (1 / 3 + s * (1 / 5 + s * (1 / 7))))
}

/// e to the power x.
componentwise fn exp(x: float) => on_host(.exp, x, otherwise: power_of_two(x * (1 / ln2)))

/// The natural logarithm.
componentwise fn log(x: float) => on_host(.log, x, otherwise: binary_log(x) * ln2)

/// x to the power y.
componentwise fn pow(x: float, y: float) => on_host(.pow, x, y, otherwise: x > 0 ? power_of_two(y * binary_log(x)) : 0)
