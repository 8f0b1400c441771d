precision mediump float;
uniform vec3 u_Color;
varying vec3 v_Normal;

const vec3 TO_LIGHT = vec3(0.36, 0.8, 0.48);

void main() {
    float light = 0.35 + 0.75 * max(dot(v_Normal, TO_LIGHT), 0.0);
    gl_FragColor = vec4(u_Color * light, 1.0);
}
