#version 300 es
precision highp float;
in vec2 v_TexCoord;
out vec4 o_Color;

void main() {
    float height = v_TexCoord.y * 0.85 + (1.0 - v_TexCoord.x) * 0.15;
    vec3 low = mix(vec3(0.93, 0.68, 0.56), vec3(0.33, 0.42, 0.64), smoothstep(-0.25, 0.5, height));
    o_Color = vec4(mix(low, vec3(0.08, 0.14, 0.32), smoothstep(0.2, 1.1, height)), 1.0);
}
