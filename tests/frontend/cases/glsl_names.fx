a = gl_FragCoord.xy / iResolution.xy + iMouse.xy
b = iTime + iFrame
c = texture(iChannel0, (0, 0)) + texelFetch(0, 0, 0)
d = lerp(frac(0.5), saturate(2), atan2(1, 1))
e = any(lessThan((1, 2), (3, 4))) && all(equal((1, 2), (1, 2)))
f = [1, 2].length()
g = float[2](1, 2)
h = 7.5 % 2
i = (0.5, 0.5) * ((1, 2) < 2)
j = vec4(mat2(1))
k = painted().rgb

fn painted() {
    var paint = vec4(0)
    paint.rg = vec3(1)
}

glow = 0.0

fn shade(p: vec2, plate: sampler2D) -> void {
    p *= 2
    glow += 1
    fragColor = vec4(1)
}

fn scene(p: vec3) => length(p) - 1

main = scene(shots: [shot(duration: 1s)])
