// The built-in look of a Terrain. The values of its TerrainStyle, the names with `s_`, are
// declared before this text: as constants, or as uniforms once they have changed.
uniform sampler2D u_NormalMap;
uniform vec3 u_Eye;
varying vec3 v_Position;
varying vec2 v_SampleUv;

#ifdef DRAPED
uniform sampler2D u_Texture;
varying vec2 v_Uv;

vec3 groundColor(vec3 normal, float roughHeight) {
    // Keeps a texture that repeats from showing its far side at the edge.
    return texture2D(u_Texture, clamp(v_Uv, s_HalfTexel, 1.0 - s_HalfTexel)).rgb;
}
#else
varying float v_Height;

// From 0 to 1 as `value` goes through a range, which is given as a factor and an offset.
float ramp(float value, vec2 range) {
    return clamp(value * range.x + range.y, 0.0, 1.0);
}

vec3 groundColor(vec3 normal, float roughHeight) {
    // Far triangles stray from the true height, and the texture has only eight bits of it.
    float height = clamp(v_Height, roughHeight - 0.005, roughHeight + 0.005);
    vec3 color = mix(s_Color0, s_Color1, ramp(height, s_Ramp1));
    color = mix(color, s_Color2, ramp(height, s_Ramp2));
    color = mix(color, s_Color3, ramp(height, s_Ramp3));
    return mix(color, s_CliffColor, ramp(-normal.y, s_CliffRamp));
}
#endif

void main() {
    vec4 texel = texture2D(u_NormalMap, v_SampleUv);
    vec3 normal = normalize(s_NormalMatrix * (texel.xyz - 0.502));
    vec3 light = s_Ambient + s_SunColor * max(dot(normal, s_SunDirection), 0.0);
    vec3 color = groundColor(normal, texel.a) * light;
    if (s_HazeDensity > 0.0) {
        color = mix(s_HazeColor, color, exp2(-length((v_Position - u_Eye) * s_HazeDensity)));
    }
    gl_FragColor = vec4(color, 1.0);
}
