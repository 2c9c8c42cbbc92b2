import std.core.math
import std.film.export (export_scene)
import std.film.export
import std.layers.points

a = export.played(1) + export_record(1)
b = Aside() + intrinsics.Aside()
fn c(x: Aside) => math.flor(x) + math.sin(x) + points.pionts

main = scene(shots: [shot(duration: 1s)])
