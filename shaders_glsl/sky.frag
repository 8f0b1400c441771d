// The environment as a background. `lighting.glsl` comes before this.

in vec3 v_direction;

out vec4 color;

void main() {
    vec3 direction = normalize(v_direction);
    float height = (mat3(light.toSky) * direction).y;
#ifdef ENVIRONMENT
    vec3 amount = reflectedLight(direction, 0.0);
#else
    // Overhead the sky is a deeper colour, and at the horizon a paler one.
    vec3 pale = vec3(largest(light.sky.rgb));
    vec3 deep = light.sky.rgb * light.sky.rgb / max(pale, 1e-6);
    vec3 sky = mix(mix(light.sky.rgb, pale, 0.5) * 1.2, deep, sqrt(max(height, 0.0)));
    float fromSun = 1.0 - dot(direction, light.sunDirection.xyz);
    sky += light.sunColor.rgb * 0.0006 / (fromSun + 0.0001);
    vec3 amount = mix(light.ground.rgb, sky, smoothstep(-0.03, 0.0, height));
#endif
    color = vec4(encode(toneMap(amount, 0.0)), 1.0);
#ifdef FOG
    color.rgb = mix(light.fog.rgb, color.rgb, smoothstep(0.0, 0.25, height));
#endif
}
