#version 300 es
precision highp float;
uniform sampler2D u_Reflection;
uniform vec3 u_Night;
in vec3 v_Position;
in vec4 v_Clip;
out vec4 o_Color;

void main() {
    // The reflection was drawn with the same camera, so it is read at this same place on screen.
    vec3 reflection = texture(u_Reflection, v_Clip.xy / v_Clip.w * 0.5 + 0.5).rgb;

    // Tiles of dark glass, whose joints reflect nothing.
    vec2 toJoint = abs(fract(v_Position.xz) - 0.5);
    float joint = 1.0 - smoothstep(0.0, 0.035, min(toJoint.x, toJoint.y));
    vec3 glass = reflection * 0.5 + vec3(0.035, 0.02, 0.09);
    vec3 color = mix(glass, vec3(0.17, 0.1, 0.36), joint);
    o_Color = vec4(mix(color, u_Night, smoothstep(1.5, 7.5, length(v_Position.xz))), 1.0);
}
