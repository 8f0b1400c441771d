#include "../lib/alpha.glsl"

uniform vec3 u_tint;

vec4 tinted() {
    return vec4(u_tint, ALPHA);
}
