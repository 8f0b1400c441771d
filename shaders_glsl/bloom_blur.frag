#version 300 es
precision highp float;
uniform sampler2D u_Picture;
uniform vec2 u_Step; // one pixel, horizontally or vertically
uniform float u_Threshold;
in vec2 v_TexCoord;
out vec4 o_Color;

vec4 bright(float steps) {
    return max(texture(u_Picture, v_TexCoord + u_Step * steps) - u_Threshold, 0.0);
}

void main() {
    // A Gaussian blur with the weights 1 6 15 20 15 6 1. Four samples are enough, because linear
    // filtering mixes the two pixels that a sample lies between.
    vec4 near = bright(-0.6) + bright(0.6);
    vec4 far = bright(-15.0 / 7.0) + bright(15.0 / 7.0);
    o_Color = (near * 25.0 + far * 7.0) / 64.0;
}
