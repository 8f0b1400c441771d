#version 300 es
in vec4 a_Position;
in vec3 a_Normal;
in vec4 a_Tangent;
in vec2 a_TexCoord;
uniform mat4 u_ViewProjection;
uniform mat4 u_Model;
uniform vec2 u_Repeats;
out vec3 v_Position;
out mat3 v_TangentToWorld; // the TBN matrix: tangent, bitangent and normal
out vec2 v_TexCoord;

void main() {
    vec4 position = u_Model * a_Position;
    gl_Position = u_ViewProjection * position;
    v_Position = position.xyz;
    vec3 bitangent = cross(a_Normal, a_Tangent.xyz) * a_Tangent.w;
    v_TangentToWorld = mat3(u_Model) * mat3(a_Tangent.xyz, bitangent, a_Normal);
    v_TexCoord = a_TexCoord * u_Repeats;
}
