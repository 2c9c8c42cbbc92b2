// For grains.c: sand that is poured on a floor, which may slide.

param friction = 0.65
param pouring = 4s
param width = 7.0
param height = 22.0
param fall = 100.0
param slide = 0.0

sand = simulate(
    emitter(
        900,
        .box,
        size: width,
        center: (0, height, 0),
        speed: 0,
        birth: .stagger,
        stagger: pouring,
    ),
    [
        force((0, -fall, 0)),
        grains(1, friction),
        obstacle(plane(center: (slide * time, 0, 0)), friction: 0.8),
    ],
)

main = scene(shot(1s))
