#version 300 es
precision highp float;
uniform sampler2D u_Scene;
uniform sampler2D u_Glows[3]; // from tight to wide
in vec2 v_TexCoord;
out vec4 o_Color;

void main() {
    vec3 glow = texture(u_Glows[0], v_TexCoord).rgb * 0.9
              + texture(u_Glows[1], v_TexCoord).rgb * 1.6
              + texture(u_Glows[2], v_TexCoord).rgb * 2.6;
    vec3 scene = texture(u_Scene, v_TexCoord).rgb;
    // This adds the glow in such a way that the sum approaches white and never passes it.
    o_Color = vec4(1.0 - (1.0 - scene) * exp(-glow), 1.0);
}
