uniform mat4 u_matrix;
uniform float u_size;

attribute vec3 a_position;
attribute vec4 a_color;

varying vec3 v_color;

void main() {
    v_color = a_color.rgb;
    gl_Position = u_matrix * vec4(a_position, 1.0);
    gl_PointSize = u_size;
}
