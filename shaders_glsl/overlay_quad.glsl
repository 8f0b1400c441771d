// Vertex pulling: four vertices in a row make a quad, whose record is two texels.
uniform highp usampler2D u_records;
uniform int u_first_record;

int record_index() {
    return u_first_record + (gl_VertexID >> 2);
}

// Each coordinate is 0 or 1.
vec2 quad_corner() {
    return vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
}

uvec4 fetch_record(int index, int part) {
    return texelFetch(u_records, ivec2((index & 1023) * 2 + part, index >> 10), 0);
}

// Gives premultiplied alpha.
vec4 unpack_color(uint bits) {
    vec4 color = vec4(ivec4((uvec4(bits) >> uvec4(0, 8, 16, 24)) & 255u)) / 255.0;
    return vec4(color.rgb * color.a, color.a);
}
