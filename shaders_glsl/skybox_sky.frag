#version 300 es
precision highp float;
uniform samplerCube u_Sky;
in vec3 v_Direction;
out vec4 o_Color;

void main() {
    o_Color = textureLod(u_Sky, v_Direction, 0.0);
}
