#version 300 es
precision highp float;
precision highp int;
uniform mat3 u_Face;
in vec2 v_TexCoord;
out vec4 o_Color;

const vec3 SUN = normalize(vec3(-0.52, 0.22, -0.85));

// An integer hash, from 0 to 1. The usual one with sin() differs between drivers.
float random(ivec2 cell) {
    uint bits = uint(cell.x) * 374761393u + uint(cell.y) * 668265263u;
    bits = (bits ^ (bits >> 13)) * 1274126177u;
    return float(bits >> 8) / 16777216.0;
}

// Five octaves of value noise, from 0 to 1.
float noise(vec2 at) {
    float sum = 0.0;
    for (float weight = 0.516; weight > 0.03; weight *= 0.5) {
        ivec2 cell = ivec2(floor(at));
        vec2 t = smoothstep(0.0, 1.0, fract(at));
        float low = mix(random(cell), random(cell + ivec2(1, 0)), t.x);
        float high = mix(random(cell + ivec2(0, 1)), random(cell + ivec2(1, 1)), t.x);
        sum += mix(low, high, t.y) * weight;
        at = mat2(1.7, 1.2, -1.2, 1.7) * at + 7.0;
    }
    return sum;
}

// The colour in a direction above the horizon.
vec3 above(vec3 ray) {
    float sunward = dot(ray, SUN) * 0.5 + 0.5;
    vec3 haze = mix(vec3(1.0, 0.72, 0.66), vec3(1.0, 0.68, 0.36), sunward * sunward);
    vec3 color = mix(haze, vec3(0.5, 0.52, 0.76), smoothstep(0.02, 0.42, ray.y));
    color = mix(color, vec3(0.13, 0.24, 0.54), smoothstep(0.2, 0.85, ray.y));

    float cloud = noise(ray.xz / (ray.y + 0.12) * vec2(0.9, 1.5));
    vec3 lining = mix(vec3(1.0, 0.78, 0.68), vec3(0.5, 0.38, 0.54), smoothstep(0.56, 0.8, cloud));
    color = mix(color, lining, smoothstep(0.47, 0.66, cloud) * smoothstep(0.03, 0.25, ray.y));

    float away = distance(ray, SUN);
    color += vec3(1.0, 0.72, 0.38) * 0.6 / (1.0 + away * away * 260.0);
    color += 1.0 - smoothstep(0.026, 0.032, away);

    // Three ranges of mountains, each nearer, lower and darker than the last.
    for (float range = 0.0; range < 3.0 && ray.y < 0.26; range++) {
        float ridge = noise(normalize(ray.xz) * (3.5 + range) + range * 11.0);
        float height = ridge * ridge * (0.3 - range * 0.08) + 0.03 - range * 0.012;
        float mist = 0.5 - range * 0.2 + 0.14 * (1.0 - ray.y / height);
        vec3 rock = mix(vec3(0.1, 0.11, 0.3), haze, mist);
        color = mix(rock, color, smoothstep(-0.002, 0.002, ray.y - height));
    }
    return color;
}

void main() {
    vec3 ray = normalize(u_Face * vec3(v_TexCoord * 2.0 - 1.0, 1.0));

    // Below the horizon a lake mirrors the rest, through ripples.
    float depth = max(-ray.y, 0.0);
    float ripple = noise(ray.xz / (depth + 0.06) * vec2(1.5, 5.0)) - 0.5;
    vec3 color = above(normalize(vec3(ray.x, abs(ray.y) + ripple * depth * 0.4, ray.z)));
    float water = ray.y < 0.0 ? 0.15 + 0.6 * smoothstep(0.0, 0.7, depth) : 0.0;
    o_Color = vec4(mix(color, vec3(0.04, 0.12, 0.25), water), 1.0);
}
