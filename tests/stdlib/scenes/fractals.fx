// Each fractal's field at scattered places. The second place is far outside.

param power = 8.0
param turn = 0.0

count = 3000

fn sampled(shape: Shape, size: float) {
    return map(count, fn(i) {
        let at = (fract(i * vec3(0.8191725, 0.6710436, 0.5497005)) * 2 - 1) * (i == 1 ? 1e6 : size)
        let there = bind(shape, point, at)
        let bound = shape.bound.radius
        return record(at: at, distance: there.distance, trap: there.trap.w, bound: bound)
    })
}

polar_2 = sampled(mandelbulb(2), 1.5)
polar_7 = sampled(mandelbulb(7), 1.2)
polar_8 = sampled(mandelbulb(8), 1.2)
polar_any = sampled(mandelbulb(power), 1.2)
latitude_5 = sampled(mandelbulb(5, form: .latitude), 1.2)
latitude_6 = sampled(mandelbulb(6, form: .latitude), 1.2)
latitude_any = sampled(mandelbulb(power, form: .latitude), 1.2)
mirrored = sampled(user_bulb(fn(z, c) => bulb_power(abs(z), 5) + c, power: 5), 1.2)
julia = sampled(quaternion_julia(c: (-0.2, 0.6, 0.2, 0.2), slice: 0.1), 1.4)
mandelbrot = sampled(quaternion_mandelbrot(start: (0.1, 0, 0.2, 0), slice: 0.1), 1.4)
tetrabrot = sampled(bicomplex(slice: 0.1), 1.2)
bicomplex_julia = sampled(bicomplex(c: (-0.5, 0.2, 0.1, 0.05)), 1.2)
wide_box = sampled(mandelbox(iterations: 6), 7)
tight_box = sampled(mandelbox(scale: -1.5, iterations: 8), 2.5)
menger = sampled(kifs(iterations: 3, rotation: (0, 0, turn)), 1.2)
sierpinski = sampled(kifs(.sierpinski, iterations: 2), 1.1)
hall = sampled(kleinian(iterations: 4, radius: 100), 2)

main = scene(shots: [shot(duration: 1s)])
