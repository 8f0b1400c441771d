#version 300 es
in vec2 a_Position;
uniform mat4 u_Unproject;
out vec3 v_Direction;

void main() {
    gl_Position = vec4(a_Position, 1.0, 1.0);
    v_Direction = (u_Unproject * gl_Position).xyz;
}
