precision mediump float;

#include "lib/tint.glsl"
#include "./lib/alpha.glsl"

void main() {
    gl_FragColor = tinted();
}
