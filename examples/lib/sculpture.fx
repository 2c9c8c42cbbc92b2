// What the sculptures share: a sheet that folds, and a room to show it in.

sheet_size = 184

/// A sheet of liquid that springs back toward where it began. One slow flow moves all of it, and
/// six local ones overlap that and each other. Each `seed` folds it another way.
fn folding_sheet(const count: int, flow: float, const preroll: float, seed: int) -> Particles {
    let eddies = [
        for i in 0..6: curl_flow(
            strength: 25 * flow,
            frequency: 0.014 + 0.008 * random(seed, i),
            evolution: 0.04 + 0.05 * random(seed, i, 1),
            detail: 0.3,
            offset: (3.1 * i, 1.7 * seed, 0.9 * i),
            center: (48 * cos(i * 60deg + seed), 48 * sin(i * 60deg + seed), 0),
            radius: 85,
        )
    ]
    return simulate(
        from: emitter(
            count: count,
            shape: .grid,
            size: sheet_size,
            center: (0, 0, -5),
            speed: 0,
        ),
        forces: [
            // The tank reaches past the room's opening, so that folds can stand out of the frame.
            liquid(
                center: (0, 0, 25),
                size: (198, 198, 126),
                gravity: (0, -4, 0),
                separation: 0,
                jitter: 0,
            ),
            curl_flow(strength: 9 * flow, frequency: 0.008, evolution: 0.05, offset: seed),
            eddies,
            home_pull(stiffness: 0.6),
            drag(1.4),
        ],
        rate: 15,
        pace: 0.4,
        warmup: preroll,
    )
}

/// A sheet as lit grains of `pigment`, in a framed box.
fn gallery(sheet: Particles, pigment: color, walls: color, sun: color, shade: color) -> Scene {
    // Grains of two pixels draw fastest. A coarse sheet needs larger ones to close its gaps.
    let is_fine = sheet.count >= 300_000
    let grains = points(
        sheet,
        size: is_fine ? 2 : 3.8 * sheet_size / sqrt(16 * sheet.count),
        space: is_fine ? .screen : .world,
        color: pigment,
        blend: .opaque,
        lit: true,
        children: 16,
    )
    return scene(
        size: (1080, 1080),
        background: walls,
        shots: [
            shot(
                duration: 12s,
                camera: orbit(
                    distance: 470,
                    azimuth: keys(0s: -6deg, 12s: 6deg),
                    fov: 32deg,
                ),
                layers: [
                    light(
                        direction: (0.5, -0.62, -0.6),
                        color: sun,
                        ambient: shade,
                        shadow: 0.95,
                    ),
                    room(size: (200, 200, 80), frame: 40, color: walls),
                    grains,
                ],
            ),
        ],
    )
}
