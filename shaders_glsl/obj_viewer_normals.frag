precision mediump float;

varying vec3 v_normal;

// Red faces +X, green +Y and blue +Z.
void main() {
    gl_FragColor = vec4(normalize(v_normal) * 0.5 + 0.5, 1.0);
}
