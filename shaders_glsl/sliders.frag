precision highp float;

uniform vec3 u_eye;
uniform vec3 u_lightPosition;
uniform vec3 u_color;
uniform float u_ambient;
uniform float u_diffuse;
uniform float u_specular;
uniform float u_shininess;
uniform bool u_blinn;

varying vec3 v_position;
varying vec3 v_normal;

void main() {
    vec3 normal = normalize(v_normal);
    vec3 toLight = normalize(u_lightPosition - v_position);
    vec3 toEye = normalize(u_eye - v_position);

    // Lambert's law: a surface is brightest where it faces the light.
    float facing = max(dot(normal, toLight), 0.0);

    // Phong compares the reflected light with the eye. Blinn compares the normal with the
    // direction halfway between the light and the eye.
    float alignment = u_blinn
        ? dot(normal, normalize(toLight + toEye))
        : dot(reflect(-toLight, normal), toEye);
    float highlight = facing > 0.0 ? pow(max(alignment, 0.0), u_shininess) : 0.0;

    vec3 light = u_color * (u_ambient + u_diffuse * facing) + u_specular * highlight;
    gl_FragColor = vec4(pow(light, vec3(1.0 / 2.2)), 1.0);
}
