// The built-in shader of `Model`: glTF's material. `lighting.glsl` comes before this, unless
// only depths are drawn.

// x and y: the alpha test draws from x up to y. z: 1 if the material's alpha is blended.
// w: the opacity of the instance.
uniform vec4 u_alpha;
// Metalness, roughness, and the strengths of the occlusion map and of the specular reflection.
uniform vec4 u_surface;
uniform vec3 u_emissive;
uniform vec3 u_specularColor;
// Takes the x and y of the normal map to the tangent and bitangent.
uniform mat2 u_normalAxes;

// Each matrix takes the texture coordinates to its image's. Its last element is their set.
uniform sampler2D u_baseColorMap, u_opacityMap, u_metallicRoughnessMap, u_normalMap;
uniform mat3 u_baseColorUv, u_opacityUv, u_metallicRoughnessUv, u_normalUv;
uniform sampler2D u_occlusionMap, u_emissiveMap, u_specularMap, u_specularColorMap;
uniform mat3 u_occlusionUv, u_emissiveUv, u_specularUv, u_specularColorUv;

in vec3 v_position;
in vec3 v_normal;
centroid in vec4 v_color;
centroid in vec4 v_uvs;
#ifdef TANGENTS
in vec4 v_tangent;
#endif

out vec4 color;

// Unlike `normalize`, this leaves zero as it is.
vec3 normalized(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-30));
}

vec2 uvSet(mat3 uvMatrix) {
    return uvMatrix[2].z == 0.0 ? v_uvs.xy : v_uvs.zw;
}

vec4 texel(sampler2D map, mat3 uvMatrix) {
    return texture(map, (uvMatrix * vec3(uvSet(uvMatrix), 1.0)).xy);
}

#ifdef TILES
in vec4 v_tile;

// Samples far enough inside the triangle's tile of an atlas that no other tile is blended in.
vec4 tileTexel(sampler2D map, mat3 uvMatrix) {
    vec2 size = vec2(textureSize(map, 0));
    vec2 place = (uvMatrix * vec3(v_uvs.xy, 1.0)).xy * size;
    vec2 one = (uvMatrix * vec3(v_tile.xy, 1.0)).xy * size;
    vec2 other = (uvMatrix * vec3(v_tile.zw, 1.0)).xy * size;
    vec2 low = floor(min(one, other) + 0.25);
    vec2 high = max(ceil(max(one, other) - 0.25), low + 1.0);

    float footprint = max(length(dFdx(place)), length(dFdy(place)));
    float coarsest = max(floor(log2(min(high.x - low.x, high.y - low.y)) - 0.99), 0.0);
    float level = clamp(log2(max(footprint, 1.0)), 0.0, coarsest);
    float inset = 0.5 * exp2(ceil(level));
    return textureLod(map, clamp(place, low + inset, high - inset) / size, level);
}
#endif

vec4 baseColor() {
    vec4 base = v_color;
#ifdef BASE_COLOR_MAP
#ifdef TILES
    vec4 mapped = tileTexel(u_baseColorMap, u_baseColorUv);
#else
    vec4 mapped = texel(u_baseColorMap, u_baseColorUv);
#endif
#ifdef DECODE_BASE_COLOR
    mapped.rgb = srgbToLinear(mapped.rgb);
#endif
    base *= mapped;
#endif
#ifdef OPACITY_MAP
    base.a *= texel(u_opacityMap, u_opacityUv).a;
#endif
    return base;
}

#ifdef NORMAL_MAP
vec3 mappedNormal(vec3 normal) {
#ifdef TANGENTS
    vec3 tangent = normalized(v_tangent.xyz);
    vec3 bitangent = cross(normal, tangent) * v_tangent.w;
#else
    vec2 uvAlongX = dFdx(uvSet(u_normalUv));
    vec2 uvAlongY = dFdy(uvSet(u_normalUv));
    float area = sign(uvAlongX.x * uvAlongY.y - uvAlongX.y * uvAlongY.x);
    vec3 tangent = unit(dFdx(v_position) * uvAlongY.y - dFdy(v_position) * uvAlongX.y) * area;
    vec3 bitangent = unit(dFdy(v_position) * uvAlongX.x - dFdx(v_position) * uvAlongY.x) * area;
#endif
    // Images store a flat normal as 128, which must stay flat however it is scaled.
    vec3 bump = (texel(u_normalMap, u_normalUv).xyz * 255.0 - 128.0) / 127.0;
    bump.xy = u_normalAxes * bump.xy;
    return normalize(tangent * bump.x + bitangent * bump.y + normal * max(bump.z, 0.001));
}
#endif

#ifndef DEPTH_ONLY
Surface surface(vec3 base) {
    vec3 normal = normalized(v_normal);
#ifdef NO_FACES
    float side = dot(normal, towardsEye(v_position)) < 0.0 ? -1.0 : 1.0;
#else
    // This normal of the triangle points to the side in view.
    vec3 alongX = dFdx(v_position);
    vec3 alongY = dFdy(v_position);
    float scale = 1.0 / max(largest(abs(alongX) + abs(alongY)), 1e-37);
    vec3 face = normalized(cross(alongX * scale, alongY * scale));
    normal = normal == vec3(0.0) ? face : normal;
    // Files wind faces either way, so the winding decides only for normals that lie in the face.
    float agreement = dot(normal, face);
    float side = (abs(agreement) > 0.25 ? agreement > 0.0 : gl_FrontFacing) ? 1.0 : -1.0;
#endif
    Surface s = matteSurface(base, normal * side, v_position);
#ifdef NORMAL_MAP
    s.normal = mappedNormal(normal) * side;
#endif

    s.metallic = u_surface.x;
    s.roughness = u_surface.y;
#ifdef METALLIC_ROUGHNESS_MAP
    vec4 channels = texel(u_metallicRoughnessMap, u_metallicRoughnessUv);
    s.metallic *= channels.b;
    s.roughness *= channels.g;
#endif
    // A surface that curves within a pixel counts as rougher, or its highlights would sparkle.
    s.roughness = max(s.roughness, 0.045) + largest(max(abs(dFdx(normal)), abs(dFdy(normal))));

    vec4 specular = vec4(u_specularColor, u_surface.w);
#ifdef SPECULAR_COLOR_MAP
    specular.rgb *= texel(u_specularColorMap, u_specularColorUv).rgb;
#endif
#ifdef SPECULAR_MAP
    specular.w *= texel(u_specularMap, u_specularUv).a;
#endif
    s.specular = vec4(min(0.04 * specular.rgb, 1.0), 1.0) * specular.w;
#ifdef OCCLUSION_MAP
    s.occlusion = mix(1.0, texel(u_occlusionMap, u_occlusionUv).r, u_surface.z);
#endif
    return s;
}
#endif

void main() {
    vec4 base = baseColor();
    vec3 emissive = u_emissive;
#ifdef EMISSIVE_MAP
    emissive *= texel(u_emissiveMap, u_emissiveUv).rgb;
#endif

#if defined(DEPTH_ONLY)
    color = vec4(0.0);
#elif defined(UNLIT)
    color.rgb = addFog(encode(base.rgb + emissive), v_position);
#else
    Surface s = surface(base.rgb);
    color.rgb = display(s, shade(s) + emissive);
#endif
    color.a = mix(1.0, base.a, u_alpha.z) * u_alpha.w;

#ifdef ALPHA_TEST
    if (base.a < u_alpha.x || base.a >= u_alpha.y) discard;
#endif
}
