// Fireworks in three generations: rockets burst into stars, and some of the stars into crackle.

param count = 20_000 in 500..1_000_000 // the most stars at once

tint = attribute(palette([#ff1810, #ff8818, #20ff60, #2860ff, #e030ff], particle.random))
power = attribute(70 + 90 * fract(particle.random * 31))
crackles = attribute(fract(particle.random * 17) < 0.55)

fn fly(from, air: float) => simulate(from, [force((2, -16, 0)), drag(air)], warmup: 4s)
fn burst(on, each, speed, life) =>
    emitter(count, on: on, each: each, speed: speed, inherit: 0.5, lifetime: life)

mortars = emitter(
    20,
    .line,
    size: 420,
    rate: keys(6s: 1.6, 9s: 5),
    stop: 9.5s,
    heading: (0, 1, 0),
    spread: 0.03,
    speed: 100 + 0.35 * power,
    lifetime: 2s,
)
rockets = fly(mortars, air: 0.3)
embers = fly(emitter(on: rockets, rate: 250, speed: 5, lifetime: 0.7s), air: 2)
reach = of(parent, power) * (particle.random < 0.75 ? 1 : 0.45)
stars = fly(burst(deaths(rockets), of(parent, power) * 3, reach, life: 2.2s), air: 1.4)
pops = of(parent, of(parent, crackles)) ? 12 : 0
crackle = fly(burst(deaths(stars), pops, 22, life: 0.6s), air: 3)

// A star starts white hot, takes its shell's colour, and burns out.
hot = mix((1, 0.7, 0.4), of(parent, tint).rgb, smoothstep(0, 0.1, particle.life))
glow = hot * keys(0: 1, 0.7: 0.6, 1: 0, at: particle.life)
streaks = trails(stars, fraction: 1, samples: 14, interval: 4)
gold = (1, 0.5, 0.17) * pow(1 - particle.life, 2)

city = map(900, fn(i) => (900 * random(i, 0) - 450, 0, -40 - 200 * random(i, 1)))
towers = (1, 3 + 6 * pow(particle.random, 12) + 2 * noise(particle.position.x / 70), 1)
windows = map(2500, fn(i) => (800 * random(i, 2) - 400, 13 * pow(random(i, 3), 2) - 3, -30))

layers = [
    instances(city, cube, size: 8, scale: towers, color: #06070c, lit: false, swim: 0),
    points(windows, size: 2, color: #ffc070, opacity_variance: 1),
    points(embers, size: 3, color: gold * 6, blend: .add),
    curves(streaks, width: 2.2, color: glow * 2, blend: .add),
    points(stars, size: 4.5, color: glow * 12, blend: .add),
    points(crackle, size: 3, stretch: 0.05s, color: gold * 16, blend: .add),
]

show = shot(15s, layers, camera: look((0, 2, 800), at: (0, 158, 0), fov: 23deg))
main = scene(show, sky: gradient_sky(#000104, #161a34), tonemap: .agx, bloom: 0.4)
