// A morph, then the shot that it should be halfway, then a morph that cannot be.

fn view(angle: float, size: float, tint: color, behind: color, transition: enum, model = cube) {
    return shot(
        duration: 2s,
        layers: mesh(model, size: size, color: tint),
        camera: orbit(distance: 8, azimuth: angle, elevation: 0.25),
        background: behind,
        transition: transition,
    )
}

main = scene(
    shots: [
        view(keys(0s: -1, 2s: 0), 1, (1, 0, 0), (0, 0, 0.5), .cut),
        view(2.5, 3, (0, 1, 0), (0, 0.25, 0), .morph),
        view(1.25, 2, (0.5, 0.5, 0), (0, 0.125, 0.25), .cut),
        view(0.5, 3, (0, 0, 1), (0.25, 0, 0), .morph, tetra),
    ],
)
