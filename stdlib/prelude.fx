// The names that every scene has without an import. `fxc --ops` and fx-ops(7) list them in this
// order, under the topics that the doc comments name.

/// Scenes and shots
import std.film.scene (scene)
import std.film.shot (shot)
import std.core.time (time, scene_time)
import std.render.view (frame_size)

/// Cameras
import std.film.camera (orbit, look)
import std.film.viewpoint (viewpoint, camera_at)
import std.film.flight (flight)

/// Particles
import std.sim.simulate (simulate)
import std.sim.emitter (emitter)
import std.sim.particle (particle)
import std.core.time (dt)
import std.sim.attribute (attribute, update, of)
import std.sim.selection (fraction, inside)

/// Events
import std.sim.events (births, deaths, collisions, when)
import std.sim.lineage (parent)
import std.sim.response (impact)

/// Forces
import std.sim.flock (flock)
import std.sim.flow (turbulence, curl_flow)
import std.sim.steering (attractor, vortex, wind, drag, cruise, home_pull, clusters)
import std.sim.follow_path (follow_path)
import std.sim.boundary (boundary, obstacle)
import std.sim.liquid (liquid)
import std.sim.grains (grains)
import std.sim.force (force)
import std.sim.sensing (neighbors)

/// Ropes and cloth
import std.sim.cloth (rope, cloth)

/// Drawing particles
import std.layers.points (points)
import std.layers.instances (instances)
import std.layers.orientation (tumble)
import std.layers.trails (trails)
import std.layers.curves (curves)
import std.layers.links (links)
import std.layers.vectors (vectors)
import std.layers.glyphs (glyphs)
import std.render.view (depth_of)

/// Models and surfaces
import std.layers.mesh (mesh)
import std.geometry.mesh (model)
import std.geometry.bodies (krill, fish, ball, cube, quad, tetra, arrow)
import std.layers.surface (surface)
import std.render.surface_rays (orbit_trap, surface_normal)
import std.layers.room (room)

/// Tables and point clouds
import std.core.data (data, point_cloud)

/// Lights and skies
import std.layers.lights (light, point_light, panel_light, ambient_light)
import std.render.sky (gradient_sky, image_sky, sky_direction)

/// Pictures, video and text
import std.layers.picture (picture)
import std.core.image (image, image_of)
import std.core.video (video)
import std.sim.pigment (pigment)
import std.layers.label (label)
import std.core.text (font)
import std.layers.rect (rect)

/// Shaders and feedback
import std.layers.shader (shader)
import std.core.pixel (pixel, dFdx, dFdy, fwidth)
import std.core.sample (sample)
import std.core.texel (texel)
import std.film.render (render, feedback)

/// Post effects
import std.film.effect (effect)
import std.film.lens_effects (bloom, aberration, vignette)
import std.film.grade (grade)
import std.film.grain (grain)
import std.film.lut (lut)
import std.film.blur (blur, blurred)

/// Groups and modifiers
import std.layers.group (group, clip, coordinate_frame)
import std.layers.modifiers (where, enabled)
import std.layers.named (name)

/// Shapes and paths
import std.geometry.primitives (sphere, box, capsule, plane)
import std.geometry.solid (solid)
import std.geometry.shape (field, point)
import std.geometry.csg (union, intersect, subtract, place)
import std.geometry.path (path, along)

/// Fractals
import std.geometry.mandelbulb (mandelbulb, user_bulb, bulb_power)
import std.geometry.folds (mandelbox, kifs, kleinian)
import std.geometry.julia (quaternion_julia, quaternion_mandelbrot, bicomplex)

/// Animation
import std.core.keys (keys, handles)
import std.core.oscillator (oscillator)
import std.core.integral (integral)
import std.core.palette (palette)
import std.core.noise (noise, noise3)
import std.core.random (random, hash)

/// Sound
import std.core.audio (audio, loudness, band, onset)

/// Arithmetic
import std.core.math (pi)
import std.core.builtin (unbounded)
import std.core.math (
    min, max, clamp, mix, step, smoothstep, remap, abs, sign, floor, ceil, trunc, round, roundEven,
    fract, modf, mod, div, fma, all, any, isnan, isinf, floatBitsToUint, floatBitsToInt,
    uintBitsToFloat, intBitsToFloat,
)

/// Vectors and angles
import std.core.vector (dot, cross, length, distance, normalize, faceforward, reflect, refract)
import std.core.trigonometry (radians, degrees, sin, cos, tan, asin, acos, atan)

/// Matrices
import std.core.matrix (
    mat2, mat3, mat4, rotation2d, transpose, determinant, inverse, outerProduct, matrixCompMult,
)

/// Powers and logarithms
import std.core.exponential (
    sqrt, inversesqrt, pow, exp, exp2, log, log2, ldexp, frexp, sinh, cosh, tanh, asinh, acosh,
    atanh,
)

/// Conversions
import std.core.builtin (
    bool, int, uint, float, vec2, vec3, vec4, ivec2, ivec3, ivec4, uvec2, uvec3, uvec4, color,
)
import std.core.srgb (decode_srgb, encode_srgb)

/// Lists and records
import std.core.builtin (len, flatten, record, with, type_of)
import std.core.list (sum)

/// Arrays and state
import std.core.builtin (
    map, extent, table, scatter, sort, bins, scan, repeat, range, state, history, at_step,
)
import std.core.reduce (reduce)
import std.core.array (expand, compact, invert)
import std.core.rows (among)

/// Writing operators
import std.core.builtin (
    require, constant, surely, counted, most_turns, signal, bind, used, ask, asked,
)

/// What operators give
import std.film.scene (Scene)
import std.film.shot (Shot)
import std.render.camera (Camera)
import std.render.layer (Layer)
import std.render.post (Effect)
import std.core.pixel (Fragment)
import std.sim.simulate (Particles)
import std.layers.trails (Trails)
import std.sim.launch (Emitter)
import std.sim.events (Events)
import std.sim.force (Force)
import std.sim.particle (Particle)
import std.geometry.shape (Shape)
import std.geometry.path (Path)
import std.geometry.mesh (Mesh)
import std.core.image (Image)
import std.core.video (Video)
import std.core.text (Font)
import std.core.audio (Track)
