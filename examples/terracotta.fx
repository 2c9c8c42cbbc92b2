// A sheet of clay in a gallery box, folded by flows that overlap.

import "lib/sculpture.fx"

/// How many particles the sheet has. Each is drawn as 16 grains.
param count = 524_288 in 1_024..4_194_304

/// How hard the flows fold it.
param flow = 1.0 in 0..3

/// How long it has been folding when the film begins.
param preroll = 2s in 0..60s

clay = folding_sheet(count, flow, preroll, seed: 0)

// Broad beds of colour, with fine strata that show how the sheet is drawn out.
beds = 0.5 + 0.75 * noise(particle.home * (0.009, 0.014, 0), seed: 3)
strata = noise(particle.home * (0.02, 0.22, 0) + 5 * beds)
earth = palette([#5e2114, #a8431f, #cf6a35, #e39a62, #f3d9b8], beds + 0.1 * strata)

main = gallery(clay, earth, walls: #efe7dc, sun: #fff1e0, shade: #8f786a)
