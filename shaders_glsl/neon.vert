#version 300 es
in vec4 a_Position;
in vec3 a_Normal;
uniform mat4 u_ViewProjection;
uniform mat4 u_Model;
out vec3 v_Position;
out vec3 v_Normal;
out vec4 v_Clip;

void main() {
    vec4 position = u_Model * a_Position;
    v_Position = position.xyz;
    v_Normal = mat3(u_Model) * a_Normal;
    v_Clip = u_ViewProjection * position;
    gl_Position = v_Clip;
}
