#version 300 es
precision highp float;
uniform vec3 u_Color;
uniform vec3 u_Eye;
in vec3 v_Position;
in vec3 v_Normal;
out vec4 o_Color;

void main() {
    // A tube of glowing gas is whitest where the eye looks through most of it.
    float facing = max(dot(normalize(v_Normal), normalize(u_Eye - v_Position)), 0.0);
    o_Color = vec4(mix(u_Color, vec3(1.0), 0.55 * facing * facing), 1.0);
}
