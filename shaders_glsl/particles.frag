#version 300 es
precision highp float;
in vec3 v_Color;
out vec4 o_Color;

void main() {
    vec2 fromCentre = gl_PointCoord * 2.0 - 1.0;
    float fade = max(1.0 - dot(fromCentre, fromCentre), 0.0);
    o_Color = vec4(v_Color * fade * fade, 0.0);
}
