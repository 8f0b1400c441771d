// The built-in look of a Terrain, with the values of its TerrainStyle.
precision highp float;

uniform sampler2D u_NormalMap;
uniform mat3 u_NormalMatrix;
uniform vec3 u_Eye;
uniform vec3 u_SunDirection;
uniform vec3 u_SunColor;
uniform vec3 u_Ambient;
uniform vec4 u_Haze; // the colour, and one over the distance at which it hides half
varying vec3 v_Position;
varying vec2 v_SampleUv;

#ifdef DRAPED
uniform sampler2D u_Texture;
uniform vec2 u_HalfTexel;
varying vec2 v_Uv;

vec3 groundColor(vec3 normal) {
    // Keeps a texture that repeats from showing its far side at the edge.
    return texture2D(u_Texture, clamp(v_Uv, u_HalfTexel, 1.0 - u_HalfTexel)).rgb;
}
#else
uniform vec3 u_Bands[4];
uniform vec3 u_CliffColor;
uniform vec4 u_RampRates; // three blends by height, and one by slope
uniform vec4 u_RampStarts;
varying float v_Height;

vec3 groundColor(vec3 normal) {
    vec4 blend = clamp(vec4(vec3(v_Height), -normal.y) * u_RampRates + u_RampStarts, 0.0, 1.0);
    vec3 color = mix(u_Bands[0], u_Bands[1], blend.x);
    color = mix(color, u_Bands[2], blend.y);
    color = mix(color, u_Bands[3], blend.z);
    return mix(color, u_CliffColor, blend.w);
}
#endif

void main() {
    vec3 normal = normalize(u_NormalMatrix * (texture2D(u_NormalMap, v_SampleUv).xyz - 0.502));
    vec3 light = u_Ambient + u_SunColor * max(dot(normal, u_SunDirection), 0.0);
    float clearness = exp2(-length((v_Position - u_Eye) * u_Haze.w));
    gl_FragColor = vec4(mix(u_Haze.rgb, groundColor(normal) * light, clearness), 1.0);
}
