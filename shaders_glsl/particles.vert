#version 300 es
in vec4 a_Position;
in float a_Speed;
uniform mat4 u_ViewProjection;
uniform float u_PictureHeight;
out vec3 v_Color;

void main() {
    gl_Position = u_ViewProjection * a_Position;

    // Slow sparks are amber and fast ones blue.
    v_Color = mix(vec3(1.0, 0.45, 0.12), vec3(0.95, 0.16, 0.5), smoothstep(0.5, 2.6, a_Speed));
    v_Color = mix(v_Color, vec3(0.14, 0.5, 1.0), smoothstep(2.4, 4.6, a_Speed));

    // A few are large and faint, for a glow, and a few are bright.
    float brightness = 0.2;
    float size = 0.028;
    if (gl_VertexID % 53 == 0) {
        brightness = 0.03;
        size = 0.4;
    } else if (gl_VertexID % 37 == 0) {
        brightness = 0.6;
        size = 0.04;
    }
    // Fast sparks lie further apart, so each is brighter to make up for it.
    v_Color *= brightness * (0.6 + 0.3 * a_Speed);
    gl_PointSize = size * u_PictureHeight / gl_Position.w;
}
