#version 300 es
// Noise, light and air. The example puts this before each of its fragment shaders.
precision highp float;
precision highp int;
out vec4 color;

const vec3 SUN = normalize(vec3(-0.55, 0.33, 0.8));
const vec3 SUNLIGHT = vec3(3.5, 2.65, 1.7);
const vec3 SKYLIGHT = vec3(0.3, 0.43, 0.68);

// Two random numbers from -1 to 1. Integers make them the same on every GPU.
vec2 random(vec2 cell) {
    uvec2 whole = uvec2(ivec2(cell));
    uint bits = whole.x * 0x9e3779b1u ^ whole.y * 0x85ebca6bu;
    bits = (bits ^ bits >> 15) * 0xc2b2ae35u;
    bits ^= bits >> 16;
    return vec2(ivec2(bits & 0xffffu, bits >> 16)) / 32767.5 - 1.0;
}

// Two smooth noises from -1 to 1.
vec2 noise(vec2 point) {
    vec2 cell = floor(point), blend = smoothstep(0.0, 1.0, point - cell);
    return mix(mix(random(cell), random(cell + vec2(1, 0)), blend.x),
               mix(random(cell + vec2(0, 1)), random(cell + 1.0), blend.x), blend.y);
}

// Doubles the frequency of a noise, and turns it so that its grid does not show.
const mat2 OCTAVE = mat2(1.62, 1.18, -1.18, 1.62);

// The light of the air along a ray, with no end to it.
vec3 air(vec3 ray) {
    float sunward = 0.5 + 0.5 * dot(ray, SUN);
    sunward *= sunward;
    vec3 horizon = mix(vec3(0.5, 0.62, 0.82), vec3(1.7, 1.2, 0.75), sunward * sunward);
    return mix(vec3(0.06, 0.17, 0.5), horizon, exp2(-7.0 * max(ray.y, 0.0)));
}

// What reaches the eye of the light that leaves a point. The haze lies thickest low down.
vec3 throughHaze(vec3 light, vec3 point, vec3 eye) {
    float far = distance(point, eye);
    float thickness = far * 0.012 / (1.0 + 0.3 * point.y + 0.05 * abs(eye.y));
    return mix(air((point - eye) / far), light, exp2(-thickness * vec3(0.5, 0.65, 0.9)));
}

// From light of any strength to a colour for the screen.
vec4 develop(vec3 light) {
    vec3 shade = sqrt(1.0 - exp2(-1.8 * light));
    return vec4(mix(shade, smoothstep(0.0, 1.0, shade), 0.45), 1.0);
}

