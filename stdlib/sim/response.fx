// Collision responses: what becomes of a particle where it meets a solid.
//
// The step finds each contact and keeps the particle out of the solid, whatever the response.

/// A particle's contact with a solid, at the moment that it is made.
record Impact(
    position: vec3 = 0, // of the particle, as they touch
    normal: vec3 = 0, // of the surface there: of length 1, and pointing out
    speed: float = 0, // at which they close along that normal, in units/s; at least 0
    slip: vec3 = 0, // the particle's velocity along the surface; relative to it if it `settles`
)

/// A particle's first collision in a step. Resting or sliding on a solid is none, unless it kills.
record Hit(
    at: float = 2, // when, as a fraction of the step; over 1 if there was none
    impact: Impact = Impact(),
    velocity: vec3 = 0, // the particle's as it arrived, in units/s
)

/// The Impact that a Response answers.
///
/// A particle that rests or slides on a solid has one in each step, with the `speed` that the
/// forces gave it in that step.
///
/// Example: response.Response(bounce: response.impact.speed > 20 ? 0.8 : 0)
impact = signal(Impact(), hint: "it has a value in a Response, an emitter and an `attribute`")

/// How a particle leaves a solid that it has hit: give it to `obstacle`, or with a Force's `solid`.
///
/// Its numbers are expressions of `impact`, `particle` and `time`. The particle leaves along the
/// normal at `bounce` × `impact.speed`, keeps what `friction` leaves of its `impact.slip`, and
/// gains `kick`. It then makes the rest of its move, and may hit again. By default it slides.
///
/// If any response in a simulation `settles`, small bounces end, particles come to rest, and each
/// stores what it touches, in 20 bytes.
///
/// Example: obstacle(sphere(30), response: response.Response(0.5, -0.2 * response.impact.slip))
record Response(
    bounce: float = 0, // the coefficient of restitution: 0 to slide, and 1 to be mirrored
    kick: vec3 = 0, // in units/s; any part of it that points into the solid is left out
    kills: bool = false, // whether the particle dies there
    friction: float = 0, // Coulomb's coefficient
    sticks: bool = false, // whether the particle stays there; if this turns false, it lets go
    settles: bool = !surely(friction == 0 && !sticks), // whether resting is kept track of
)

/// The Touch `status` of a particle that is in the air, or has just bounced.
apart = 0

/// That of one which slides or rests on a surface.
lying = 1

/// That of one which rests against several.
wedged = 2

/// That of one which is stuck.
stuck = 3

/// What a particle touches, as a step leaves it.
record Touch(
    status: int = apart,
    normal: vec3 = 0, // of the surface that it last touched; if it is wedged, against the forces
    solid: int = 0, // the number of that surface's Collider
)
