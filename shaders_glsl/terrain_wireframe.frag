// The wireframe of a Terrain.
precision mediump float;
uniform vec4 u_Color;

void main() {
    gl_FragColor = u_Color;
}
