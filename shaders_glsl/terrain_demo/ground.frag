// Sand, meadow, forest, rock and snow, by height and slope.
uniform sampler2D u_NormalMap;
uniform mat3 u_NormalMatrix;
uniform vec3 u_Eye;
uniform sampler2D u_Survey;
uniform bool u_HasSea;
in vec3 v_Position;
in vec2 v_Uv;
in vec2 v_SampleUv;

void main() {
    vec3 normal = normalize(u_NormalMatrix * (texture(u_NormalMap, v_SampleUv).xyz - 0.502));
    vec4 survey = texture(u_Survey, v_Uv);
    float height = v_Position.y, steep = 1.0 - normal.y, hollow = survey.b - 0.5;
    if (height < -0.05) discard; // the camera that draws the reflection looks up through this

    // Finer noise fades with distance, before it would shimmer.
    float far = distance(v_Position, u_Eye);
    vec2 broad = noise(v_Position.xz * 0.7);
    vec2 face = v_Position.xz + height * vec2(0.9, -1.3); // so that cliffs get no streaks
    vec2 fine = 0.6 * noise(OCTAVE * face * 1.6);
    fine += 0.7 * noise(face * 9.0) * max(1.0 - far / 70.0, 0.0);
    fine += 0.6 * noise(OCTAVE * face * 17.0) * max(1.0 - far / 18.0, 0.0);

    vec3 meadow = mix(vec3(0.085, 0.14, 0.03), vec3(0.2, 0.17, 0.06), smoothstep(0.0, 6.0, height + broad.x));
    vec3 forest = vec3(0.018, 0.05, 0.022) * (1.0 + 0.6 * fine.y);
    vec3 rock = mix(vec3(0.07, 0.07, 0.075), vec3(0.21, 0.19, 0.17), 0.5 + 0.2 * broad.y + 0.35 * fine.y - 0.7 * hollow);
    float wooded = smoothstep(0.0, 0.3, 0.35 * broad.x + 0.3 * fine.x + 1.5 * hollow + 0.5 - 0.3 * abs(height - 1.8));
    float rocky = smoothstep(0.36, 0.46, steep + 0.045 * height + 0.06 * fine.x - 0.3 * hollow);
    float snowy = smoothstep(0.0, 0.5, height - 4.0 - 5.0 * steep + 3.0 * hollow + 0.5 * broad.y + 0.8 * fine.x);

    vec3 albedo = mix(meadow * (1.0 + 0.15 * fine.y), forest, wooded);
    if (u_HasSea) albedo = mix(vec3(0.24, 0.21, 0.15), albedo, smoothstep(0.0, 0.09, height + 0.04 * (fine.x + broad.y)));
    albedo = mix(mix(albedo, rock, rocky), vec3(0.85, 0.87, 0.9), snowy);

    normal = normalize(normal + vec3(fine.x, 0.0, fine.y) * 0.25 * max(rocky, wooded) * (1.0 - snowy));
    vec3 light = SUNLIGHT * max(dot(normal, SUN), 0.0) * survey.r + SKYLIGHT * (0.5 + 0.5 * normal.y) * survey.g;
    light = throughHaze(albedo * light, v_Position, u_Eye);

    // With no sea to end in, the map's edges are lost in mist.
    vec2 edges = smoothstep(0.0, 0.02, min(v_Uv, 1.0 - v_Uv));
    color = develop(u_HasSea ? light : mix(air((v_Position - u_Eye) / far), light, edges.x * edges.y));
}
