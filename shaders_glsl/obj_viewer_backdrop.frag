precision mediump float;

uniform float u_progress; // below 0 while nothing loads

varying vec2 v_place;

// A soft glow behind the model, and a progress bar along the top.
void main() {
    float glow = 1.0 - smoothstep(0.0, 1.6, length(v_place - vec2(0.0, 0.1)));
    vec3 color = mix(vec3(0.07, 0.09, 0.14), vec3(0.25, 0.33, 0.44), glow);
    if (u_progress >= 0.0 && v_place.y > 0.97) {
        color = v_place.x * 0.5 + 0.5 < u_progress ? vec3(1.0, 0.75, 0.3) : vec3(0.3);
    }
    gl_FragColor = vec4(color, 1.0);
}
