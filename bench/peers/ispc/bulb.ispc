// The work of bench/bulb.fx with one ray a pixel: sphere tracing inside the bounding sphere, a
// normal from four more estimates, and one light.
//
// A gang is a tile of pixels. The power needs no trigonometry, and starts from doubled angles so
// that no root is waited for. The estimate's own roots, reciprocal and logarithm are rough ones;
// within the orbit, those would speckle the picture. Rays step 1.6 times the estimate, as ours do,
// but have no cones before them.

typedef float<3> vec;

static const uniform int WIDTH = 960, HEIGHT = 540, ITERATIONS = 12, STEPS = 400;
static const uniform float FOCAL = 540, BOUND = 1.12617f, DISTANCE = 2.6f, ELEVATION = 0.39479f;

static inline float dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float rough_log2(float x) {
    const int bits = intbits(x);
    const float part = (bits & 0x7fffff) * (1.f / 0x800000);
    return ((bits >> 23) - 127) + part * (1.3466f - 0.3466f * part);
}

// Lanes that have escaped run on unmasked, which costs less than blending the whole orbit.
static inline float estimate(vec position, bool is_wanted) {
    const vec c = {position.x, -position.z, position.y};
    vec z = c;
    float square = dot(c, c), growth = 1;
    bool is_inside = is_wanted;
    for (uniform int i = 0; i < ITERATIONS; i++) {
        const float xx = z.x * z.x + 1e-30f, yy = z.y * z.y;
        const float flat = xx + yy;
        const float per_flat = 1 / flat;
        const float cos2 = (xx - yy) * per_flat, sin2 = 2 * z.x * z.y * per_flat;
        const float cos4 = 2 * cos2 * cos2 - 1, sin4 = 2 * cos2 * sin2;
        const float cos8 = 2 * cos4 * cos4 - 1, sin8 = 2 * cos4 * sin4;
        const float out2 = flat - z.z * z.z, fourth = square * square;
        const float out4 = 2 * out2 * out2 - fourth;
        const float out8 = 2 * out4 * out4 - fourth * fourth;
        const float slope = 8 * fourth * fourth * rsqrt_fast(square);
        z.z = 8 * z.z * out2 * out4 * sqrt(flat) + c.z;
        z.x = cos8 * out8 + c.x;
        z.y = sin8 * out8 + c.y;
        growth = select(is_inside, slope * growth + 1, growth);
        square = select(is_inside, dot(z, z), square);
        is_inside = and(is_inside, square <= 4);
        if (!any(is_inside))
            break;
    }
    return 0.173287f * rough_log2(square) * square * rsqrt_fast(square) * rcp_fast(growth);
}

static inline float brightness(vec eye, vec way, vec light) {
    const float nearest = -dot(eye, way);
    const vec closest = eye + way * nearest;
    const float chord = BOUND * BOUND - dot(closest, closest);
    bool is_going = chord > 0, is_hit = false;
    if (!any(is_going))
        return 0;
    const float half = sqrt(max(chord, 0.f));
    const float end = nearest + half;
    float t = nearest - half;
    for (uniform int i = 0; i < STEPS && any(is_going); i++) {
        const float here = estimate(eye + way * t, is_going);
        const float width = t * (0.5f / FOCAL);
        is_hit = or(is_hit, and(is_going, here < width));
        is_going = and(is_going, !is_hit);
        t = select(is_going, t + here + 0.6f * (here - width), t);
        is_going = and(is_going, t <= end);
    }
    if (!any(is_hit))
        return 0;
    vec slope = {0, 0, 0};
    for (uniform int k = 0; k < 4; k++) {
        const vec corner = {k == 0 || k == 3 ? 1 : -1, k >= 2 ? 1 : -1, k & 1 ? 1 : -1};
        slope = slope + corner * estimate(eye + way * t + corner * (t * (0.3f / FOCAL)), is_hit);
    }
    const float facing = dot(slope, light) * rsqrt_fast(dot(slope, slope) + 1e-24f);
    return select(is_hit, 0.15f + 0.85f * max(facing, 0.f), 0.f);
}

// Draws the four rows from `first`.
export void bulb_rows(uniform uint8 picture[], uniform int first, uniform float azimuth) {
    const uniform float level = cos(ELEVATION);
    const uniform vec back = {level * sin(azimuth), sin(ELEVATION), level * cos(azimuth)};
    const uniform vec right = {cos(azimuth), 0, -sin(azimuth)};
    const uniform vec up = {back.y * right.z, level, -back.y * right.x};
    const uniform int columns = programCount / 4;
    const vec across = right, above = up, behind = back;
    const int y = first + programIndex / columns;
    for (uniform int left = 0; left < WIDTH; left += columns) {
        const int x = left + programIndex % columns;
        vec way = across * (x - 479.5f) + above * (269.5f - y) - behind * FOCAL;
        way = way * rsqrt(dot(way, way));
        const vec light = (behind + above - across) * 0.57735f;
        picture[y * WIDTH + x] = (int)(255 * sqrt(brightness(behind * DISTANCE, way, light)));
    }
}
