// The shaders of bench/marble.fx, blobs.fx and plasma.fx, line for line. Each is encoded as sRGB by
// our polynomial, but is not dithered.

typedef float<2> vec2;
typedef float<3> vec3;

static const uniform int WIDTH = 1920, HEIGHT = 1080;

static inline vec2 v2(float x, float y) {
    const vec2 v = {x, y};
    return v;
}

static inline vec3 v3(float x, float y, float z) {
    const vec3 v = {x, y, z};
    return v;
}

static inline float dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float length(vec2 v) {
    return sqrt(v.x * v.x + v.y * v.y);
}

static inline vec3 normalize(vec3 v) {
    return v * rsqrt(dot(v, v));
}

static inline float fract(float x) {
    return x - floor(x);
}

static inline float mix(float a, float b, float t) {
    return a + (b - a) * t;
}

static inline vec3 cosines(float x, uniform float apart) {
    return 0.5f + 0.5f * v3(cos(x), cos(x + apart), cos(x + 2 * apart));
}

static inline float scramble(vec2 p) {
    const float x = fract(p.x * 0.3183f + 0.71f) * 7, y = fract(p.y * 0.3679f + 0.113f) * 7;
    return fract(x * y * (x + y));
}

static inline float value_noise(vec2 p) {
    const vec2 cell = v2(floor(p.x), floor(p.y));
    const vec2 f = p - cell;
    const vec2 u = f * f * (3.f - 2.f * f);
    const float low = mix(scramble(cell), scramble(cell + v2(1, 0)), u.x);
    return mix(low, mix(scramble(cell + v2(0, 1)), scramble(cell + 1.f), u.x), u.y);
}

static inline float octaves(vec2 p) {
    float total = 0;
    uniform float weight = 0.5f;
    for (uniform int i = 0; i < 5; i++) {
        total += weight * value_noise(p);
        p = v2(1.6f * p.x - 1.2f * p.y, 1.2f * p.x + 1.6f * p.y);
        weight *= 0.5f;
    }
    return total;
}

static inline vec3 marble(vec2 centered, uniform float time) {
    const vec2 p = centered * 2.f;
    const vec2 q = v2(octaves(p + time * 0.2f), octaves(p + v2(5.2f, 1.3f)));
    const vec2 warped = p + 4.f * q;
    const vec2 r = v2(octaves(warped + v2(1.7f, 9.2f)), octaves(warped + v2(8.3f, 2.8f)));
    const float f = octaves(p + 4.f * r);
    return cosines(6 * f + 3 * r.x, 0.6f) * (f * 1.5f);
}

static inline float smooth_min(float a, float b, uniform float k) {
    const float h = clamp(0.5f + 0.5f * (b - a) / k, 0.f, 1.f);
    return mix(b, a, h) - k * h * (1 - h);
}

static inline float gap(vec3 p, uniform float swing) {
    const vec3 offset = p - v3(swing, 1, 0);
    const float ring = length(v2(length(v2(p.x, p.z)) - 1.3f, p.y - 0.5f)) - 0.25f;
    return min(smooth_min(sqrt(dot(offset, offset)) - 0.7f, ring, 0.5f), p.y);
}

static inline vec3 blobs(vec2 centered, uniform float swing) {
    const vec3 eye = v3(0, 2, 4), way = normalize(v3(centered.x, centered.y - 0.6f, -2));
    float t = 0;
    for (uniform int i = 0; i < 80; i++) {
        const float d = gap(eye + way * t, swing);
        if (or(d < 0.001f * t, t > 30))
            break;
        t += d;
    }
    const vec3 sky = v3(0.5f, 0.7f, 0.9f) - way.y * 0.5f;
    if (t > 30)
        return sky;
    const vec3 p = eye + way * t;
    const uniform float e = 0.001f;
    const vec3 a = v3(e, -e, -e), b = v3(-e, -e, e), c = v3(-e, e, -e), d = v3(e, e, e);
    const vec3 normal = normalize(a * gap(p + a, swing) + b * gap(p + b, swing) +
                                  c * gap(p + c, swing) + d * gap(p + d, swing));
    const vec3 sun = v3(0.6f, 0.64f, 0.48f);
    float lit = 1, s = 0.05f;
    for (uniform int i = 0; i < 32; i++) {
        const float clear = gap(p + sun * s, swing);
        lit = min(lit, 8 * clear / s);
        s += clamp(clear, 0.03f, 0.5f);
        if (or(lit < 0.001f, s > 6))
            break;
    }
    const float grey = 0.2f + 0.4f * fract((floor(p.x) + floor(p.z)) * 0.5f);
    const vec3 albedo = p.y < 0.05f ? v3(grey, grey, grey) : v3(0.8f, 0.3f, 0.1f);
    const float diffuse = max(dot(normal, sun), 0.f) * max(lit, 0.f);
    const float gloss = pow(max(dot(normal, normalize(sun - way)), 0.1f), 30.5f) * diffuse;
    const vec3 light = albedo * (diffuse + 0.15f + 0.1f * normal.y) + gloss;
    return sky + (light - sky) * exp(-0.004f * t * t);
}

static inline vec3 plasma(vec2 start, uniform float time) {
    vec2 p = start;
    vec3 light = v3(0, 0, 0);
    for (uniform int i = 1; i < 7; i++) {
        const vec2 phase = v2(p.y, p.x) * (i * 1.5f) + (time + i);
        p = p + v2(sin(phase.x), sin(phase.y)) * (0.5f / i);
        const float d = length(p);
        light = light + cosines(d * 2 + i, 2) * (0.02f / (abs(sin(d * 5)) + 0.05f));
    }
    return light * exp(-0.3f * (start.x * start.x + start.y * start.y));
}

static inline unsigned int srgb_byte(float light) {
    const float x = sqrt(clamp(light, 0.0031308f, 1.f));
    const float high = 2278.61314f + x * (-5161.86052f + x * (7564.45357f +
                       x * (-6792.53648f + x * (3386.84242f - x * 716.724766f))));
    const float curve = -11.3575693f + x * (421.202169f + x * (-713.636454f + x * high));
    return (int)(min(max(light, 0.f) * (255 * 12.92f), curve) + 0.5f);
}

#define ROW(shader, argument)                                                               \
    export void shader##_row(uniform unsigned int row[], uniform int y, uniform float time) { \
        const uniform float given = argument;                                               \
        foreach (x = 0 ... WIDTH) {                                                         \
            const vec2 centered = v2(x + (0.5f - WIDTH / 2), HEIGHT / 2 - 0.5f - y);        \
            const vec3 light = shader(centered * (2.f / HEIGHT), given);                    \
            row[x] = srgb_byte(light.x) | srgb_byte(light.y) << 8 | srgb_byte(light.z) << 16; \
        }                                                                                   \
    }

ROW(marble, time)
ROW(blobs, sin(time) * 1.2f)
ROW(plasma, time)
