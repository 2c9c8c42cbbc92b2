// Blend modes, on premultiplied light.

/// One premultiplied colour over another: above + below * (1 - above.a).
fn over(above: vec4, below: vec4) -> vec4 => above + below * (1 - above.a)

/// One premultiplied colour on another, in a blend mode.
fn composite(above: vec4, blend: .normal | .add | .multiply | .screen, below: vec4) -> vec4 {
    if blend == .normal {
        return over(above, below)
    }
    let alpha = over(above, below).a
    if blend == .add {
        return vec4(above.rgb + below.rgb, alpha)
    }
    if blend == .screen {
        return vec4(above.rgb + below.rgb - min(above.rgb, 1) * min(below.rgb, 1), alpha)
    }
    let product = above.rgb * below.rgb
    return vec4(product + above.rgb * (1 - below.a) + below.rgb * (1 - above.a), alpha)
}
