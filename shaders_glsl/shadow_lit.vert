#version 300 es
in vec4 a_Position;
in vec3 a_Normal;
in vec2 a_TexCoord;
uniform mat4 u_ViewProjection;
uniform mat4 u_LampMatrix;
uniform mat4 u_Model;
out vec3 v_Position;
out vec3 v_Normal;
out vec2 v_TexCoord;
out vec4 v_FromLamp;

void main() {
    vec4 position = u_Model * a_Position;
    gl_Position = u_ViewProjection * position;
    v_FromLamp = u_LampMatrix * position;
    v_Position = position.xyz;
    v_Normal = mat3(u_Model) * a_Normal;
    v_TexCoord = a_TexCoord;
}
