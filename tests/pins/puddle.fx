// A small liquid with every part at work: an odd grid, an obstacle, a flow, separation and jitter.
// Its steps have hundreds of passes, so it takes few: 40 in 10 s.

water = simulate(
    from: emitter(count: 900, shape: .box, center: (-30, 0, 0), size: (30, 70, 50), speed: 10),
    forces: [
        liquid(size: (90, 70, 50), cell: 10),
        curl_flow(strength: 20, frequency: 0.02),
        obstacle(sphere(radius: 16, center: (10, -25, 0)), strength: 0),
    ],
    rate: 4,
    pace: 0.2,
)

drops = points(water, size: 20)
main = scene(shots: [shot(duration: 10s, camera: orbit(distance: 150), layers: [drops])])
