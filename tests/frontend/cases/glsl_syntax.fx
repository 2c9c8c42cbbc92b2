#version 300 es
precision highp float;
#define STEPS 64
#define rot(a) mat2(cos(a), -sin(a), \
                    sin(a), cos(a))
#ifdef GL_ES
#endif
uniform float gain;
uniform sampler2D plate;
varying vec2 place;
out vec4 result;
const float FAR = 20.;
vec3 glow;

struct Hit {
    float t, edge;
    vec3 normal;
};

float field(vec3 p);

Hit trace(in vec3 from, const vec3 along, out int steps, inout float weights[4])
{
    float t = 0., sum = 0.;
    const vec3 up = vec3(0, 1, 0);
    float total = 0;
    int middle = STEPS / 2;
    vec2 uv;
    float stack[4];
    float[] taps = float[](.25, .5, .25);
    Hit hit = Hit(0., 1.0f, up);
    for (int i = 0; i < STEPS; i++) {
        if (t > FAR) break;
        else t += field(from + t * along);
        steps++;
        --middle;
    }
    for (int y = -1; y <= 1; ++y) total += 1.;
    for (int k = 0; k < min(8, STEPS); k += 2) { hit.normal.x = stack[--steps]; }
    for (float a = 0.; a < 1.; a += .1) {}
    for (int k = 9; k >= 0; k--) {}
    while (t > 1. ^^ sum > 1.) { t *= .5; }
    do { t *= .5; } while (t > 1.);
    switch (steps) {}
    if (t < 0.) {
        discard;
    }
    return hit;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = vec4(1);
}

// What a port leaves behind.
fn one(in p: vec2) => p
fn two(out p: vec2) => p
fn three(x) { if x > 0 return 1 }
fn four() { const x = 1 }
fn five() { var x: float; }
fn six() { let a = 1, b = 2 }
fn seven(a, b) { a = b = 1 }

// Names that did not parse are not reported again.
_uses = rot(STEPS * FAR * gain)
