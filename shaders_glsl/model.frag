#version 300 es
// The built-in shader of `Model`: Blinn-Phong under a sun and a sky, on both sides of a face.
precision highp float;

uniform vec3 u_lightDirection, u_lightColor;
uniform vec3 u_up, u_skyColor, u_groundColor;

uniform vec3 u_diffuse, u_specular, u_emissive;
uniform float u_shininess, u_opacity, u_bumpScale;
uniform sampler2D u_diffuseMap, u_specularMap, u_emissiveMap, u_normalMap, u_alphaMap;
uniform vec4 u_diffuseUv, u_specularUv, u_emissiveUv, u_normalUv, u_alphaUv;
uniform vec2 u_alphaRange;
uniform bool u_hasNormals, u_isSurface;

in vec3 v_position;
in vec3 v_toEye;
in vec3 v_normal;
in vec3 v_tangent;
in vec3 v_bitangent;
in vec4 v_color;
in vec2 v_uv;

out vec4 color;

const float GAMMA = 2.2;

vec4 texel(sampler2D map, vec4 placement) {
    return texture(map, v_uv * placement.xy + placement.zw);
}

vec3 toLight(vec3 shown) {
    return pow(max(shown, 0.0), vec3(GAMMA));
}

// Unlike `normalize`, this copes with zero, and with models whose squares are out of range.
vec3 unit(vec3 v) {
    v /= max(max(abs(v.x), abs(v.y)), max(abs(v.z), 1e-37));
    return v / max(length(v), 1.0);
}

vec3 shadingNormal(vec3 toEye) {
    vec3 normal = unit(v_normal);
    // The side in view is told by the face itself, because files wind faces either way.
    vec3 face = cross(unit(dFdx(v_position)), unit(dFdy(v_position)));
    vec3 front = u_isSurface ? face * dot(face, toEye) : toEye;
    float side = dot(normal, front) < 0.0 ? -1.0 : 1.0;

    vec3 bump = (texel(u_normalMap, u_normalUv).xyz * 255.0 - 128.0) / 127.0;
    bump.xy *= u_bumpScale * sign(u_normalUv.xy);
    normal = unit(v_tangent) * bump.x + unit(v_bitangent) * bump.y + normal * max(bump.z, 0.01);
    return unit(normal) * side;
}

void main() {
    vec3 diffuse = toLight(u_diffuse * v_color.rgb * texel(u_diffuseMap, u_diffuseUv).rgb);
    vec3 specular = toLight(u_specular * texel(u_specularMap, u_specularUv).rgb);
    vec3 emissive = toLight(u_emissive * texel(u_emissiveMap, u_emissiveUv).rgb);
    float alpha = u_opacity * v_color.a * texel(u_alphaMap, u_alphaUv).a;

    vec3 toEye = unit(v_toEye);
    vec3 normal = shadingNormal(toEye);
    float lambert = max(dot(normal, u_lightDirection), 0.0);
    vec3 ambient = mix(u_groundColor, u_skyColor, dot(normal, u_up) * 0.5 + 0.5);
    float highlight = pow(max(dot(normal, unit(toEye + u_lightDirection)), 1e-6), u_shininess);
    // A wide highlight is a dim one, or the many files with `Ks 1 1 1` and `Ns 0` would be white.
    highlight *= lambert * u_shininess / (u_shininess + 30.0);
    vec3 lit = diffuse * (ambient + u_lightColor * lambert) + specular * u_lightColor * highlight;

    if (alpha < u_alphaRange.x || alpha >= u_alphaRange.y) discard;
    // The solid texels of a cut-out are drawn first and without blending.
    if (u_alphaRange.x > 0.5) alpha = 1.0;
    color = vec4(pow(max((u_hasNormals ? lit : diffuse) + emissive, 0.0), vec3(1.0 / GAMMA)), alpha);
}
