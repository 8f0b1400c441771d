#version 300 es
precision highp float;

// GL writes the depth by itself, and the target has no colour.
void main() {}
