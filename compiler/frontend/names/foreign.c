/* The names that shaders have elsewhere, in GLSL, Shadertoy and HLSL, and what each is here. */
#include "compiler/frontend/names/modules.h"

#include <string.h>

static const struct {
    const char *names; /* each between spaces */
    const char *help;
} foreign[] = {
    {" fragCoord gl_FragCoord ",
     "write `pixel.position`, whose Y runs down; with Y up it is `" FX_FRAG_COORD "`"},
    {" vUv v_uv v_texcoord texCoord ", "write `pixel.uv`, whose Y runs down"},
    {" fragColor gl_FragColor ", "return the colour from the function, and give it to `shader`"},
    {" iTime iGlobalTime u_time uTime ", "write `time`"},
    {" iResolution u_resolution uResolution ",
     "write `frame_size`, a vec2 that is 1080 high at any resolution, as `pixel.position` counts"},
    {" iFrame ", "a frame depends only on `time`: write `int(time * 60)`"},
    {" iTimeDelta iFrameRate ", "a frame depends only on `time`; `feedback` steps at its `rate`"},
    {" iDate ", "a scene has no calendar, so that it always plays alike; use `time`"},
    {" iMouse u_mouse uMouse ",
     "a scene has no mouse: declare `param mouse = vec2(0)`, or animate one with `keys`"},
    {" iChannel0 iChannel1 iChannel2 iChannel3 ",
     "name an Image, as `channel = image(\"file.png\")`; a buffer is `render` or `feedback`"},
    {" iChannelResolution textureSize ", "an Image has its `.size`"},
    {" texture texture2D textureLod texture2DLod textureGrad tex2D ",
     "write `sample(image, uv, wrap: .repeat)`; its Y runs down, and its colours are linear"},
    {" texelFetch ", "write `texel(image, at)`"},
    {" sampler2D samplerCube ", "write `Image`"},
    {" void ", "a function that gives nothing has no `->`"},
    {" discard ", "return a clear colour: `return vec4(0)`"},
    {" lessThan ", "write `a < b`, which compares each part"},
    {" lessThanEqual ", "write `a <= b`, which compares each part"},
    {" greaterThan ", "write `a > b`, which compares each part"},
    {" greaterThanEqual ", "write `a >= b`, which compares each part"},
    {" equal ", "`a == b` compares whole vectors, and `a <= b && a >= b` each part"},
    {" notEqual ", "`a != b` compares whole vectors, and `a < b || a > b` each part"},
    {" not ", "write `!a`"},
    {" bvec2 bvec3 bvec4 ", "write the bools in brackets: `(a, b)`"},
    {" mat2x2 mat3x3 mat4x4 float2x2 float3x3 float4x4 ", "write `mat2`, `mat3` or `mat4`"},
    {" mat2x3 mat2x4 mat3x2 mat3x4 mat4x2 mat4x3 ",
     "matrices are square: use the larger size, or a list of columns"},
    {" float2 float3 float4 half2 half3 half4 ", "write `vec2`, `vec3` or `vec4`"},
    {" double half ", "write `float`"},
    {" lerp ", "write `mix(a, b, t)`"},
    {" frac ", "write `fract(x)`"},
    {" saturate ", "write `clamp(x)`, whose limits are 0 and 1 by default"},
    {" atan2 ", "write `atan(y, x)`"},
    {" fmod ", "write `mod(x, y)`, which has the sign of y; or `x - y * trunc(x / y)`"},
    {" rsqrt ", "write `inversesqrt(x)`"},
    {" mul ", "write `a * b`"},
    {" ddx dFdxFine dFdxCoarse ", "write `dFdx(x)`"},
    {" ddy dFdyFine dFdyCoarse ", "write `dFdy(x)`"},
    {" M_PI ", "write `pi`"},
    {" TAU TWO_PI ", "write `2 * pi`"},
};

const char *fx_foreign_name_help(FxArena *arena, const FxName *name) {
    const char *spaced = fx_format(arena, " %s ", name->text);
    for (size_t i = 0; i < FX_COUNT_OF(foreign); i++)
        if (strstr(foreign[i].names, spaced))
            return foreign[i].help;
    return NULL;
}
