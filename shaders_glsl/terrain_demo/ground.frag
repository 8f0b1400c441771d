// The island has sand, meadow, forest, rock and snow.
uniform sampler2D u_NormalMap;
uniform mat3 u_NormalMatrix;
uniform vec3 u_Eye;
uniform sampler2D u_Survey;
in vec3 v_Position;
in vec2 v_Uv;
in vec2 v_SampleUv;

// The colour of the island. Where it is rough, this also roughens the normal.
vec3 island(inout vec3 normal, float hollow, float far) {
    float height = v_Position.y, steep = 1.0 - normal.y;

    // Finer noise fades with distance, before it would shimmer.
    vec2 face = v_Position.xz + height * vec2(0.9, -1.3); // so that cliffs get no streaks
    vec2 broad = noise(v_Position.xz * 0.7), fine = 0.6 * noise(OCTAVE * face * 1.6);
    fine += 0.7 * noise(face * 9.0) * max(1.0 - far / 70.0, 0.0);
    fine += 0.6 * noise(OCTAVE * face * 17.0) * max(1.0 - far / 18.0, 0.0);

    float lush = 0.5 - 0.3 * abs(height - 1.8) + 1.5 * hollow;
    float bare = steep + 0.045 * height - 0.3 * hollow;
    float cold = height - 5.0 * steep + 3.0 * hollow;
    float wooded = smoothstep(0.0, 0.3, lush + 0.35 * broad.x + 0.3 * fine.x);
    float rocky = smoothstep(0.36, 0.46, bare + 0.06 * fine.x);
    float snowy = smoothstep(4.0, 4.5, cold + 0.5 * broad.y + 0.8 * fine.x);
    float sandy = 1.0 - smoothstep(0.0, 0.09, height + 0.04 * (fine.x + broad.y));
    normal = normalize(normal + fine.xxy * vec3(0.25, 0, 0.25) * max(rocky, wooded) * (1.0 - snowy));

    float dry = smoothstep(0.0, 6.0, height + broad.x);
    float pale = 0.5 + 0.2 * broad.y + 0.3 * fine.y - 0.7 * hollow;
    vec3 albedo = mix(vec3(0.085, 0.14, 0.03), vec3(0.2, 0.17, 0.06), dry) * (1.0 + 0.15 * fine.y);
    albedo = mix(albedo, vec3(0.018, 0.05, 0.022) * (1.0 + 0.6 * fine.y), wooded);
    albedo = mix(albedo, vec3(0.24, 0.21, 0.15), sandy);
    albedo = mix(albedo, mix(vec3(0.07, 0.07, 0.075), vec3(0.2, 0.19, 0.175), pale), rocky);
    return max(mix(albedo, vec3(0.85, 0.87, 0.9), snowy), 0.0);
}

void main() {
    vec3 normal = normalize(u_NormalMatrix * (texture(u_NormalMap, v_SampleUv).xyz - 0.502));
    vec4 survey = texture(u_Survey, v_Uv);
    if (v_Position.y < -0.05) discard; // the camera that draws the reflection looks up through this

    float far = distance(v_Position, u_Eye);
    vec3 albedo = island(normal, survey.b - 0.5, far);
    vec3 light = SUNLIGHT * max(dot(normal, SUN), 0.0) * survey.r;
    light += SKYLIGHT * (0.5 + 0.5 * normal.y) * survey.g;
    color = develop(throughHaze(albedo * light, v_Position, u_Eye));
}
