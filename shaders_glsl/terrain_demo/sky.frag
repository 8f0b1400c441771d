// The air, the sun and a layer of thin cloud.
uniform mat4 u_ClipToWorld; // for an eye at the origin
in vec2 v_Clip;

void main() {
    vec3 ray = normalize((u_ClipToWorld * vec4(v_Clip, 0.0, 1.0)).xyz);
    vec2 place = ray.xz / (max(ray.y, 0.0) + 0.12) * vec2(0.7, 1.3);
    float cloud = 0.0;
    for (float weight = 0.5; weight > 0.02; weight *= 0.52) {
        vec2 wisp = noise(place);
        cloud += weight * wisp.x;
        place = OCTAVE * place + 0.3 * wisp.y;
    }
    cloud = smoothstep(0.0, 0.6, cloud) * smoothstep(0.01, 0.15, ray.y);

    float sunward = dot(ray, SUN);
    vec3 light = mix(air(ray), SUNLIGHT * (0.3 + 0.12 * sunward) + 0.5 * SKYLIGHT, 0.8 * cloud);
    color = develop(light + SUNLIGHT * (exp2(2500.0 * (sunward - 1.0)) * 4.0 + exp2(40.0 * (sunward - 1.0)) * 0.2));
}
