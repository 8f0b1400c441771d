attribute vec4 a_Position;
attribute vec3 a_Normal;
uniform mat4 u_MvpMatrix;
uniform mat4 u_RotateMatrix;
varying vec3 v_Normal;

void main() {
    v_Normal = (u_RotateMatrix * vec4(a_Normal, 0.0)).xyz;
    gl_Position = u_MvpMatrix * a_Position;
}
