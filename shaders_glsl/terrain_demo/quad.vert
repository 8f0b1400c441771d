// Covers the target, at the far plane.
attribute vec2 a_Position;
varying vec2 v_Clip;

void main() {
    v_Clip = a_Position;
    gl_Position = vec4(a_Position, 1.0, 1.0);
}
