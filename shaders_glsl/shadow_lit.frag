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

// How much of a point the lamp sees. Four samples soften the shadow's edge.
float seen(vec3 point) {
    vec3 texel = vec3(1.0, -1.0, 0.0) / vec2(textureSize(u_ShadowMap, 0)).x;
    return (texture(u_ShadowMap, point + texel.xxz) + texture(u_ShadowMap, point + texel.xyz)
          + texture(u_ShadowMap, point + texel.yxz) + texture(u_ShadowMap, point + texel.yyz)) / 4.0;
}

void main() {
    vec3 normal = normalize(v_Normal);
    vec3 toLamp = normalize(u_Lamp - v_Position);
    vec3 halfway = normalize(toLamp + normalize(u_Eye - v_Position));

    vec3 fromLamp = v_FromLamp.xyz / v_FromLamp.w;
    float beam = 1.0 - smoothstep(0.3, 1.0, length(fromLamp.xy));
    vec3 light = vec3(2.6, 1.75, 0.9) * beam * seen(fromLamp * 0.5 + 0.5);
    light *= max(dot(normal, toLamp), 0.0);
    vec3 sky = vec3(0.06, 0.09, 0.19) * (1.0 + 0.3 * normal.y);
    float gloss = 0.4 * pow(max(dot(normal, halfway), 0.0), 60.0);

    // Light adds up as the square of what a screen is given, near enough.
    vec3 paint = texture(u_Texture, v_TexCoord).rgb * u_Color;
    vec3 color = sqrt(paint * paint * (light + sky) + light * gloss);
    o_Color = vec4(mix(color, u_Night, smoothstep(3.5, 8.0, length(v_Position.xz))), 1.0);
}
