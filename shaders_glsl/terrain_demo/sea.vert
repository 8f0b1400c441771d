// The sea's plane.
attribute vec4 a_Position;
uniform mat4 u_ViewProjection;
varying vec3 v_Position;
varying vec4 v_Clip;

void main() {
    v_Position = a_Position.xyz;
    gl_Position = v_Clip = u_ViewProjection * a_Position;
}
