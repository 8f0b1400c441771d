// Paints a height map: ranges of mountains on an island, with gullies down their slopes.
in vec2 v_Clip;

// Gradient noise, from about -0.5 to 0.5.
float swell(vec2 point) {
    vec2 cell = floor(point), at = point - cell;
    vec2 blend = at * at * at * (at * (at * 6.0 - 15.0) + 10.0);
    #define CORNER(x, y) dot(random(cell + vec2(x, y)), at - vec2(x, y))
    return mix(mix(CORNER(0, 0), CORNER(1, 0), blend.x), mix(CORNER(0, 1), CORNER(1, 1), blend.x), blend.y);
}

// The land before any water has run down it: massifs, parted by valleys that the sea floods.
float ranges(vec2 point) {
    float island = 1.0 - smoothstep(0.35, 1.0, length(point));
    point = point * 1.9 + vec2(7.3, 4.6);
    float massif = swell(point);
    float height = sqrt(massif * massif + 0.001) * 1.5, weight = 0.12 + 0.7 * height;
    for (int octave = 0; octave < 2; octave++) {
        point = OCTAVE * point;
        float wave = swell(point);
        height += weight * (0.3 - 1.5 * sqrt(wave * wave + 0.002));
        weight *= 0.5;
    }
    height *= island;
    return height * (0.8 + 0.5 * height * height) + 0.03;
}

// Waves whose crests run at right angles to `across`: their height, and its slopes.
vec3 gullies(vec2 point, vec2 across) {
    vec2 cell = floor(point);
    vec3 sum = vec3(0.0);
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            vec2 other = cell + vec2(x, y);
            vec2 offset = point - other - 0.5 - 0.3 * random(other);
            float weight = max(1.0 - dot(offset, offset) / 1.44, 0.0);
            float phase = 6.2832 * dot(offset, across);
            sum += weight * weight * vec3(cos(phase), sin(phase), 1.0);
        }
    }
    return vec3(sum.x, -sum.y * 6.2832 * across) / sum.z;
}

void main() {
    float height = ranges(v_Clip);
    vec2 slope = (vec2(ranges(v_Clip + vec2(0.004, 0)), ranges(v_Clip + vec2(0, 0.004))) - height) / 0.004;

    // Each size of gully runs down the slopes that the larger ones have left, so they branch.
    // On a crest the way down turns too fast to follow, so they fade there.
    float depth = 0.05 * smoothstep(-0.05, 0.45, height), frequency = 8.0;
    for (int octave = 0; octave < 6; octave++) {
        float steepness = sqrt(dot(slope, slope) + 0.01);
        vec3 gully = gullies(v_Clip * frequency, vec2(slope.y, -slope.x) / (steepness + 0.3));
        depth *= mix(0.75, 1.0, smoothstep(0.0, 1.0, steepness));
        gully *= depth * smoothstep(-0.5, 1.5, steepness);
        height += gully.x;
        slope += 0.7 * gully.yz * frequency;
        depth *= 0.52;
        frequency *= 1.9;
    }
    height += 0.012 * height * (swell(v_Clip * 60.0) + 0.6 * swell(OCTAVE * v_Clip * 70.0));
    float level = floor(clamp(height * 0.7, 0.0, 1.0) * 65535.0);
    color = vec4(floor(level / 256.0), mod(level, 256.0), 0.0, 255.0) / 255.0;
}
