#version 300 es
precision highp float;

// This never runs, but GL requires a fragment shader.
void main() {}
