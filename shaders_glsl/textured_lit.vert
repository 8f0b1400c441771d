attribute vec4 a_Position;
attribute vec3 a_Normal;
attribute vec2 a_TexCoord;
uniform mat4 u_MvpMatrix;    // the camera's view and projection
uniform mat4 u_RotateMatrix; // rotates the model and its normals
varying vec3 v_Normal;
varying vec2 v_TexCoord;

void main() {
    gl_Position = u_MvpMatrix * u_RotateMatrix * a_Position;
    v_Normal = (u_RotateMatrix * vec4(a_Normal, 0.0)).xyz;
    v_TexCoord = a_TexCoord;
}
