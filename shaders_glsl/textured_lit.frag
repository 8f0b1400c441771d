#ifdef GL_ES
precision mediump float;
#endif
uniform sampler2D u_Sampler;
uniform vec3 u_LightColor;
uniform vec3 u_LightDirection; // towards the light, of unit length
uniform vec3 u_AmbientLight;
varying vec3 v_Normal;
varying vec2 v_TexCoord;

void main() {
    vec4 texel = texture2D(u_Sampler, v_TexCoord);
    float lambert = max(dot(normalize(v_Normal), u_LightDirection), 0.0);
    gl_FragColor = vec4(texel.rgb * (u_LightColor * lambert + u_AmbientLight), texel.a);
}
