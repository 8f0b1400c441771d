#version 300 es
precision highp float;

// Depth is written without being asked for, and there is no colour to write.
void main() {}
