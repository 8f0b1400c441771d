precision highp float;

varying vec3 v_color;

void main() {
#ifdef ROUND
    if (distance(gl_PointCoord, vec2(0.5)) > 0.5) discard;
#endif
    gl_FragColor = vec4(v_color, 1.0);
}
