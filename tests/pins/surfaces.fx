// Every shape and fractal, side by side.

fn cell(shape: Shape, index: int, scale: float) -> Shape {
    let position = (2.6 * (index % 5) - 5.2, 1.3 - 2.6 * div(index, 5), 0)
    return place(shape, position, rotation: (0.4, 0.5, 0), scale: scale)
}

fn mirrored(z: vec3, c: vec3) => bulb_power(abs(z), 3) + c

fractals = union([
    cell(mandelbulb(iterations: 5, form: .polar), 0, 1),
    cell(mandelbulb(power: 4.5, iterations: 4, form: .latitude), 1, 1),
    cell(user_bulb(mirrored, power: 3, iterations: 4), 2, 0.8),
    cell(mandelbox(iterations: 6), 3, 0.15),
    cell(kifs(fold: .menger, iterations: 2), 4, 0.8),
    cell(kifs(fold: .sierpinski, iterations: 3, rotation: 0.05), 5, 0.8),
    cell(kleinian(iterations: 5, radius: 2), 6, 0.6),
    cell(quaternion_julia(iterations: 6), 7, 0.8),
    cell(quaternion_mandelbrot(iterations: 6), 8, 0.7),
    cell(bicomplex(iterations: 6), 9, 0.7),
])

solids = union(
    [
        subtract(box(size: 3), sphere(radius: 1.9)),
        capsule(from: (-4, -1, 0), to: (-2, 1, 0), radius: 0.7),
        place(solid(fish, size: 4), position: (0, 2.5, 0), rotation: (0, 1, 0)),
        intersect([
            sphere(radius: 1.5, center: (3.5, 0, 0)),
            plane(normal: (0, 1, 0.4)),
        ]),
    ],
    smooth: 0.5,
)

ring = field(length((length(point.xy) - 4, point.z)) - 0.3, radius: 4.3)

main = scene(
    size: (120, 54),
    fps: 1,
    shots: [
        shot(
            1s,
            surface(
                fractals,
                palette([#2060c0, #ffd080], orbit_trap.w),
                shadows: false,
                occlusion: false,
                antialias: .none,
                steps: 100,
            ),
            orbit(distance: 14, fov: 25deg),
        ),
        shot(
            1s,
            [
                surface(solids, 0.6 + 0.4 * surface_normal, antialias: .edges),
                surface(ring, fog: 0.08, fog_color: #402060, antialias: .all),
            ],
            orbit(distance: 11, elevation: 20deg),
        ),
    ],
)
