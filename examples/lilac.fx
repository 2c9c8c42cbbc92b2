// A sheet of lilac pigment in a gallery box, folded by flows that overlap.

import "lib/sculpture.fx"

/// How many particles the sheet has. Each is drawn as 16 grains.
param count = 524_288 in 1_024..4_194_304

/// How hard the flows fold it.
param flow = 1.0 in 0..3

/// How long it has been folding when the film begins.
param preroll = 2s in 0..60s

petals = folding_sheet(count, flow, preroll, seed: 5)

// Broad beds of colour, with fine strata that show how the sheet is drawn out.
beds = 0.5 + 0.75 * noise(particle.home * (0.009, 0.014, 0), seed: 8)
strata = noise(particle.home * (0.02, 0.22, 0) + 5 * beds)
dye = palette([#35205e, #6f4aa8, #a784d6, #dcbfe8, #fdf0f0], beds + 0.1 * strata)

main = gallery(petals, dye, walls: #ecebf2, sun: #fbf6ff, shade: #7d7494)
