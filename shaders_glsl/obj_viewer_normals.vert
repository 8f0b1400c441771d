uniform mat4 u_mvp;
uniform float u_pointSize;

attribute vec4 a_position;
attribute vec3 a_normal;

varying vec3 v_normal;

void main() {
    v_normal = a_normal;
    gl_Position = u_mvp * a_position;
    gl_PointSize = u_pointSize;
}
