// Water that is green over the shallows, and mirrors more the flatter it is seen.
uniform sampler2D u_Reflection;
uniform sampler2D u_Survey;
uniform vec3 u_Eye;
uniform float u_Time;
in vec3 v_Position;
in vec4 v_Clip;

void main() {
    vec3 ray = normalize(v_Position - u_Eye);
    vec2 ripple = noise(v_Position.xz * vec2(2.0, 5.0) + u_Time * 0.6) + noise(OCTAVE * v_Position.xz * 5.0 - u_Time);
    ripple /= 1.0 + 0.1 * distance(v_Position, u_Eye);

    vec4 survey = texture(u_Survey, v_Position.xz / 100.0 + 0.5);
    vec3 water = mix(vec3(0.002, 0.022, 0.045), vec3(0.07, 0.22, 0.17), exp2(-6.0 * survey.a));
    water = throughHaze(water * (SKYLIGHT + SUNLIGHT * SUN.y * mix(survey.r, 1.0, survey.a)), v_Position, u_Eye);

    // The camera beneath the sea has the picture upside down.
    vec2 mirrored = 0.5 + vec2(0.5, -0.5) * v_Clip.xy / v_Clip.w + ripple * vec2(0.004, 0.02) * min(4.0 * survey.a, 1.0);
    float glancing = 1.0 + ray.y;
    color = mix(develop(water), texture(u_Reflection, mirrored), 0.1 + 0.9 * pow(glancing, 4.0));
}
