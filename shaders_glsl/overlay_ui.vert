// The size of the viewport in egui's points.
uniform vec2 u_size;

attribute vec2 a_position;
attribute vec2 a_texcoord;
attribute vec4 a_color;

varying vec2 v_texcoord;
varying vec4 v_color;

void main() {
    v_texcoord = a_texcoord;
    v_color = a_color;
    vec2 position = 2.0 * a_position / u_size - 1.0;
    gl_Position = vec4(position.x, -position.y, 0.0, 1.0);
}
