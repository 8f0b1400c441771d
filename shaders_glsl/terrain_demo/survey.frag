// Notes four things about each place: sunlight, open sky, how hollow it is, and the sea's depth.
uniform highp sampler2D u_Heights;
uniform vec3 u_Corner;
uniform vec3 u_Size;
in vec2 v_Clip;

// The height in the world at a place from 0 to 1. The texture is not filtered, so this blends it.
float ground(vec2 place) {
    ivec2 last = textureSize(u_Heights, 0) - 1;
    vec2 at = clamp(place, 0.0, 1.0) * vec2(last);
    ivec2 cell = min(ivec2(at), last - 1);
    #define TEXEL(x, y) texelFetch(u_Heights, cell + ivec2(x, y), 0).r
    vec2 rows = mix(vec2(TEXEL(0, 0), TEXEL(0, 1)), vec2(TEXEL(1, 0), TEXEL(1, 1)), at.x - float(cell.x));
    return u_Corner.y + u_Size.y * mix(rows.x, rows.y, at.y - float(cell.y));
}

void main() {
    vec2 place = v_Clip * 0.5 + 0.5;
    float height = ground(place), surface = max(height, 0.0);

    // How far the sun stands over the highest ground in its direction.
    float over = 1.0;
    for (float far = 0.2; far < 45.0; far = far * 1.17 + 0.1) {
        over = min(over, (surface + SUN.y * far - ground(place + SUN.xz * far / u_Size.xz)) / far);
    }

    // Ground that rises on both sides hides the sky; near by, it makes a hollow.
    float hidden = 0.0, hollow = 0.0;
    vec2 reach = vec2(0.25, 0.0);
    for (int ring = 0; ring < 6; ring++) {
        vec2 side = reach / u_Size.xz;
        float rise = (ground(place + side) + ground(place - side) - 2.0 * height) / length(reach);
        hidden += max(rise, 0.0);
        hollow += ring < 4 ? rise : 0.0;
        reach = mat2(0.5, 1.55, -1.55, 0.5) * reach;
    }
    color = vec4(smoothstep(-0.04, 0.04, over), 1.0 / (1.0 + 0.45 * hidden), 0.5 + 0.3 * hollow, -height);
}
