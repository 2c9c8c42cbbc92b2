intro = 2s
ramp = keys(0s: 1, (intro): 3, 4s: 0)
eases = (
    keys(0s ease_in: 0, 4s: 1),
    keys(0s ease_out: 0, 4s: 1),
    keys(0s ease_in_out: 0, 4s: 1),
    keys(0s: 0deg, 4s: 720deg) / pi,
)
curves = (
    keys(0s: 0, 4s: 1, curve: .bezier),
    keys(0s: 0, 4s: 1, curve: .hold),
    keys(0s: 0, 2s: 1, 4s: 3, curve: .catmull_rom),
    keys(0s: 0, 4s: 1, at: 3),
)
widened = keys(0s: 1, 2s: (3, 5, 7))

// A signal takes its value where a node is used, not where it is written.
doubled = time * 2
retimed = (doubled, bind(doubled, time, time + 10), bind(doubled + scene_time, time, 0.0))

main = scene(shots: [shot(duration: 1s)])
