#version 300 es
in vec4 a_Position;
in vec3 a_Normal;
in vec2 a_TexCoord;
uniform mat4 u_ViewProjection;
out vec3 v_Position;
out vec3 v_Normal;
out vec2 v_TexCoord;

void main() {
    gl_Position = u_ViewProjection * a_Position;
    v_Position = a_Position.xyz;
    v_Normal = a_Normal;
    v_TexCoord = a_TexCoord;
}
