#version 300 es
// The vertex shader of every Terrain. A fragment shader declares the varyings that it needs.
// Points are in map space: column, level from 0 to 65535, row.
in vec2 a_Position;   // in a patch, steps along its legs; in a skirt, cells along it, and -1 or 1
in vec4 a_Placement;  // the instance's first sample, and its step
in float a_Morph;     // how far the newest vertices have come from the edges that they halve

uniform highp usampler2D u_MapLevels;
uniform vec2 u_MapSize;     // columns and rows
uniform mat4 u_MapToClip;
uniform mat4 u_MapToWorld;
uniform mat4 u_MapToEye;
uniform bool u_IsSkirt;
uniform vec3 u_MapEye;
uniform vec3 u_MapScale;    // the length of a unit along each axis, in cells
uniform vec2 u_SkirtOverlap; // in cells: without perspective, and for each cell of distance

out vec3 v_Position;  // in the world
out vec3 v_FromEye;   // the same, minus the camera's position
out float v_Height;   // from 0 at the lowest sample to 1 at the highest
out vec2 v_Uv;        // from 0 at the first column and row to 1 at the last
out vec2 v_SampleUv;  // for a texture with one texel per sample, such as u_NormalMap

// The part of a patch that is past the map's edge collapses onto it.
vec3 groundAt(vec2 place) {
    place = min(place, u_MapSize - 1.0);
    return vec3(place.x, float(texelFetch(u_MapLevels, ivec2(place), 0).r), place.y);
}

// Geomorphing: a vertex with one odd coordinate starts in the middle of its two neighbours.
vec3 patchPoint() {
    mat2 legs = mat2(a_Placement.zw, a_Placement.w, -a_Placement.z);
    vec2 place = a_Placement.xy + legs * a_Position;
    vec3 point = groundAt(place);
    vec2 odd = mod(a_Position, 2.0);
    if (a_Morph < 1.0 && odd.x != odd.y) {
        vec3 middle = (groundAt(place - legs * odd) + groundAt(place + legs * odd)) * 0.5;
        point += (middle - point) * (1.0 - a_Morph);
    }
    return point;
}

// The level of the map's edge at a sample, as it is drawn with vertices `spacing` apart.
float edgeLevel(vec3 point, vec2 along, float spacing) {
    float past = mod(dot(point.xz, along), spacing);
    vec3 start = groundAt(point.xz - along * past);
    vec3 end = groundAt(start.xz + along * spacing);
    return mix(start.y, end.y, past / max(dot(end.xz - start.xz, along), 1.0));
}

// The levels that add a fraction of a pixel to a wall, however slanted the eye sees it. Without
// them, rounding would leave pinholes. Each tile also rounds its heights to levels of its own.
float overlap(vec3 point, vec2 across) {
    vec3 toEye = (u_MapEye - point) * u_MapScale;
    float slant = clamp(abs(toEye.y) / (abs(dot(toEye.xz, across)) + 1e-6), 1.0, 64.0);
    float cells = slant * (u_SkirtOverlap.x + u_SkirtOverlap.y * length(toEye));
    return min(cells / u_MapScale.y + 1.0, 65535.0);
}

// A skirt is a wall from the edge as it is drawn to the true edge, where a neighbour's skirt ends too.
vec3 skirtPoint() {
    vec2 along = sign(a_Placement.zw);
    float spacing = a_Placement.z + a_Placement.w;
    vec3 point = groundAt(a_Placement.xy + along * a_Position.x);
    float fine = edgeLevel(point, along, spacing);
    float drawn = mix(edgeLevel(point, along, 2.0 * spacing), fine, a_Morph);
    point.y = a_Position.y > 0.0 ? max(point.y, max(fine, drawn)) : min(point.y, min(fine, drawn));
    point.y += a_Position.y * overlap(point, along.yx);
    return point;
}

void main() {
    vec4 point = vec4(u_IsSkirt ? skirtPoint() : patchPoint(), 1.0);
    gl_Position = u_MapToClip * point;
    v_Position = (u_MapToWorld * point).xyz;
    v_FromEye = (u_MapToEye * point).xyz;
    v_Height = clamp(point.y / 65535.0, 0.0, 1.0);
    v_Uv = point.xz / (u_MapSize - 1.0);
    v_SampleUv = (point.xz + 0.5) / u_MapSize;
}
