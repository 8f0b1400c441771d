// Covers a segment with a quad in screen space. With CORE defined it covers only the opaque
// middle of thick lines, which writes depth.
uniform mat4 u_matrix;
uniform vec2 u_half_size;
uniform float u_scale;
uniform float u_depth_per_pixel;

out vec4 v_color;
// In pixels: this point along and across the segment, the segment's length, and its radius.
out vec4 v_capsule;
#ifndef CORE
// The same for the segment before, measured backwards from the joint.
out vec4 v_previous;
#endif

const uint JOINED = 1u, LEFT_BARB = 2u, RIGHT_BARB = 4u;

vec4 to_clip(uvec4 texel) {
    return u_matrix * vec4(uintBitsToFloat(texel.xyz), 1.0);
}

vec2 perpendicular(vec2 v) {
    return vec2(-v.y, v.x);
}

// Liang-Barsky clipping against three planes, given the distance of each end from them.
vec2 clip_range(vec2 range, vec3 start, vec3 end) {
    vec3 crossing = start / mix(start - end, vec3(1e-30), equal(start, end));
    vec3 enter = mix(vec3(0.0), crossing, lessThan(start, vec3(0.0)));
    vec3 leave = mix(vec3(1.0), crossing, lessThan(end, vec3(0.0)));
    if (any(lessThan(max(start, end), vec3(0.0)))) return vec2(1.0, 0.0);
    return vec2(
        max(max(range.x, enter.x), max(enter.y, enter.z)),
        min(min(range.y, leave.x), min(leave.y, leave.z)));
}

void main() {
    int index = record_index();
    uvec4 first = fetch_record(index, 0), second = fetch_record(index, 1);
    uint flags = second.w & 7u;
    float width = uintBitsToFloat(second.w & ~7u) * u_scale;
    // A line under one pixel wide gets fainter instead of thinner.
    float radius = 0.5 * max(width, 1.0);
    v_color = unpack_color(first.w) * min(width, 1.0);
#ifdef CORE
    bool visible = first.w >= 0xff000000u && width >= 2.0;
    float reach = radius;
#else
    bool visible = first.w >= 0x01000000u;
    // Far enough to cover every sample of the last pixel that has any colour.
    float reach = radius + 0.9;
#endif

    // The sides are clipped too, since pixel coordinates far outside the view lose precision.
    vec4 start = to_clip(first), end = to_clip(second);
    float barb_length = 6.0 * u_scale + 2.5 * width;
    vec3 limit = vec3(1.0 + (reach + barb_length) / u_half_size, 1.0);
    vec2 range = vec2(0.0, 1.0);
    range = clip_range(range, start.w * limit + start.xyz, end.w * limit + end.xyz);
    range = clip_range(range, start.w * limit - start.xyz, end.w * limit - end.xyz);
    vec4 a = mix(start, end, range.x), b = mix(start, end, range.y);
    visible = visible && range.x <= range.y && a.w > 0.0 && b.w > 0.0;

    // Like a tube, a line stands out from a surface that it lies on, and from a thinner line.
    float lift = (1.0 + width) * u_depth_per_pixel;
    vec3 from = vec3(a.xy * u_half_size, a.z - lift) / a.w;
    vec3 to = vec3(b.xy * u_half_size, b.z - lift) / b.w;
    if (flags >= LEFT_BARB) {
        // Half of an arrow's head: the end of the shaft, rotated by 25 degrees about the tip.
        vec3 back = from - to;
        back *= min(0.4, barb_length / max(length(back.xy), 1e-6));
        float side = flags == LEFT_BARB ? 0.42 : -0.42;
        from = to + vec3(0.91 * back.xy + side * perpendicular(back.xy), back.z);
        visible = visible && range.y == 1.0;
    }

    float len = distance(from.xy, to.xy);
    vec2 along = len > 1e-4 ? (to.xy - from.xy) / len : vec2(1.0, 0.0);

    // The segment before this one: its direction from the joint, and its length or -1 for none.
    vec2 back = -along;
    float back_len = -1.0;
    if (flags == JOINED && range.x == 0.0) {
        uvec4 previous = fetch_record(index - 1, 0);
        vec4 before = to_clip(previous);
        // This direction holds even if `before` is behind the eye.
        vec2 towards = (before.xy - start.xy * (before.w / start.w)) * u_half_size;
        float towards_len = length(towards);
        if (towards_len > 0.0) back = towards / towards_len;
        back_len = before.w > 0.0 ? towards_len / before.w : 1e9;
        // Far from the joint, the scene may hide that segment and not this one.
        if (u_depth_per_pixel > 0.0) back_len = min(back_len, 10.0 * reach);

        // Before a loop comes an invisible segment, from its last corner to its farthest one. If
        // the loop is tiny, all its sides would leave the drawing to each other.
        if (previous.w == 0u) {
            vec4 farthest = to_clip(fetch_record(index - 1, 1));
            float span = distance(farthest.xy / farthest.w * u_half_size, from.xy);
            if (span < 2.0 * reach) back_len = -1.0;
        }
    }

    // The round end of the segment before already covers the joint, so none is needed here.
    vec2 corner = quad_corner();
    float lead = back_len < 0.0 ? reach : 0.0;
    vec2 local = vec2(mix(-lead, len + reach, corner.x), mix(-reach, reach, corner.y));
    vec2 offset = local.x * along + local.y * perpendicular(along);
    v_capsule = vec4(local, len, radius);
#ifndef CORE
    vec2 from_joint = vec2(dot(offset, back), dot(offset, perpendicular(back)));
    v_previous = back_len < 0.0 ? vec4(0, 0, 0, -1) : vec4(from_joint, back_len, radius);
#endif

    float depth = clamp(mix(from.z, to.z, corner.x), -1.0, 1.0);
    gl_Position = visible ? vec4((from.xy + offset) / u_half_size, depth, 1.0) : vec4(2, 2, 2, 1);
}
