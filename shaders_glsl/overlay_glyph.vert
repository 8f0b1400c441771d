uniform vec2 u_half_size;

out vec4 v_color;
// The atlas texel, and 1 for a plain rectangle.
out vec3 v_texel;

void main() {
    int index = record_index();
    vec4 rect = uintBitsToFloat(fetch_record(index, 0));
    uvec4 style = fetch_record(index, 1);
    vec2 offset = quad_corner() * rect.zw;
    v_color = unpack_color(style.x);
    v_texel = vec3(vec2(ivec2(style.z & 0xffffu, style.z >> 16)) + offset, int(style.w));
    vec2 position = (rect.xy + offset) / u_half_size - 1.0;
    gl_Position = vec4(position.x, -position.y, uintBitsToFloat(style.y), 1.0);
}
