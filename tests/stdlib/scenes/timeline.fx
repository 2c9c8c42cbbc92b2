// Flat shots whose colours tell their own time. tests/stdlib/timeline.c lists the same.

param first = 0s
param gap = -1s
param second = 1s
param fade = 0.5s

main = scene(
    size: (64, 2),
    fps: 10,
    shots: [
        shot(first, background: (0, 1, 0)),
        shot(1s, background: (0.5 * time, 0, 0), transition: .crossfade),
        shot(gap, background: (1, 1, 1), transition: .crossfade),
        shot(second, background: (0, 0, 0.4 * time), transition: .crossfade, transition_time: fade),
        shot(1s, background: (0, 0.5 * time, 0), transition: .crossfade, outgoing: .live),
        shot(1.05s, background: (0.4 * time, 0.4 * time, 0), transition: .light_sweep),
        shot(0.88s, background: (0.2 * time, 0, 0.2 * time), transition_time: 0.5s),
    ],
)
