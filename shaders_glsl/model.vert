// The built-in shader of `Model`. Positions are relative to the eye, along the world's axes.

uniform mat4 u_viewProjection;
uniform mat4 u_model;
uniform vec4 u_color;
uniform float u_backOffset;

in vec3 a_position;
in vec3 a_normal;
in vec4 a_tangent;
in vec4 a_color;
in vec2 a_uv;
in vec2 a_uv1;

out vec3 v_position;
out vec3 v_normal;
// Without `centroid`, a multisampled edge reads its texture from outside the triangle.
centroid out vec4 v_color;
centroid out vec4 v_uvs;

#ifdef TANGENTS
out vec4 v_tangent;
#endif

#ifdef TILES
in vec4 a_tile;
out vec4 v_tile;
#endif

#ifdef POINTS
uniform float u_pointSize;
#endif

#if defined(SKIN) || defined(MORPH)
// The joint matrices and morph weights of all that is being drawn.
uniform sampler2D u_deformations;
// Where this draw's joints start, where its weights start, and how many weights it has.
uniform ivec3 u_deform;

vec4 element(sampler2D list, int index) {
    return texelFetch(list, ivec2(index & 2047, index >> 11), 0);
}
#endif

#ifdef SKIN
in uvec4 a_joints;
in vec4 a_weights;

// The first three rows of a joint's matrix.
mat3x4 jointRows(uint joint) {
    int first = u_deform.x + 3 * int(joint);
    return mat3x4(
        element(u_deformations, first),
        element(u_deformations, first + 1),
        element(u_deformations, first + 2));
}
#endif

#ifdef MORPH
// For each target and vertex, the offsets of its position, and perhaps its normal and tangent.
uniform sampler2D u_morphs;
// The number of vertices, and of offsets for each.
uniform ivec2 u_morphLayout;
#endif

float largest(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

vec3 unit(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-36));
}

void main() {
    vec3 position = a_position;
    vec3 normal = a_normal;
    vec3 tangent = a_tangent.xyz;
    mat3 axes = mat3(u_model);

#ifdef MORPH
    for (int index = 0; index < u_deform.z; index++) {
        // A weight, and the number of its target.
        vec2 blend = element(u_deformations, u_deform.y + index).xy;
        int first = (int(blend.y) * u_morphLayout.x + gl_VertexID) * u_morphLayout.y;
        position += blend.x * element(u_morphs, first).xyz;
        if (u_morphLayout.y > 1) normal += blend.x * element(u_morphs, first + 1).xyz;
        if (u_morphLayout.y > 2) tangent += blend.x * element(u_morphs, first + 2).xyz;
    }
#endif
#ifdef SKIN
    mat3x4 rows = jointRows(a_joints.x) * a_weights.x + jointRows(a_joints.y) * a_weights.y
        + jointRows(a_joints.z) * a_weights.z + jointRows(a_joints.w) * a_weights.w;
    position = vec4(position, 1.0) * rows;
    axes = axes * transpose(mat3(rows));
#endif

    v_position = (u_model * vec4(position, 1.0)).xyz;
    v_color = a_color * u_color;
    v_uvs = vec4(a_uv, a_uv1);
    gl_Position = u_viewProjection * vec4(v_position, 1.0);
#ifdef TILES
    v_tile = a_tile;
#endif
#ifdef POINTS
    gl_PointSize = u_pointSize;
#endif

#ifndef DEPTH_ONLY
    // Normals go through the cofactors, which exist even when an axis is flattened.
    axes *= 1.0 / largest(abs(axes[0]) + abs(axes[1]) + abs(axes[2]));
    mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    float handedness = dot(axes[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    v_normal = unit(cofactors * normal) * handedness;
#ifdef TANGENTS
    v_tangent = vec4(unit(axes * tangent), a_tangent.w * handedness);
#endif

    // Of two faces that lie back to back, the one that faces the eye must win the depth test.
    bool isPerspective = u_viewProjection[3][3] == 0.0;
    vec3 forward = vec3(u_viewProjection[0].z, u_viewProjection[1].z, u_viewProjection[2].z);
    if (dot(v_normal, isPerspective ? v_position : forward) > 0.0) {
        gl_Position.z += u_backOffset + 5e-7 * gl_Position.w;
    }
#endif
}
