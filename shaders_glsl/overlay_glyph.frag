uniform sampler2D u_atlas;

in vec4 v_color;
in vec3 v_texel;
out vec4 color;

void main() {
    float coverage = texture(u_atlas, v_texel.xy / ATLAS_SIDE).r;
    color = v_color * max(coverage, v_texel.z);
}
