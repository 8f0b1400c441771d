#version 300 es
precision highp float;

// Never runs, but a program must have one.
void main() {}
