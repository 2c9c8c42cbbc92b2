// Materials: what a surface is like at a pixel, before it is lit.

import std.render.lighting (shade)

/// A point of a surface. An opaque primitive gives one for `raster_place`, and the renderer lights
/// it.
record Material(
    color: vec3 = 0, // its own, linear; shown as it is unless it is lit
    is_lit: bool = false,
    position: vec3 = 0, // in the world
    normal: vec3 = 0, // in the world, of length 1
    gloss: float = 0, // the strength of its highlight
    tint: vec3 = 1, // multiplies all the light that leaves it
)

/// A Material that takes the shot's lights and shadows.
///
/// Example: material.lit_material(#ff8040.rgb, position: (0, 0, -100), normal: (0, 0, 1))
fn lit_material(
    color: vec3, // linear
    position: vec3, // in the world: see `in_world`
    normal: vec3, // in the world, of length 1: see `normal_in_world`
    gloss: float = 0, // the strength of its highlight
) -> Material => Material(color, true, position, normal, gloss)

/// The linear light that leaves a material toward the eye. If it is lit, that costs a `shade`.
fn light_material(material: Material) -> vec3 {
    let lit = shade(material.color, material.position, material.normal, material.gloss)
    return (material.is_lit ? lit : material.color) * material.tint
}
