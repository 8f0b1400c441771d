// The built-in look of a Terrain. The lighting functions come before this text.
uniform sampler2D u_NormalMap;
uniform mat3 u_NormalMatrix;
uniform vec3 u_Up;        // the terrain's own
uniform vec2 u_PixelSize; // in cells: without perspective, and for each unit of distance

// A ramp goes from 0 to 1 across a range, which is given as a factor and an offset.
uniform vec3 u_BandColors[4];
uniform vec2 u_BandRamps[3];
uniform vec3 u_CliffColor;
uniform vec2 u_CliffRamp;

in vec3 v_FromEye;
in vec2 v_SampleUv;
out vec4 o_Color;

#ifdef DRAPED
uniform sampler2D u_Texture;
in vec2 v_Uv;

vec3 groundColor(vec3 normal, float roughHeight) {
    // Keeps a texture that repeats from showing its far side at the edge.
    vec2 halfTexel = 0.5 / vec2(textureSize(u_Texture, 0));
    vec3 color = texture(u_Texture, clamp(v_Uv, halfTexel, 1.0 - halfTexel)).rgb;
#ifdef ENCODED
    color = srgbToLinear(color);
#endif
    return color;
}
#else
in float v_Height;

float ramp(float value, vec2 range) {
    return clamp(value * range.x + range.y, 0.0, 1.0);
}

vec3 groundColor(vec3 normal, float roughHeight) {
    // Far triangles stray from the true height, and the texture has only eight bits of it.
    float height = clamp(v_Height, roughHeight - 0.005, roughHeight + 0.005);
    vec3 color = mix(u_BandColors[0], u_BandColors[1], ramp(height, u_BandRamps[0]));
    color = mix(color, u_BandColors[2], ramp(height, u_BandRamps[1]));
    color = mix(color, u_BandColors[3], ramp(height, u_BandRamps[2]));
    return mix(color, u_CliffColor, ramp(-normal.y, u_CliffRamp));
}
#endif

// The mipmap for level ground. One that followed each triangle's slope would change with the detail.
float mipLevel() {
    vec3 scaled = v_FromEye * u_PixelSize.y;
    float size = length(scaled);
    float slant = size / (max(abs(dot(scaled, u_Up)), 0.4 * size) + 1e-20);
    return log2(u_PixelSize.x + size * slant);
}

void main() {
    vec4 texel = textureLod(u_NormalMap, v_SampleUv, mipLevel());
    vec3 normal = normalize(u_NormalMatrix * (texel.xyz - 0.502));
    Surface surface = matteSurface(groundColor(normal, texel.a), normal, v_FromEye);
    o_Color = vec4(display(surface, shade(surface)), 1.0);
}
