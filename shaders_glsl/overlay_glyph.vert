uniform vec2 u_half_size;

out vec4 v_color;
// The atlas texel, and 1 for a plain rectangle.
out vec3 v_texel;

void main() {
    int index = record_index();
    vec4 rect = uintBitsToFloat(fetch_record(index, 0));
    uvec4 look = fetch_record(index, 1);
    vec2 offset = quad_corner() * rect.zw;
    v_color = unpack_color(look.x);
    v_texel = vec3(vec2(ivec2(look.z & 0xffffu, look.z >> 16)) + offset, int(look.w));
    vec2 position = (rect.xy + offset) / u_half_size - 1.0;
    gl_Position = vec4(position.x, -position.y, uintBitsToFloat(look.y), 1.0);
}
