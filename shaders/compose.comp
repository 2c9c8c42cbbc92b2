// Makes a window's pixels from a ground, a picture stretched over an area, and an overlay.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

PARAMETERS(uvec2 size; uvec2 overlay_size; uvec2 corner; uvec2 area; uvec2 picture_size;
           uint ground; uint is_blue_first;)
layout(binding = 1) writeonly buffer Target { uint target[]; };
layout(binding = 2) readonly buffer Picture { uint picture[]; };
layout(binding = 3) readonly buffer Overlay { uint overlay[]; };

vec3 texel(ivec2 at) {
    uvec2 held = uvec2(clamp(at, ivec2(0), ivec2(picture_size) - 1));
    return unpackUnorm4x8(picture[held.y * picture_size.x + held.x]).rgb;
}

vec3 stretched(uvec2 at) {
    if (area == picture_size)
        return texel(ivec2(at));
    vec2 place = (vec2(at) + 0.5) * vec2(picture_size) / vec2(area) - 0.5;
    ivec2 low = ivec2(floor(place));
    vec2 part = place - vec2(low);
    return mix(mix(texel(low), texel(low + ivec2(1, 0)), part.x),
               mix(texel(low + ivec2(0, 1)), texel(low + 1), part.x), part.y);
}

void main() {
    uvec2 at = uvec2(ELEMENT % size.x, ELEMENT / size.x);
    if (at.y >= size.y)
        return;
    vec3 color = unpackUnorm4x8(ground).rgb;
    if (picture_size.x > 0 && all(lessThan(at - corner, area)))
        color = stretched(at - corner);
    if (all(lessThan(at, overlay_size))) {
        vec4 over = unpackUnorm4x8(overlay[at.y * overlay_size.x + at.x]);
        color = mix(color, over.rgb, over.a);
    }
    target[ELEMENT] = packUnorm4x8(vec4(is_blue_first != 0 ? color.bgr : color, 1));
}
