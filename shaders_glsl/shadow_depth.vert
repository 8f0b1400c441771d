#version 300 es
in vec4 a_Position;
uniform mat4 u_LampMatrix;
uniform mat4 u_Model;

void main() {
    gl_Position = u_LampMatrix * u_Model * a_Position;
}
