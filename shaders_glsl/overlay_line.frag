in vec4 v_color;
in vec4 v_capsule;
#ifndef CORE
in vec4 v_previous;
#endif
out vec4 color;

// The share of this pixel that a segment with round ends covers.
float coverage(vec4 capsule) {
    float past_end = capsule.x - clamp(capsule.x, 0.0, capsule.z);
    return clamp(capsule.w + 0.5 - length(vec2(past_end, capsule.y)), 0.0, 1.0);
}

void main() {
#ifdef CORE
    if (coverage(v_capsule) < 1.0) discard;
    color = v_color;
#else
    // Adds only what the segment before has not drawn, so that a joint is not blended twice.
    float drawn = coverage(v_previous);
    float missing = max(coverage(v_capsule) - drawn, 0.0);
    color = v_color * (missing / max(1.0 - v_color.a * drawn, 1e-4));
#endif
}
