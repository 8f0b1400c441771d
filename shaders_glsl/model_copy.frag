#version 300 es
// Copies a model's texture as a tutorial's shader expects it: bottom row first, and not decoded.
precision highp float;

uniform sampler2D u_source;
uniform bool u_isSrgb;

out vec4 color;

void main() {
    ivec2 place = ivec2(gl_FragCoord.xy);
    color = texelFetch(u_source, ivec2(place.x, textureSize(u_source, 0).y - 1 - place.y), 0);
    if (u_isSrgb) {
        vec3 curve = 1.055 * pow(color.rgb, vec3(1.0 / 2.4)) - 0.055;
        color.rgb = mix(curve, color.rgb * 12.92, lessThan(color.rgb, vec3(0.0031308)));
    }
}
