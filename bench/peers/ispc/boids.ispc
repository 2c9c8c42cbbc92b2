// A step of bench/boids.fx, for birds that are sorted by cell.

typedef float<3> vec;

static inline float dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// `old` and `out` are six columns of `count`: position and velocity. A bird's candidates are nine
// runs of cells, each `reach` either side of a middle one. A gang walks the union of its birds' runs
// once and broadcasts each candidate, which is quicker than gathering.
export void steer(uniform const float old[], uniform float out[], uniform const int cell[],
                  uniform const int start[], uniform int count, uniform int from, uniform int to,
                  uniform int reach, uniform int row_y, uniform int row_z, uniform float radius) {
    uniform const float *uniform x = old;
    uniform const float *uniform y = old + count;
    uniform const float *uniform z = old + 2 * count;
    uniform const float *uniform vx = old + 3 * count;
    uniform const float *uniform vy = old + 4 * count;
    uniform const float *uniform vz = old + 5 * count;
    foreach (i = from ... to) {
        vec p = {x[i], y[i], z[i]}, v = {vx[i], vy[i], vz[i]};
        vec pull = {0, 0, 0}, push = {0, 0, 0};
        float seen = 0;
        for (uniform int row = 0; row < 9; row++) {
            int middle = cell[i] + (row / 3 - 1) * row_z + (row % 3 - 1) * row_y;
            int low = start[middle - reach], high = start[middle + reach + 1];
            uniform int first = reduce_min(low), last = reduce_max(high);
            // Offset by 2^31, one signed comparison tests both ends of a run.
            int origin = low ^ (int)0x80000000;
            int limit = high - origin;
            for (uniform int j = first; j < last; j++) {
                vec d = {x[j] - p.x, y[j] - p.y, z[j] - p.z};
                float square = dot(d, d);
                bool is_candidate = and(j - origin < limit, j != i);
                bool is_near = and(is_candidate, and(square < 1, seen < 32));
                float weight = select(is_near, 1.f, 0.f);
                vec velocity = {vx[j], vy[j], vz[j]};
                pull = pull + (d + velocity) * weight;
                push = push + d * (weight * rcp(square + 0.01f));
                seen += weight;
            }
        }
        vec a = {0, 0, 0};
        if (seen > 0)
            a = pull * rcp(seen) - v - push * 0.5f;
        float r = sqrt(dot(p, p));
        if (r > radius)
            a = a - p * (50 * (r - radius) / r);
        v = v + a * (1.f / 60);
        float speed = sqrt(dot(v, v));
        if (speed > 2)
            v = v * (2 / speed);
        p = p + v * (1.f / 60);
        out[i] = p.x;
        out[count + i] = p.y;
        out[2 * count + i] = p.z;
        out[3 * count + i] = v.x;
        out[4 * count + i] = v.y;
        out[5 * count + i] = v.z;
    }
}
