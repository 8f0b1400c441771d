// The lighting of models and terrain: metallic-roughness, in linear light.
// Positions are relative to the eye, along the world's axes. A matte surface that gets an amount
// of light of 1 shows its own colour, so the usual factors of pi cancel.
precision highp float;

struct Lamp {
    vec4 position;  // w: 1, or 0 if xyz is a direction
    vec4 color;     // w: 1 / range
    vec4 cone;      // xyz · (the direction of a ray) + w goes from 0 to 1 across the cone's edge
};

layout(std140) uniform Lighting {
    mat4 toSky;     // to axes in which the sky is along +Y
    mat4 toSun;     // to axes in which the sun is along +Z
    vec4 toEye;     // the direction towards the eye is xyz - w * position
    vec4 sunDirection;
    vec4 sunColor;
    vec4 sky;
    vec4 ground;
    vec4 fog;       // w: 1 / the distance at which it hides half
    float exposure;
    float environmentIntensity;
    int lampCount;
    float padding;
    float shadowResolution;
    float shadowDistance;
    float shadowStart;
    float shadowDepth;
    vec4 cascades[4];  // the centre, and in z the size of a texel
    Lamp lamps[16];
} light;

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 smoothNormal;  // before any normal map
    vec3 color;
    float metallic;
    float roughness;
    vec4 specular;      // what a non-metal reflects head on, and in w at a grazing angle
    float occlusion;    // the share of the environment's light that arrives
    float sunlight;     // the same for the sun
};

Surface matteSurface(vec3 color, vec3 normal, vec3 position) {
    return Surface(position, normal, normal, color, 0.0, 1.0, vec4(0.0), 1.0, 1.0);
}

float largest(vec3 v) {
    return max(v.x, max(v.y, v.z));
}

// Unlike `normalize`, this copes with zero, and with models whose squares are out of range.
vec3 unit(vec3 v) {
    v *= 1.0 / max(largest(abs(v)), 1e-37);
    return v * inversesqrt(max(dot(v, v), 1.0));
}

vec3 towardsEye(vec3 position) {
    return unit(light.toEye.xyz - light.toEye.w * position);
}

vec3 srgbToLinear(vec3 color) {
    vec3 curve = pow((max(color, 0.0) + 0.055) / 1.055, vec3(2.4));
    return mix(curve, color / 12.92, lessThan(color, vec3(0.04045)));
}

// ---- The environment

#ifdef ENVIRONMENT
uniform samplerCube u_environment;

// Each of the six levels is blurred for a roughness, and the last holds the diffuse light.
vec3 reflectedLight(vec3 direction, float roughness) {
    float level = 5.0 * roughness * (2.0 - roughness);
    vec3 texel = textureLod(u_environment, mat3(light.toSky) * direction, level).rgb;
    return texel * light.environmentIntensity;
}

vec3 ambientLight(vec3 normal) {
    return reflectedLight(normal, 1.0);
}
#else
vec3 reflectedLight(vec3 direction, float roughness) {
    vec3 d = mat3(light.toSky) * direction;
    float blur = 0.001 + 3.0 * roughness * roughness * roughness * roughness;
    float aboveHorizon = 0.5 + 0.5 * d.y * sqrt((1.0 + blur) / (d.y * d.y + blur));
    // A bright horizon and soft bands give polished surfaces something to mirror. They average 0.
    float bands = d.x * d.z * (d.x * d.x - d.z * d.z);
    float detail = 0.6 - 1.2 * abs(d.y) + 2.4 * bands;
    float sharpness = 1.0 - roughness * roughness;
    float share = aboveHorizon * (1.0 + detail * sharpness * sharpness);
    return max(mix(light.ground.rgb, light.sky.rgb, share), 0.0);
}

vec3 ambientLight(vec3 normal) {
    return mix(light.ground.rgb, light.sky.rgb, (mat3(light.toSky) * normal).y * 0.5 + 0.5);
}
#endif

// ---- Shadows

#ifdef SHADOWS
uniform sampler2DShadow u_shadowMap;

// Percentage-closer filtering with a tent of 5 × 5 texels, from nine bilinear comparisons.
float filterShadow(vec2 texel, float depth) {
    vec2 corner = floor(texel + 0.5);
    vec2 f = texel + 0.5 - corner;
    vec2 lowWeight = 4.0 - 3.0 * f;
    vec2 highWeight = 1.0 + 3.0 * f;
    vec2 scale = 1.0 / vec2(textureSize(u_shadowMap, 0));
    vec2 low = (corner - 2.5 + (3.0 - 2.0 * f) / lowWeight) * scale;
    vec2 middle = (corner - 0.5 + (3.0 + f) / 7.0) * scale;
    vec2 high = (corner + 1.5 + f / highWeight) * scale;

#define TAP(x, y) textureLod(u_shadowMap, vec3(x, y, depth), 0.0)
    mat3 taps = mat3(
        TAP(low.x, low.y), TAP(middle.x, low.y), TAP(high.x, low.y),
        TAP(low.x, middle.y), TAP(middle.x, middle.y), TAP(high.x, middle.y),
        TAP(low.x, high.y), TAP(middle.x, high.y), TAP(high.x, high.y));
    vec3 alongX = vec3(lowWeight.x, 7.0, highWeight.x);
    vec3 alongY = vec3(lowWeight.y, 7.0, highWeight.y);
    return dot(alongX, taps * alongY) / 144.0;
}

// The share of the sun that reaches a point, from the finest cascade that covers it.
float sunVisibility(vec3 position, vec3 normal) {
    vec3 point = mat3(light.toSun) * position;
    float reach = light.shadowResolution * 0.5 - 7.0;
    vec4 chosen = vec4(0.0);
    for (int index = 0; index < 4; index++) {
        vec4 cascade = light.cascades[index];
        vec2 offset = abs(point.xy - cascade.xy);
        if (max(offset.x, offset.y) < reach * cascade.z) chosen = vec4(cascade.xyz, index);
    }
    if (chosen.z == 0.0) return 1.0;

    // A normal offset keeps the surface from shadowing itself within the filter's width.
    vec3 away = mat3(light.toSun) * normal;
    point += away * chosen.z * (0.7 + 2.6 * length(away.xy));
    vec2 tile = vec2(mod(chosen.w, 2.0), floor(chosen.w / 2.0));
    vec2 texel = (point.xy - chosen.xy) / chosen.z + (tile + 0.5) * light.shadowResolution;
    float depth = min((light.shadowStart - point.z) / light.shadowDepth, 1.0);
    float fade = smoothstep(0.8, 1.0, length(position / light.shadowDistance));
    return mix(filterShadow(texel, depth), 1.0, fade);
}
#endif

// ---- Reflection

// The terms of the BRDF that are the same for every light.
struct ViewTerms {
    vec3 toEye;
    float facing;       // the cosine between the normal and the direction towards the eye
    vec4 reflectance;   // head on, and in w at a grazing angle
    vec3 compensation;  // restores the light that bounces between microfacets
};

// The share of the light from one direction that a surface sends to the eye: Lambert and GGX.
vec3 reflectedShare(Surface s, ViewTerms r, vec3 toLight) {
    float lambert = max(dot(s.normal, toLight), 0.0);
#ifdef MATTE
    return s.color * lambert;
#else
    vec3 halfway = r.toEye + toLight;
    halfway *= inversesqrt(max(dot(halfway, halfway), 1e-12));
    float grazing = 1.0 - clamp(dot(r.toEye, halfway), 0.0, 1.0);
    float schlick = grazing * grazing * grazing * grazing * grazing;

    float alphaSquared = s.roughness * s.roughness * s.roughness * s.roughness;
    float cosine = clamp(dot(s.normal, halfway), 0.0, 1.0);
    float spread = 1.0 - cosine * cosine + cosine * cosine * alphaSquared;
    float distribution = alphaSquared / (spread * spread);
    float smith = lambert * sqrt(mix(r.facing * r.facing, 1.0, alphaSquared))
        + r.facing * sqrt(mix(lambert * lambert, 1.0, alphaSquared));
    vec3 fresnel = mix(r.reflectance.rgb, r.reflectance.www, schlick);
    vec3 specular = fresnel * r.compensation * (distribution * 0.5 / max(smith, 1e-6));

    vec3 entering = 1.0 - mix(s.specular.rgb, s.specular.www, schlick);
    return (s.color * (1.0 - s.metallic) * entering + specular) * lambert;
#endif
}

vec4 powers(float x) {
    return vec4(1.0, x, x * x, x * x * x);
}

// GGX integrated over all directions: in x for a perfect reflector, and in y its part that comes
// from grazing angles. These are bicubic least-squares fits, mostly within 0.02.
vec2 directionalAlbedo(float roughness, float facing) {
    const mat4 WHOLE = mat4(
        1.0585, -1.1851, 2.5691, -1.5808, -0.0700, 4.1573, -13.7289, 8.3887,
        -0.2696, -2.0946, 12.8198, -9.3946, 0.2320, -0.2274, -3.3861, 2.9865);
    const mat4 GRAZING = mat4(
        0.0013, 0.0048, -0.0202, 0.0147, -0.0700, -0.2577, 1.2784, -0.9734,
        0.4796, 4.1573, -12.6715, 8.2124, 0.8399, -7.6330, 15.3357, -8.6514);
    float whole = dot(powers(roughness) * WHOLE, powers(facing));
    float grazing = dot(powers(roughness) * GRAZING, powers((1.0 - facing) * (1.0 - facing)));
    return clamp(vec2(whole, grazing), 0.0, 1.0);
}

// The share of the environment that is mirrored, with Fdez-Agüera's multiple scattering.
vec3 mirroredShare(vec4 reflectance, vec2 albedo) {
    vec3 once = reflectance.rgb * (albedo.x - albedo.y) + reflectance.w * albedo.y;
    vec3 average = mix(reflectance.rgb, vec3(1.0), 1.0 / 21.0);
    return once / (1.0 - (1.0 - albedo.x) * average);
}

// The light that a surface sends to the eye.
vec3 shade(Surface s) {
    ViewTerms r = ViewTerms(vec3(0.0), 0.0, vec4(0.0), vec3(1.0));
    vec3 result = s.color * ambientLight(s.normal);
#ifndef MATTE
    s.roughness = clamp(s.roughness, 0.045, 1.0);
    r.toEye = towardsEye(s.position);
    r.facing = clamp(dot(s.normal, r.toEye), 0.0, 1.0);
    r.reflectance = mix(s.specular, vec4(s.color, 1.0), s.metallic);
    vec2 albedo = directionalAlbedo(s.roughness, r.facing);
    r.compensation = 1.0 + r.reflectance.rgb * (1.0 / albedo.x - 1.0);

    vec3 coat = mirroredShare(s.specular, albedo);
    vec3 mirrored = mix(coat, mirroredShare(vec4(s.color, 1.0), albedo), s.metallic);
    // A rough surface's reflection leans towards its normal.
    float lean = s.roughness * s.roughness * s.roughness * s.roughness;
    vec3 reflection = normalize(mix(reflect(-r.toEye, s.normal), s.normal, lean));
    result *= (1.0 - s.metallic) * (1.0 - coat);
    result += mirrored * reflectedLight(reflection, s.roughness);
#endif
    result *= s.occlusion;

    float sunlight = s.sunlight;
#ifdef SHADOWS
    if (dot(s.normal, light.sunDirection.xyz) > 0.0) {
        sunlight *= sunVisibility(s.position, s.smoothNormal);
    }
#endif
    result += light.sunColor.rgb * sunlight * reflectedShare(s, r, light.sunDirection.xyz);

#ifdef LAMPS
    for (int index = 0; index < light.lampCount; index++) {
        Lamp lamp = light.lamps[index];
        vec3 toLamp = lamp.position.xyz - s.position * lamp.position.w;
        float squared = max(dot(toLamp, toLamp), 1e-12);
        toLamp *= inversesqrt(squared);
        float ranged = squared * lamp.color.w * lamp.color.w;
        float window = clamp(1.0 - ranged * ranged, 0.0, 1.0);
        float cone = smoothstep(0.0, 1.0, lamp.cone.w - dot(lamp.cone.xyz, toLamp));
        result += lamp.color.rgb * (window * window * cone / squared) * reflectedShare(s, r, toLamp);
    }
#endif
    return result;
}

// ---- From light to the screen

// Khronos PBR Neutral. Its toe takes off the 4% that a glossy surface adds, so `gloss` scales it.
vec3 toneMap(vec3 color, float gloss) {
    color *= light.exposure;
#ifdef NEUTRAL_TONE_MAPPING
    float darkest = min(min(color.r, color.g), min(color.b, 0.08));
    color -= (darkest - 6.25 * darkest * darkest) * gloss;
    float peak = max(largest(color), 0.76);
    float compressed = 1.0 - 0.24 * 0.24 / (peak + 0.24 - 0.76);
    float saturation = 1.0 / (0.15 * (peak - compressed) + 1.0);
    color = mix(vec3(compressed), color * (compressed / peak), saturation);
#endif
    return color;
}

// What to write for a colour that needs no tone mapping.
vec3 encode(vec3 color) {
#ifdef LINEAR_OUTPUT
    return color;
#else
    vec3 curve = 1.055 * pow(max(color, 1e-6), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, color * 12.92, lessThan(color, vec3(0.0031308)));
#endif
}

vec3 addFog(vec3 encoded, vec3 position) {
#ifdef FOG
    return mix(light.fog.rgb, encoded, exp2(-length(position * light.fog.w)));
#else
    return encoded;
#endif
}

// What to write for the light that a surface sends to the eye.
vec3 display(Surface s, vec3 amount) {
    float gloss = min(largest(s.specular.rgb) / 0.04 + s.metallic, 1.0);
    return addFog(encode(toneMap(amount, gloss)), s.position);
}
