// One triangle that covers the viewport. The library puts the version line in front.

uniform vec4 u_part; // x, y, width and height of the texels to show

out vec2 v_texel;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    v_texel = u_part.xy + corner * u_part.zw;
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}
