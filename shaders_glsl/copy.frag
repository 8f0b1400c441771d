// Copies texels. The library puts the version line in front.

uniform sampler2D u_picture;
uniform bvec2 u_switches; // whether to filter, and whether to make the picture opaque

in vec2 v_texel;
out vec4 color;

void main() {
    vec2 uv = v_texel / vec2(textureSize(u_picture, 0));
    color = u_switches.x ? textureLod(u_picture, uv, 0.0) : texelFetch(u_picture, ivec2(v_texel), 0);
    if (u_switches.y) color.a = 1.0;
}
