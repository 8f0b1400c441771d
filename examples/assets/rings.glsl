// Three rings that spin inside each other, drawn by ray marching. Drag to look around.
// Change a number and save the file while the example runs.

mat2 rotation(float angle) {
    float c = cos(angle), s = sin(angle);
    return mat2(c, s, -s, c);
}

// The distance from a point to the nearest ring, and which ring that is.
vec2 nearestRing(vec3 point) {
    vec2 nearest = vec2(1e9, 0.0);
    for (int i = 0; i < 3; i++) {
        point.xy *= rotation(0.7 + 0.3 * iTime);
        point.yz *= rotation(0.5 + 0.2 * iTime);
        float radius = 1.0 - 0.3 * float(i);
        float gap = length(vec2(length(point.xz) - radius, point.y)) - 0.11;
        if (gap < nearest.x) nearest = vec2(gap, i);
    }
    return nearest;
}

vec3 sky(vec3 direction) {
    float sun = pow(max(dot(direction, normalize(vec3(0.6, 0.7, 0.5))), 0.0), 16.0);
    return mix(vec3(0.01, 0.01, 0.03), vec3(0.2, 0.35, 0.7), smoothstep(-0.4, 0.9, direction.y)) + 4.0 * sun;
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (2.0 * fragCoord - iResolution.xy) / min(iResolution.x, iResolution.y);
    vec3 point = vec3(0.0, 0.0, 3.2);
    vec3 direction = normalize(vec3(uv, -2.4));
    mat2 orbit = rotation(-6.28 * iMouse.x / iResolution.x);
    point.xz *= orbit;
    direction.xz *= orbit;

    vec3 color = sky(direction);
    for (int i = 0; i < 64 && length(point) < 3.3; i++) {
        vec2 ring = nearestRing(point);
        if (ring.x < 0.002) {
            // The normal is the direction in which the distance grows fastest.
            vec3 nearby = vec3(
                nearestRing(point + vec3(0.002, 0.0, 0.0)).x,
                nearestRing(point + vec3(0.0, 0.002, 0.0)).x,
                nearestRing(point + vec3(0.0, 0.0, 0.002)).x);
            vec3 normal = normalize(nearby - ring.x);
            vec3 metal = 0.55 + 0.45 * cos(2.0 * ring.y + vec3(0.0, 1.0, 2.2));
            color = metal * (0.35 + 0.3 * normal.y + sky(reflect(direction, normal)));
            break;
        }
        point += direction * ring.x;
    }
    fragColor = vec4(pow(color, vec3(1.0 / 2.2)), 1.0);
}
