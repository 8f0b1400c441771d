#version 300 es
// Copies texels one to one, whatever the texture's filter.
precision highp float;

uniform sampler2D u_picture;
uniform bool u_opaque;

in vec2 v_texel;
out vec4 color;

void main() {
    color = texelFetch(u_picture, ivec2(v_texel), 0);
    if (u_opaque) color.a = 1.0;
}
