// Coral grows out of a title: Gray and Scott's reaction-diffusion, in feedback.
//
// Red holds how much of the food is gone, green the coral that eats it, and blue its age.

/// The reef's cells across the frame. With more, the coral is finer, and takes longer to spread.
param cells = 640 in 64..3840

size = ivec2(cells, div(cells * 9, 16))
title = label("CORAL", frame_size / 2, size: 330, anchor: .center, tracking: 0.1)

// Away from the title there is less to eat, so the branches break up into polyps.
far = length(pixel.centered * (0.55, 1)) + 0.25 * noise(pixel.centered * 2.5)
feed = mix(0.046, 0.03, smoothstep(0.3, 1, far))
death = feed + mix(0.0605, 0.0625, smoothstep(0.3, 1.2, far))

fn grow(before: Image) {
    let at = fn(x, y) => texel(before, pixel.index + (x, y)).rgb
    let own = at(0, 0)
    let sides = at(1, 0) + at(-1, 0) + at(0, 1) + at(0, -1)
    let corners = at(1, 1) + at(-1, 1) + at(1, -1) + at(-1, -1)
    let spread = (0.2 * sides + 0.05 * corners - own).rg * (0.6, 0.3)
    let eaten = (1 - own.r) * own.g * own.g
    let next = own.rg + 1.6 * (spread + eaten - (feed, death) * own.rg)
    let seeded = mix(next, (0.5, 0.38), 0.1 * texel(render(title, size: size), pixel.index).a)
    return shader(vec3(seeded, own.b + own.r / 150))
}

reef = feedback(size, grow, rate: 300)
here = sample(reef, pixel.uv)

// The amount of coral is its height, so its gradient gives a normal.
fn height(offset: vec2) => sample(reef, pixel.uv + offset / size).g
slope = (height((1, 0)) - height((-1, 0)), height((0, 1)) - height((0, -1)))
normal = normalize(vec3(-7 * slope, 1))

sun = normalize((-0.5, -0.6, 0.6))
diffuse = max(dot(normal, sun), 0)
gloss = pow(max(dot(normal, normalize(sun + (0, 0, 1))), 0), 50)
shadow = smoothstep(0, 0.5, height(sun.xy * 3) + height(sun.xy * 6))

flesh = palette([#50e8d8, #ffd8a0, #ff8058, #e83850, #88184c], by: here.b / (time + 0.2s))
letters = sample(render(title), pixel.uv).a
skin = mix(flesh.rgb * smoothstep(-0.05, 0.33, here.g), #fff6e4.rgb, letters)
coral = skin * (0.2 + 1.25 * diffuse) + 0.6 * gloss

// Shafts of sunlight sway in the water.
from_sun = pixel.centered - (-1.6, 2.4)
shafts = 1 + 0.5 * noise((14 * atan(from_sun.y, from_sun.x), time * 0.4))
water = mix(#03141f, #0c6070, shafts * exp(1 - length(from_sun))).rgb * (1 - 0.85 * shadow)

cover = max(clamp((here.g - 0.12) / (fwidth(here.g) + 0.001)), letters)

main = scene(shot(14s, shader(mix(water, coral, cover))), vignette: 0.4)
