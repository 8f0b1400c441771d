#version 300 es
// The built-in shader of `Model`. Everything is lit in the camera's coordinates.

uniform mat4 u_modelView;
uniform mat4 u_projection;
uniform mat3 u_normalMatrix;
uniform float u_pointSize;

in vec4 a_position;
in vec3 a_normal;
in vec4 a_tangent;
in vec4 a_color;
in vec2 a_uv;

out vec3 v_position;
out vec3 v_toEye;
out vec3 v_normal;
out vec3 v_tangent;
out vec3 v_bitangent;
out vec4 v_color;
out vec2 v_uv;

void main() {
    vec4 position = u_modelView * a_position;
    bool isPerspective = u_projection[3][3] == 0.0;
    v_position = position.xyz;
    v_toEye = isPerspective ? -position.xyz : vec3(0.0, 0.0, 1.0);
    v_normal = u_normalMatrix * a_normal;
    v_tangent = mat3(u_modelView) * a_tangent.xyz;
    v_bitangent = mat3(u_modelView) * cross(a_normal, a_tangent.xyz) * a_tangent.w;
    v_color = a_color;
    v_uv = a_uv;
    gl_Position = u_projection * position;
    gl_PointSize = u_pointSize;
}
