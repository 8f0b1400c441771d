#version 300 es
precision highp float;
uniform highp sampler2DShadow u_ShadowMap;
uniform sampler2D u_Texture;
uniform vec3 u_Color;
uniform vec3 u_Night;
uniform vec3 u_Lamp;
uniform vec3 u_Eye;
in vec3 v_Position;
in vec3 v_Normal;
in vec2 v_TexCoord;
in vec4 v_FromLamp;
out vec4 o_Color;

// How much of the lamp's light reaches a point, from 0 to 1. The mean of four samples softens the
// shadow's edge (percentage-closer filtering).
float visibility(vec3 point) {
    float texel = 1.0 / float(textureSize(u_ShadowMap, 0).x);
    float sum = texture(u_ShadowMap, point + vec3(texel, texel, 0.0))
              + texture(u_ShadowMap, point + vec3(texel, -texel, 0.0))
              + texture(u_ShadowMap, point + vec3(-texel, texel, 0.0))
              + texture(u_ShadowMap, point + vec3(-texel, -texel, 0.0));
    return sum / 4.0;
}

void main() {
    vec3 normal = normalize(v_Normal);
    vec3 toLamp = normalize(u_Lamp - v_Position);
    vec3 halfway = normalize(toLamp + normalize(u_Eye - v_Position));

    vec3 fromLamp = v_FromLamp.xyz / v_FromLamp.w;
    float beam = 1.0 - smoothstep(0.3, 1.0, length(fromLamp.xy));
    vec3 light = vec3(2.6, 1.75, 0.9) * beam * visibility(fromLamp * 0.5 + 0.5);
    light *= max(dot(normal, toLamp), 0.0);
    vec3 ambient = vec3(0.06, 0.09, 0.19) * (1.0 + 0.3 * normal.y);
    float specular = 0.4 * pow(max(dot(normal, halfway), 0.0), 60.0);

    // Light is added in linear space. The square and its root approximate sRGB's curve.
    vec3 albedo = texture(u_Texture, v_TexCoord).rgb * u_Color;
    vec3 color = sqrt(albedo * albedo * (light + ambient) + light * specular);
    o_Color = vec4(mix(color, u_Night, smoothstep(3.5, 8.0, length(v_Position.xz))), 1.0);
}
