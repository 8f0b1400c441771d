#version 300 es
precision highp float;
uniform samplerCube u_Sky;
uniform sampler2D u_NormalMap;
uniform float u_Roughness;
uniform vec3 u_Color;
uniform vec3 u_Eye;
in vec3 v_Position;
in mat3 v_TangentToWorld;
in vec2 v_TexCoord;
out vec4 o_Color;

void main() {
    vec3 dent = texture(u_NormalMap, v_TexCoord).xyz * 2.0 - 1.0;
    vec3 normal = normalize(v_TangentToWorld * vec3(dent.xy * u_Roughness * 0.2, dent.z));
    vec3 ray = normalize(v_Position - u_Eye);

    // Rough metal reflects a smaller, blurrier mipmap, and shows more of its own colour.
    vec3 reflected = textureLod(u_Sky, reflect(ray, normal), 1.0 + u_Roughness * 2.0).rgb;
    vec3 grey = vec3(dot(reflected, vec3(0.5, 0.3, 0.2)));
    vec3 tinted = u_Color * mix(reflected, grey, u_Roughness * 0.7);
    // The Fresnel effect: at a grazing angle, metal of any colour is a plain mirror.
    float grazing = 1.0 - abs(dot(ray, normal));
    o_Color = vec4(mix(tinted, reflected, grazing * grazing * grazing), 1.0);
}
