// A level sheet of 1 m is held along one edge, and falls.

param resolution = 128
param self_collision = true

sheet = cloth(
    size: 1,
    resolution: resolution,
    pins: .top,
    forces: force((0, -9.81, 0)),
    rotation: (-90deg, 0, 0),
    air_drag: 0,
    self_collision: self_collision,
)

main = scene(shots: [
    shot(
        duration: 4s,
        camera: orbit(
            target: (0, -0.4, -0.4),
            distance: 2.6,
            azimuth: 50deg,
            elevation: 15deg,
        ),
        layers: [mesh(sheet, color: #d0d8e8)],
    ),
])
