precision mediump float;
uniform vec3 u_Color;
uniform sampler2D u_Map;
varying vec3 v_Normal;
varying vec2 v_TexCoord;

const vec3 TO_LIGHT = vec3(0.36, 0.8, 0.48);

void main() {
    float light = 0.35 + 0.75 * max(dot(v_Normal, TO_LIGHT), 0.0);
    gl_FragColor = vec4(u_Color * light, 1.0) * texture2D(u_Map, v_TexCoord);
}
