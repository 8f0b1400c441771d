#version 300 es
precision highp float;
uniform vec3 u_Eye;
uniform bool u_Dyed; // true for the flag, false for the gold pole
in vec3 v_Position;
in vec3 v_Normal;
in vec2 v_TexCoord;
out vec4 o_Color;

const vec3 TO_SUN = normalize(vec3(0.75, 0.45, 0.5));
const vec3 GOLD = vec3(1.0, 0.76, 0.3);

// 1 where `distance` is negative, with a soft edge.
float inside(float distance) {
    return 1.0 - smoothstep(-0.006, 0.006, distance);
}

// A sun over three waves. The flag runs from (-1.5, -1) to (1.5, 1).
vec3 dye(vec2 at) {
    vec3 color = mix(vec3(0.95, 0.36, 0.24), vec3(0.72, 0.1, 0.27), at.y * 0.6 + 0.4);
    color = mix(color, GOLD, inside(distance(at, vec2(0.0, 0.08)) - 0.56));
    float swell = at.y + 0.06 * sin(at.x * 6.0);
    color = mix(color, vec3(0.97, 0.93, 0.85), inside(swell + 0.2));
    color = mix(color, vec3(0.1, 0.6, 0.66), inside(swell + 0.32));
    color = mix(color, vec3(0.08, 0.25, 0.5), inside(swell + 0.6));
    return mix(GOLD, color, inside(max(abs(at.x) - 1.45, abs(at.y) - 0.95)));
}

void main() {
    vec3 color = u_Dyed ? dye((v_TexCoord - 0.5) * vec2(3.0, 2.0)) : GOLD;
    vec3 normal = normalize(gl_FrontFacing ? v_Normal : -v_Normal);
    vec3 halfway = normalize(TO_SUN + normalize(u_Eye - v_Position));

    // Silk is thin, so some light comes through from behind.
    float facing = dot(normal, TO_SUN);
    vec3 light = vec3(1.1, 1.0, 0.85) * max(facing, -0.25 * facing) + vec3(0.1, 0.12, 0.22);
    float sheen = pow(max(dot(normal, halfway), 0.0), 36.0);
    // Light is added in linear space. The square and its root approximate sRGB's curve.
    o_Color = vec4(sqrt(color * color * light + (color + 0.25) * sheen * 0.22), 1.0);
}
