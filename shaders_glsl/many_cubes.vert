attribute vec4 a_Position;
attribute vec3 a_Normal;
attribute vec2 a_TexCoord;
uniform mat4 u_MvpMatrix;
uniform mat4 u_RotateMatrix;
varying vec3 v_Normal;
varying vec2 v_TexCoord;

void main() {
    v_Normal = (u_RotateMatrix * vec4(a_Normal, 0.0)).xyz;
    v_TexCoord = a_TexCoord;
    gl_Position = u_MvpMatrix * a_Position;
}
